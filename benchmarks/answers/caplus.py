"""CA+'s steps."""

from benchmarks.model_server import Asked


def answers(asked: Asked, objects: bool) -> dict[str, object]:
    return {
        "Appraisal": {"kind": "complaint" if objects else "feeling", "emotion": "anxious", "stance": "open"},
        "Homework": {"homework": "Close the laptop at eight on two evenings, and note how the night goes."},
        "Wishes": {"wishes": [{"about": "less advice and more listening", "kind": "style"}]},
        "ProfileUpdate": {
            "findings": [
                {
                    "note": "Says that work has been weighing on them for months, and keeps it from family",
                    "section": "problem",
                },
                {"note": "Feels trapped and tired, most of all at night and before work", "section": "feelings"},
            ]
        },
        "RecordUpdate": {
            "summary": "The client is worn out by a workload that doubled when colleagues left, and cannot switch off at "
            "night. We looked at when it is worst, and at the belief that one mistake would cost them their standing.",
            "progress": "some",
        },
        "CumulativeSummary": {"summary": "Worn out by a doubled workload, and has begun to keep two evenings free."},
        "Goals": {"goals": ["Understand what keeps the overwork going", "Find ways to rest without feeling guilty"]},
        "Agenda": {"agenda": ["evenings after work", "fear of making mistakes", "asking the manager for help"]},
        "Actions": {
            "actions": [
                {"technique": "clarify", "topic": "checking email last thing at night"},
                {"technique": "examine_belief", "topic": "what one mistake would mean"},
                {"technique": "offer_idea", "topic": "a set time to stop for the evening"},
            ]
        },
    }
