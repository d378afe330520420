"""What the scripted model answers CA+, by the name of the schema."""

from core.counselors.caplus.memory import ProfileSection

NOTHING_NEW = {**dict.fromkeys(ProfileSection, ""), "thin": []}
ANSWERS = {
    "Appraisal": {"wants": "listening", "emotion": "sad", "stance": "open"},
    "Wishes": {"style": [], "sensitive": [], "newly_off_limits": [], "reopened": []},
    "ProfileUpdate": NOTHING_NEW,
    "RecordUpdate": {"summary": "Worried about a tenancy dispute.", "progress": "some"},
    "CumulativeSummary": {"summary": "A tenancy dispute, over two visits."},
    "Goals": {"goals": ["Sleep through the night"]},
    "Agenda": {"agenda": ["the landlord", "evenings", "friends"]},
    "Actions": {
        "review": "They opened up.",
        "agenda": "holds",
        "actions": ["Ask what the letter said.", "Praise them for speaking up."],
    },
}
