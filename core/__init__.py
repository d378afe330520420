"""Counseling. Knows no study, database or web framework."""
