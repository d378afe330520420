"""Today's pictures of enrollment and retention, each with its figures in words and in a table."""

from typing import Any

import pandas as pd
import streamlit as st

from apps.staff.literal import literal
from study_protocol.analysis.accrual import WEEK, Turnout
from study_protocol.analysis.monitoring import Standing
from study_protocol.store.tables import Outcome

_HEIGHT, _MOST_ROWS, _MOST_LABELLED = 240, 8, 16
_LEGEND = {"orient": "top", "offset": 8, "padding": 0}


def show(standing: Standing, target: int | None) -> None:
    count = (standing.people["status"] == Outcome.SCREENED_OUT).sum()
    screened_out = f" Screened out: {count:,}." if count else ""
    if (so_far := standing.accrual.enrollment()).empty:
        st.caption(f"Enrollment and retention are drawn here once somebody has been randomized.{screened_out}")
        return
    left, right = (column.container(border=True, height="stretch") for column in st.columns(2))
    with left:
        st.subheader("Enrollment", anchor=False)
        _enrollment(so_far, target, screened_out)
    with right:
        st.subheader("Retention", anchor=False)
        _retention(standing.accrual.retention(), int((standing.people["erased"] & standing.people["randomized"]).sum()))


def _enrollment(so_far: "pd.Series[int]", target: int | None, screened_out: str) -> None:
    total, lately = int(so_far.iloc[-1]), int(so_far.diff().tail(WEEK).sum())
    planned = f" of the {target:,} planned" if target else ""
    told = f"{total:,} randomized{planned}, {lately:,} of them in the 7 days to {so_far.index[-1]:%d %b %Y}."
    rows = pd.DataFrame({"Date": so_far.index.map("{:%Y-%m-%d}".format), "Randomized": so_far.to_numpy()})
    ticks = {"format": "%d %b", "tickCount": min(5, len(rows) - 1), "labelOverlap": True}
    count = {"field": "Randomized", "type": "quantitative", "title": None, "axis": {"tickMinStep": 1, "format": ",d"}}
    layers: list[dict[str, Any]] = [
        {
            "mark": {"type": "area", "line": True, "fillOpacity": 0.15},
            "encoding": {
                "x": {
                    "field": "Date",
                    "type": "temporal",
                    "timeUnit": "utcyearmonthdate",
                    "title": None,
                    "axis": ticks,
                },
                "y": count,
            },
        }
    ]
    if target:
        label = {"type": "text", "text": f"Target: {target:,}", "x": 4, "dy": 10, "align": "left"}
        at_target = {"data": {"values": [{"Randomized": target}]}, "encoding": {"y": count}}
        layers += [at_target | {"mark": {"type": "rule", "strokeDash": [4, 4]}}, at_target | {"mark": label}]
    with st.container(key="enrollment"):
        st.vega_lite_chart(rows, {"layer": layers}, height=_HEIGHT, alt=f"Enrollment over time. {told}")
    st.caption(told + screened_out)
    _table("Enrollment as a table", rows[rows["Randomized"].diff() > 0])


def _retention(counts: pd.DataFrame, erased: int) -> None:
    if counts.empty:
        st.caption("No visit or assessment has come due yet.")
        return
    table = counts.assign(Due=counts.sum(axis="columns")).reset_index(names="Occasion")
    rows = table.melt(["Occasion", "Due"], list(counts), "Turnout", "People")
    rows["Place"] = rows["Turnout"].map(list(counts).index)
    share = {"field": "People", "type": "quantitative", "stack": "normalize", "title": None}
    slanted = {"labelAngle": -45, "labelOverlap": len(table) > _MOST_LABELLED}
    along, across, axis = ("y", "x", {"labelOverlap": False}) if len(table) <= _MOST_ROWS else ("x", "y", slanted)
    chart = {
        "mark": "bar",
        "encoding": {
            along: {"field": "Occasion", "sort": None, "title": None, "axis": axis},
            across: share | {"axis": {"format": "%", "values": [0, 0.25, 0.5, 0.75, 1]}},
            "color": {"field": "Turnout", "type": "nominal", "sort": list(counts), "title": None, "legend": _LEGEND},
            "order": {"field": "Place"},
            "tooltip": [{"field": name} for name in ("Occasion", "Turnout", "People", "Due")],
        },
    }
    last = table.iloc[-1]
    told = f"At {last['Occasion']}, {last[Turnout.DONE]:,} of {last['Due']:,} are done and {last[Turnout.OPEN]:,} still open."
    st.vega_lite_chart(rows, chart, height=_HEIGHT, alt=f"Retention at each visit and assessment. {told}")
    left_out = f" People whose data were erased ({erased:,}) are left out." * bool(erased)
    weeks = " Weeks count only those with a counselor, and one chat is enough." * (Turnout.UNUSED in counts)
    st.caption(literal(f"Of those for whom each has come due, in all arms together.{weeks} {told}{left_out}"))
    _table("Retention as a table", table)


def _table(title: str, table: pd.DataFrame) -> None:
    with st.expander(title):
        st.table(table.map(lambda cell: literal(str(cell))), hide_index=True)
