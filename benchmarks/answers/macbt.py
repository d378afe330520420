"""MACBT's steps."""

from benchmarks.model_server import Asked


def answers(asked: Asked, objects: bool) -> dict[str, object]:
    return {
        "Navigation": {"kind": "objection" if objects else "sharing", "goal": "not_yet"},
        "Detection": {"distortion": "all_or_nothing", "severity": 3},
        "Distilled": {
            "insight": "Says that work has been weighing on them for months, and keeps it from family",
            "kind": "pattern",
        },
        "Response": {"attitude_shift": "shown", "feels_better": "absent", "willing_to_try": "shown"},
    }
