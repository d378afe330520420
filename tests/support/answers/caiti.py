"""What the scripted model answers CaiTI, by the name of the schema."""

ANSWERS = {
    "FollowUpVerdict": {"follow_up": "same_topic"},
    "StageVerdict": {"answer": "fits"},
    "Rephrasing": {"question": ""},
}
