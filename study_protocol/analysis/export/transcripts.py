"""A text file of each person's conversations, for qualitative coding. It does not name their arm."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import pandas as pd

from core.counselors import Role
from study_protocol.analysis.export.consents import Consents

_COLUMNS = ["participant", "day", "position", "role", "safety_state", "text"]


def transcript_files(messages: pd.DataFrame, consents: Consents) -> Iterator[tuple[str, str]]:
    """Each name and text, from the export's table, so that they are anonymized as that is and numbered alike."""
    clauses = consents.clauses
    for who, theirs in groupby(messages[_COLUMNS].itertuples(index=False), lambda row: row.participant):
        parts, chosen = [f"Participant {who}"], consents.chosen(str(who))
        parts += [
            f"{'Agrees' if chosen.get(it) else 'Has NOT agreed'} to {it}: {words}" for it, words in clauses.items()
        ]
        for day, said in groupby(theirs, lambda row: row.day):
            parts += [f"Day {day:g}", *map(_turn, said)]
        yield f"{who}.txt", "\n\n".join(parts) + "\n"


def _turn(row: Any) -> str:
    """Later lines are indented, so that nobody can write another speaker's."""
    speaker = row.role.capitalize()
    if pd.notna(row.safety_state):
        speaker = "Client, by a button" if row.role == Role.CLIENT else "Safety layer"
    return f"[{row.position:g}] {speaker}: " + "\n    ".join(row.text.splitlines())
