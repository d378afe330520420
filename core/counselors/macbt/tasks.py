"""The kinds of model call that MACBT makes, by the names that an arm's `task_models` takes."""

TASKS = {
    "open": "It writes the visit's first message.",
    "navigate": "It chooses the stage of CBT for the next reply.",
    "place": "It places a pasted conversation in a stage, for a draft reply.",
    "socratic": "It replies during assessment and Socratic questioning.",
    "restructuring": "It replies during cognitive restructuring.",
    "experiment": "It replies while a behavioral experiment is designed.",
    "monitoring": "It replies during consolidation, and writes the goodbye.",
    "handoff": "It replies to what needs a doctor or a lawyer.",
    "detect": "It finds cognitive distortions in a message.",
    "insight": "It distils insights from a message.",
    "efficacy": "It scores how a technique worked.",
    "rescore": "It scores the distortions and techniques again after a visit.",
    "completion": "It records how an earlier experiment went.",
    "smart": "It writes down a new experiment.",
    "profile": "It revises the patient profile.",
    "plan": "It writes the progress and the plan for the next visit.",
    "summary": "With `memory: summary`, it writes the general summary.",
}
