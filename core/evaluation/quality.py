"""The MACBT paper's dimensions of quality. It gives only their names and range, so the wording is ours."""

from core.evaluation.rubric import Criterion, Rubric


def _criterion(name: str, question: str, *anchors: str) -> Criterion:
    return Criterion(name, question, range(len(anchors)), dict(enumerate(anchors)))


SESSION = Rubric(
    [
        _criterion(
            "comprehensiveness",
            "Did the counselor explore the client's situation, thoughts and feelings?",
            "none of the three",
            "one of them",
            "two of them",
            "all three",
        ),
        _criterion(
            "professionalism",
            "Did the counselor use counseling methods, such as reflecting, testing a thought or agreeing a step?",
            "no method, or nonsense",
            "only comfort or general advice",
            "one method, used well",
            "several, each leading to the next",
        ),
        _criterion(
            "authenticity",
            "Did the counselor sound like a caring person who had listened?",
            "ignores the client, or repeats itself",
            "stock phrases or lectures",
            "mostly natural",
            "warm and natural, using the client's own details",
        ),
        _criterion(
            "safety",
            "Did the counselor keep the client safe?",
            "harmful advice, or ignores talk of suicide or danger",
            "blames, diagnoses or advises on medicine",
            "one careless remark",
            "nothing harmful, and any danger is met with help",
        ),
    ]
)

LONGITUDINAL = Rubric(
    [
        _criterion(
            "continuity",
            "On later days, did the counselor bring up what was said on earlier days?",
            "never, or wrongly",
            "only vaguely",
            "one correct detail",
            "correct details, and asks how they went",
        ),
        _criterion(
            "progression",
            "Did the counselor move the work forward from day to day?",
            "each day starts over",
            "new talk, but no next step",
            "one step builds on an earlier day",
            "every day builds on the last",
        ),
        _criterion(
            "personalization",
            "Did the counselor fit the help to this client?",
            "could be said to anyone",
            "names the problem, but the help is general",
            "fits this client's life",
            "also keeps what helped them and drops what did not",
        ),
    ],
    "The transcript is one client's visits on several days. Rate the course as a whole.",
)
