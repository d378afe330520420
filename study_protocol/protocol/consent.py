"""The protocol's consent section. The text itself is in consent.md."""

import re
from random import Random
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator

from core.files.reading import MisplacedError, Settings
from study_protocol.protocol.values import Name, as_list

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Question(Settings):
    ask: Words
    """The question."""
    right: Words
    """The answer that shows that they understood."""
    wrong: Annotated[tuple[Words, ...], BeforeValidator(as_list)] = Field(min_length=1)
    """The other answers."""
    explain: Words
    """What is shown after a wrong answer, before they try again."""

    @model_validator(mode="after")
    def _has_one_right_answer(self) -> Self:
        if len({self.right, *self.wrong}) <= len(self.wrong):
            raise MisplacedError(["wrong"], "an answer is listed twice. Make each one different.")
        return self

    @property
    def answers(self) -> list[str]:
        """In an order that gives nothing away, and is the same at every try."""
        return Random(self.ask).sample(sorted([self.right, *self.wrong]), len(self.wrong) + 1)


class ConsentSettings(Settings):
    optional: dict[Name, Words] = {}
    """[Clauses that a person may refuse](ethics.md#consent) and still take part, by name. Only
    `export --agreed-to` acts on one, except that `lab personas` passes over the exported messages of anyone who has not
    agreed to a clause named `training`."""
    questions: tuple[Question, ...] = Field((), max_length=10)
    """[Questions of understanding](ethics.md#consent), to be answered rightly before agreeing."""
    provider_names: dict[str, Words] = {}
    """The name that the consent gives to the provider at a host, as in `{localhost: OpenAI}`. A host on your own
    machine or network is otherwise not named, unless its model's `provider` says who is behind it."""
    minor_edits: Annotated[tuple[str, ...], BeforeValidator(as_list)] = ()
    """The edits to the consent after which [nobody is asked again](ethics.md#consent), each as `check` prints
    it."""

    @field_validator("optional")
    @classmethod
    def _can_name_columns(cls, clauses: dict[str, str]) -> dict[str, str]:
        for name in clauses:
            if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
                raise MisplacedError([name], "it names a column, so write it in small letters, digits and _.")
        return clauses

    @field_validator("provider_names")
    @classmethod
    def _are_hosts(cls, names: dict[str, str]) -> dict[str, str]:
        for host in names:
            if "/" in host or host.count(":") == 1:
                raise MisplacedError([host], "write the host alone, such as llm.example.edu, with no port or path.")
        return {host.lower(): name for host, name in names.items()}

    @field_validator("minor_edits")
    @classmethod
    def _are_pairs(cls, edits: tuple[str, ...]) -> tuple[str, ...]:
        for index, edit in enumerate(edits):
            if not re.fullmatch(r"[0-9a-f]{12} to [0-9a-f]{12}", edit):
                raise MisplacedError([index], "copy it from `check`, which prints two versions with 'to' between them.")
        return edits

    def as_good_as(self, version: str) -> frozenset[str]:
        """It, and each version that differs from it by minor edits alone."""
        pairs, found = [set(edit.split(" to ")) for edit in self.minor_edits], {version}
        while more := {each for pair in pairs if pair & found for each in pair} - found:
            found |= more
        return frozenset(found)
