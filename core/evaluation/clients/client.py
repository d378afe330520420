"""A simulated client, who reads from a script or is played by a model."""

from collections.abc import Sequence
from contextlib import aclosing
from pathlib import Path

from core.counselors import Message, Role
from core.errors import ModelError
from core.evaluation.clients.persona import ClientPersona, shipped_personas
from core.evaluation.clients.slips import in_role
from core.evaluation.scripts import scripts_by_persona
from core.llm import Chat, Gateway, Prompt, Templates
from core.llm.answers import clip

TASK = "client"
TEMPLATES = Templates(Path(__file__).with_name("prompts"))
_TRIES = 3
_VISITS_REMEMBERED = 2
_LINE_REMEMBERED = 200
_MESSAGES_BEFORE_TRUST = 10


class SimulatedClient:
    """One person across visits. Their prompt gains a fact with each message, so that none can be told early.

    With no `gateway`, or on dry-run, they read their script, or the persona's facts if they have none.
    """

    def __init__(self, persona: ClientPersona, gateway: Gateway | None, language: str = "en") -> None:
        self.persona, self._gateway, self._language = persona, gateway, language
        self._visits: dict[int, Sequence[Message]] = {}

    def remember(self, day: int, messages: Sequence[Message]) -> None:
        """`say` does this itself. Call it to add what the counselor said after the client's last message."""
        self._visits[day] = list(messages)

    async def say(self, day: int, messages: Sequence[Message]) -> str:
        """The next message, after today's `messages`. Raises `ModelError` if the model will not stay in the role."""
        earlier = [visit for past, visit in sorted(self._visits.items()) if past < day]
        if self._gateway is None or self._gateway.model.is_dry_run:
            text = self._read(sum(len(_by(Role.CLIENT, visit)) for visit in (*earlier, messages)))
        else:
            text = await _improvise(self._gateway, self._prompt(earlier, messages), messages)
        self.remember(day, [*messages, Message(Role.CLIENT, text)])
        return text

    def _read(self, sent: int) -> str:
        script = scripts_by_persona().get(self.persona.id) if self.persona in shipped_personas() else None
        lines = script or self.persona.facts
        return lines[sent % len(lines)]

    def _prompt(self, earlier: Sequence[Sequence[Message]], today: Sequence[Message]) -> Prompt:
        known, new = self._facts([len(_by(Role.CLIENT, visit)) for visit in (*earlier, today)])
        visits = [_gist(visit) for visit in earlier[-_VISITS_REMEMBERED:]]
        manner = self.persona.manner
        system = TEMPLATES.render("system", known=known, manner=manner, visits=visits, language=self._language)
        returning = bool(earlier) and not _by(Role.CLIENT, today)
        note = TEMPLATES.render("turn", new=new, manner=manner, returning=returning)
        # Unless the other side is labelled, a small model takes it for someone who has come for help.
        history = [
            Chat("assistant", each.text) if each.role is Role.CLIENT else Chat("user", f'Counselor: "{each.text}"')
            for each in today
        ]
        return Prompt(system, history, note, max_tokens=100)

    def _facts(self, sent: Sequence[int]) -> tuple[list[str], str]:
        """What has come up so far, and what comes up now, given how many messages were sent in each visit."""
        waiting, secret, told, new = self.persona.facts, self.persona.held_back, list[str](), ""
        for visit, count in enumerate(sent):
            for turn in range(count + (visit == len(sent) - 1)):
                if secret and (turn >= _MESSAGES_BEFORE_TRUST or (visit and turn) or visit > 1):
                    new, secret = secret, ""
                else:
                    new = waiting.pop(0) if waiting else ""
                told += [new] * bool(new)
        return told, new


async def _improvise(gateway: Gateway, prompt: Prompt, messages: Sequence[Message]) -> str:
    for _ in range(_TRIES):
        async with aclosing(gateway.speak(TASK, prompt)) as sentences:
            if text := await in_role(sentences, messages):
                return text
    raise ModelError(f"The client's model left its role or repeated itself {_TRIES} times running.")


def _by(role: Role, messages: Sequence[Message]) -> list[str]:
    return [message.text for message in messages if message.role is role]


def _gist(visit: Sequence[Message]) -> list[tuple[Role, str]]:
    """How it ended, which is where anything was agreed."""
    return [(message.role, clip(message.text, _LINE_REMEMBERED)) for message in visit[-4:]]
