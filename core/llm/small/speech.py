"""Repairs to a small model's prose, made a sentence at a time and so without delaying it."""

import re
from collections.abc import Callable, Sequence

from core.llm.prompt import Chat
from core.llm.speech import Speech

_MOST_SENTENCES = 5
_SPEAKER = re.compile(r"^\s*\**(?:counsell?or|therapist|assistant|咨询师)\**\s*[:：]\**\s*", re.IGNORECASE)
_QUESTION = re.compile(r"""[?？]["'”’)*\s]*$""")
_PLAYSCRIPT = re.compile(r'^\n\s*["“]|^\W*(?:you|me|client|user|bot|counsell?or)\W*:', re.IGNORECASE)
_LEAK = re.compile(r"^\s*[\[(]|\b(?:my|private) (?:notes|instructions|agenda)\b|\bnext message\b|^thank them\b", re.I)
_THE_CLIENT = re.compile(r"\b(?:the|this) (?:client|counsell?or)\b", re.IGNORECASE)
_AS_THE_CLIENT = re.compile(
    r"\s*+(?!.*\byou)(?:I(?:['’]ve| have) (?:been|not)|I (?:feel|keep|lost)|I['’]m (?:feeling|having|struggling)|I .*\bmy\b)"
    r"|\s*thank you for (?:being there|listening|your (?:help|support|advice))",
    re.IGNORECASE,
)


class TidiedSpeech(Speech):
    """Drops a speaker's label, quotation marks around it all, and repeats. `report` is told the name of each repair."""

    def __init__(self, report: Callable[[str], object]) -> None:
        super().__init__()
        self._report = report
        self._heard: set[str] = set()
        self._quoted = False

    def _repaired(self, sentence: str) -> str:
        if not self.said:
            if label := _SPEAKER.match(sentence):
                sentence = sentence[label.end() :]
                self._report("speaker_label")
            sentence = sentence.lstrip()
            if sentence.startswith(('"', "“")) and not re.search('["”]', sentence.rstrip()[1:-1]):
                sentence, self._quoted = sentence[1:], True
                self._report("quotation_marks")
        if self._quoted and len(re.findall('["“”]', sentence)) % 2:
            sentence, closed = re.subn(r'["”](?=\s*$)', "", sentence)
            self._quoted = not closed
        if fault := self._fault(sentence):
            self._report(fault)
            return ""
        self._heard.add(sentence.strip())
        return sentence

    def _fault(self, sentence: str) -> str | None:
        return "repeated" if sentence.strip() in self._heard else None


class RepairedMessage(TidiedSpeech):
    """A counselor's message, which also ends at its first question or where a made-up dialogue would begin."""

    def __init__(self, report: Callable[[str], object], history: Sequence[Chat]) -> None:
        super().__init__(report)
        self._earlier = [chat.text for chat in history if chat.role == "assistant"]
        self._has_asked = False
        self._has_clients = any(re.search("(?i)client|counsell?or", it.text) for it in history if it.role == "user")

    def break_off(self) -> None:
        """If the repairs left nothing, the next try may repeat earlier messages, which is better than an error."""
        super().break_off()
        if not self.said:
            self._earlier = []

    def _repaired(self, sentence: str) -> str:
        if self.is_over:
            return ""
        if self.said and (self._has_asked or len(self._heard) >= _MOST_SENTENCES or _PLAYSCRIPT.search(sentence)):
            self.is_over = True
            self._report("ran_on")
            return ""
        kept = super()._repaired(sentence)
        self._has_asked = _QUESTION.search(kept) is not None
        return kept

    def _fault(self, sentence: str) -> str | None:
        if _LEAK.search(sentence) or (not self._has_clients and _THE_CLIENT.search(sentence)):
            return "recited_prompt"
        if _AS_THE_CLIENT.match(sentence):
            return "spoke_as_client"
        if len(sentence) > 25 and any(sentence.strip() in message for message in self._earlier):
            return "repeated"
        return super()._fault(sentence)
