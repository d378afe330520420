"""How close a reply is to reference answers, from 0 to 100. With several references, each metric uses them all."""

from collections.abc import Sequence
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any

import regex

from core.errors import ModelError
from core.text.words import words

_LIBRARY_DEFAULTS = {"en": "roberta-large", "zh": "bert-base-chinese"}
_CHINESE = regex.compile(r"\p{Han}")
_NOT_LATIN = regex.compile(r"[\p{L}--\p{Latin}]", regex.VERSION1)


def bleu_1(reply: str, references: Sequence[str]) -> float:
    """SacreBLEU's unigram precision, with its penalty for brevity."""
    from sacrebleu.metrics.bleu import BLEU

    tokenize = "zh" if any(map(_CHINESE.search, references)) else "13a"
    metric = BLEU(max_ngram_order=1, effective_order=True, smooth_method="none", tokenize=tokenize)
    return metric.sentence_score(reply, references).score


def rouge_l(reply: str, references: Sequence[str], language: str = "en") -> float:
    """The F score, without stemming. The library's own tokenizer drops every letter outside a to z."""
    from rouge_score.rouge_scorer import RougeScorer
    from rouge_score.tokenizers import DefaultTokenizer

    is_english = language == "en" and not any(map(_NOT_LATIN.search, references))
    scorer = RougeScorer(["rougeL"], tokenizer=DefaultTokenizer() if is_english else SimpleNamespace(tokenize=words))
    return 100 * float(scorer.score_multi(references, reply)["rougeL"].fmeasure)


class BertScore:
    """The F score, with neither rescaling nor weights. The model is loaded at the first call."""

    def __init__(self, language: str, model: str | None = None) -> None:
        self.model = model or _LIBRARY_DEFAULTS.get(language, "bert-base-multilingual-cased")
        self._scorer: Any = None

    @staticmethod
    def is_installed() -> bool:
        return all(map(find_spec, ("bert_score", "torch")))

    def __call__(self, reply: str, references: Sequence[str]) -> float:
        from bert_score import BERTScorer
        from bert_score.utils import model2layers
        from transformers.utils import logging

        if self._scorer is None:
            if self.model not in model2layers:
                raise ModelError(f"BERTScore knows no model '{self.model}'. Try roberta-large or roberta-base.")
            logging.set_verbosity_error()  # it lists every layer that BERTScore does not use
            logging.disable_progress_bar()
            try:
                self._scorer = BERTScorer(self.model)
            except OSError:
                raise ModelError(f"Could not download {self.model} from Hugging Face. Check the connection.") from None
        return 100 * float(self._scorer.score([reply], [list(references)])[2][0])
