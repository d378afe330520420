"""formats.md: the files that a user writes or brings."""

from collections.abc import Collection, Iterator

from pydantic import BaseModel

from core.clients import ClientPersona
from core.counselors import personas
from core.counselors.agora.attributes import Attribute
from core.counselors.caiti.dimensions import Dimension
from core.counselors.macbt.catalogue import Catalogue
from core.files.reading import CODE_PAGES
from core.files.tables.header import HEADER_WITHIN
from core.files.tables.table import MISSING
from core.knowledge.shelf import DistilledPassage
from scripts.reference_pages import limits
from scripts.reference_pages.docstrings import about, documented, prose
from scripts.reference_pages.fields import nested_tables
from scripts.reference_pages.markdown import codes, table
from study_protocol.instruments import Instrument, ItemKind, instrument_keys, load_instrument, score_range
from study_protocol.instruments.wording import ItemWords, Words
from study_protocol.operations.importing.layout import USUAL_ROLES
from study_protocol.protocol.consent_pages import PageValues


def page() -> Iterator[str]:
    yield "# File formats"
    yield (
        "These are the files that you can write or bring, other than [the protocol](settings.md). A dotted heading is a "
        "place in a YAML file, where `NAME` is a name of your choosing and `[]` is an entry of a list."
    )
    yield from _questionnaires()
    yield from _built_in_instruments()
    yield from _wording_files()
    yield from _personas()
    yield from ("## Knowledge", prose("core.knowledge.shelf"), prose("core.knowledge.books"))
    yield from _fields(DistilledPassage, "passages[]")
    yield from _texts()
    yield from _counselors_files()
    yield from _tables()
    yield from _imported_conversations()
    yield from ("## Rosters", prose("study_protocol.enrollment.roster"))
    yield from ("## Training corpora", prose("study_protocol.lab.training.examples"))
    yield from ("### What a corpus leaves out", prose("study_protocol.lab.training.filters"))
    yield from ("### The measures of a corpus's report", prose("study_protocol.lab.training.measures"))
    yield from limits.section()


def _fields(root: type[BaseModel], path: str = "", omit: Collection[str] = ()) -> Iterator[str]:
    for place, model, fields in nested_tables(root, path, omit):
        yield from (place and f"### `{place}`", about(model), fields)


def _questionnaires() -> Iterator[str]:
    yield "## Questionnaires"
    yield prose("study_protocol.instruments.schema")
    yield from _fields(Instrument, omit=("key", "still_stand_in"))
    yield "### Kinds of item"
    yield table(("Kind", "Answer"), [(f"`{kind}`", text) for kind, (_, text) in documented(ItemKind).items()])
    yield "### Rubrics"
    yield documented(Instrument)["as_rubric"][1].split("\n\n", 1)[1]


def _built_in_instruments() -> Iterator[str]:
    yield "## Built-in instruments"
    yield prose("study_protocol.instruments.library")
    instruments = [load_instrument(key) for key in instrument_keys()]
    rows = [(f"`{it.key}`", it.name, _items(it), _scores(it), it.wording) for it in instruments]
    yield table(("Key", "Name", "Items", "Scores", "Wording"), rows)
    yield "### Sources and terms"
    yield table(("Key", "Source", "Terms"), [(f"`{it.key}`", it.citation, it.terms) for it in instruments])


def _items(instrument: Instrument) -> str:
    items = instrument.items
    formats = {f"`{it.kind}`, {it.min:g} to {it.max:g}" for it in items}
    parts = [
        f"{len(items)} × {formats.pop()}" if len(formats) == 1 else "",
        codes(it.name for it in items if it.name),
        "shuffled" * instrument.shuffle,
        'with "not observable"' * instrument.not_observable,
        "not for daily use" * (not instrument.daily),
    ]
    return "; ".join(filter(None, parts)) or str(len(items))


def _scores(instrument: Instrument) -> str:
    told = "`{}` ({}, {:g} to {:g})"
    return ", ".join(
        told.format(name, it.method, *score_range(instrument, name)) for name, it in instrument.scores.items()
    )


def _wording_files() -> Iterator[str]:
    yield from ("## Wording files", prose("study_protocol.instruments.wording_files"))
    yield from _fields(Words, omit=("items",))
    yield from _fields(ItemWords)


def _personas() -> Iterator[str]:
    built_in = sorted(path.stem for path in personas.BUILT_IN.glob("*.yaml"))
    yield from ("## Personas", "### Counselors' personas", prose("core.counselors.personas"))
    yield f"The built-in ones are {codes(built_in)}."
    yield from _fields(personas.Persona)
    yield from ("### Simulated clients' personas", prose("core.clients.persona"))
    yield from (fields for _, _, fields in nested_tables(ClientPersona))


def _texts() -> Iterator[str]:
    yield from ("## Consent and debrief", prose("study_protocol.protocol.consent_pages"))
    yield table(("Value", "Meaning"), [(f"`{name}`", text) for name, (_, text) in documented(PageValues).items()])
    yield "## Other texts"
    yield from map(prose, ("apps.participant.pages", "core.safety.script", "study_protocol.reminders.wording"))
    yield from ("## Prompts", prose("core.counselors.prompting"))


def _counselors_files() -> Iterator[str]:
    yield from ("## CaiTI's dimensions", prose("core.counselors.caiti.dimensions"))
    yield from _fields(Dimension, "dimensions[]")
    yield from ("## MACBT's distortions", prose("core.counselors.macbt.catalogue"))
    yield from _fields(Catalogue)
    yield from ("## MentalAgora's attributes", prose("core.counselors.agora.attributes"))
    yield from _fields(Attribute)


def _tables() -> Iterator[str]:
    yield from ("## Tables", prose("core.files.tables.reading"))
    yield from ("### Column names", prose("core.files.tables.header"))
    yield f"The header must be within the first {HEADER_WITHIN} rows that are not empty."
    yield from ("### Encodings", prose("core.files.reading"))
    yield f"UTF-16 with a byte-order mark is detected, and so are {codes(CODE_PAGES)}. Any other encoding must be named."
    yield "### Missing values"
    yield f"A number or a time is missing if its cell is empty or holds one of {codes(sorted(MISSING - {''}))}, in any letter case."
    yield from ("### Numbers", prose("core.files.tables.numbers"))
    yield from ("### Dates and times", prose("core.files.tables.times"))
    yield from ("### Ids and arms", prose("core.files.tables.labels"))


def _imported_conversations() -> Iterator[str]:
    yield from ("## Imported conversations", prose("study_protocol.operations.importing.reading"))
    yield "These roles are known, and `--role THEIRS=OURS` makes any other `client`, `counselor` or `skip`."
    rows = [
        (codes(name for name, means in USUAL_ROLES.items() if means == role), f"`{role or 'skip'}`")
        for role in dict.fromkeys(USUAL_ROLES.values())
    ]
    yield table(("In the file", "Taken as"), rows)
    yield from ("### Chat format", prose("study_protocol.operations.importing.chat_format"))
    yield from ("### Importing again", prose("study_protocol.operations.importing.storing"))
