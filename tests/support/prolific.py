"""A study of three time points on Prolific, and the addresses that Prolific would send people to."""

import secrets
from datetime import timedelta

from study_protocol.enrollment import recruiting
from study_protocol.timeline.rewards import arrive
from tests.support.people import NOON, do_day, fill_in

DAY = timedelta(days=1)
BARE = {"questionnaires": {"intake": None}, "allocation": {"factors": []}}
STUDY_IDS = [f"66b1f0c2a7d94e3b8c5a1f0{part}" for part in (1, 2, 3)]
PROLIFIC = {
    "codes": [{"code": f"PART{n}", "study_id": its, "pay": 2.5} for n, its in enumerate(STUDY_IDS, 1)],
    "screen_out_code": "SCREENED",
    "part_pay": 0.7,
    "bonus": 1.1,
}
RECRUITMENT = {"open_link": True, "eligibility": [{"question": "Are you 18 or older?"}], "prolific": PROLIFIC}


def pid(number):
    return f"5f8a1c0b9e7d6a4b3c2d1e{number:02}"


def query(number, part=1):
    return {"PROLIFIC_PID": pid(number), "STUDY_ID": STUDY_IDS[part - 1], "SESSION_ID": "0a1b2c"}


def join(study, number, answer="yes"):
    token = recruiting.open_link(study, NOON)
    return recruiting.enroll(study, token, query(number), {1: answer}, secrets.token_hex(), NOON).id


def do_part(study, who, part):
    """From its Prolific study, on its day. Returns the step that follows."""
    now = NOON + (part - 1) * DAY
    assert arrive(study, who, part, now) is None
    fill_in(study, who, now)
    do_day(study, who, now)
    return fill_in(study, who, now)
