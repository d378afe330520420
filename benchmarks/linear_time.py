"""A search for texts that cost more than linear time: python -m benchmarks.linear_time

Every pattern that meets a participant's or a model's words is given runs of characters and of its own words. The
functions that read whole messages are then given the runs of characters, and whatever a pattern was slow on. One is not
linear if 10,000 characters take over 10 ms of CPU time, and over eight times as long as a quarter of them.
"""

import argparse
import ast
import importlib
import inspect
import itertools
import pkgutil
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from random import Random
from string import ascii_lowercase
from types import ModuleType
from typing import Any, NamedTuple

import regex

from core.counselors.caiti import plain, segments, wording
from core.counselors.caiti.plain import clauses
from core.llm.answers import clip
from core.llm.prompt import Chat, Prompt
from core.llm.small.flaws import small_flaw
from core.llm.small.slips import in_role
from core.llm.small.speech import RepairedMessage
from core.llm.spec import ModelSpec
from core.llm.speech import Speech
from core.llm.thinking import _Tags
from core.safety.guard import Guard, lapse, read_message
from core.safety.screen import Screen
from core.safety.screen.lexicon import Lexicon
from core.text.sentences import split_sentences
from core.text.words import words
from study_protocol.privacy.redaction import redact

Reader = Callable[[str], object]
PACKAGES = (
    *("core.text", "core.llm", "core.safety", "core.counselors", "core.judge", "core.clients", "apps.web"),
    *("study_protocol.privacy.redaction", "study_protocol.clinical", "study_protocol.lab.training.filters"),
)
LONGEST, SHORT = 10_000, 500
MOST_GROWTH, LEAST_SECONDS = 8, 0.01
"""Four times the text takes four times as long if the time is linear, and sixteen if it is quadratic."""
AFTER_A_WORD = (" ", ".", "a", "1", "啊", "\n")
RUNS = (
    *"a A 1 我 啊 … . , ? * - _ ' \" “ ( [ < @ / \\ 😀 \u0301\u0316 \u0f73 \ufdfa \u200b".split(),  # noqa: SIM905
    *(
        " ",
        "\n",
        " \n",
        "a ",
        "Aa ",
        "1 ",
        "1.",
        "1-",
        "a.",
        "a-",
        "a'",
        "a@",
        "a,",
        "a\n",
        ". ",
        "Dr. ",
        "No. ",
        "好。",
    ),
    *("# ", "#. ", "I feel so #. ", "My friend K# ", "#@x.org ", "好#。"),
)


