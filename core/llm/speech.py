"""Turning a model's tokens into whole, tidy sentences, in the same way for every counselor."""

import re

from core.sentences import split_sentences

_SPEAKER = re.compile(r"^\s*(?:\**(?:counsell?or|therapist|assistant|咨询师)\**\s*[:：]\**\s*)?", re.IGNORECASE)
_ENDED = re.compile(r"""[.!?…]["'”’)]*$""")


class Speech:
    """Drops what small models add: a speaker's label, quotation marks around it all, repeats, and a cut-off end."""

    def __init__(self) -> None:
        self.said = ""
        self._rest = ""
        self._heard: set[str] = set()
        self._quoted = False

    def feed(self, piece: str) -> list[str]:
        complete, self._rest = split_sentences(self._rest + piece)
        return [tidy for sentence in complete if (tidy := self._accept(sentence))]

    def finish(self, *, hit_limit: bool) -> list[str]:
        rest, self._rest = self._rest, ""
        if hit_limit and self.said and not _ENDED.search(rest):
            return []
        tidy = self._accept(rest)
        return [tidy] if tidy else []

    def discard_rest(self) -> None:
        self._rest = ""

    def _accept(self, sentence: str) -> str:
        if not self.said:
            sentence = _SPEAKER.sub("", sentence)
            inner = sentence.rstrip()[1:-1]
            if sentence.startswith(('"', "“")) and not re.search('["”]', inner):
                sentence, self._quoted = sentence[1:], True
        if self._quoted and len(re.findall('["“”]', sentence)) % 2:
            sentence, closed = re.subn(r'["”](?=\s*$)', "", sentence)
            self._quoted = not closed
        key = sentence.strip()
        if not key or key in self._heard:
            return ""
        self._heard.add(key)
        self.said += sentence
        return sentence
