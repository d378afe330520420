"""Counseling books as tagged instruction-example pairs, and their retrieval.

`books` reads a file, `passages` cuts it, `distillation` has a model write each passage's pairs, and `shelf` stores
them. `retrieval` makes no model call, so that a search delays no reply. English is searched by meaning. Chinese is
searched by character n-grams, which need no download but match only shared wording, and not synonyms.
"""

from core.knowledge.pairs import Approach, Function, Pair, Phase
from core.knowledge.retrieval import Hit, KnowledgeBase

__all__ = ["Approach", "Function", "Hit", "KnowledgeBase", "Pair", "Phase"]
