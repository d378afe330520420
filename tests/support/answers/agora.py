"""What the scripted model answers MentalAgora, by the name of the schema."""

ANSWERS = {
    "ConcernReading": {"kind": "new_concern"},
    "Influences": {"reframing": 1, "regard": 3, "solution": 2},
}
