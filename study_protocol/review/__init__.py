"""Blinded expert review: anonymized transcripts and their ratings."""
