"""Generating a corpus of dialogues, and fine-tuning a model on it."""
