"""The limits on input, each with the value that the code enforces."""

from collections.abc import Iterator

from apps.participant import reminder_pages
from apps.server import gate
from apps.server.staff_sign_in import GUESS_MINUTES, GUESSES, GUESSES_BY_LINK
from core.counselors.caiti.examples import MOST_OWN
from core.files import limits as files
from core.llm.transcription import LONGEST_SECONDS
from scripts.reference_pages.docstrings import prose
from scripts.reference_pages.markdown import table
from study_protocol.clinical.corrections import LONGEST_VALUE
from study_protocol.clinical.draft_replies import LONGEST_PASTED
from study_protocol.instruments.items import MAX_POINTS, MAX_TEXT_LENGTH
from study_protocol.protocol.schema import Limits
from study_protocol.review.posts import MOST_ARMS
from study_protocol.review.rating import LONGEST_REMARK
from study_protocol.timeline.actions import LONGEST_MESSAGE


def section() -> Iterator[str]:
    yield "## Limits"
    yield (
        "A character is a Unicode code point, and a MB is 1,000,000 bytes. The protocol can change those under "
        "[`limits`](settings.md#limits). Each server process counts rates for itself, so a restart starts afresh."
    )
    yield "### On the pages"
    yield table(("What", "Limit", "Past it"), _on_pages())
    yield from ("### The daily allowance", prose("study_protocol.chat.allowance"))
    yield "### On files"
    yield "A file that is over a limit is refused with a message that names it."
    yield table(("What", "Limit"), _on_files())


def _on_pages() -> list[tuple[str, str, str]]:
    default, tries = Limits(), f"Tries at a staff passphrase in {GUESS_MINUTES} minutes"
    kept, too_many = "It stays in the box, with a request to", "The answer has status 429."
    unless = "One in which the risk screen finds a crisis is accepted"
    return [
        ("A message", _characters(LONGEST_MESSAGE), f"{kept} send it in parts. {unless}."),
        (
            "`limits.messages_a_minute`",
            f"{default.messages_a_minute:,}",
            f"{kept} wait. {unless}, up to twice the rate.",
        ),
        ("`limits.messages_a_day`", f"{default.messages_a_day:,}", f"{kept} finish for the day."),
        ("`limits.sign_ups_an_hour`", f"{default.sign_ups_an_hour:,}", "The form comes back with its answers."),
        ("A free-text answer", _characters(MAX_TEXT_LENGTH), f"{kept} shorten it."),
        ("Contact details, or an answer to staff", _characters(LONGEST_MESSAGE), f"{kept} shorten it."),
        ("A recording", f"{LONGEST_SECONDS} seconds", "It stops, and what was said is written down."),
        ("Codes mailed to confirm an address, in an hour", f"{reminder_pages.CODES_AN_HOUR}", "No more are sent."),
        ("Tries at such a code in an hour", f"{reminder_pages.TRIES_AN_HOUR}", "No more are taken."),
        (f"{tries}, from one device or address", f"{GUESSES}", too_many),
        (f"{tries}, with one link", f"{GUESSES_BY_LINK}", f"{too_many} A device that has signed in is not affected."),
        ("A request's body", _megabytes(gate.LARGEST_REQUEST), "The answer has status 413."),
        ("A message on a staff page's websocket", _megabytes(gate.LARGEST_REQUEST), "The socket is closed."),
        ("An upload in the console", f"{gate.LARGEST_UPLOAD_MB} MiB", "The page refuses it."),
        ("A rater's note", _characters(LONGEST_REMARK), "It is not saved, and the page says why."),
        ("A clinician's correction", _characters(LONGEST_VALUE), "It is not saved, and the page says why."),
        ("A conversation pasted for a draft reply", _characters(LONGEST_PASTED), "The field takes no more."),
    ]


def _on_files() -> list[tuple[str, str]]:
    cells = f"{files.TABLE_ROWS:,} lines or messages, and {files.TABLE_CELLS:,} cells"
    return [
        ("A table, chat import or training file", f"{_megabytes(files.TABLE_BYTES)}, {cells}"),
        ("A PDF, EPUB or DOCX book", f"{_megabytes(files.BOOK_BYTES)}, and {files.BOOK_PAGES:,} pages of PDF"),
        ("An xlsx, DOCX or EPUB file, unpacked", _megabytes(files.UNPACKED_BYTES)),
        ("`protocol.yaml`", _megabytes(files.PROTOCOL_BYTES)),
        ("Any other text, Markdown or YAML file", _megabytes(files.TEXT_BYTES)),
        ("Nesting in a YAML file", f"{files.YAML_DEPTH} levels"),
        ("What the aliases of a YAML file repeat", _characters(files.YAML_REPEATED_CHARACTERS)),
        ("A `likert` or `bipolar` item", f"{MAX_POINTS} points"),
        ("Your own examples for CaiTI's classifier", f"{MOST_OWN:,} rows"),
        ("The replies to one post in `lab rank`", f"{MOST_ARMS} arms"),
    ]


def _characters(most: int) -> str:
    return f"{most:,} characters"


def _megabytes(most: int) -> str:
    return f"{most / 1e6:g} MB"
