"""CaiTI's steps. Its course changes on a score of 2, so that is what an objection gets."""

import re

from benchmarks.model_server import Asked


def answers(asked: Asked, objects: bool) -> dict[str, object]:
    request = asked.body["messages"][-1]["content"]
    # The reply to be scored comes after the transcript, whose last line from the client is the one before it.
    score = 2 if objects and "different approach" in request.rpartition("to be scored:")[2] else 0
    findings = [{"dimension": name, "score": score} for name in re.findall(r"meant to ask about: (.+)\.", request)]
    return {"Analysis": {"findings": findings, "wants": "nothing"}, "FollowUpVerdict": {"follow_up": "same_topic"}}