class Pump(NamedTuple):
    start: str
    run: str

    def text(self, size: int) -> str:
        """Each # is different letters. It ends in what no pattern expects, so that a match fails as late as it can."""
        chance = Random(size)  # so that no cache knows the words from another size
        runs = re.sub("#", lambda _: "".join(chance.choices(ascii_lowercase, k=4)), self.run * (size // len(self.run)))
        return (self.start + runs)[: size - 2] + "\0x"


def seconds(read: Reader, text: str) -> float:
    began = time.process_time()
    read(text)
    return time.process_time() - began


def worst(read: Reader, pumps: Iterable[Pump], finalists: int) -> tuple[float, float, Pump]:
    """The seconds, growth and pump of a text that grows too fast if there is one, and otherwise of the slowest."""
    slowest = sorted(pumps, key=lambda pump: -seconds(read, pump.text(SHORT)))[:finalists]
    found = []
    for pump in slowest:
        quarter, whole = (min(seconds(read, pump.text(size - n)) for n in (0, 1)) for size in (LONGEST // 4, LONGEST))
        found.append((whole, whole / max(quarter, 1e-6), pump))
    return max(found, key=lambda each: (is_too_steep(*each[:2]), each))


def is_too_steep(taken: float, growth: float) -> bool:
    return taken > LEAST_SECONDS and growth > MOST_GROWTH


def modules() -> Iterator[ModuleType]:
    for name in PACKAGES:
        yield (package := importlib.import_module(name))
        for inner in pkgutil.walk_packages(getattr(package, "__path__", []), f"{name}."):
            with suppress(ModuleNotFoundError):  # an extra that is not installed
                yield importlib.import_module(inner.name)


def patterns(module: ModuleType) -> Iterator[tuple[str, Any, set[str]]]:
    """Each with the methods that its module calls on it."""
    source = inspect.getsource(module)
    for name, value in vars(module).items():
        if re.search(rf"(?m)^[\w, ]*\b{name}\b[\w, ]*[:=]", source):
            yield from (
                (name, each, set(re.findall(rf"\b{name}(?:\[\w+\])?\.(\w+)", source))) for each in _within(value)
            )
    for call in ast.walk(ast.parse(source)):
        match call:
            case ast.Call(ast.Attribute(ast.Name("re" | "regex" as library), method), [first, *rest]):
                with suppress(NameError):  # made from a local variable
                    flags = [each for each in map(ast.unparse, rest) if each.startswith(f"{library}.")]
                    written = f"{library}.compile({', '.join([ast.unparse(first), *flags[:1]])})"
                    if method not in ("compile", "escape"):
                        yield f"line {call.lineno}", eval(written, vars(module)), {method}


def _within(value: object) -> Iterator[Any]:
    if isinstance(value, re.Pattern | regex.Pattern):
        yield value
    elif isinstance(value, Lexicon | dict | list | tuple):
        value = vars(value) if isinstance(value, Lexicon) else value
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _within(inner)


def used_as(pattern: Any, methods: set[str]) -> Reader:
    if pattern.flags & regex.REVERSE:  # it reads back from a word
        return lambda text: pattern.match(text)
    if methods and methods <= {"match", "fullmatch"}:
        return lambda text: [getattr(pattern, method)(text) for method in methods]
    return lambda text: list(pattern.finditer(text))


def pumps_for(source: str) -> list[Pump]:
    spelled = re.sub(r"\\[pP]{\w+}|\\[a-zA-Z]|\?P<\w+>", "|", source.replace(r"\s", " "))
    own = dict.fromkeys(each.strip() for each in re.findall(r"[\w' ]+", spelled) if each.strip())
    return [
        *(Pump(start, run) for start in ("", "a") for run in RUNS),
        *(Pump("", word + space) for word in own for space in ("", " ")),
        *itertools.starmap(Pump, itertools.product(own, AFTER_A_WORD)),
    ]


def by_token(new: Callable[[], Any], text: str) -> None:
    reader = new()
    for start in range(0, len(text), 3):
        reader.feed(text[start : start + 3])


def readers() -> dict[str, Reader]:
    small, tired = ModelSpec(name="local"), "I have been so tired of it all lately."
    return {
        "risk screen": Screen(),
        "sentences": split_sentences,
        "sentences, by token": partial(by_token, Speech),
        "thinking": lambda text: _Tags(False).feed(text),
        "thinking, by token": partial(by_token, partial(_Tags, True)),
        "small repairs, by token": lambda text: by_token(partial(RepairedMessage, len, []), f"{text}. Yes. No. "),
        "small flaws": lambda text: small_flaw(small, text, [tired]),
        "small client": lambda text: in_role(text, [Chat("user", tired)]),
        "guard": lambda text: (Guard().breach(text, evidence=[tired], prompts=[tired]), lapse(text)),
        "guard, by sentence": lambda text: read_message(f"{tired * 2}\nTry:\n- {text}", [tired * 2]),
        "clauses": clauses,
        "words": words,
        "clip": lambda text: clip(text, len(text)),
        "prompt": lambda text: Prompt(text, [Chat("user", text)], text).fit(4096).messages(),
        "CaiTI's segments": segments.Reader({}, None).segments,
        "CaiTI's wording": lambda text: (
            wording.admits_harm(text, True),
            wording.hours_score(text),
            wording.cues(text),
        ),
        "CaiTI's commands": lambda text: (plain.command_in(text), plain.plainly(segments.General.NO, text)),
        "anonymizer": lambda text: redact([text]),
    }


def report(name: str, taken: float, growth: float, pump: Pump) -> None:
    verdict = "NOT LINEAR" if is_too_steep(taken, growth) else ""
    print(
        f"{name:50} {1000 * taken:7.1f} ms, {growth:4.1f} times a quarter's: {pump.start!r} + {pump.run!r}... {verdict}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", default="", help="the modules and readers whose names hold this pattern")
    only, tried, steep = re.compile(parser.parse_args().only), set[object](), 0
    pumps = dict.fromkeys(Pump(start, run) for start in ("", "well", "Yes. I ") for run in RUNS)
    for module in (each for each in modules() if only.search(each.__name__)):
        for name, pattern, methods in patterns(module):
            if isinstance(pattern.pattern, str) and pattern not in tried:
                tried.add(pattern)
                taken, growth, pump = worst(used_as(pattern, methods), pumps_for(pattern.pattern), finalists=3)
                steep += is_too_steep(taken, growth)
                if taken > LEAST_SECONDS:
                    report(f"{module.__name__.rpartition('.')[2]} {name}", taken, growth, pump)
                    pumps[pump] = None
    print(f"{steep} of {len(tried)} patterns are not linear. The worst CPU time for {LONGEST:,} characters:")
    for name, read in readers().items():
        if only.search(name):
            read("Ready, 就绪。")
            report(name, *worst(read, pumps, finalists=4))


if __name__ == "__main__":
    main()
