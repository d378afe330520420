"""MentalAgora's steps."""

from benchmarks.model_server import Asked

# Only their lengths matter, which are those that the prompts ask for: 120 words and 300.
REMARK = "The client needs to be heard before anything is suggested to them. " * 10
_PERSONA = "You are a counselor who listens closely before suggesting a step. " * 27


def is_remark(asked: Asked) -> bool:
    return "counselor on a panel" in asked.body["messages"][0]["content"]


def answers(asked: Asked, objects: bool) -> dict[str, object]:
    is_first = "same_concern" not in asked.body["messages"][0]["content"]
    return {
        "ConcernReading": {"kind": "new_concern" if is_first else "new_picture" if objects else "same_concern"},
        "TailoredCounselor": {"influences": {"reframing": 2, "regard": 3, "solution": 1}, "persona": _PERSONA},
    }
