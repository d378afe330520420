"""The four agents that speak, and the dynamic prompt that each is given from the shared working memory."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass

from core.counselors import Role
from core.counselors.desk import Desk
from core.counselors.editing import Editor
from core.counselors.macbt.catalogue import Catalogue, in_words
from core.counselors.macbt.memory import Case
from core.counselors.macbt.navigator import RULES, Position, Stage
from core.counselors.macbt.options import MACBTOptions
from core.counselors.macbt.recall import recall
from core.llm import Prompt

SOCRATIC_QUESTIONS = ("evidence", "perspective", "hypothesis", "clarification")
_ANY_DISTORTION = "weigh_evidence"


@dataclass(frozen=True)
class Focus:
    """The distortion to work on, in the client's words, with the techniques to use and to avoid."""

    target: str = ""
    utterance: str = ""
    use: Sequence[str] = ()
    avoid: Sequence[str] = ()
    why: str = "No distortion has been identified yet."


def focus_of(case: Case, day: int, options: MACBTOptions, catalogue: Catalogue, refused: Sequence[str] = ()) -> Focus:
    """With no CD Memory, it is simply the distortion that was heard last."""
    priorities = {
        name: it for name, it in case.priorities(day, options.weights).items() if name in catalogue.distortions
    }
    heard = [each for each in reversed(case.occurrences) if each.distortion in priorities]
    if not heard:
        return Focus()
    target = next(iter(priorities)) if options.has_cd_memory else heard[0].distortion
    use, avoid = case.techniques(target, catalogue.distortions[target].techniques)
    avoid += [name for name in use if name in refused]
    ranked = ", ".join(f"{in_words(name)} {priority:.2f}" for name, priority in priorities.items())
    why = f"Priorities: {ranked}." if options.has_cd_memory else f"The last distortion heard was {in_words(target)}."
    utterance = next(each.utterance for each in heard if each.distortion == target)
    return Focus(target, utterance, [name for name in use if name not in avoid], avoid, why)


@dataclass(frozen=True)
class Agents:
    desk: Desk[Case]
    case: Case
    options: MACBTOptions
    catalogue: Catalogue

    def open(self) -> AsyncGenerator[str]:
        """An open experiment is always followed up, in the words in which it was agreed."""
        experiment = self.case.open_experiment
        self.desk.turn.trace |= {
            "stage": Stage.ASSESSMENT,
            "turns": 0,
            "agent": "experiment" if experiment else "socratic",
        }
        question = self.desk.phrase("follow_up", action=experiment.action) if experiment else self.desk.phrase("invite")
        if self.desk.small:  # with no message to answer, it starts a story
            return self._then(self.set_words("open_fallback"), question)
        return self._then(self._speak("open", "open", self._focus(), Editor(may_ask=False, most_sentences=2)), question)

    def close(self) -> AsyncGenerator[str]:
        self.desk.turn.trace["agent"] = "monitoring"
        return self._speak("monitoring", "close", self._focus(), Editor(may_ask=False, most_sentences=3))

    async def reply(self, at: Position, *, objected: bool = False) -> AsyncGenerator[str]:
        turn, agent = self.desk.turn, RULES[at.stage].agent
        last = next((message.trace for message in reversed(turn.messages) if message.role is Role.COUNSELOR), {})
        focus = self._focus([last["technique"]] if objected and last.get("technique") else [])
        technique = None
        # Every other turn asks for the fairer thought, and by the one after it is known whether the technique worked.
        if (
            at.stage is Stage.RESTRUCTURING
            and not (objected or turn.messages[-1].risk.rank)
            and (at.turns % 2 or last.get("refused"))
        ):
            spare = [name for name in (_ANY_DISTORTION, *self.catalogue.techniques) if name not in focus.avoid]
            technique = next((name for name in (*focus.use, *spare) if name in self.catalogue.techniques), None)
        insights = await asyncio.to_thread(recall, self.case.insights, turn.messages[-1].text, self.desk.language)
        turn.trace |= {
            "stage": at.stage,
            "turns": at.turns,
            "agent": agent,
            "target": focus.target,
            "technique": technique,
        }
        turn.trace |= {
            "use": focus.use,
            "avoid": focus.avoid,
            "why": focus.why,
            "recalled": [it.text for it in insights],
        }
        question = SOCRATIC_QUESTIONS[(at.turns - 1) % len(SOCRATIC_QUESTIONS)]
        values = {
            "first": len(turn.messages) <= 2,
            "risky": turn.messages[-1].risk.rank,
            "at": at,
            "objected": objected,
            "insights": insights,
            "question": question,
        }
        how = self.catalogue.techniques.get(technique or "", "")
        editor = Editor(most_sentences=2)
        async for sentence in self._speak(agent, "reply", focus, editor, how=how, **values):
            yield sentence
        if not editor.asked and self.desk.small:  # it often only sympathizes, and the stage would never get anywhere
            yield f" {self.desk.phrase('reply' if objected or turn.messages[-1].risk.rank else at.stage)}"

    def _focus(self, refused: Sequence[str] = ()) -> Focus:
        objections = (it.trace["refused"] for it in self.desk.turn.messages if it.trace.get("refused"))
        if refused:
            self.desk.turn.trace["refused"] = refused[0]
        return focus_of(self.case, self.desk.turn.day, self.options, self.catalogue, [*objections, *refused])

    def _speak(self, task: str, template: str, focus: Focus, editor: Editor, **values: object) -> AsyncGenerator[str]:
        desk = self.desk
        system, note = (
            desk.render("system", case=self.case),
            desk.render(template, case=self.case, focus=focus, **values),
        )
        if desk.small:  # it copies its own last sentences, turn after turn
            editor.stale = [it.text for it in desk.turn.messages if it.role is Role.COUNSELOR]
        draft = desk.turn.gateway.speak(task, Prompt(system, desk.turn.history, note.replace("_", " "), max_tokens=120))
        return desk.edited(draft, editor, f"{template}_fallback")

    async def set_words(self, phrase: str) -> AsyncGenerator[str]:
        yield self.desk.phrase(phrase)

    async def _then(self, speech: AsyncGenerator[str], question: str) -> AsyncGenerator[str]:
        last = ""
        async for last in speech:
            yield last
        yield question if last[-1:].isspace() or self.desk.language == "zh" else f" {question}"
