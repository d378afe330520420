"""The visit's report, in the form of a therapist's note. It quotes the client, and no model writes any of it."""

from collections.abc import Mapping, Sequence
from typing import Any

from core.counselors import Message, Note, Score
from core.counselors.caiti.dimensions import Dimension
from core.counselors.caiti.reasoners import STAGES
from core.counselors.caiti.state import Scored

_STAGES = dict(zip(STAGES, ("Negative thought", "Challenge", "Reframing"), strict=True))


def write_note(
    messages: Sequence[Message],
    scored: Mapping[int, Scored],
    dimensions: Mapping[int, Dimension],
    switched_on: Sequence[int],
) -> Note:
    def traced(key: str) -> list[dict[str, Any]]:
        return [message.trace[key] for message in messages if key in message.trace]

    def told(each: Scored) -> str:
        asked = f"Asked “{each.question}”, said" if each.question else "Said"
        more = "".join(f" Then: “{it['said']}”" for it in traced("follow_up") if it["dimension"] == each.dimension)
        return f"{dimensions[each.dimension].name}. {asked} “{each.said}”{more}"

    def named(numbers: Sequence[int]) -> list[str]:
        return ["; ".join(dimensions[number].name for number in numbers)] if numbers else []

    at = {score: [each for each in scored.values() if each.score == score] for score in (0, 1, 2)}
    exercise = traced("cbt")
    safety = ["The safety layer spoke in this visit. See its safety events."] * any(
        "safety" in it.trace for it in messages
    )
    sections = {
        "Summary": [
            f"Screened on {len(scored)} of {len(dimensions)} dimensions. Needing attention: {len(at[2])}. "
            f"With some difficulty: {len(at[1])}. The scores are automatic, and some will be wrong.",
            *safety,
        ],
        "Needs attention (score 2)": [told(each) for each in at[2]],
        "Some difficulty (score 1)": [told(each) for each in at[1]],
        "Doing well (score 0)": named([each.dimension for each in at[0]]),
        "CBT exercise": [
            *named([it["dimension"] for it in exercise[:1]]),
            *(
                f"{_STAGES[it['stage']]}: “{it['said']}”{' (judged not to fit the step)' * (it['valid'] is False)}"
                for it in exercise
            ),
        ],
        "Could not be scored": [f"Asked “{it['question']}”, said “{it['said']}”" for it in traced("unclear")],
        "Not covered": named([number for number in switched_on if number not in scored]),
        "Switched off by the client": named([number for number in dimensions if number not in switched_on]),
    }
    return Note(
        sections={heading: lines for heading, lines in sections.items() if lines},
        scores=[
            Score(name=f"dimension_{number:02}", label=dimensions[number].name, value=each.score, highest=2)
            for number, each in sorted(scored.items())
        ],
    )
