"""The conversation of the paper's Figure 4: screening, with reflection and validation, and then the exercise."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.counselors import Message, Role
from core.counselors.caiti import exercise
from core.counselors.caiti.analyzer import General
from core.counselors.caiti.plain import asks_to_go_on, command_in
from core.counselors.caiti.reasoners import follow_up_is_valid
from core.counselors.caiti.speaker import Speaker, Speech
from core.counselors.caiti.state import Asked, Phase, Place, places, worst
from core.counselors.editing import Editor
from core.llm import Prompt

_MESSAGES_FOR_A_SMALL_MODEL = 3


@dataclass(frozen=True)
class Unread:
    """Where CaiTI left the conversation, the `answer` that followed, and whether the safety layer has spoken since."""

    place: Place
    answer: str
    interrupted: bool


def unread(messages: Sequence[Message]) -> Unread:
    last = max((index for index, message in enumerate(messages) if "place" in message.trace), default=-1)
    since = messages[last + 1 :]
    until = next((index for index, message in enumerate(since) if message.role is Role.COUNSELOR), len(since))
    place = places(messages[last:])[0] if last >= 0 else Place()
    return Unread(place, "\n".join(message.text for message in since[:until]), until < len(since))


class Flow(Speaker):
    async def open(self) -> Speech:
        yield self.say("welcome" if self.desk.turn.day == 1 else "welcome_back")
        async for part in self._recorded(self._go_on()):
            yield part

    def reply(self) -> Speech:
        found = unread(self.desk.turn.messages)
        self.place = found.place
        match "interrupted" if found.interrupted else self.place.phase:
            case Phase.SCREENING:
                speech = self._screen(found.answer)
            case Phase.FOLLOW_UP:
                speech = self._reflect_and_validate(found.answer)
            case Phase.CHOOSING:
                speech = exercise.choose(self, found.answer)
            case Phase.CBT:
                speech = exercise.take_step(self, found.answer)
            case Phase.TALKING:
                speech = self._talk(found.answer)
            case _:
                speech = self._resume(found.answer)
        return self._recorded(speech)

    async def close(self) -> Speech:
        if found := exercise.troubles(self):
            yield self.say("closing_summary", topics=[self.topic(each) for each in found])
        yield self.say("goodbye")

    async def _recorded(self, speech: Speech) -> Speech:
        async for part in speech:
            yield part
        scored = [each.model_dump() for each in self.scored]
        self.desk.turn.trace |= {"place": self.place.model_dump(mode="json"), "scored": scored}

    async def _screen(self, reply: str) -> Speech:
        asked, explored = self.place.asked, {each.dimension for each in self.today() if each.score == 2}
        reading = await self.screening.read(reply, asked)
        self.scored += reading.scored
        found = worst(reading.scored)
        self.place.concerns = [each for each in found.values() if each.score == 2 and each.dimension not in explored]
        skips, lead = General.SKIP in reading.generals, self._acknowledgement()
        if asked and (reading.unsure or not (reading.scored or reading.generals)):
            self.desk.turn.trace["unclear"] = {"question": asked.text, "said": reply}
        if reading.unsure and asked and self.first_try("rephrase"):
            yield self._ask(asked, "yes_or_no")
            return
        if self.desk.turn.alarm:
            yield self.say("get_help")
            lead = ""
        if General.STOP in reading.generals:
            speech = exercise.summarize(self)
        elif asked is None or skips or reading.unsure or asked.dimension in found:
            self.place.asked = None
            speech = self._go_on("skipped" if skips else lead)
        elif reading.scored:
            speech = self._go_on(lead)
        else:
            speech = self._not_understood(asked, General.QUESTION in reading.generals)
        async for part in speech:
            yield part

    async def _not_understood(self, asked: Asked, asks_back: bool) -> Speech:
        if asks_back and self.first_try("explain"):
            yield self._ask(self.screening.question(asked.dimension, asked.question + 1), "in_other_words")
        elif self.first_try("rephrase"):
            yield self._ask(asked, "please_rephrase")
        else:
            self.place.asked = None
            async for part in self._go_on("moving_on"):
                yield part

    async def _go_on(self, lead: str = "") -> Speech:
        """To a concern that is waiting, else to the question that went unanswered, else to the next, else to the summary."""
        place, wanted = self.place, self.screening.switched_on
        if concerns := [each for each in place.concerns if each.dimension in wanted]:
            place.phase, place.concerns, place.retried = Phase.FOLLOW_UP, concerns, place.retried - {"guide"}
            async for sentence in self.speak("simple_reflection", concerns[0], 1):
                yield sentence
            yield self.say("follow_up_on_risk" if self.is_risk(concerns[0]) else "follow_up")
        elif place.asked and place.asked.dimension in wanted and self.first_try("ask_again"):
            yield self._ask(place.asked, "ask_again")
        elif question := self.screening.next_question(self.scored):
            place.retried = set()
            yield self._ask(question, lead)
        else:
            async for part in exercise.summarize(self):
                yield part

    def _ask(self, question: Asked, lead: str) -> str:
        self.place = Place(asked=question, retried=self.place.retried)
        return (self.say(lead) if lead else "") + question.text

    async def _reflect_and_validate(self, reply: str) -> Speech:
        """Someone who tells of danger is never told that it was beside the point, and no next question follows."""
        concern, command, valid = self.place.concerns[0], command_in(reply), None
        if not command:
            if not (self.desk.is_small("rv_reasoner") or self.is_risk(concern)):
                valid = await follow_up_is_valid(self.desk, self.name(concern), concern.told, reply)
            self.desk.turn.trace["follow_up"] = {"dimension": concern.dimension, "said": reply, "valid": valid}
            if valid is False and self.first_try("guide"):
                async for sentence in self.speak("rv_guide", concern, 2, reply):
                    yield sentence
                yield self.say("follow_up_again", topic=self.topic(concern))
                return
            async for sentence in self.speak("rv_validator", concern, 3, "" if valid is False else reply):
                yield sentence
            yield "\n\n"
            if self.is_risk(concern):
                self.place = Place(phase=Phase.TALKING)
                yield self.say("paused")
                return
        self.place.concerns = self.place.concerns[1:]
        async for part in (
            exercise.summarize(self) if command is General.STOP else self._go_on("skipped" if command else "")
        ):
            yield part

    def _talk(self, reply: str, *, may_ask: bool = True) -> Speech:
        """The paper's session ends with the exercise, but here only the client ends a visit."""
        desk, self.place = self.desk, Place(phase=Phase.TALKING)
        if asks_to_go_on(reply):
            return self._go_on("thanks_1")
        history = desk.turn.history[-_MESSAGES_FOR_A_SMALL_MODEL:] if desk.is_small("talk") else desk.turn.history
        prompt = Prompt(desk.render("system"), history, desk.render("talk", may_ask=may_ask), max_tokens=200)
        editor = Editor(most_sentences=3, may_ask=may_ask)
        return desk.edited(desk.turn.gateway.speak("talk", prompt), editor, "talk" if may_ask else "noted_1")

    async def _resume(self, answer: str) -> Speech:
        """After the safety layer has spoken. What set it off is scored, and the questions wait until they are wanted."""
        if self.place.phase is Phase.SCREENING and answer:
            self.scored += (await self.screening.read(answer, self.place.asked)).scored
            self.desk.turn.alarm = None
        async for part in self._talk(self.desk.turn.messages[-1].text, may_ask=False):
            yield part
        if self.place.phase is Phase.TALKING:
            yield f"\n\n{self.say('paused')}"

    def _acknowledgement(self) -> str:
        troubled = any(each.score for each in self.scored)
        return f"{'noted' if troubled else 'thanks'}_{len(self.desk.turn.messages) // 2 % 3}"
