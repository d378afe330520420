"""The kinds of model call that the baseline makes, by the names that an arm's `task_models` takes."""

TASKS = {
    "open": "It writes the visit's first message.",
    "reply": "It writes each reply.",
    "close": "It writes the goodbye.",
    "summary": "With `memory`, it rewrites the running summary after a visit.",
}
