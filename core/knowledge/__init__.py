"""Counseling books as tagged instruction-example pairs, and their retrieval."""

from core.knowledge.pairs import Approach, Function, Pair, Phase
from core.knowledge.retrieval import Hit, KnowledgeBase

__all__ = ["Approach", "Function", "Hit", "KnowledgeBase", "Pair", "Phase"]
