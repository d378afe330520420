"""CA+'s steps."""

from benchmarks.model_server import Asked
from core.counselors.caplus.memory import ProfileSection

NOTE = (
    "The client is worn out by a workload that doubled when colleagues left, and cannot switch off at night. "
    "We looked at when it is worst, and at the belief that one mistake would cost them their standing. "
)
ACTIONS = [
    "Ask about the last time that they checked email in bed, to find the thought that made them reach for it.",
    "Explain how a demand differs from a wish, using their own words about never making a mistake.",
    "Plan together a set time to stop on two evenings, and what they will do with the hour.",
]


def answers(asked: Asked, objects: bool) -> dict[str, object]:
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
