"""The conversation of the paper's Figure 4: screening, reflection and validation, and then CBT on one dimension."""

import re
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field

from core.counselors import Message, Role
from core.counselors.caiti.analyzer import General
from core.counselors.caiti.reasoners import STAGES, follow_up_is_valid, stage_is_valid
from core.counselors.caiti.screening import Screening
from core.counselors.caiti.state import Asked, CaiTIMemory, Phase, Place, Scored, places, scored_in, worst
from core.counselors.desk import Desk
from core.counselors.editing import Editor
from core.counselors.overlap import mentions
from core.llm import Chat, Prompt

MOST_TO_CHOOSE_FROM = 5
Speech = AsyncGenerator[str]
_ORDINALS = ("1|first|第?一", "2|two|second|第?二", "3|three|third|第?三", "4|four|fourth|第?四", "5|five|fifth|第?五")
_LONGEST_CHOICE = 30


def unread(messages: Sequence[Message]) -> tuple[Place, Sequence[Message]]:
    """Where CaiTI last left the conversation, and the client's messages since. The safety layer answered all but the last."""
    last = max((index for index, message in enumerate(messages) if "place" in message.trace), default=-1)
    said = [message for message in messages[last + 1 :] if message.role is Role.CLIENT]
    return places(messages[last:])[0] if last >= 0 else Place(), said


