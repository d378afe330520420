"""One person's whole part in a study, in any order of actions and mishaps, against a plain record of what they did."""

import asyncio
from contextlib import AsyncExitStack
from datetime import timedelta
from itertools import pairwise

import pytest
from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from sqlmodel import select

from core.llm import Models
from study_protocol.chat.conversations import Conversations
from study_protocol.privacy import rights
from study_protocol.store.tables import Answer, Assignment, Consent, Form, Message, Participant, Visit
from study_protocol.timeline import actions, steps
from study_protocol.timeline.answering import answer_form
from tests.support.people import Clock, lowest_answers, newcomer
from tests.support.script import REPLY

DAYS = 3
HOURS_BEFORE_A_DAY_STARTS = timedelta(hours=4)
EXAMPLES = settings(phases=[Phase.generate], database=None, deadline=None, max_examples=5, stateful_step_count=16)


def is_talking(step):
    return isinstance(step, steps.ChatStep) and step.visit.state == "talking"


class Life(RuleBasedStateMachine):
    """`study`, `script` and `run` are set by the test. When someone's part is over, the next person comes."""

    def __init__(self):
        super().__init__()
        self.clock, self.script.down = Clock(), False
        self.start_server()
        self.invite()

    def invite(self):
        self.who = newcomer(self.study)
        self.pages = []  # every step that they have seen
        self.read = []  # steps that a slow request has read, and may yet act on
        self.consented = self.left = self.erased = False
        self.arm = self.outcome = None
        self.dates, self.said, self.answers, self.handed_in = {}, {}, {}, set()

    def start_server(self):
        self.running = AsyncExitStack()
        models = self.run(self.running.enter_async_context(Models()))
        self.server = self.run(self.running.enter_async_context(Conversations(self.study, models, self.clock)))
        self.run(self.server.recover())

    def teardown(self):
        self.run(self.running.aclose())
        rights.withdraw(self.study, self.who, self.clock(), erase=False, by="test")

    @property
    def today(self):
        return (self.clock() - HOURS_BEFORE_A_DAY_STARTS).date()

    def look(self):
        step, live = self.run(self.server.resume(self.who))
        if live:
            self.run(live.finished())
            step = self.run(self.server.step(self.who))
        self.pages.append(step)
        self.read = [*self.read[-2:], step]
        return step

    def act(self, step):
        """What the page's main button does."""
        study, now = self.study, self.clock()
        match step:
            case steps.ConsentStep():
                actions.decide_consent(study, step, now, agreed=True)
                self.consented |= not self.left
            case steps.FormStep():
                self.answer(step, lowest_answers(step.instrument), submit=True)
            case steps.ReadyStep():
                actions.start_visit(study, step, now)
                if not self.left:
                    self.dates.setdefault(step.day, self.today)
            case steps.ChatStep() if step.visit.state == "closed":
                actions.leave_chat(study, step, now)
            case steps.ChatStep():
                actions.finish_chat(study, step, now)

    def answer(self, step, given, submit):
        problems = answer_form(self.study, step, given, self.clock(), submit=submit)
        form = step.stage, step.day, step.instrument.key
        if self.left or form in self.handed_in:
            return
        for item, value in given.items():
            if item not in problems and self.answers.get((*form, item), [None])[-1] != value:
                self.answers.setdefault((*form, item), []).append(value)
        if submit and not problems:
            self.handed_in.add(form)

    def send(self, page, text, copies=1):
        """The turn that it began, if any. Each text is new, so it is to be stored once if it was ever acknowledged."""

        async def together():
            sends = (self.server.send(self.who, text, key=page.key, message_id=text) for _ in range(copies))
            return await asyncio.gather(*sends)

        results = self.run(together())
        if any(stored for stored, _, _ in results):
            assert not self.left
            if text not in (said := self.said.setdefault(page.visit.day, [])):
                said.append(text)
        return next((live for _, _, live in results if live), None)

    def reach_chat(self):
        """Their open chat, if a few steps lead to one. Left to chance, few actions would meet one."""
        for _ in range(8):
            if is_talking(step := self.look()):
                return step
            self.move_on(step)
        return None

    def move_on(self, step):
        if isinstance(step, steps.WaitStep):
            self.stay_away(24)
        elif isinstance(step, steps.DebriefStep | steps.WithdrawnStep | steps.ScreenedOutStep):
            for check in self.invariants:
                check.function(self)
            self.invite()
        else:
            self.act(step)

    def new_text(self):
        return f"Message {sum(map(len, self.said.values()))} is about the rent."

    @initialize(times=st.integers(0, 16))
    def join(self, times):
        self.go_on(times, twice=False)

    @rule(times=st.integers(1, 5), twice=st.booleans())
    def go_on(self, times, twice):
        for _ in range(times):
            if is_talking(step := self.look()) and len(step.messages) == 1:
                self.talk(copies=1)
            self.move_on(step)
            if twice and step.participant.id == self.who:
                self.act(step)

    @rule(which=st.integers(0, 2))
    def a_slow_request_arrives(self, which):
        if self.read:
            self.act(self.read[which % len(self.read)])

    @rule()
    def decline(self):
        if isinstance(step := self.look(), steps.ConsentStep):
            actions.decide_consent(self.study, step, self.clock(), agreed=False)

    @rule(value=st.sampled_from([1, 2, 999]), submit=st.booleans())
    def answer_one_question(self, value, submit):
        if isinstance(step := self.look(), steps.FormStep):
            self.answer(step, {2: value}, submit)

    @rule(copies=st.integers(1, 3))
    def talk(self, copies):
        if step := self.reach_chat():
            live = self.send(step, text := self.new_text(), copies)
            assert self.said[step.visit.day][-1] == text
            self.run(live.finished())
            assert self.script.down or live.text == REPLY

    @rule(which=st.integers(0, 9), again=st.booleans())
    def send_from_an_old_tab(self, which, again):
        """`again`, as when the acknowledgement is lost."""
        self.talk(copies=1)
        if chats := [page for page in self.pages if isinstance(page, steps.ChatStep)]:
            page, text = chats[-1 - which % len(chats)], self.new_text()
            for _ in range(1 + again):
                self.look()
                self.send(page, text)

    @rule(mid_reply=st.booleans())
    def restart(self, mid_reply):
        if mid_reply and (step := self.reach_chat()):
            self.send(step, self.new_text())
        self.run(self.running.aclose())
        self.start_server()

    @rule(down=st.booleans())
    def the_model_goes_down_or_comes_back(self, down):
        self.look()
        self.script.down = down

    @rule(hours=st.sampled_from([0.5, 6, 24, 49]))
    def stay_away(self, hours):
        async def sweep():
            await self.server.close_abandoned()

        self.clock.skip(hours=hours)
        self.read = []
        self.run(sweep())

    @rule(after=st.integers(0, 2), erase=st.booleans(), mid_reply=st.booleans())
    def withdraw(self, after, erase, mid_reply):
        self.go_on(after, twice=False)
        step = (mid_reply and self.reach_chat()) or self.look()
        live = self.send(step, self.new_text()) if mid_reply and isinstance(step, steps.ChatStep) else None
        rights.withdraw(self.study, self.who, self.clock(), erase=erase, by=self.who)
        self.left, self.erased = True, self.erased or erase
        for late in self.read:  # requests that were already on their way
            self.act(late)
        if self.erased:
            self.consented, self.dates, self.said, self.answers, self.handed_in = False, {}, {}, {}, set()
        if live:
            self.run(live.finished())

    def stored(self, table, *joined):
        """This person's rows, each with the row that it belongs to if that is `joined`."""
        query = select(table, *joined).join(*joined) if joined else select(table)
        with self.study.db.read() as session:
            return session.exec(query.where((*joined, table)[0].participant_id == self.who).order_by(table.id)).all()

    @invariant()
    def consent_is_stored_once_and_comes_first(self):
        assert sum(consent.agreed for consent in self.stored(Consent)) == self.consented
        assert self.consented or not (self.stored(Form) or self.stored(Visit))

    @invariant()
    def there_is_one_arm_for_good_and_only_after_the_intake(self):
        arms = [assignment.arm for assignment in self.stored(Assignment)]
        if arms and self.arm is None:
            assert ("intake", 0, "intake") in self.handed_in or self.erased
            self.arm = arms[0]
        assert arms == [self.arm] * bool(self.arm)
        assert self.arm or not self.dates

    @invariant()
    def each_answer_is_stored_once_and_none_after_its_form_is_handed_in(self):
        answers = {}
        for answer, form in self.stored(Answer, Form):
            answers.setdefault((form.stage, form.day, form.instrument, answer.item), []).append(answer.given)
        assert answers == self.answers
        assert {(f.stage, f.day, f.instrument) for f in self.stored(Form) if f.submitted_at} == self.handed_in

    @invariant()
    def each_acknowledged_message_is_stored_once_and_each_reply_is_whole(self):
        chats = {}
        for message, visit in self.stored(Message, Visit):
            chats.setdefault(visit.day, []).append(message)
        said = {day: [each.text for each in chat if each.role == "client"] for day, chat in chats.items()}
        assert {day: texts for day, texts in said.items() if texts} == self.said
        for chat in chats.values():
            assert [message.position for message in chat] == list(range(len(chat)))
            assert {message.text for message in chat if message.role == "counselor"} <= {REPLY}
            assert all(chat[each.position - 1].role == "client" for each in chat if each.move == "reply")

    @invariant()
    def days_come_in_order_and_one_a_date(self):
        visits = self.stored(Visit)
        assert [(visit.day, visit.local_date) for visit in visits] == list(self.dates.items())
        assert all(visit.state in ("done", "lapsed") for visit in visits[:-1])
        assert all(("daily", visit.day, "srs") in self.handed_in for visit in visits if visit.state == "done")
        assert [visit.day for visit in visits[:1]] in ([], [1]) and all(visit.day <= DAYS for visit in visits)
        for last, visit in pairwise(visits):
            gap, rule = (visit.local_date - last.local_date).days, self.study.protocol.missed_day
            assert gap >= 1 and visit.day - last.day == (1 if rule == "postpone" else gap)
            assert gap == 1 or rule != "end"

    @invariant()
    def an_outcome_is_final_and_completion_is_earned(self):
        with self.study.db.read() as session:
            person = session.get_one(Participant, self.who)
        assert self.outcome in (None, person.outcome) and (person.outcome or not self.left)
        if person.outcome == "completed" and not self.erased:
            assert ("daily", DAYS, "srs") in self.handed_in
        self.outcome = person.outcome


@pytest.mark.parametrize(
    "missed_day", ["skip", *(pytest.param(it, marks=pytest.mark.slow) for it in ("postpone", "end"))]
)
def test_nothing_is_lost_doubled_or_out_of_order(make_study, model, missed_day):
    study = make_study(
        arms={"one": "baseline", "two": "baseline"},
        days=DAYS,
        missed_day=missed_day,
        day_starts_at="04:00",
        time_zone="UTC",
        roles=[],
        questionnaires={"daily": ["srs"], "post_test": ["brs"]},
    )
    with asyncio.Runner() as runner:
        machine = type("Life", (Life,), {"study": study, "script": model.script, "run": runner.run})
        run_state_machine_as_test(seed(missed_day)(machine), settings=EXAMPLES)
