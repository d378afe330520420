"""Checking a small model's personas and pairs against the text that they should have come from."""

import re
from collections.abc import Mapping

from core.llm.embeddings import embed
from core.text.overlap import content_words, mentions
from core.text.sentences import sentences_in

DISTILLING_TOKENS = 1200
"""Beside a whole passage, this is what fits a local model's context."""
_LEAST_LIKENESS = 0.25
_FINDING = re.compile(
    r"\b(stud(y|ies)|trials?|research\w*|meta-analy\w+|evidence|findings?|effect sizes?|outcomes?)\b"
    r"|研究|试验|实验|元分析|荟萃|证据|疗效|有效率",
    re.IGNORECASE,
)


def own_fields(fields: Mapping[str, str], source: str, prompt: str) -> dict[str, str]:
    """Where the source says nothing, it fills a field from its prompt. All are blank if the rest is invented too."""

    def is_borrowed(text: str) -> bool:
        return len(content_words(text)) > 1 and mentions(prompt, text, 0.75) and not mentions(source, text)

    own = {name: "" if is_borrowed(text) else text for name, text in fields.items()}
    return own if mentions(source, " ".join(own.values()), 0.2) else dict.fromkeys(own, "")


def resembles(source: str, *texts: str) -> bool:
    """It finds a technique even in a preface. Only the English embeddings can tell that it is not there."""
    return bool((embed(sentences_in(source)) @ embed(list(texts)).T).max() >= _LEAST_LIKENESS)


def is_finding(sentence: str) -> bool:
    """Asked for research, it quotes any sentence."""
    return _FINDING.search(sentence) is not None