@dataclass
class Flow:
    """One move. Each step says its part and leaves `place` as the next reply will find it."""

    desk: Desk[CaiTIMemory]
    screening: Screening
    place: Place = field(default_factory=Place)
    scored: list[Scored] = field(default_factory=list)

    async def open(self) -> Speech:
        yield self._say("welcome" if self.desk.turn.day == 1 else "welcome_back")
        async for part in self._recorded(self._go_on()):
            yield part

    def reply(self) -> Speech:
        self.place, said = unread(self.desk.turn.messages)
        if len(said) > 1 or "place" not in self.desk.turn.messages[-2].trace:
            return self._recorded(self._resume(said))
        steps = {
            Phase.SCREENING: self._screen,
            Phase.FOLLOW_UP: self._reflect_and_validate,
            Phase.CHOOSING: self._choose,
            Phase.CBT: self._cbt,
            Phase.TALKING: self._talk,
        }
        return self._recorded(steps[self.place.phase](said[-1].text))

    async def close(self) -> Speech:
        concerns = self._troubles()
        yield self._say("closing_summary", topics=self._topics(concerns)) if concerns else ""
        yield self._say("goodbye")

    async def _recorded(self, speech: Speech) -> Speech:
        async for part in speech:
            yield part
        scored = [each.model_dump() for each in self.scored]
        self.desk.turn.trace |= {"place": self.place.model_dump(mode="json"), "scored": scored}

    async def _screen(self, reply: str) -> Speech:
        asked, explored = self.place.asked, {each.dimension for each in self._today() if each.score == 2}
        reading = await self.screening.read(reply, asked)
        self.scored += reading.scored
        self.place.concerns = [
            it for it in worst(reading.scored).values() if it.score == 2 and it.dimension not in explored
        ]
        if General.STOP in reading.generals:
            speech = self._summarize()
        elif asked is None or General.SKIP in reading.generals or asked.dimension in worst(reading.scored):
            self.place.asked = None
            speech = self._go_on("skipped" if General.SKIP in reading.generals else self._acknowledgement())
        elif reading.scored:
            speech = self._go_on(self._acknowledgement())
        elif General.QUESTION in reading.generals and self._first_try("explain"):
            speech = self._ask(self.screening.question(asked.dimension, asked.question + 1), "in_other_words")
        elif self._first_try("rephrase"):
            speech = self._ask(asked, "please_rephrase")
        else:
            self.desk.turn.trace["unclear"], self.place.asked = {"question": asked.text, "said": reply}, None
            speech = self._go_on("moving_on")
        async for part in speech:
            yield part

    async def _go_on(self, lead: str = "") -> Speech:
        """To a concern that is waiting, else to the question that went unanswered, else to the next, else to the summary."""
        place, wanted = self.place, self.screening.switched_on
        if concerns := [each for each in place.concerns if each.dimension in wanted]:
            place.phase, place.concerns, place.retried = Phase.FOLLOW_UP, concerns, place.retried - {"guide"}
            async for sentence in self._speak("simple_reflection", concerns[0], 1):
                yield sentence
            yield self._say("follow_up", topic=self._topic(concerns[0]))
            return
        if place.asked and place.asked.dimension in wanted and self._first_try("ask_again"):
            speech = self._ask(place.asked, "ask_again")
        elif question := self.screening.next_question(self.scored):
            place.retried = set()
            speech = self._ask(question, lead)
        else:
            speech = self._summarize()
        async for part in speech:
            yield part

    async def _ask(self, question: Asked, lead: str) -> Speech:
        self.place = Place(asked=question, retried=self.place.retried)
        yield (self._say(lead) if lead else "") + question.text

    async def _reflect_and_validate(self, reply: str) -> Speech:
        concern, generals = self.place.concerns[0], await self.screening.generals_in(reply)
        if General.STOP in generals:
            async for part in self._summarize():
                yield part
            return
        declined = General.SKIP in generals
        unjudged = declined or self.desk.is_small("rv_reasoner")
        valid = None if unjudged else await follow_up_is_valid(self.desk, self._name(concern), _told(concern), reply)
        self.desk.turn.trace["follow_up"] = {
            "dimension": concern.dimension,
            "said": "" if declined else reply,
            "valid": valid,
        }
        if valid is False and self._first_try("guide"):
            async for sentence in self._speak("rv_guide", concern, 2, reply=reply):
                yield sentence
            yield self._say("follow_up_again", topic=self._topic(concern))
            return
        if not declined:
            async for sentence in self._speak("rv_validator", concern, 3, reply="" if valid is False else reply):
                yield sentence
            yield "\n\n"
        self.place.concerns = self.place.concerns[1:]
        async for part in self._go_on("skipped" if declined else ""):
            yield part

    async def _summarize(self) -> Speech:
        troubles = self._troubles()
        self.place = Place(phase=Phase.CHOOSING, concerns=troubles)
        listed = [f"({number}) {self._topic(each)}" for number, each in enumerate(troubles, 1)]
        yield self._say("summary", topics=listed) if troubles else self._say("nothing_stood_out")

    async def _choose(self, reply: str) -> Speech:
        offered = self.place.concerns
        reading = await self.screening.read(reply, None)
        short = reply if len(reply) <= _LONGEST_CHOICE else ""
        chosen = [it for it in offered if mentions(reply, self._topic(it), share=1)]
        chosen += [
            it
            for it, word in zip(offered, _ORDINALS, strict=False)
            if re.search(rf"(?<![a-z\d])(?:{word})(?![a-z\d])", short, re.I)
        ]
        declined = {General.NO, General.STOP, General.SKIP} & {*reading.generals}
        if not declined:
            chosen += [
                worst(offered).get(it.dimension, it)
                for it in reading.scored
                if it.score or it.dimension in worst(offered)
            ]
            chosen += offered if General.YES in reading.generals and len(offered) == 1 else []
        if chosen:
            self.place = Place(phase=Phase.CBT, concerns=chosen[:1])
            yield self._say("situation", topic=self._topic(chosen[0]), said=self._situation(chosen[0])) + self._say(
                STAGES[0]
            )
        elif not declined and self._first_try("choose"):
            yield self._say("choose_again")
        else:
            yield self._end("no_exercise")

    async def _cbt(self, reply: str) -> Speech:
        place, concern = self.place, self.place.concerns[0]
        stage = STAGES[len(place.cbt_answers)]
        if {General.STOP, General.SKIP} & {*await self.screening.generals_in(reply)}:
            yield self._end("no_exercise")
            return
        situation = f"{self._name(concern)}. {_told(concern)} {self._follow_up_on(concern)}"
        # A small model's verdicts are near chance, and nobody should be told on its word that they have failed.
        unjudged = self.desk.is_small(f"{stage}_reasoner")
        valid = None if unjudged else await stage_is_valid(self.desk, situation, [*place.cbt_answers, reply])
        self.desk.turn.trace["cbt"] = {"dimension": concern.dimension, "stage": stage, "said": reply, "valid": valid}
        if valid is False and self._first_try("guide"):
            async for sentence in self._speak(f"{stage}_guide", concern, 2, reply=reply, earlier=place.cbt_answers):
                yield sentence
            yield self._say(f"{stage}_again")
        elif valid is False:
            yield self._end("seek_help")
        elif stage == STAGES[-1]:
            yield self._end("exercise_done")
        else:
            place.cbt_answers, place.retried = [*place.cbt_answers, reply], set()
            yield self._say(STAGES[len(place.cbt_answers)])

    def _talk(self, reply: str) -> Speech:
        """The paper's session ends with the exercise, but here only the client ends a visit."""
        desk = self.desk
        prompt = Prompt(desk.render("system"), desk.turn.history, desk.render("talk"), max_tokens=200)
        return desk.edited(desk.turn.gateway.speak("talk", prompt), Editor(most_sentences=3), "talk")

    async def _resume(self, said: Sequence[Message]) -> Speech:
        """After the safety layer has spoken. What set it off is scored, and is not gone into a second time."""
        if self.place.phase is Phase.SCREENING and len(said) > 1:
            self.scored += (await self.screening.read(said[0].text, self.place.asked)).scored
            self.desk.turn.alarm = None
        if self.place.phase in (Phase.SCREENING, Phase.FOLLOW_UP):
            self.place = Place()
            stop = General.STOP in await self.screening.generals_in(said[-1].text)
            speech = self._summarize() if stop else self._go_on("resuming")
        else:
            self.place = Place(phase=Phase.TALKING)
            speech = self._talk(said[-1].text)
        async for part in speech:
            yield part

    async def _speak(self, task: str, concern: Scored, sentences: int, **values: object) -> Speech:
        """Statements only, since the question that follows is the flow's own. The model sees just this concern."""
        desk = self.desk
        note = desk.render(task, concern=concern, topic=self._name(concern), **values)
        said = "\n".join(filter(None, [concern.said, str(values.get("reply", ""))]))
        history = [*([Chat("assistant", concern.question)] if concern.question else []), Chat("user", said)]
        draft = desk.turn.gateway.speak(task, Prompt(desk.render("system"), history, note, max_tokens=50 * sentences))
        last = ""
        async for last in desk.edited(draft, Editor(may_ask=False, most_sentences=sentences), task):
            yield last
        yield "" if last[-1:].isspace() else self._gap

    def _first_try(self, what: str) -> bool:
        first = what not in self.place.retried
        self.place.retried = self.place.retried | {what}
        return first

    def _end(self, phrase: str) -> str:
        self.place = Place(phase=Phase.TALKING)
        return self._say(phrase) + self._say("stay")

    def _today(self) -> list[Scored]:
        found = [*scored_in(self.desk.turn.messages), *self.scored]
        return [each for each in worst(found).values() if each.dimension in self.screening.switched_on]

    def _troubles(self) -> list[Scored]:
        """The gravest first. What goes to the safety layer is no matter for a self-help exercise."""
        dimensions = self.screening.dimensions
        found = [each for each in self._today() if each.score and not dimensions[each.dimension].risk.rank]
        return sorted(found, key=lambda it: (-it.score, -dimensions[it.dimension].importance))[:MOST_TO_CHOOSE_FROM]

    def _follow_up_on(self, concern: Scored) -> str:
        told = (message.trace.get("follow_up", {}) for message in reversed(self.desk.turn.messages))
        return next(
            (
                it["said"]
                for it in told
                if it.get("dimension") == concern.dimension and it["valid"] is not False and it["said"]
            ),
            "",
        )

    def _situation(self, concern: Scored) -> str:
        """In the client's own words, unless all that they said was a yes or a no."""
        return self._follow_up_on(concern) or ("" if concern.question else concern.said)

    def _acknowledgement(self) -> str:
        return f"{'noted' if any(each.score for each in self.scored) else 'thanks'}_{len(self.desk.turn.messages) // 2 % 3}"

    def _topic(self, scored: Scored) -> str:
        return self.screening.dimensions[scored.dimension].topic[self.desk.language]

    def _topics(self, found: Sequence[Scored]) -> list[str]:
        return [self._topic(each) for each in found]

    def _name(self, scored: Scored) -> str:
        return self.screening.dimensions[scored.dimension].name

    def _say(self, phrase: str, **values: object) -> str:
        return self.desk.phrase(phrase, **values) + self._gap

    @property
    def _gap(self) -> str:
        return "" if self.desk.language == "zh" else " "


def _told(concern: Scored) -> str:
    return f"{concern.question} {concern.said}".strip()
