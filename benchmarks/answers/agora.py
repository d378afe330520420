"""MentalAgora's steps."""

from benchmarks.model_server import Asked


def answers(asked: Asked, objects: bool) -> dict[str, object]:
    return {
        "ConcernReading": {
            "kind": "new_concern"
            if objects or "same_concern" not in asked.body["messages"][0]["content"]
            else "same_concern"
        },
        "Influences": {"reframing": 2, "regard": 3, "solution": 1},
    }
