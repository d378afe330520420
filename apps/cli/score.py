"""The command that scores a questionnaire, on a file of answers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.options import Columns, Encoding, File, Json, table_options
from apps.cli.output import columns_beside, print_rows, printable, tell
from core.errors import InputError

if TYPE_CHECKING:
    from core.files.tables import Row, Table
    from study_protocol.instruments import Instrument, Item

_INSTRUMENT_HELP = "A key, such as sus, pets or srs, or the path of your own definition in YAML."
_LINE_DECIMALS = 6


def score(
    instrument: Annotated[str, typer.Argument(metavar="INSTRUMENT", help=_INSTRUMENT_HELP, show_default=False)],
    file: File,
    column: Columns = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Score a questionnaire, from columns such as `sus_1` to `sus_10` that hold the answers before any reversal.

    The columns are named by the instrument's key and each item's number, and hold codes, not labels. `--column sus=Q7_`
    names them all at once, as Q7_1 to Q7_10. -98 is "prefer not to answer" and -99 is "not observable", where the item
    offers that. Any other value that the item does not take is refused.

    It prints each row with a column for each score. A score is missing if too few of its items were answered.
    """
    from core.files.tables import column_key, read_table
    from study_protocol import instruments

    form = _with_free_lines(instruments.with_declining(_instrument(instrument)))
    if not form.scores:
        raise InputError(f"'{instrument}' defines no scores, so there is nothing to compute.")
    numbers = sorted({each for scale in form.scores.values() for n in scale.items for each in form.leading_to(n)})
    names = {number: f"{form.key}_{number}" for number in numbers}
    options = table_options(encoding, column, [*names.values(), form.key])
    theirs = dict(options.columns or {})
    if stem := theirs.pop(form.key, None):
        theirs = {name: f"{stem}{number}" for number, name in names.items()} | theirs
    table = read_table(file, list(names.values()), replace(options, columns=theirs))
    answers = {number: _answers(table, name, form, form.items[number - 1]) for number, name in names.items()}
    scores = [
        instruments.score(form, {number: given[index] for number, given in answers.items()})
        for index in range(len(table.rows))
    ]
    read = {column_key(names[number]): given for number, given in answers.items()}
    columns = {
        name: read.get(column_key(own), [row[own] for row in table.rows])
        for name, own in zip(columns_beside(table, list(form.scores)), table.columns, strict=True)
    }
    rows = [{name: _cell(cells[index]) for name, cells in columns.items()} | each for index, each in enumerate(scores)]
    print_rows(rows, as_json)
    if not rows:
        tell(f"{file} has no rows below its header.")
    if lacking := [row.number for row, each in zip(table.rows, scores, strict=True) if None in each.values()]:
        tell(f"Rows with too few answers for a score: {len(lacking)} of {len(rows)}. The first is row {lacking[0]}.")
    for doubt in _doubts(table, form, answers):
        tell(doubt)


def _instrument(name: str) -> "Instrument":
    from core.files.reading import YamlFile, read_text
    from study_protocol.instruments import Instrument, load_instrument

    if (path := Path(name)).suffix.lower() not in (".yaml", ".yml"):
        return load_instrument(name.lower())
    file = YamlFile.parse(read_text(path), name)
    key = re.sub(r"[ -]", "_", path.stem.lower())
    return file.validate_part(Instrument, {"key": key} | file.data if isinstance(file.data, dict) else file.data, ())


def _with_free_lines(form: "Instrument") -> "Instrument":
    """A line's step is that of our own slider. A mark on paper, or on another tool's slider, may be anywhere."""
    from study_protocol.instruments import ItemKind

    free = {"step": 10**-_LINE_DECIMALS}
    items = tuple(item.model_copy(update=free) if item.kind is ItemKind.line else item for item in form.items)
    return form.model_copy(update={"items": items})


def _answers(table: "Table", column: str, form: "Instrument", item: "Item") -> Sequence[float | str | None]:
    from core.files.tables import is_missing, is_number, numbers_in
    from study_protocol.instruments import NOT_OBSERVABLE, ItemKind

    if item.kind is ItemKind.multiple:
        return [_ticks(table, row, column, item) for row in table.rows]
    takes = f"This item takes {item.min:g} to {item.max:g}"
    takes += "." if item.kind is ItemKind.line else f", in steps of {item.step:g}."
    for row in table.rows:
        if not is_missing(cell := row[column].strip()) and not is_number(cell):
            advice = "Save the answers' codes and not their labels, and delete any row of wording or notes."
            raise table.error(row, column, f"'{cell:.40}' is not a number. {takes} {advice}")
    values = [value and round(value, _LINE_DECIMALS) for value in numbers_in(table, column)]
    for row, value in zip(table.rows, values, strict=True):
        try:
            item.parse(None if form.not_observable and value == NOT_OBSERVABLE else value)
        except InputError:
            advice = "Correct it, empty the cell if it stands for no answer, or delete the row if it is a summary."
            raise table.error(row, column, f"'{row[column].strip():.40}' is not an answer. {takes} {advice}") from None
    return values


def _ticks(table: "Table", row: "Row", column: str, item: "Item") -> float | str | None:
    from core.files.tables import is_missing
    from study_protocol.instruments import DECLINED

    cell = row[column].strip()
    try:
        return None if is_missing(cell) else item.parse(DECLINED if cell == f"{DECLINED:g}" else cell)
    except InputError:
        advice = f"Give the ticked codes among {', '.join(map(str, item.codes))}, as in 1;2."
        raise table.error(row, column, f"'{cell:.40}' is not an answer. {advice}") from None


def _cell(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else printable(value)


def _doubts(table: "Table", form: "Instrument", answers: Mapping[int, Sequence[float | str | None]]) -> Iterator[str]:
    """Signs that the file is numbered or coded otherwise than the instrument, though every answer is in range."""
    from study_protocol.instruments import DECLINED, NOT_OBSERVABLE

    if (extra := f"{form.key}_{len(form.items) + 1}") in table:
        yield f"'{extra}' is not scored: the last item is {len(form.items)}. Check that it has not shifted the others."
    rows = [dict(zip(answers, values, strict=True)) for values in zip(*answers.values(), strict=True)]
    if unasked := sum(row.get(number) is not None for row in rows for number in form.hidden(row)):
        yield f"Answers that are not scored, since an earlier answer hides their item: {unasked}."
    given = [value for values in answers.values() for value in values if isinstance(value, float)]
    if declined := sum(values.count(DECLINED) for n, values in answers.items() if form.items[n - 1].decline):
        yield f"Answers of {DECLINED:g}, taken as 'prefer not to answer': {declined}."
        given = [value for value in given if value != DECLINED]
    if form.not_observable and NOT_OBSERVABLE in given:
        yield f"Answers of {NOT_OBSERVABLE:g}, taken as 'not observable': {given.count(NOT_OBSERVABLE)}."
        given = [value for value in given if value != NOT_OBSERVABLE]
    items = [form.items[number - 1] for number in answers]
    low, high = min(item.min for item in items), max(item.max for item in items)
    counted_from_one = low == 0 and 0 not in given and all(item.codes for item in items)
    if given and (counted_from_one or (high >= 100 and max(given) <= 10)):
        yield (
            f"The answers run from {min(given):g} to {max(given):g}, and the items from {low:g} to {high:g}. "
            "Check that the file uses the instrument's codes."
        )
