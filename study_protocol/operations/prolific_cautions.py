"""Settings and texts that break Prolific's rules, or would leave someone unpaid."""

import re
from collections.abc import Iterator

from study_protocol.operations.schedule_cautions import Caution
from study_protocol.protocol import Design, Protocol
from study_protocol.protocol.recruitment import STAND_IN_CODE, Prolific
from study_protocol.protocol.time_points import time_points

_CONTACT = re.compile(
    r"\be-?mail\b|phone number|\b(your|their) (full|first|last) name|邮箱|电话号码|手机号", re.IGNORECASE
)
_YOURS = re.compile(r"\byour (e-?mail|phone number)|你的(电子)?(邮箱|电话|手机号)", re.IGNORECASE)


def prolific_cautions(design: Design, *, is_under_way: bool) -> Iterator[Caution]:
    """A study that is under way is not stopped, since its people would lose more by that."""
    if rules := design.protocol.recruitment.prolific:
        if STAND_IN_CODE in (rules.screen_out_code, *(each.code for each in rules.codes)):
            yield Caution(True, "prolific", f"Put Prolific's codes in place of {STAND_IN_CODE}.")
        for problem in _broken_rules(design.protocol, rules):
            yield Caution(not is_under_way, "prolific", problem)
        for problem in (*_pay(design.protocol, rules), *_contacts(design)):
            yield Caution(False, "prolific", problem)


def _broken_rules(protocol: Protocol, rules: Prolific) -> Iterator[str]:
    points = time_points(protocol)
    if len(points) == 1 and len(rules.codes) > 1:
        yield "This study is done in one sitting, so list one code."
    elif len(points) != len(rules.codes):
        listed = "; ".join(map(str, points))
        advice = f"Make {len(points)} Prolific studies, and list the code and study_id of each in this order: {listed}."
        yield f"A submission times out within hours, so each time point needs a Prolific study of its own. {advice}"
    elif len(points) > 1 and not rules.study_ids:
        advice = "Write each as {code: C1ABCDEF, study_id: ID}."
        yield f"Without its study_id, a code can be shown to someone who came from another Prolific study. {advice}"
    if (protocol.recruitment.eligibility or protocol.safety.screen_out) and not rules.screen_out_code:
        yield "Someone who is screened out must be sent back with a code, and paid. Set prolific.screen_out_code."


def _pay(protocol: Protocol, rules: Prolific) -> Iterator[str]:
    idle = [name for name, arm in protocol.arms.items() if not arm.has_counselor]
    if idle and any(not point.assessments for point in time_points(protocol)[1:]):
        problem = f"People in {', '.join(idle)} have no visits, so they earn fewer parts."
        yield f"{problem} Pay that differs by arm can make more of one arm drop out."
    if not rules.part_pay:
        yield "Someone who withdraws in the middle of a part gets nothing for it. Set prolific.part_pay to pay a bonus."
    if any(each.pay is None for each in rules.codes[1:]):
        yield "Give each later code its 'pay', so that someone who does that part by their own link can get a bonus."


def _contacts(design: Design) -> Iterator[str]:
    """Only wording can show that a text asks for these, so this is a prompt to look and never stops a study."""
    rule = "Prolific forbids asking for names or contact details, a person's own or anyone else's."
    for key in dict.fromkeys(key for _, key in design.protocol.questionnaires.asked):
        for number, item in enumerate(design.instruments[key].items, 1):
            if item.kind in ("text", "number") and (found := _CONTACT.search(item.text or "")):
                yield f"Item {number} of {key} mentions '{found[0]}'. {rule}"
    for name, text in (("consent.md", design.consent), ("debrief.md", design.debrief)):
        if found := _YOURS.search(" ".join(text.split())):
            yield f"{name} mentions '{found[0]}'. {rule}"
    if design.protocol.safety.ask_contact:
        yield f"{rule} Its people are asked only for their country, and the clinician is shown their Prolific id."
    if design.protocol.reminders.mail_server:
        yield f"{rule} Its people are offered no reminders by mail. Prolific invites them to each part."
