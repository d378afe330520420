"""The kinds of model call that CA+ makes, by the names that an arm's `task_models` takes."""

TASKS = {
    "open": "It writes the visit's first message.",
    "reply": "It writes each reply.",
    "close": "It writes the goodbye.",
    "appraise": "It reads what the client asks for, how they feel and how receptive they are.",
    "preferences": "It revises their preferences, sensitive topics and boundaries.",
    "profile": "It revises the case conceptualization.",
    "record": "It writes the visit's record.",
    "summary": "It writes the cumulative summary of the course.",
    "goals": "It plans the goals.",
    "agenda": "It plans the visit's agenda.",
    "actions": "It reviews the last actions and plans the next.",
}
