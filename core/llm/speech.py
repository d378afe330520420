"""Turning a model's tokens into whole sentences, word for word."""

import re

from core.text.sentences import split_sentences

_ENDED = re.compile(r"""[.!?…]["'”’)]*$""")


class Speech:
    """Only two things are left out: a sentence that the token limit cut short, and what is said again after a break."""

    def __init__(self) -> None:
        self.said = ""
        self.is_over = False
        self._rest = ""
        self._before_the_break: list[str] = []

    def feed(self, piece: str) -> list[str]:
        complete, self._rest = split_sentences(self._rest + piece)
        return [kept for sentence in complete if (kept := self._accept(sentence))]

    def finish(self, *, hit_limit: bool) -> list[str]:
        rest, self._rest = self._rest, ""
        if hit_limit and self.said and not _ENDED.search(rest):
            return []
        kept = self._accept(rest)
        return [kept] if kept else []

    def break_off(self) -> None:
        self._rest = ""
        self._before_the_break = [sentence.strip() for sentence in split_sentences(self.said)[0]]

    def _accept(self, sentence: str) -> str:
        if not sentence.strip() or sentence.strip() in self._before_the_break:
            return ""
        self._before_the_break = []
        self.said += (kept := self._repaired(sentence))
        return kept

    def _repaired(self, sentence: str) -> str:
        return sentence
