"""Scoring what a counselor wrote, by a model and a rubric or against reference answers."""
