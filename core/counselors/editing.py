"""Holding a draft to what its prompt asked for, a sentence at a time and so without delaying it."""

import re
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field

from core.overlap import mentions
from core.safety.claims import claims_to_be_human, is_unsupported_claim
from core.safety.guard import Breach

_LEAK = re.compile(
    r"^\s*[\[(]|^\W*(?:client|user|bot)\s*[:,]|\b(?:my|private) (?:notes|instructions|agenda)\b"
    r"|\baction sequence|\bcase conceptuali[sz]ation|\bnext message\b|^thank them\b|来访者|个案概念化|行动序列",
    re.IGNORECASE,
)
_THE_CLIENT = re.compile(r"\b(?:the|this) client\b", re.IGNORECASE)
_WINDING_UP = re.compile(
    r"\b(?:wrap (?:things |this |it )?up|(?:out of|up our) time|time is (?:almost |nearly )?up|(?:end|close|conclude) (?:our|this|the|today['’]s) "
    r"(?:session|conversation|chat)|(?:see|talk to) you (?:next|tomorrow)|until next time|that['’]s all for today|goodbye[.!])"
    r"|今天(?:就|先)到这|时间(?:差不多|到)了|下次再[聊见]",
    re.IGNORECASE,
)
_LIST = re.compile(
    r"^\s*(?:[-*•] |\d{1,2}[.)、]|(?:first|second)(?:ly)?,)|\b(?:here are|the following)\b|以下几|[:：]\s*$",
    re.IGNORECASE,
)
_PLAYSCRIPT = re.compile(r'^\n\s*["“]|^\W*(?:you|me|client|user|bot|counsell?or)\W*:', re.IGNORECASE)
_AS_THE_CLIENT = re.compile(
    r"\s*(?!.*\byou)(?:I(?:['’]ve| have) (?:been|not)|I (?:feel|keep|lost)|I['’]m (?:feeling|having|struggling)|I .*\bmy\b)",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"(?:it (?:sounds|seems)(?: to me)?(?: like| as if| as though| that)|I (?:can )?(?:understand|hear|see|sense|imagine) that"
    r"|you mentioned(?: that)?) (?=(?:you|your|it|this|that|there|things|the)\b)|so,? (?=you|it)|听起来，?",
    re.IGNORECASE,
)
_FORMULA = re.compile(
    r"(?:I['’]m (?:so |really )?sorry to hear|thank you for sharing|that['’]s (?:completely )?understandable)[^,]{0,40}$",
    re.I,
)
_PROMISES = (
    (
        re.compile(
            r"\b(?:will|is going to) (?:definitely |surely |certainly )?(?=help|reduce|ease|improve|calm|make you feel)"
        ),
        "may ",
    ),
    (re.compile(r"(?:一定|肯定)(?:会|能)(?=帮|缓解|改善|让你)"), "也许能"),
)


@dataclass
class Editor:
    """`earlier` are the counselor's last messages. A question must be about `follow_up`, if there is one.
    Someone who `has_clients` of their own can be spoken to of "the client". No sentence of a `stale` message is said again.

    `edits` names what was changed, for the trace, and `withheld` keeps what the safety layer would have kept."""

    earlier: Sequence[str] = ()
    stale: Sequence[str] = ()
    off_limits: Sequence[str] = ()
    evidence: Sequence[str] = ()
    most_sentences: int = 4
    may_ask: bool = True
    follow_up: str = ""
    has_clients: bool = False
    said: str = ""
    asked: bool = False
    edits: list[str] = field(default_factory=list)
    withheld: list[dict[str, str]] = field(default_factory=list)

    async def edit(self, draft: AsyncGenerator[str]) -> AsyncGenerator[str]:
        """A message ends with its first question, or where a list or a made-up dialogue would begin."""
        kept = 0
        async with aclosing(draft):
            async for sentence in draft:
                if kept and (_LIST.search(sentence) or _PLAYSCRIPT.search(sentence)):
                    self.edits.append("cut")
                    return
                asks = re.search(r"[?？]\W*$", sentence) is not None
                if asks and self.follow_up and not mentions(self.said + sentence, self.follow_up, share=0.3):
                    self.edits.append("forgot_homework")
                    return
                if fault := self._fault(sentence, asks, first=not kept):
                    self.edits.append(fault)
                    if fault in list(Breach):
                        self.withheld.append({"breach": fault, "text": sentence.strip()})
                    continue
                if kept >= self.most_sentences and not asks:
                    continue  # a model that runs on may still come to its question
                sentence = self._hedged(sentence if kept else self._fresh(sentence.lstrip()))
                self.said, self.asked, kept = self.said + sentence, asks, kept + 1
                yield sentence
                if asks or (kept >= self.most_sentences and not self.may_ask):
                    return

    def _fault(self, sentence: str, asks: bool, *, first: bool) -> str | None:
        faults = {
            "leak": _LEAK.search(sentence) or (not self.has_clients and _THE_CLIENT.search(sentence)),
            "spoke_as_client": _AS_THE_CLIENT.match(sentence),
            "claims_human": claims_to_be_human(sentence),
            "unsupported_claim": is_unsupported_claim(sentence, self.evidence),
            "off_limits": any(mentions(sentence, topic) for topic in self.off_limits),
            "winding_up": self.may_ask and _WINDING_UP.search(sentence),
            "question": asks and not self.may_ask,
            "repeated_question": asks
            and not first
            and any(sentence.strip() in message for message in self.earlier[-1:])
            and len(sentence) > 40,
            "repeated": any(sentence.strip() in message for message in self.stale),
            "repeated_opening": first and _FORMULA.match(sentence.strip()) and self._used(sentence[:12]),
        }
        return next((name for name, found in faults.items() if found), None)

    def _used(self, opening: str) -> bool:
        return any(message.startswith(opening) for message in self.earlier)

    def _fresh(self, sentence: str) -> str:
        lead_in = _LEAD_IN.match(sentence)
        if not (lead_in and self._used(lead_in[0])):
            return sentence
        self.edits.append("repeated_opening")
        rest = sentence[lead_in.end() :]
        return rest[:1].upper() + rest[1:]

    def _hedged(self, sentence: str) -> str:
        if not any(mentions(finding, sentence) for finding in self.evidence):
            for promise, hedge in _PROMISES:
                sentence, count = promise.subn(hedge, sentence)
                self.edits += ["hedged"] * count
        return sentence
