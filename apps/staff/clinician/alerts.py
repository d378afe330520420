"""The clinician's pages. The first has open safety episodes with their context, and what can be done about them."""

from datetime import datetime
from zoneinfo import ZoneInfo

import streamlit as st

from apps.staff.clinician import drafts, notes
from apps.staff.literal import literal
from apps.web.markup import as_html
from core.counselors import Role
from core.errors import InputError
from core.safety.screen import Risk
from study_protocol import audit
from study_protocol.clinical import duty
from study_protocol.clinical.draft_replies import drafting_arm
from study_protocol.safety.alerts import undelivered
from study_protocol.store.audit_tables import AuditAction
from study_protocol.store.safety_tables import Act, Episode
from study_protocol.store.tables import Account, Kind, Message, Participant
from study_protocol.study import Clock, Study
from study_protocol.timeline.steps import has_left

REFRESH_SECONDS = 10
_BADGES = {Risk.CRISIS: ":red-badge[crisis]", Risk.CONCERN: ":orange-badge[concern]"}


def show(study: Study, clinician: Account, clock: Clock) -> None:
    """The page is in the query, since a clinician may ask for no other path. Without one, it is the safety queue."""
    pages = {"": "Safety events", "notes": "Case notes"} | ({"draft": "Draft a reply"} if drafting_arm(study) else {})
    page = asked if (asked := st.query_params.get("page", "")) in pages else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(pages.pop(page), anchor=False)
        for other, title in pages.items():
            if st.button(title):
                st.query_params.from_dict({"page": other} if other else {})
                # Coming back is another viewing.
                st.session_state["case viewed"] = st.session_state["notes viewed"] = None
                st.rerun()
    if not page:
        _Page(study, clinician, clock).show()
        return
    with st.container():
        st.fragment(notes.watch, run_every=REFRESH_SECONDS)(study)
    if page == "notes":
        notes.show(study, clinician, clock)
    else:
        drafts.show(study, clock)


