"""How raters scored and ranked the arms' replies to posts. The post is the unit: its raters are averaged first."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

import pandas as pd
from sqlmodel import Session, col, select

from core.errors import InputError
from study_protocol.analysis.agreement import kappa_over_posts
from study_protocol.analysis.statistics.comparison import Row, describe
from study_protocol.instruments import NOT_OBSERVABLE, Instrument, ItemKind
from study_protocol.review.rounds import rounds_of_replies
from study_protocol.review.tasks import lettered, required_items
from study_protocol.store.responses import definition
from study_protocol.store.review_tables import RANK, Post, Rating, Remark, Round, Unit
from study_protocol.study import Study

RANK_MEASURE, ALL_SCORES = "rank", "all scores"
_COLUMNS = [
    *("round", "post", "arm", "rater", "shown_as", "measure", "item", "value", "text", "finished", "version"),
    "rated_at",
]
_INTERVAL = ["ci_low", "ci_high"]
_RESULT_COLUMNS = ["round", "statistic", "measure", "arm", "reference", "value", *_INTERVAL, "posts", "note"]


@dataclass(frozen=True)
class Rankings:
    """`means` have a row for each measure and arm, and `kappas` for each measure. `notes` say what was left out.

    `differences` have a row for each two arms, in rank and in all scores.
    """

    round: str
    means: pd.DataFrame
    differences: pd.DataFrame
    kappas: pd.DataFrame
    notes: list[str]

    def rows(self) -> Iterator[Row]:
        """The means, the differences and then the kappas, with the same columns."""
        tables = {"mean": self.means, "difference": self.differences, "fleiss_kappa": self.kappas}
        for statistic, table in tables.items():
            table = table.rename(columns={"mean": "value"})
            for row in table.assign(round=self.round, statistic=statistic).to_dict("records"):
                yield {name: row.get(name) for name in _RESULT_COLUMNS}


def read_rankings(study: Study, codes: Mapping[str, str], name: str | None = None) -> list[Rankings]:
    """Of the round of replies with that name, or of them all."""
    with study.db.read() as session:
        rounds = rounds_of_replies(session)
        if not rounds:
            raise InputError("This study has no replies to rank. Add some with: counsel-lab lab rank DIR FILE")
        if name not in (None, *(names := [each.name for each in rounds])):
            raise InputError(f"No round of replies is named '{name}'. This study has: {', '.join(names)}.")
        return [rankings_of(session, each, codes) for each in rounds if name in (None, each.name)]


def rankings_of(session: Session, of: Round, codes: Mapping[str, str]) -> Rankings:
    """Only a rater's finished posts count, so that every arm's mean is over the same posts and raters.

    A difference is paired by post, and its interval is not corrected for the number of pairs. For kappa each reply is a
    thing rated and each score a category, so a near miss counts as a miss.
    """
    ratings = pd.DataFrame(_ratings_of(session, of, codes), columns=_COLUMNS).dropna(subset="item")
    finished = ratings["finished"].astype(bool)
    counted = ratings[finished].dropna(subset="value").astype({"value": float})
    rubric = definition(session, of.rubrics[0])
    scored = [n for n, item in enumerate(rubric.items, 1) if item.kind not in (ItemKind.text, ItemKind.choice)]
    groups = {_measure(rubric, number): [number] for number in scored} | {ALL_SCORES: scored, RANK_MEASURE: [RANK]}
    means, differences, kappas = list[Row](), list[Row](), list[Row]()
    for measure, items in groups.items():
        if (theirs := counted[counted["item"].isin(items)]).empty:
            continue
        by_post = theirs.pivot_table("value", "post", "arm")
        means += [{"measure": measure, "arm": arm} | describe(by_post[arm].dropna()) for arm in by_post]
        for reference, arm in combinations(by_post, 2) if measure in (ALL_SCORES, RANK_MEASURE) else ():
            gaps = (by_post[arm] - by_post[reference]).dropna().round(12)
            differences.append({"measure": measure, "arm": arm, "reference": reference} | describe(gaps))
        things = theirs.assign(thing=theirs["arm"] + "/" + theirs["item"].astype(str), score=theirs["value"])
        kappas.append({"measure": measure} | kappa_over_posts(things))
    agreed = pd.DataFrame(kappas, columns=["measure", "value", *_INTERVAL, "posts", "note"])
    notes = [*_progress(session, of, ratings[finished], ratings[~finished]), *_kappa_notes(agreed)]
    return Rankings(of.name, _over_posts(means, "arm"), _over_posts(differences, "arm", "reference"), agreed, notes)


def _over_posts(rows: list[Row], *arms: str) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=["measure", *arms, "mean", *_INTERVAL, "n"]).rename(columns={"n": "posts"})


def _progress(session: Session, of: Round, finished: pd.DataFrame, begun: pd.DataFrame) -> Iterator[str]:
    released = session.exec(select(Post.released_at).join(Unit).where(Unit.round_id == of.id)).all()
    yield (
        f"Posts: {len(released)}, of which {sum(map(bool, released))} released and {finished['post'].nunique()} "
        f"finished by at least one rater. Raters who have finished one: {finished['rater'].nunique()}."
    )
    if unfinished := len(begun.drop_duplicates(["post", "rater"])):
        yield f"Begun by a rater but not finished, and so left out: {unfinished}."


def _kappa_notes(kappas: pd.DataFrame) -> Iterator[str]:
    for note, measures in kappas[kappas["note"] != ""].groupby("note", sort=False)["measure"]:
        yield f"Fleiss’ kappa{'' if len(measures) == len(kappas) else ' of ' + ', '.join(measures)}: {note}"


def reply_ratings(session: Session, codes: Mapping[str, str]) -> Iterator[Row]:
    """Raters' standing scores, ranks and comments, in every round of replies."""
    for each in rounds_of_replies(session):
        yield from _ratings_of(session, each, codes)


