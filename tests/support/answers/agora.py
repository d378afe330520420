"""What the scripted model answers MentalAgora, by the name of the schema."""

ANSWERS = {
    "ConcernReading": {"kind": "new_concern"},
    "TailoredCounselor": {
        "influences": {"reframing": 1, "regard": 3, "solution": 2},
        "persona": "You are a counselor who listens before suggesting anything.",
    },
}
