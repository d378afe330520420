import pytest

from core.counselors import Correction
from core.counselors.macbt.memory import MACBTMemory, NextVisitPlan
from core.errors import InputError
from study_protocol.clinical.corrections import correct, preview
from study_protocol.store.tables import Access, CounselorMemory, Visit, VisitState
from tests.support.consent import amended
from tests.support.marked import staff
from tests.support.people import NOON, in_chat, rows


def test_corrections_add_up_during_a_chat_and_wait_while_the_entry_may_be_replaced(make_study):
    study = make_study(arms={"only": "macbt"})
    who, clinician = in_chat(study), staff(study, Access.CLINICIAN)
    memory = MACBTMemory(plans=[NextVisitPlan(id="plan-1", day=1, text="Press on.")])
    with study.db.write() as session:
        session.merge(CounselorMemory(participant_id=who, state=memory.model_dump()))
    for values in ({"text": "Go slowly."}, {"caution": "Not work."}):
        correct(study, clinician, who, "plan-1", Correction(values=values), NOON)
    assert preview(study, who)[0].sections["Proposed plan"] == ["Go slowly.", "Caution: Not work."]
    correct(study, clinician, who, "plan-1", Correction(), NOON)
    assert preview(study, who)[0].sections["Proposed plan"] == ["Press on."]

    [visit] = rows(study, Visit)
    with study.db.write() as session:
        session.get_one(Visit, visit.id).state = VisitState.DONE
    with pytest.raises(InputError, match="Try again"):
        correct(study, clinician, who, "plan-1", Correction(rejected=True), NOON)

    # No review begins until they have agreed to the new host, which may be never.
    changed = amended(study, consent={"provider_names": {"127.0.0.1": "A company"}})
    correct(changed, clinician, who, "plan-1", Correction(rejected=True), NOON)
    assert preview(changed, who)[1]["plan-1"].rejected
