"""Letting people in: personal links, a roster or the open link, and revoking them."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import streamlit as st

from apps.staff.experimenter import admission
from apps.staff.experimenter.context import ConsoleContext, refusals_shown
from core.errors import InputError
from core.files.reading import CODE_PAGES
from core.files.tables import TableOptions
from study_protocol.analysis.export.formats import write_csv
from study_protocol.analysis.monitoring import standing_of
from study_protocol.enrollment import links, recruiting
from study_protocol.enrollment.roster import read_roster
from study_protocol.store.tables import Access, Kind

_SHOWN, _REISSUED = "links-shown", "link-reissued"
_ROLES: list[Access] = [role for role in Access if role is not Access.COMMITTEE]  # its link would unblind the console


def show(context: ConsoleContext) -> None:
    if links.kind_now(context.study) is Kind.PILOT:
        st.caption("This is a pilot, so participants who are invited now will never count in the results.")
    admission.show(context)
    personal, roster = st.columns(2, gap="medium")
    with personal:
        role = _role("Invite", "personal")
    count = personal.number_input("How many", 1, 10_000, 1)
    if personal.button("Make links", type="primary"):
        st.session_state[_SHOWN] = [each.id for each in links.invite(context.study, role, context.clock(), count)]
    with roster:
        _roster(context)
    if token := recruiting.open_link(context.study, context.clock()):
        st.subheader("The open link", anchor=False)
        st.code(links.open_url(context.study, token), None)
        for platform, url in recruiting.platform_urls(context.study, token).items():
            st.caption(f"Give {platform} this address:")
            st.code(url, None)
    st.subheader("Personal links", anchor=False)
    accounts = {who: role for who, role in links.linked_accounts(context.study).items() if role in _ROLES}
    _links(context, accounts)
    _revoking(context, [*accounts, *[links.OPEN] * context.study.protocol.recruitment.open_link])


def _role(label: str, key: str) -> Access:
    roles = [role.value for role in _ROLES]
    return Access(st.selectbox(label, roles, format_func=lambda it: f"{it.capitalize()}s", key=f"role-{key}"))


def _roster(context: ConsoleContext) -> None:
    file = st.file_uploader(
        "Or a roster: a table with a row a person, such as their name and email", max_upload_size=10
    )
    if file is None:
        return
    choices = "utf-8", *CODE_PAGES, "cp1250", "cp949"
    encoding = st.selectbox("Its encoding", choices, None, placeholder="Detected", accept_new_options=True)
    options = TableOptions(encoding)
    with refusals_shown(), TemporaryDirectory() as scratch:
        (path := Path(scratch) / f"roster{Path(file.name).suffix}").write_bytes(file.getvalue())
        try:
            rows = [", ".join(each.details.values())[:100] for each in read_roster(path, options)]
        except InputError as error:
            raise InputError(str(error).replace(str(path), file.name)) from None
        st.caption("Check the names in these rows. If their letters look wrong, choose another encoding.")
        st.text("\n".join(sorted(rows, key=str.isascii)[:8]))  # a wrong encoding leaves ASCII as it is
        role = _role("The people in this file are", file.file_id)  # each new file starts as participants
        if is_staff := role is not Access.PARTICIPANT:
            st.warning(f"Everyone in this file will be let in as {role}s, and can read participants’ words.")
        if st.button("Invite the roster" + f" as {role}s" * is_staff):
            listed = recruiting.invite_roster(context.study, path, role, context.account.id, context.clock(), options)
            st.session_state[_SHOWN] = [each.id for each in listed if each.id]
            st.success(f"New people: {sum(each.new for each in listed)} of {len(listed)}.")
            if without := sum(each.token is None for each in listed):
                st.info(f"There is no link for {without:,} who have left the study or whose link was revoked.")


def _links(context: ConsoleContext, accounts: dict[str, Access]) -> None:
    study, pilots, left = context.study, links.pilots(context.study), links.have_left(context.study)
    if st.button("Show all links, names and platform ids (logged)"):
        context.log_view("all links, names and platform ids")
        st.session_state[_SHOWN] = [who for who in accounts if context.include_test or who not in pilots]
    if not (shown := st.session_state.get(_SHOWN)):
        return
    urls = {each.id: links.url(study, each.token) for role in _ROLES for each in links.invitations(study, role)}
    if shown == [st.session_state.get(_REISSUED)]:  # someone who has left may ask for a link, to reach their data
        left = set()
    sendable = {who: url for who, url in urls.items() if who not in left}
    people, details = standing_of(study, context.clock(), include_test=True).people, recruiting.roster(study)
    statuses = dict(zip(people["participant"], people["status"], strict=True))
    ours = [
        {
            "id": who,
            "role": "pilot participant" if who in pilots else accounts[who].value,
            "status": "has left" if who in left else statuses.get(who) if who in urls else "link revoked",
            "link": sendable.get(who),
        }
        for who in shown
    ]
    theirs = pd.DataFrame([details.get(who, {}) for who in shown])
    table = pd.DataFrame(ours).join(theirs, rsuffix=" in the roster")
    if len(shown) == 1 and shown[0] in sendable:
        st.code(sendable[shown[0]], None)
    st.dataframe(table, hide_index=True, placeholder="", height=min(400, 38 + 35 * len(table)))
    write_csv(table, file := io.BytesIO())
    st.download_button("Download these links", file.getvalue(), "links.csv", on_click="ignore")
    st.caption("Whoever holds a link is that person, so send each to one person only.")


def _revoking(context: ConsoleContext, ids: list[str]) -> None:
    with st.form("revoking", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        who = st.selectbox("A link that is lost or shared", ids, None, placeholder="Choose whose", width=260)
        reissue, revoke = st.form_submit_button("Reissue"), st.form_submit_button("Revoke")
    if not (who and (reissue or revoke)):
        return
    with refusals_shown():
        if who == context.account.id:
            raise InputError("That would sign you out. Make another experimenter’s link, and do it from there.")
        (links.reissue if reissue else links.revoke)(context.study, who, context.account.id, context.clock())
        st.session_state[_SHOWN] = [who] * (who != links.OPEN)
        st.session_state[_REISSUED] = who
        st.rerun()
