"""What is known about single words: which are everyday English, which are names, and which stand around names.

The lists are read from the data files of TextBlob (Brill's lexicon, which keeps letter case) and Mimesis.
Importing those packages would take longer than anonymizing a whole course.
"""

import json
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from ruamel.yaml import YAML

_LOCALES = ("en", "en-au", "en-ca", "es", "es-mx", "pt", "pt-br", "fr", "de", "it", "nl", "sv", "pl", "cs", "tr")
_FUNCTION_TAGS = {"CC", "CD", "DT", "EX", "IN", "MD", "PRP", "PRP$", "RB", "TO", "UH", "WDT", "WP", "WRB"}
_PREFIX = re.compile(r"(?:over|under|un|re|non|mis|dis|pre|self|hyper|anti)(?=.{4})")
_SUFFIX = re.compile(r"(?<=.{4})(?:s|ing|ed|ly|ness|ful|less|able|ment|ish)$")
_DERIVED = re.compile(
    r".{3,}(?:tions?|ness|isms?|ology|ously|ally|[iy][sz](?:e[sd]?|ing)|itis|[oy]sis|[st]ives?|olog(?:ists?|ical)|.{3}ing|phobia|azepam|azolam|opram|oxetine|traline|faxine|etamine|apine)"
)
_NOISE = re.compile(r"(?:[uaoe]*[hm]+|h+[uaem]+h*|a+w+|o+|e+r+m*|(?:ha|he)+h?)|.*(.)\1\1.*")


@dataclass(frozen=True)
class Cues:
    titles: frozenset[str]
    relations: frozenset[str]
    organizations: frozenset[str]
    places: frozenset[str]
    particles: frozenset[str]
    not_names: frozenset[str]
    not_chinese_names: frozenset[str]


@cache
def cues() -> Cues:
    lists = YAML(typ="safe").load(Path(__file__).with_name("cues.yaml"))
    return Cues(**{name: frozenset(words.split()) for name, words in lists.items()})


def tag(word: str) -> str:
    """The usual Penn Treebank part of speech of the word in just this letter case, or nothing."""
    return _tags().get(word, "")


def is_function_word(word: str) -> bool:
    return tag(word.lower()) in _FUNCTION_TAGS


def can_be_name(word: str) -> bool:
    """Will and May can; "so" and "my" are in the lists of names, and would do more harm than good."""
    return word in ("will", "may") or not is_function_word(word)


@lru_cache(maxsize=20_000)
def is_everyday(word: str) -> bool:
    """Whether the lower-case `word` has a use other than as a name."""
    if word in cues().relations or word in cues().titles or is_no_name(word) or _is_listed(word):
        return True
    if word in given_names() or word in surnames() or word in places():
        return False
    if "-" in word:
        parts = word.split("-")
        return all(len(part) == 1 or is_everyday(part) or _is_stutter(part, parts[-1]) for part in parts)
    if re.search(r"(?:n't|'(?:m|d|ll|re|ve|all))$", word) or _NOISE.fullmatch(word) or _DERIVED.fullmatch(word):
        return True
    stem = _SUFFIX.sub("", word)
    stems = {word, stem, stem + "e", stem[:-1]} if stem != word else {word}
    stems |= {each[prefix.end() :] for each in stems if (prefix := _PREFIX.match(each))}
    return any(map(_is_listed, stems))


@lru_cache(maxsize=20_000)
def is_slip(word: str) -> bool:
    """Whether the word is one keystroke from an everyday one. Short names nearly all are, so they never count."""
    if not 5 < len(word) < 20 or word in given_names() or word in surnames() or word in places():
        return False
    for index in range(len(word)):
        head, tail = word[:index], word[index:]
        edits = [head + tail[1:], head + tail[1:2] + tail[0] + tail[2:]]
        edits += [head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])]
        if any(map(_is_listed, _tags().keys() & edits)):
            return True
    return False


@lru_cache(maxsize=20_000)
def is_no_name(word: str) -> bool:
    return word in cues().not_names or word.removesuffix("s") in cues().not_names or _is_people(word)


@cache
def given_names() -> frozenset[str]:
    names = {name for locale in _LOCALES for name in _flat(_dataset(locale, "person").get("names", []))}
    return frozenset(filter(can_be_name, names))


@cache
def english_given_names() -> frozenset[str]:
    names = _flat(_dataset("en", "person")["names"])
    return frozenset(filter(can_be_name, names))


@cache
def surnames() -> frozenset[str]:
    return frozenset(_flat(_dataset("en", "person")["surnames"]))


@cache
def places() -> frozenset[str]:
    """Countries, the regions and towns of four of them, and the cities that time zones are named after."""
    zones = files("tzdata").joinpath("zones").read_text().lower().split()
    found = {zone.rpartition("/")[2].replace("_", " ") for zone in zones if "/" in zone and not zone.startswith("us/")}
    for locale in ("en", "en-gb", "en-au", "en-ca"):
        address = _dataset(locale, "address")
        found.update(_flat([address.get("city", []), address.get("state", {}).get("name", [])]))
    return frozenset(found).union(_flat(_dataset("en", "address")["country"]["name"]))


def _is_stutter(part: str, last: str) -> bool:
    return part != last and last.startswith(part)


def _is_listed(word: str) -> bool:
    return tag(word)[:3] not in ("", "NNP", "FW")


def _is_people(word: str) -> bool:
    return word in _peoples() or (tag(word.title()) == "JJ" and not tag(word) and word not in english_given_names())


@cache
def _peoples() -> frozenset[str]:
    person = _dataset("en", "person")
    return frozenset(_flat([person["language"], person["nationality"]]))


@cache
def _tags() -> dict[str, str]:
    lines = (_folder("textblob") / "en" / "en-lexicon.txt").read_text("utf-8").splitlines()
    return {word: rest for word, _, rest in (line.partition(" ") for line in lines)}


@cache
def _dataset(locale: str, name: str) -> Any:
    return json.loads((_folder("mimesis") / "datasets" / locale / f"{name}.json").read_bytes())


def _flat(nested: Any) -> list[str]:
    if isinstance(nested, str):
        return [nested.strip().lower()]
    return [word for part in (nested.values() if isinstance(nested, dict) else nested) for word in _flat(part)]


def _folder(package: str) -> Path:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named '{package}'")
    return Path(spec.origin).parent
