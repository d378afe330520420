"""Commands that compare arms on a file of outcomes, and raters on a file of their scores."""

from typing import Annotated

import typer

from apps.cli.options import Columns, Encoding, File, Json, table_options
from apps.cli.output import print_rows, rows_of, tell

_REFERENCE_HELP = "The arm that the others are compared with. Default: one named like a control, or else the first."
_OUTCOME_HELP = "Compare only this column. Repeatable. Default: every column of numbers."
_COVARIATE_HELP = "Adjust for this column of numbers or categories, such as the baseline score. Repeatable."
_CATEGORY_HELP = "Adjust for this column, whose numbers are codes of categories. Repeatable."
_AT_HELP = "The day or time point of the outcome. Repeat it for the mean of several. Default: the mean over days."
_BASELINE_HELP = "Adjust each outcome for its own value on this day or at this time point."
_TREND_HELP = "Compare each person's change per day."
_CODES_HELP = "Take the scores as codes with no order, even if they are numbers. Words always are."


def compare(
    file: File,
    reference: Annotated[str | None, typer.Option(metavar="ARM", help=_REFERENCE_HELP)] = None,
    outcome: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help=_OUTCOME_HELP)] = None,
    covariate: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help=_COVARIATE_HELP)] = None,
    category: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help=_CATEGORY_HELP)] = None,
    at: Annotated[list[str] | None, typer.Option(metavar="DAY", help=_AT_HELP)] = None,
    baseline: Annotated[str | None, typer.Option(metavar="DAY", help=_BASELINE_HELP)] = None,
    trend: Annotated[bool, typer.Option("--trend", help=_TREND_HELP)] = False,
    column: Columns = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Compare arms, from the columns `participant`, `arm` and optionally `day`, on the other numeric columns.

    Each person counts once, by the mean of their rows unless --at or --trend is given. Time points that are words, such
    as baseline and week4, are not averaged: choose among them with --at. They are also recognized in columns such as
    `visit`, `timepoint`, `wave` and `redcap_event_name`. Ids and the bookkeeping columns of Qualtrics, REDCap and the
    export are left out, and so are rows with `after_waitlist` 1.

    A covariate should be from before allocation. It has one value for each person, and up to 30 categories. A missing
    number counts as the mean, and a missing category as one more category.

    It prints a row for each `outcome` and `arm` against the `reference`. `difference` is the arm's mean less the
    reference's, with its 95% interval from `ci_low` to `ci_high`. `p` and `df` are from Welch's test, or with
    covariates from ANCOVA with HC2 errors, and `p_holm` is corrected over all the rows. `hedges_g` has its interval
    from `g_low` to `g_high`. `n`, `mean`, `sd`, `reference_n`, `reference_mean` and `reference_sd` are unadjusted, and
    `note` says why a test is missing.
    """
    from core.files.tables import read_table
    from study_protocol.analysis.own_data.trial import Question, compare_table

    question = Question(reference, outcome or (), covariate or (), category or (), at or (), baseline, trend)
    table = read_table(file, ["participant", "arm"], table_options(encoding, column, ["participant", "arm", "day"]))
    print_rows(rows_of(compare_table(table, question, tell)), as_json)


def agreement(
    file: File,
    codes: Annotated[bool, typer.Option("--codes", help=_CODES_HELP)] = False,
    column: Columns = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Measure how far raters agree, from the columns `transcript`, `rater` and `score`, which may hold words.

    There is one row for each transcript and rater, and a missing score is no rating. Several codes in one cell, as in
    `sleep; work`, count as one combination.

    It prints a row for each `statistic`, with its `value`, its 95% interval from `ci_low` to `ci_high`, the number of
    `transcripts` used, and a `note` on any that were dropped or on why a value is missing.

    icc_1_1 and icc_1_k are the one-way ICC, for transcripts that each have their own raters. icc_2_1 and icc_2_k are
    the two-way ICC of absolute agreement, and icc_3_1 and icc_3_k that of consistency; these use only transcripts that
    every rater scored. An ICC that ends in 1 is for one rater's score, and in k for the raters' mean. alpha_nominal,
    alpha_ordinal and alpha_interval are Krippendorff's alpha. Codes get only alpha_nominal and fleiss_kappa. An
    interval for alpha or kappa needs 20 transcripts.
    """
    from core.files.tables import read_table
    from study_protocol.analysis.agreement import agreement
    from study_protocol.analysis.own_data.ratings import COLUMNS, ratings_in

    table = read_table(file, COLUMNS, table_options(encoding, column, COLUMNS))
    print_rows(rows_of(agreement(ratings_in(table, tell, as_codes=codes)).round(6)), as_json)
