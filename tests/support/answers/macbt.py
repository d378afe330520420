"""What the scripted model answers MACBT, by the name of the schema."""

ANSWERS = {
    "Navigation": {"kind": "sharing", "goal": "not_yet"},
    "Detection": {"distortion": "plain_statement", "severity": 1},
    "Distilled": {"insight": "", "kind": "life_event"},
    "Response": {"attitude_shift": "shown", "feels_better": "shown", "willing_to_try": "shown"},
    "SmartExperiment": {
        "action": "Ring the landlord.",
        "when": "Friday.",
        "measure": "His tone.",
        "tests": "He will shout.",
        "client": "agreed",
    },
    "Completion": {"experiment": "done"},
    "NextVisit": {"plan": "Go back to the letter."},
    "Summary": {"summary": "Talked about the rent."},
    "Placement": {"reason": "They have weighed the evidence.", "stage": "restructuring"},
}
