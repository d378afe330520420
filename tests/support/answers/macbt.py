"""What the scripted model answers MACBT, by the name of the schema."""

SIGNS = ("attitude_shift", "feels_better", "willing_to_try")
ANSWERS = {
    "Navigation": {"kind": "sharing", "goal": "not_yet"},
    "Detection": {"distortions": []},
    "Distilled": {"insights": []},
    "Response": {"technique": "none", "distortion": "all_or_nothing", "state": "over", **dict.fromkeys(SIGNS, "shown")},
    "Rescoring": {"distortions": [], "techniques": []},
    "SmartExperiment": {
        "client": "agreed",
        "action": "Ring the landlord.",
        "when": "Friday.",
        "measure": "His tone.",
        "tests": "He will shout.",
    },
    "Completion": {"experiment": "done", "learnt": "He was civil."},
    "PatientProfile": {
        "person": "Rents a flat, and has a sister called Ines.",
        **dict.fromkeys(("problems", "life_events", "core_beliefs", "triggers", "patterns", "strengths"), ""),
        "preferences": "",
    },
    "NextVisit": {"progress": "Has opened the post.", "plan": "Go back to the letter.", "caution": ""},
    "Summary": {"summary": "Talked about the rent."},
    "Placement": {"reason": "They have weighed the evidence.", "stage": "restructuring"},
}


def heard(*distortions, quote=""):
    """A `Detection` of pairs of type and severity."""
    return {"distortions": [{"quote": quote, "distortion": name, "severity": it} for name, it in distortions]}
