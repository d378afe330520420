"""What the columns of a researcher's table hold: outcomes, covariates, or records that are neither."""

import re
from collections.abc import Collection, Sequence

from core.errors import InputError
from core.files.tables import Table, column_key, is_missing, is_number, labels_in, lacking, numbers_in
from study_protocol.analysis.own_data import Tell

MISSING_CODES = frozenset({-9999, -999, -99, -98, -88, -77, -9, 77, 88, 98, 99, 777, 888, 998, 999, 9999})
MOST_CATEGORIES = 30
# By `column_key`: ids, and what pandas, R, SPSS and REDCap add to a file.
_IDS = r"(?:.+ )?id|column 1|unnamed: 0|\.\.\.1|rownames|filter \$|redcap .+"
# Numeric records that are no outcome, by a column that tells an export of Qualtrics', REDCap's or ours.
_RECORDS = {
    "ResponseId": r"status|progress|duration \(in seconds\)|finished|location(?:lat|long)itude|externalreference",
    "redcap_event_name": ".+ complete",
    "redcap_repeat_instance": ".+ complete",
    "protocol_version": "(?:protocol|counselor) version|attention passed|too short|(?:safety|guarded) replies",
    "after_waitlist": "after waitlist|reopened|forms delay minutes",
    "visits_after_waitlist": "visits after waitlist",
    "due_on": "days after allocation|attention passed",
    "consent_version": "consent version|completion code|randomized|erased|per protocol|flag .+|failed checks"
    "|straight lined|(?:short|missed) days|assessments (?:done|missed)|.+ attention passed|agreed to .+",
}


def column_named(table: Table, name: str, option: str) -> str:
    for column in table.columns:
        if column_key(name) == column_key(table.as_written(column)):
            return column
    raise InputError(f"{option}: {lacking(table, [name])}")


def holds_numbers(table: Table, column: str) -> bool:
    """Half are enough, so that a bad cell is an error and does not make the column one of text."""
    cells = [row[column] for row in table.rows if not is_missing(row[column])]
    return bool(cells) and 2 * sum(map(is_number, cells)) >= len(cells)


def likely_outcomes(table: Table, taken: Collection[str], tell: Tell) -> list[str]:
    """Every column of numbers but those that are `taken`, by `column_key`, and those known to be no outcome."""
    records = "|".join([_IDS, *(names for sign, names in _RECORDS.items() if sign in table)])
    early, outcomes = _before_allocation(table), []
    left_out: dict[str, list[str]] = {"text": [], "empty": [], "ids or records": [], "from before allocation": []}
    for name in table.columns:
        if (key := column_key(name)) in taken:
            continue
        if re.fullmatch(records, key) or _is_form_status(table, name):
            left_out["ids or records"].append(name)
        elif name in early:
            left_out["from before allocation"].append(name)
        elif holds_numbers(table, name):
            outcomes.append(name)
        else:
            left_out["empty" if all(is_missing(row[name]) for row in table.rows) else "text"].append(name)
    for kind, names in left_out.items():
        if names:
            tell(f"Columns left out as {kind}: {', '.join(map(table.as_written, names))}.")
    if not outcomes:
        raise InputError(f"{table.source} has no column of numbers to compare. Add one for each outcome.")
    return outcomes


def _is_form_status(table: Table, column: str) -> bool:
    """REDCap ends each form with one, in which 2 is complete. A project without events has no other sign."""
    if not column_key(column).endswith(" complete"):
        return False
    return {"2"} <= {row[column].strip().removesuffix(".0") for row in table.rows} <= {"0", "1", "2", "", "NA"}


def _before_allocation(table: Table) -> Sequence[str]:
    """In our participants.csv, the intake follows `intake_not_shown`, and the pre-test follows that."""
    keys = list(map(column_key, table.columns))
    start = next((keys.index(key) + 1 for key in ("intake not shown", "per protocol") if key in keys), len(keys))
    end = max((index + 1 for index, key in enumerate(keys) if key.startswith("pre ")), default=0)
    return table.columns[start:end] if "consent_version" in table else ()


def measurements(table: Table, column: str, tell: Tell | None) -> list[float | None]:
    """No range is known here, so a code for a missing value is told by how far it lies from the other values.

    With nobody to `tell`, a doubtful one is refused as a clear one is.
    """
    values = numbers_in(table, column)
    others = [value for value in values if value is not None and value not in MISSING_CODES]
    low, high = min(others, default=0), max(others, default=0)
    for code in sorted(MISSING_CODES.intersection(values), key=abs, reverse=True) if others else ():
        row, size, lone_negative = table.rows[values.index(code)], max(-low, high), code < 0 <= low
        if abs(code) < 2 * size and not lone_negative:
            continue
        problem = f"{code:g} looks like a code for a missing value, as the others run from {low:g} to {high:g}."
        problem += " If it is, empty every such cell."
        if not tell or abs(code) >= max(9 * size, 77) or (lone_negative and code <= -77):
            raise table.error(row, column, f"{problem} If it is a real value, write it as {code:g}.0001.")
        tell(str(table.error(row, column, f"{problem} It was counted as a real value.")))
    return values


def covariate(
    table: Table, column: str, people: Sequence[str], as_category: bool, tell: Tell
) -> dict[str, float | str]:
    """The value of each person who has one. `people` says whose each row is, and one of a person's rows is enough."""
    is_numeric, name = not as_category and holds_numbers(table, column), table.as_written(column)
    cells = measurements(table, column, tell) if is_numeric else _categories(table, column)
    first: dict[str, tuple[float | str, int]] = {}
    for row, person, cell in zip(table.rows, people, cells, strict=True):
        if cell is not None and (earlier := first.setdefault(person, (cell, row.number)))[0] != cell:
            raise table.error(
                row,
                column,
                f"'{person:.40}' has another value in row {earlier[1]}, and a covariate has one for each person. "
                "Keep only the one from before allocation. To adjust an outcome for its own first value, use --baseline.",
            )
    values, everyone = {person: value for person, (value, _) in first.items()}, len(set(people))
    kinds, most = len(set(values.values())), min(MOST_CATEGORIES, max(2, everyone // 2))
    if not values:
        raise InputError(f"{table.source} has no value in the column '{name}', so there is nothing to adjust for.")
    if not is_numeric and kinds > most:
        raise InputError(
            f"{table.source}: the covariate '{name}' has {kinds} categories, and {everyone} people can bear {most}. "
            "Merge them into fewer, or leave it out."
        )
    if kinds == 1:
        tell(f"'{name}' has only one value, so it tells nobody apart.")
    elif is_numeric:
        tell(f"Adjusted for '{name}', as a number. If its numbers are codes, give it with --category.")
    else:
        tell(f"Adjusted for '{name}', as {kinds} categories.")
    if without := everyone - len(values):
        tell(f"People with no '{name}', who count as {'its mean' if is_numeric else 'one more category'}: {without}.")
    return values


def _categories(table: Table, column: str) -> list[str | None]:
    labels = labels_in(table, column, optional=True)
    return [None if is_missing(label) and label.lower() != "none" else label for label in labels]
