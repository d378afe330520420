"""Sentences and words, in English and Chinese."""