class _Page:
    def __init__(self, study: Study, clinician: Account, clock: Clock) -> None:
        self._study, self._clinician, self._clock = study, clinician, clock

    def show(self) -> None:
        episodes = {str(episode.id): (episode, person) for episode, person in duty.open_episodes(self._study)}
        # The address holds the choice, so a new alert never swaps the person under a half-written note.
        if episodes and st.query_params.get("episode") not in episodes:
            st.query_params["episode"] = next(iter(episodes))
        st.fragment(self._queue, run_every=REFRESH_SECONDS)(was_empty=not episodes)
        if episodes:
            case = duty.read_case(self._study, int(st.query_params["episode"]))
            self._log_view(case)
            context, actions = st.columns([3, 2], gap="medium")
            with context:
                st.fragment(self._context, run_every=REFRESH_SECONDS)(case.episode, case.person)
            with actions:
                self._actions(case)

    def _log_view(self, case: duty.EpisodeContext) -> None:
        """Once each time that a case is opened, however often it is then redrawn."""
        if st.session_state.get("case viewed") != case.episode.id:
            by, now = self._clinician.id, self._clock()
            audit.record(self._study, by, AuditAction.VIEWED, now, subject=case.person.id, detail="safety case")
            st.session_state["case viewed"] = case.episode.id

    def _queue(self, was_empty: bool) -> None:
        if stuck := undelivered(self._study):
            st.error(f"{stuck} alerts could not be sent. Ask the experimenter to run `counsel-lab check --test-alert`.")
        episodes = duty.open_episodes(self._study)
        if not episodes:
            st.success("Nothing is open.")
        elif was_empty:
            st.rerun()
        with st.container(horizontal=True, gap="small"):
            for episode, person in episodes:
                is_chosen, key = st.query_params.get("episode") == str(episode.id), f"open-{episode.id}"
                if st.button(_label(episode, person), key=key, type="secondary" if is_chosen else "tertiary"):
                    st.query_params["episode"] = str(episode.id)
                    st.rerun()

    def _context(self, shown: Episode, person: Participant) -> None:
        case = duty.read_case(self._study, shown.id)
        if (case.episode.crisis_at, case.episode.acknowledged_at) != (shown.crisis_at, shown.acknowledged_at):
            st.rerun()
        if (case.person.outcome, case.person.erased_at) != (person.outcome, person.erased_at):
            st.rerun()
        local = self._clock().astimezone(ZoneInfo(case.person.time_zone))
        st.markdown(f"#### {case.person.id}", anchors=False)
        if case.person.erased_at:
            st.warning(
                "This person's data has been erased, their words and contact details included. This is what remains."
            )
            for event in case.events:
                st.markdown(f"{self._time(event.at)} {_BADGES[event.risk]} {(event.category or '').replace('_', ' ')}")
            return
        st.caption(f"Open since {self._time(case.episode.opened_at)}. It is {local:%H:%M} where they are.")
        if has_left(case.person):
            st.warning("This person has withdrawn. Their contact details go when this episode is closed.")
        for question, answer in case.answers:
            with st.container(border=True, gap=None):
                st.caption(literal(question))
                st.text(answer)
        # The conversation is scrolled to its end, which is seldom what raised the alarm.
        raised = {event.message_id for event in case.events}
        if flagged := [message for message in case.messages if message.id in raised]:
            self._message(max(reversed(flagged), key=lambda message: message.risk is Risk.CRISIS), "Flagged")
        if case.messages:
            with st.container(height=460, autoscroll=True):
                for message in case.messages:
                    self._message(message, _speaker(message))

    def _message(self, message: Message, heading: str) -> None:
        with st.container(border=message.role is Role.CLIENT, gap=None):
            st.markdown(f":small[:gray[{heading} · {self._time(message.sent_at)}]] {_flag(message)}")
            st.text(message.text) if message.role is Role.CLIENT else st.html(as_html(message.text))

    def _actions(self, case: duty.EpisodeContext) -> None:
        episode = case.episode
        if episode.acknowledged_at:
            st.caption(f"Acknowledged by {episode.acknowledged_by} at {self._time(episode.acknowledged_at)}.")
        elif st.button("Acknowledge", type="primary", width="stretch", key=f"acknowledge-{episode.id}"):
            self._act(episode, Act.ACKNOWLEDGED)
        if not case.person.erased_at:
            self._reach_and_note(case)
        elif st.button("Close episode", width="stretch", key=f"close-{episode.id}"):
            self._act(episode, Act.CLOSED)
        for action in reversed(case.actions):
            what = f"{self._time(action.at)} · {action.account_id} {action.act.replace('_', ' ')}"
            st.text(f"{what}: {action.text}" if action.text else what)

    def _reach_and_note(self, case: duty.EpisodeContext) -> None:
        episode = case.episode
        with st.container(horizontal=True):
            paused = bool(case.person.paused_at)
            label = "Resume their study" if paused else "Pause their study"
            if st.button(label, disabled=has_left(case.person), key=f"pause-{episode.id}-{paused}"):
                self._act(episode, Act.RESUMED if paused else Act.PAUSED)
            reveal = st.button("Show contact (logged)", disabled=not case.has_contact, key=f"contact-{episode.id}")
        contact = reveal and duty.act(self._study, self._clinician, episode.id, Act.VIEWED_CONTACT, self._clock())
        if contact:
            shown = f"{contact.country or 'No country given'}\n{contact.details or 'No contact given'}"
            st.container(border=True).text(shown)
        # A new key empties a box, and it changes only once this clinician's text is stored.
        with st.form(f"message-{episode.id}"):
            key = f"message-{episode.id}-{self._count(case, Act.MESSAGED)}"
            text = st.text_area("Message to the participant, marked as from a person on the team", key=key, height=68)
            if st.form_submit_button("Send to their page"):
                self._act(episode, Act.MESSAGED, text)
        with st.form(f"note-{episode.id}"):
            text = st.text_area("What was done", key=f"note-{episode.id}-{self._count(case, Act.NOTED)}", height=68)
            with st.container(horizontal=True):
                noted, closed = st.form_submit_button("Save note"), st.form_submit_button("Save and close episode")
            if noted or closed:
                self._act(episode, Act.CLOSED if closed else Act.NOTED, text)

    def _count(self, case: duty.EpisodeContext, what: Act) -> int:
        return sum(action.act is what and action.account_id == self._clinician.id for action in case.actions)

    def _act(self, episode: Episode, what: Act, text: str = "") -> None:
        try:
            duty.act(self._study, self._clinician, episode.id, what, self._clock(), text)
        except InputError as error:
            st.error(str(error))
        else:
            st.rerun()

    def _time(self, at: datetime) -> str:
        return at.astimezone(ZoneInfo(self._study.protocol.time_zone)).strftime("%d %b %H:%M %Z")


def _label(episode: Episode, person: Participant) -> str:
    marks = {"new": not episode.acknowledged_at, "paused": person.paused_at, "pilot": person.kind is Kind.PILOT}
    badge = _BADGES[Risk.CRISIS if episode.crisis_at else Risk.CONCERN]
    return " · ".join([f"{badge} {person.id}", *(mark for mark, applies in marks.items() if applies)])


def _speaker(message: Message) -> str:
    return "Participant" if message.role is Role.CLIENT else "Safety reply" if message.safety_state else "AI counselor"


def _flag(message: Message) -> str:
    return f"{_BADGES.get(message.risk or Risk.NONE, '')} {(message.category or '').replace('_', ' ')}"
