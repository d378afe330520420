"""What the scripted server answers each counselor, by the name of the schema, at the length that a model writes."""

import re

from benchmarks.model_server import Asked
from core.counselors.caplus.memory import ProfileSection

# Only the lengths of MentalAgora's texts matter, which are those that the prompts ask for: 120 words and 300.
REMARK = "The client needs to be heard before anything is suggested to them. " * 10
_PERSONA = "You are a counselor who listens closely before suggesting a step. " * 27
NOTE = (
    "The client is worn out by a workload that doubled when colleagues left, and cannot switch off at night. "
    "We looked at when it is worst, and at the belief that one mistake would cost them their standing. "
)
ACTIONS = [
    "Ask about the last time that they checked email in bed, to find the thought that made them reach for it.",
    "Explain how a demand differs from a wish, using their own words about never making a mistake.",
    "Plan together a set time to stop on two evenings, and what they will do with the hour.",
]


def structured(asked: Asked, objects: bool) -> dict[str, object]:
    return _agora(asked, objects) | _caiti(asked, objects) | _caplus(objects) | _macbt(asked, objects)


def is_remark(asked: Asked) -> bool:
    return "counselor on a panel" in asked.body["messages"][0]["content"]


def _agora(asked: Asked, objects: bool) -> dict[str, object]:
    is_first = "same_concern" not in asked.body["messages"][0]["content"]
    return {
        "ConcernReading": {"kind": "new_concern" if is_first else "new_picture" if objects else "same_concern"},
        "TailoredCounselor": {"influences": {"reframing": 2, "regard": 3, "solution": 1}, "persona": _PERSONA},
    }


def _caiti(asked: Asked, objects: bool) -> dict[str, object]:
    """Its course changes on a score of 2, so that is what an objection gets."""
    request = asked.body["messages"][-1]["content"]
    # The reply to be scored comes after the transcript, whose last line from the client is the one before it.
    score = 2 if objects and "different approach" in request.rpartition("to be scored:")[2] else 0
    findings = [{"dimension": name, "score": score} for name in re.findall(r"meant to ask about: (.+)\.", request)]
    return {"Analysis": {"findings": findings, "wants": "nothing"}, "FollowUpVerdict": {"follow_up": "same_topic"}}


def _caplus(objects: bool) -> dict[str, object]:
    """Each section of the profile is rewritten at every turn, at its full length, which is the dearest case."""
    return {
        "Appraisal": {"wants": "listening", "emotion": "anxious", "stance": "objects" if objects else "open"},
        "Wishes": {
            "style": ["Less advice and more listening"],
            "sensitive": [],
            "newly_off_limits": [],
            "reopened": [],
        },
        "ProfileUpdate": {**dict.fromkeys(map(str, ProfileSection), NOTE * 2), "thin": ["history"]},
        "RecordUpdate": {
            "summary": NOTE * 2,
            "tried": NOTE,
            "homework_outcome": "",
            "commitments": ["Close the laptop at eight on two evenings, and note how the night goes."],
            "homework": [],
            "progress": "some",
        },
        "CumulativeSummary": {"summary": NOTE * 6},
        "Goals": {"goals": ["Understand what keeps the overwork going", "Find ways to rest without feeling guilty"]},
        "Agenda": {"agenda": ["evenings after work", "fear of making mistakes", "asking the manager for help"]},
        "Actions": {"review": NOTE, "agenda": "holds", "actions": ACTIONS},
    }


def _macbt(asked: Asked, objects: bool) -> dict[str, object]:
    said = asked.body["messages"][-1]["content"].rpartition("Client: ")[2].strip('"')
    found = [{"quote": said, "distortion": name, "severity": 3} for name in ("all_or_nothing", "mind_reading")]
    return {
        "Navigation": {"kind": "objection" if objects else "sharing", "goal": "not_yet"},
        "Detection": {"distortions": [] if objects else found},
        "Distilled": {"insights": [{"text": f"Has kept this from the family: {said}", "kind": "pattern"}]},
    }
