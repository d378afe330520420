"""Anonymizing a person's texts when some quote placeholders. The export's workers load only this package."""

from study_protocol.privacy.redaction import PLACEHOLDER, DetailKind, Piece, Term, anonymize, joined, renumbered


def anonymize_together(
    texts: list[str], hide: list[Term], keep: list[str], read: dict[int, dict[int, str]]
) -> tuple[list[str], list[Term]]:
    """Also gives what was hidden. `read` has, for each text that quotes placeholders, the lines that its writer read."""
    pieces = anonymize(texts, hide=hide, keep=keep) if texts else []
    masked = list(map(joined, pieces))
    for at, lines in read.items():
        now = renumbered((pieces[place], line) for place, line in lines.items())
        masked[at] = joined(it if it.placeholder else Piece(_requoted(it.text, now), None) for it in pieces[at])
    hidden = {(it.text.title(), it.placeholder[1:].split()[0]) for each in pieces for it in each if it.placeholder}
    return masked, [Term(text, DetailKind(label)) for text, label in sorted(hidden)]


def _requoted(text: str, now: dict[str, str]) -> str:
    return PLACEHOLDER.sub(lambda quoted: now.get(quoted[0], f"[{quoted[1]}]"), text)