def reply_results(session: Session, codes: Mapping[str, str]) -> Iterator[Row]:
    for each in rounds_of_replies(session):
        yield from rankings_of(session, each, codes).rows()


def _ratings_of(session: Session, of: Round, codes: Mapping[str, str]) -> Iterator[Row]:
    rubric, ours = definition(session, of.rubrics[0]), Unit.round_id == of.id
    arms = dict(session.exec(select(Post.id, Post.arms).join(Unit).where(ours)).all())
    sheets: dict[tuple[str, str], dict[tuple[int | None, int], Rating]] = {}
    for it in session.exec(select(Rating).join(Unit).where(ours).order_by(col(Rating.id))):
        sheets.setdefault((it.unit_id, it.rater_id), {})[it.reply, it.item] = it
    remarks = session.exec(select(Remark).join(Unit).where(ours).order_by(col(Remark.id)))
    comments = {(it.unit_id, it.rater_id): it for it in remarks}
    asked = {(place, item) for place in range(len(of.ranked_arms)) for item in required_items(rubric, ranked=True)}
    for post, rater in sorted(sheets.keys() | comments.keys()):
        given = {key: it for key, it in sheets.get((post, rater), {}).items() if it.given is not None}
        about: Row = {"round": of.name, "post": post, "rater": rater, "finished": asked <= given.keys()}
        for letter, place in lettered(rater, post, len(arms[post])).items():
            reply = about | {"arm": codes.get(arms[post][place], arms[post][place]), "shown_as": letter}
            for item in [*range(1, len(rubric.items) + 1), RANK]:
                if rating := given.get((place, item)):
                    value = None if rubric.not_observable and rating.value == NOT_OBSERVABLE else rating.value
                    row = {"measure": _measure(rubric, item), "item": item, "value": value, "text": rating.text}
                    yield reply | row | {"version": rating.version, "rated_at": rating.at}
        if (comment := comments.get((post, rater))) and comment.text:
            yield about | {"measure": "comment", "text": comment.text, "rated_at": comment.at}


def _measure(rubric: Instrument, item: int) -> str:
    if item == RANK:
        return RANK_MEASURE
    name = rubric.items[item - 1].name
    return name if name and name not in (RANK_MEASURE, "comment") else f"item {item}"


def replies(session: Session, codes: Mapping[str, str], identified: bool) -> Iterator[Row]:
    """The copies that raters read, so a post that is not released has no text. If `identified`, the originals."""
    found = select(Round.name, Post).select_from(Post).join(Unit).join(Round).order_by(col(Round.id), col(Post.id))
    for name, post in session.exec(found):
        frozen = [line["text"] for line in post.lines] if post.lines else [None] * (len(post.arms) + 1)
        text, *answers = [post.text, *post.replies] if identified else frozen
        about = {"round": name, "post": post.id, "source_id": post.source_id, "text": text}
        for arm, reply in sorted(zip((codes.get(arm, arm) for arm in post.arms), answers, strict=True)):
            yield about | {"arm": arm, "reply": reply, "released": post.lines is not None}
