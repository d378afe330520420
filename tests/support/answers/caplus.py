"""What the scripted model answers CA+, by the name of the schema."""

ANSWERS = {
    "Appraisal": {"kind": "story", "emotion": "sad", "stance": "open"},
    "Homework": {"homework": "Write down one worry each evening."},
    "Wishes": {"wishes": []},
    "ProfileUpdate": {"findings": []},
    "RecordUpdate": {"summary": "Worried about a tenancy dispute.", "progress": "some"},
    "CumulativeSummary": {"summary": "A tenancy dispute, over two visits."},
    "Goals": {"goals": ["Sleep through the night"]},
    "Agenda": {"agenda": ["the landlord", "evenings", "friends"]},
    "Actions": {
        "actions": [{"technique": "clarify", "topic": "the letter"}, {"technique": "affirm", "topic": "speaking up"}]
    },
}
