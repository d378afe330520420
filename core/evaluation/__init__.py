"""Trying counselors out without real people."""
