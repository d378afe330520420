"""The kinds of model call that CaiTI makes, by the names that an arm's `task_models` takes."""

TASKS = {
    "analyze": "It finds the dimensions in an answer, and scores them.",
    "choose": "It reads which dimension the client chose for the exercise.",
    "rv_reasoner": "It judges whether the answer to a follow-up is valid.",
    "recognize_reasoner": "It judges the client's answer in the exercise's recognize stage.",
    "challenge_reasoner": "It judges the client's answer in the exercise's challenge stage.",
    "reframe_reasoner": "It judges the client's answer in the exercise's reframe stage.",
    "open": "It writes the visit's first message.",
    "rephrase": "It asks a question.",
    "simple_reflection": "It reflects an answer that scored 2, and follows it up.",
    "rv_guide": "It asks a follow-up again, with guidance.",
    "rv_validator": "It validates the answer to a follow-up.",
    "risk": "It speaks when a risk has paused the questions.",
    "summary": "It sums up the answers.",
    "exercise": "It leads the CBT exercise from stage to stage.",
    "recognize_guide": "It guides another attempt at the recognize stage.",
    "challenge_guide": "It guides another attempt at the challenge stage.",
    "reframe_guide": "It guides another attempt at the reframe stage.",
    "talk": "It replies in free conversation.",
    "close": "It writes the goodbye.",
}
