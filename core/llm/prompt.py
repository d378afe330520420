"""Prompts: written from template files, and cut to fit a model's context."""

import json
import re
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

from jinja2 import FileSystemLoader, StrictUndefined, TemplateError, meta
from jinja2.ext import Extension
from jinja2.sandbox import SandboxedEnvironment

from core.errors import InputError

MOST_TOKENS = 4000
"""The longest answer that hosted models all accept a request for."""
_MESSAGE_OVERHEAD = 8
_DROP_AT_ONCE = 6
_CUT = secrets.token_hex()
_MATERIAL = re.compile(r"(?ms)^---$(?!.*^---$).*\{[{%]")
_KINDS = b"".join(b"a" if (byte := bytes([n])).isalpha() else b" " if byte == b" " else b"." for n in range(256))
_CONTROL_TOKEN = re.compile(r"<(?=[|｜]|/?(?:s|think)>|(?:start|end)_of_turn>)|\[(?=/?INST\])")


class Chat(NamedTuple):
    """One message as a model reads it."""

    role: Literal["system", "user", "assistant"]
    """A client's message is the `user`'s, and a counselor's is the `assistant`'s."""
    text: str
    """Its words."""


@dataclass(frozen=True)
class Prompt:
    """What a model is asked. It is cut to fit the model's context, oldest messages first.

    What stays the same comes first and what changes each turn last, so that providers' prefix caches work.
    """

    system: str
    """The system prompt. If it is empty, none is sent."""
    history: Sequence[Chat] = ()
    """The conversation, such as `turn.history`."""
    note: str = ""
    """This turn's instruction, which follows the conversation."""
    max_tokens: int = MOST_TOKENS
    """The longest answer."""

    def messages(self) -> list[Chat]:
        """The prompt as chat messages that start with the user and alternate, which some chat templates insist on."""
        turns = list(self.history)
        if not turns or turns[0].role != "user":
            turns.insert(0, Chat("user", "(The conversation begins.)"))
        if self.note:
            # Not a late system message: many templates refuse one, and small models lose their role after it.
            turns.append(Chat("user", f"[{self.note}]"))
        if self.system:
            turns.insert(0, Chat("system", self.system))
        merged: list[Chat] = []
        for role, text in turns:
            # A server reads "<|im_end|>" in a participant's text as the end of their message.
            if "<" in text or "[" in text:
                text = _CONTROL_TOKEN.sub(r"\g<0> ", text)
            if merged and merged[-1].role == role:
                text = f"{merged.pop().text}\n\n{text}"
            merged.append(Chat(role, text))
        return merged

    def fit(self, context_tokens: int, *, small: bool = True) -> "Prompt":
        """Drop the oldest messages, several at a time so that the opening stays the same for a few turns."""
        max_tokens = min(self.max_tokens, context_tokens // 3)
        room = context_tokens - max_tokens - 6 * _MESSAGE_OVERHEAD
        system, note = _shorten(self.system, room // 2, small), _shorten(self.note, room // 4, small)
        room -= estimate_tokens(system, small=small) + estimate_tokens(note, small=small)
        sizes = [estimate_tokens(chat.text, small=small) + _MESSAGE_OVERHEAD for chat in self.history]
        start, total = 0, sum(sizes)
        while total > room and start < len(sizes) - 1:
            step = _DROP_AT_ONCE if start + 2 * _DROP_AT_ONCE <= len(sizes) else 1
            total -= sum(sizes[start : start + step])
            start += step
        history = list(self.history[start:])
        if total > room:
            history = [Chat(role, _shorten(text, room, small)) for role, text in history]
        return replace(self, system=system, history=history, note=note, max_tokens=max_tokens)


def estimate_tokens(text: str, *, small: bool = True) -> int:
    """A count that errs high with no tokenizer: five letters a token, and a token for every other character.

    A `small` model's vocabulary has little but English, so it takes a token for each byte: three a Chinese character.
    """
    kinds = text.encode("utf-8" if small else "ascii", "replace").translate(_KINDS)
    # Whole fives become other bytes, and what is left of a word is one more. A space before a word is free.
    rest = b"." + kinds.replace(b"aaaaa", b".").replace(b" ", b".")
    return rest.count(b".") - 1 + rest.count(b".a") - kinds.count(b" a")


def _shorten(text: str, tokens: int, small: bool) -> str:
    """Keep both ends, where people put what matters."""
    shortened, keep = text, len(text) // 2
    while (size := estimate_tokens(shortened, small=small)) > tokens and keep:
        keep = min(keep - 1, keep * tokens // size)
        shortened = f"{text[:keep]} [...] {text[len(text) - keep :]}"
    return shortened


class _MarkCuts(Extension):
    """Only a line of `---` in the template cuts a prompt, and never one in the text that is filled in."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^---$", _CUT, source)


class Templates:
    """Jinja prompt files. A file in an earlier folder overrides one of the same name in a later folder."""

    def __init__(self, *folders: Path) -> None:
        self._files = FileSystemLoader(folders, encoding="utf-8-sig")
        self._environment = SandboxedEnvironment(
            loader=self._files,
            extensions=[_MarkCuts],
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        # Jinja's own is made for HTML, and turns apostrophes and Chinese into escapes.
        self._environment.filters["tojson"] = lambda value: json.dumps(value, ensure_ascii=False)

    def render(self, name: str, /, **values: object) -> str:
        return self._render(name, values).replace(_CUT, "---")

    def _render(self, name: str, values: dict[str, object]) -> str:
        try:
            return self._environment.get_template(f"{name}.j2").render(values).strip()
        except (TemplateError, UnicodeDecodeError) as error:
            raise _unusable(f"{name}.j2", error) from None

    def few_shot(self, name: str, /, **values: object) -> tuple[str, list[Chat]]:
        """A prompt cut at lines of `---`: the instruction, then examples that each end with a line of answer."""
        system, *examples = self._parts(name, values)
        return system, _as_chat(examples)

    def request(self, name: str, /, **values: object) -> tuple[str, list[Chat], str]:
        """As `few_shot`, with a last part that holds the material to work on."""
        system, *parts = self._parts(name, values)
        if not parts:
            raise InputError(f"The prompt {name}.j2 needs a line of --- after its instruction. Correct your copy.")
        return system, _as_chat(parts[:-1]), parts[-1]

    def check_copy(self, copy: Path, originals: Sequence[Path], always_given: Iterable[str]) -> None:
        """Refuse a study's copy of a prompt that has since changed, before it fails in someone's visit."""
        sources = {path: path.read_text("utf-8") for path in originals}
        original = next(path for path in originals if path.name == copy.name)
        try:
            source = self._files.get_source(self._environment, copy.name)[0]
            unknown = self._variables(source).difference(always_given, *map(self._variables, sources.values()))
        except (TemplateError, UnicodeDecodeError) as error:
            raise _unusable(copy.name, error) from None
        advice = f"Make your changes again in a new copy of {original}, or remove it."
        if unknown:
            raise InputError(f"{copy} uses '{min(unknown)}', which no prompt is given. {advice}")
        if _MATERIAL.search(sources[original]) and not _MATERIAL.search(source):
            raise InputError(f"{copy} must end with a line of --- and the material to work on. {advice}")

    def _variables(self, source: str) -> set[str]:
        return meta.find_undeclared_variables(self._environment.parse(source))

    def _parts(self, name: str, values: dict[str, object]) -> list[str]:
        return [part.strip() for part in self._render(name, values).split(_CUT)]


def _as_chat(examples: Iterable[str]) -> list[Chat]:
    pairs = (example.rpartition("\n") for example in examples)
    return [chat for asked, _, answer in pairs for chat in (Chat("user", asked), Chat("assistant", answer))]


def _unusable(file: str, error: Exception) -> InputError:
    return InputError(f"The prompt {file} cannot be used: {error}. Correct or remove your copy.")
