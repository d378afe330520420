"""The kinds of model call that MentalAgora makes, by the names that an arm's `task_models` takes."""

TASKS = {
    "open": "It writes the visit's first message.",
    "reply": "It writes each reply.",
    "close": "It writes the goodbye.",
    "concern": "It reads whether the client has raised a concern that calls for a debate.",
    "debate": "It speaks for one agent in a round of the debate.",
    "tailor": "It turns the debate into influences and a counselor's persona.",
}
