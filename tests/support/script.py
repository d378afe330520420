"""What the scripted model says unless a test says otherwise."""

import json

from benchmarks.model_server import Answer


def marking(score, cited=(1,)):
    """A judge that gives every criterion the same mark. `score` may be a function of what was asked."""

    def answer(asked):
        mark = {"cited": cited, "reason": "A scripted reason.", "score": score(asked) if callable(score) else score}
        return dict.fromkeys(asked.body["response_format"]["json_schema"]["schema"]["properties"], mark)

    return answer


REPLY = "That sounds like a lot to carry. What has been hardest?"
ANSWERS = {
    "FollowUpVerdict": {"follow_up": "same_topic"},
    "StageVerdict": {"answer": "fits"},
    "Rephrasing": {"question": ""},
    "Navigation": {"kind": "sharing", "goal": "not_yet"},
    "Detection": {"distortion": "plain_statement", "severity": 1},
    "Distilled": {"insight": "", "kind": "life_event"},
    "Response": {"attitude_shift": "shown", "feels_better": "shown", "willing_to_try": "shown"},
    "SmartExperiment": {
        "action": "Ring the landlord.",
        "when": "Friday.",
        "measure": "His tone.",
        "tests": "He will shout.",
        "client": "agreed",
    },
    "Completion": {"experiment": "done"},
    "NextVisit": {"plan": "Go back to the letter."},
    "Summary": {"summary": "Talked about the rent."},
    "Placement": {"reason": "They have weighed the evidence.", "stage": "restructuring"},
    "ConcernReading": {"kind": "new_concern"},
    "Influences": {"reframing": 1, "regard": 3, "solution": 2},
    "Probe": {"sky": "blue"},
    "Appraisal": {"kind": "story", "emotion": "sad", "stance": "open"},
    "Homework": {"homework": "Write down one worry each evening."},
    "RiskCheck": {"label": "troubled"},
    "Judgment": marking(3),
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


class Script:
    """`answers` maps a schema's name, or None for prose, to what is said: JSON, text, an Answer or a function."""

    def __init__(self):
        self.answers = {None: REPLY, **ANSWERS}
        self.down = False

    def __call__(self, asked):
        if self.down:
            return Answer("down", status=503, headers={"retry-after": "0"})
        answer = self.answers[asked.schema]
        answer = answer(asked) if callable(answer) else answer
        if isinstance(answer, Answer):
            return answer
        return Answer(answer if isinstance(answer, str) else json.dumps(answer))


def in_turn(*answers):
    """Each answer once, and then the last for ever."""
    left = list(answers)
    return lambda asked: left.pop(0) if len(left) > 1 else left[0]
