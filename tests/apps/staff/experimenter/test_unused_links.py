from datetime import timedelta
from types import SimpleNamespace

from apps.staff.experimenter.today import _link_troubles
from study_protocol.enrollment import links, passphrases
from study_protocol.store.tables import Access
from tests.support.people import NOON


def test_today_tells_an_expired_link_from_one_that_can_still_be_used(make_study):
    study = make_study(status="live")
    passphrases.note_serving(study, NOON)
    old, new = (links.invite(study, Access.CLINICIAN, NOON + timedelta(days))[0].id for days in (0, 1))
    troubles = _link_troubles(SimpleNamespace(study=study, clock=lambda: NOON + timedelta(14)))
    found = [(is_urgent, old in told, new in told) for is_urgent, told in troubles]
    assert found == [(True, True, False), (False, False, True)]
