"""Whom and what the report analyses."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

import pandas as pd

from study_protocol.analysis.departures import PlanHistory, plan_history
from study_protocol.analysis.export.codebook import outcome_label
from study_protocol.analysis.export.snapshot import grouped
from study_protocol.analysis.export.tables import Tables, coded
from study_protocol.analysis.judgments import judged_scores
from study_protocol.analysis.quality import UNDER_WAY
from study_protocol.analysis.report.estimating import Estimation
from study_protocol.analysis.statistics.comparison import person_means
from study_protocol.analysis.statistics.contrasts import Effect, effects
from study_protocol.instruments import Instrument
from study_protocol.protocol.arms import factor_labels
from study_protocol.protocol.endpoints import Endpoint
from study_protocol.review import examples
from study_protocol.store.tables import Kind


class Dataset:
    """`people` are all who have an arm. Imported people are left out once there are real ones, who were randomized."""

    def __init__(self, tables: Tables) -> None:
        self.tables, self.design, self.protocol = tables, tables.data.design, tables.data.design.protocol
        everyone = tables["participants"]
        everyone = everyone[everyone["arm"] != examples.ARM]
        has_real = (everyone["kind"].eq(Kind.REAL) & everyone["arm"].notna()).any()
        self.imported_left_out = int(everyone["kind"].eq(Kind.IMPORTED).sum()) if has_real else 0
        self.everyone = everyone[everyone["kind"] != Kind.IMPORTED] if has_real else everyone
        self.people = self.everyone.dropna(subset="arm")

        present, planned = set(self.people["arm"]), [self.protocol.reference_arm, *self.protocol.arms]
        drawn = self.people["randomized"].any() or not present
        self.arms = list(dict.fromkeys([*(arm for arm in planned if drawn or arm in present), *sorted(present)]))
        if codes := tables.codes:
            named = [arm for arm in self.arms if not self.protocol.has_counselor(arm)]
            shown = [*sorted({codes.get(arm, arm) for arm in self.arms if arm not in named}), *named]
            self.arms = sorted(shown, key=lambda arm: arm != self.protocol.reference_arm)
        self.reference = self.arms[0]
        self.chat_arms = [arm for arm in self.arms if self.protocol.has_counselor(arm)]
        columns = tables.codebook["participants"] | tables.codebook["visits"]
        self.labels = {name: column.label for name, column in columns.items() if column.label}
        self.labels |= {name: outcome_label(self.endpoint(name), columns) for name in self.every_outcome}
        self._models: dict[str, Estimation] = {}

    def arms_with(self, outcome: str) -> list[str]:
        """Those in which it is measured, with its reference first."""
        return self.arms_among(self.design.arms_with(outcome))

    def arms_among(self, names: Collection[str]) -> list[str]:
        """These of the protocol's arms as the report calls them, and any others that people have."""
        lacking = {self.tables.codes.get(arm, arm) for arm in self.protocol.arms if arm not in names}
        return [arm for arm in self.arms if arm not in lacking]

    def by_arms(self, outcomes: Iterable[str]) -> Mapping[tuple[str, ...], list[str]]:
        """The outcomes, grouped by the arms in which they are measured."""
        return grouped((arms, name) for name in outcomes if (arms := tuple(self.arms_with(name))))

    def places(self, arms: Iterable[str]) -> dict[str, int]:
        """An arm keeps its colour in a figure that leaves others out."""
        return {arm: self.arms.index(arm) for arm in arms}

    def of_trial(self, name: str) -> pd.DataFrame:
        """A table's rows about those who are analysed, less those that followed a waitlist."""
        table = self.tables[name]
        return self.of_people(table[table["after_waitlist"] != 1] if table["after_waitlist"].any() else table)

    def of_people(self, table: pd.DataFrame) -> pd.DataFrame:
        """Its rows about those who are analysed, in the order of their arms."""
        theirs = table[table["participant"].isin(self.people["participant"])]
        return theirs.sort_values("arm", key=lambda arms: arms.map(self.arms.index), kind="stable")

    @cached_property
    def judged(self) -> pd.DataFrame:
        return self.of_people(coded(judged_scores(self.tables.data.session, self.tables.data.kinds), self.tables.codes))

    @cached_property
    def visits(self) -> pd.DataFrame:
        """With the judge's scores. A conversation that is still under way has no length yet, so it is left out."""
        visits = self.of_trial("visits")
        judged = self.judged.pivot(index=["participant", "day"], columns="measure", values="value")
        judged = judged.add_prefix("judged_").reset_index().astype({"participant": "str", "day": float})
        return visits[~visits["status"].isin(UNDER_WAY)].merge(judged, "left", ["participant", "day"])

    @cached_property
    def outcomes(self) -> list[str]:
        """The primary one first."""
        return self.design.planned_outcomes

    @cached_property
    def every_outcome(self) -> list[str]:
        """Whether or not the plan names it."""
        return list(dict.fromkeys([*self.outcomes, *self.design.endpoints]))

    def endpoint(self, name: str) -> Endpoint:
        found = self.design.endpoint(name)
        assert found
        return found

    @cached_property
    def daily_outcomes(self) -> list[str]:
        """Those that are means over the visits."""
        means = (name for name in self.outcomes if self.endpoint(name).is_of_visits and not self.endpoint(name).day)
        return [name for name in means if self.means[name].notna().any()]

    @cached_property
    def means(self) -> pd.DataFrame:
        """`people`, with each outcome at each of its times, and their mean of all else that is measured at a visit."""
        measured = [str(name) for name in self.visits.select_dtypes("number") if name not in self.people]
        means = self.of_people(self.people.merge(person_means(self.visits, measured).drop(columns="arm"), "left"))
        times = [time for name in self.every_outcome for time, _ in self.endpoint(name).series]
        values = {}
        for name in dict.fromkeys([*self.every_outcome, *times]):
            if (endpoint := self.endpoint(name)).day:
                that_day = self.visits[self.visits["day"] == endpoint.day].set_index("participant")
                values[name] = means["participant"].map(that_day[endpoint.column]).astype(float)
            elif name != endpoint.column:
                values[name] = means[endpoint.column]
        return pd.concat([means.drop(columns=list(values), errors="ignore"), pd.DataFrame(values)], axis="columns")

    def model(self, name: str) -> Estimation:
        if name not in self._models:
            self._models[name] = self.model_among(name, self.means)
        return self._models[name]

    def model_among(self, name: str, people: pd.DataFrame) -> Estimation:
        return Estimation(name, self.endpoint(name), self.arms_with(name), people)

    @cached_property
    def effects(self) -> list[Effect]:
        """Of a factorial design. Their weights would tell the arms apart, so there are none while those are blind."""
        labels = {name: arm.factors for name, arm in self.protocol.arms.items() if arm.factors}
        return list(effects(labels)) if len(factor_labels(self.protocol.arms)) > 1 and not self.tables.codes else []

    @cached_property
    def course(self) -> PlanHistory:
        return plan_history(self.tables.data, blind=bool(self.tables.codes))

    def answered(self, key: str) -> list[Instrument]:
        """Each wording of an instrument that was answered, the commonest first."""
        versions = self.answers.loc[self.answers["instrument"] == key, "version"].value_counts().index
        return [self.tables.data.instruments[version] for version in versions]

    @cached_property
    def answers(self) -> pd.DataFrame:
        """The numbers in forms that were handed in."""
        answers = self.of_people(self.tables["answers"])
        return answers[answers["submitted"].eq(1) & answers["value"].notna()]
