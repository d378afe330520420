"""What the scripted model answers CaiTI, by the name of the schema."""

ANSWERS = {
    "Analysis": {"findings": [], "wants": "nothing"},
    "ExerciseChoice": {"topic": "none"},
    "FollowUpVerdict": {"follow_up": "same_topic"},
    "StageVerdict": {"answer": "fits"},
}
