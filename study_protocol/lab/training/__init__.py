"""Generating a corpus of dialogues, and fine-tuning a model on it, as in section III-A of the MACBT paper.

`dialogues` has a simulated client talk with `author`, `filters` keeps bad replies out, `preferences` makes the pairs,
and `measures` writes the report. `corpus` runs those in turn, and `tuning` trains on the result. `corpus` and `tuning`
list their departures from the paper.
"""
