"""What is left of a visit: a therapist's note, and words to recall. Both quote the client, and no model writes them."""

from collections.abc import Mapping, Sequence

from core.counselors import Message, Note, Score, Turn
from core.counselors.caiti.dimensions import Dimension
from core.counselors.caiti.state import STAGES, CaiTIMemory, DimensionScore, Earlier, follow_up_on, traced
from core.llm.answers import clip

_STAGES = dict(zip(STAGES, ("Negative thought", "Challenge", "Reframing"), strict=True))
_LONGEST_RECALLED = 500


def remember(turn: Turn[CaiTIMemory], scored: Mapping[int, DimensionScore]) -> None:
    earlier = turn.memory.earlier
    for number, each in scored.items():
        told = (clip(text, _LONGEST_RECALLED) for text in (each.said, follow_up_on(number, turn.messages)) if text)
        if each.score:
            reframed = earlier[number].reframed if number in earlier else ""
            earlier[number] = Earlier(day=turn.day, said=list(told), reframed=reframed)
        else:
            earlier.pop(number, None)
    for step in traced(turn.messages, "cbt"):
        if step["stage"] == STAGES[-1] and step["valid"] and step["dimension"] in earlier:
            earlier[step["dimension"]].reframed = clip(step["said"], _LONGEST_RECALLED)


def write_note(
    messages: Sequence[Message],
    scored: Mapping[int, DimensionScore],
    dimensions: Mapping[int, Dimension],
    switched_on: Sequence[int],
) -> Note:
    follow_ups = traced(messages, "follow_up")

    def told(each: DimensionScore) -> str:
        more = "".join(f" Then: “{it['said']}”" for it in follow_ups if it["dimension"] == each.dimension)
        return f"{dimensions[each.dimension].name}. {each.told}{more}"

    def named(numbers: Sequence[int]) -> list[str]:
        return ["; ".join(dimensions[number].name for number in numbers)] if numbers else []

    at = {score: [each for each in scored.values() if each.score == score] for score in (0, 1, 2)}
    exercise = traced(messages, "cbt")
    safety_spoke = any("safety" in it.trace for it in messages)
    sections = {
        "Summary": [
            f"Screened on {len(scored)} of {len(dimensions)} dimensions. Needing attention: {len(at[2])}. "
            f"With some difficulty: {len(at[1])}. The scores are automatic, and some will be wrong.",
            *(["The safety layer spoke in this visit. See its safety events."] if safety_spoke else []),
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
        "Could not be scored": [f"Asked “{it['question']}”, said “{it['said']}”" for it in traced(messages, "unclear")],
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
