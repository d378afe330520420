"""A counselor with one client, its memory and traces stored and read back as a study would."""

import json

from core.counselors import Message, Role, Turn


class Course:
    def __init__(self, counselor, gateway):
        self.counselor, self.gateway, self.memory = counselor, gateway, counselor.memory_type()
        self.messages, self.day, self.given = [], 1, {}

    def _turn(self, **more):
        memory = type(self.memory).model_validate_json(self.memory.model_dump_json())
        return Turn(self.gateway, memory, list(self.messages), self.day, 99, **self.given, **more)

    async def speak(self, move):
        turn = self._turn()
        text = "".join([piece async for piece in getattr(self.counselor, move)(turn)]).strip()
        self.trace, self.alarm = json.loads(json.dumps(turn.trace)), turn.alarm
        self.messages.append(Message(Role.COUNSELOR, text, self.trace))
        return text

    async def say(self, text, reflect=True):
        self.messages.append(Message(Role.CLIENT, text))
        reply = await self.speak("reply")
        if reflect:
            await self.reflect()
        return reply

    async def reflect(self, closed=False):
        await self.counselor.reflect(turn := self._turn(closed=closed))
        self.memory, self.note = turn.memory, turn.note
        return turn.trace

    async def next_day(self):
        await self.reflect(closed=True)
        self.messages, self.day = [], self.day + 1
        return await self.speak("open")
