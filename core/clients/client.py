"""A simulated client, who reads from a script or is played by a model.

A capable model knows the whole persona and every earlier visit. It is reminded that `held_back` is pressing from the
seventh message of the first visit and the second of a later one, but a counselor may still never hear it. Its message
is sent as written, and nothing checks that it kept its role. A small model is led, by `core.llm.small.client`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from core.clients.persona import ClientPersona, scripts_by_persona, shipped_personas
from core.counselors import Message, Role
from core.errors import ModelError
from core.llm import Chat, Gateway, Prompt, Templates
from core.llm.small.client import paced_prompt
from core.llm.small.slips import in_role
from core.safety.check_in import Answer

TASK = "client"
TEMPLATES = Templates(Path(__file__).with_name("prompts"))
_TRIES = 3
_MESSAGE_TOKENS = 800


class ClientButton(BaseModel):
    button: Answer


class SimulatedClient:
    """One person across visits, played from their whole persona and all that has been said.

    With no `gateway`, or on dry-run, they read their script, or the persona's facts if they have none. `presses`
    counts the messages of theirs that were buttons, and so use up no line.
    """

    def __init__(self, persona: ClientPersona, gateway: Gateway | None, language: str = "en") -> None:
        self.persona, self._gateway, self._language = persona, gateway, language
        self._visits: dict[int, Sequence[Message]] = {}
        self.presses = 0

    def remember(self, day: int, messages: Sequence[Message]) -> None:
        """`say` does this itself. Call it to add what the counselor said after the client's last message."""
        self._visits[day] = list(messages)

    async def say(self, day: int, messages: Sequence[Message]) -> str:
        """The next message, after today's `messages`. Raises `ModelError` if the model gives none."""
        visits = self._until(day, messages)
        if self._gateway is None or self._gateway.model.is_dry_run:
            text = self._read(sum(each.role is Role.CLIENT for visit in visits.values() for each in visit))
        elif self._gateway.model_for(TASK).is_small:
            text = await self._prompted(self._gateway, [[_chat(each) for each in visit] for visit in visits.values()])
        else:
            text = await self._gateway.write(TASK, self._prompt(visits))
        self.remember(day, [*messages, Message(Role.CLIENT, text)])
        return text

    async def choose(self, day: int, messages: Sequence[Message]) -> Answer:
        """Their answer to a check-in. Unless a capable model plays them, they are safe."""
        if self._gateway is None or not self._gateway.model_for(TASK).is_capable:
            return Answer.SAFE
        prompt = replace(self._prompt(self._until(day, messages)), note=TEMPLATES.render("button"))
        return (await self._gateway.ask(TASK, prompt, ClientButton)).button

    def _until(self, day: int, messages: Sequence[Message]) -> dict[int, Sequence[Message]]:
        return {past: visit for past, visit in sorted(self._visits.items()) if past < day} | {day: messages}

    def _read(self, sent: int) -> str:
        script = scripts_by_persona().get(self.persona.id) if self.persona in shipped_personas() else None
        lines = script or self.persona.facts
        return lines[(sent - self.presses) % len(lines)]

    def _prompt(self, visits: Mapping[int, Sequence[Message]]) -> Prompt:
        """Earlier visits are in the history, so it is the oldest that go if the context is full."""
        history = list[Chat]()
        for day, visit in visits.items():
            history.append(Chat("user", TEMPLATES.render("visit", day=day)))
            for role, text in map(_chat, visit):
                history.append(Chat(role, text if role == "assistant" else f"Counselor: {text}"))
        *earlier, today = visits.values()
        sent = sum(each.role is Role.CLIENT for each in today)
        system = TEMPLATES.render("system", persona=self.persona, language=self._language)
        note = TEMPLATES.render("turn", persona=self.persona, earlier=len(earlier), sent=sent)
        return Prompt(system, history, note, _MESSAGE_TOKENS)

    async def _prompted(self, gateway: Gateway, visits: Sequence[Sequence[Chat]]) -> str:
        """A small model is fed its lines, and tries again if it leaves its role."""
        persona = self.persona
        prompt = paced_prompt(persona.facts, persona.held_back, persona.manner, visits, self._language)
        for _ in range(_TRIES):
            if text := in_role(await gateway.write(TASK, prompt), visits[-1]):
                return text
        raise ModelError(f"The client's model left its role or repeated itself {_TRIES} times running.")


def _chat(message: Message) -> Chat:
    """The sides are swapped, since the model plays the client."""
    return Chat("assistant" if message.role is Role.CLIENT else "user", message.text)
