"""MACBT's steps."""

from benchmarks.model_server import Asked


def answers(asked: Asked, objects: bool) -> dict[str, object]:
    said = asked.body["messages"][-1]["content"].rpartition("Client: ")[2].strip('"')
    found = [{"quote": said, "distortion": name, "severity": 3} for name in ("all_or_nothing", "mind_reading")]
    return {
        "Navigation": {"kind": "objection" if objects else "sharing", "goal": "not_yet"},
        "Detection": {"distortions": [] if objects else found},
        "Distilled": {"insights": [{"text": f"Has kept this from the family: {said}", "kind": "pattern"}]},
    }
