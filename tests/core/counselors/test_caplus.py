import datetime
import threading

import pytest

from benchmarks.model_server import Answer
from core.counselors import Message, Role, Setting, prompting
from core.counselors.caplus import CAPlus
from core.counselors.caplus.memory import CAPlusMemory, ProfileSection
from core.counselors.caplus.options import CAPlusOptions
from core.counselors.personas import load_persona
from core.errors import InputError
from core.knowledge import KnowledgeBase
from core.llm import Gateway, ModelSpec
from tests.support.answers.caplus import ANSWERS, NOTHING_NEW
from tests.support.course import Course
from tests.support.script import REPLY

pytestmark = pytest.mark.anyio
OBJECTS = {"wants": "plan", "emotion": "angry", "stance": "objects"}
OVERWHELMED = {"wants": "listening", "emotion": "overwhelmed", "stance": "open"}
STORY = "The landlord sent a letter, and I feel scared."
FIRST, SECOND = ANSWERS["Actions"]["actions"]


class Watched(Course):
    """It keeps what was asked for the last message and the reflection after it."""

    async def speak(self, move):
        self.model.asked = []
        self.text = await super().speak(move)
        self.before = [asked.schema for asked in self.model.asked]
        self.prompt = self.asked_for(None)
        return self.text

    async def reflect(self, closed=False):
        trace = await super().reflect(closed)
        self.replanned = trace.get("replanned", [])
        return trace

    async def say(self, text=STORY, appraisal=ANSWERS["Appraisal"], reflect=True):
        self.model.script.answers["Appraisal"] = appraisal
        await super().say(text, reflect)
        return self.trace

    async def next_day(self):
        await self.speak("close")
        return await super().next_day()

    async def learn(self, *sections, thin=()):
        self.answer(ProfileUpdate=NOTHING_NEW | {each: f"All about {each}." for each in sections} | {"thin": thin})
        await self.say()

    def answer(self, **answers):
        self.model.script.answers |= {name: ANSWERS[name] | answer for name, answer in answers.items()}

    def asked_for(self, schema):
        return [asked.prompt for asked in self.model.asked if asked.schema == schema][-1]


@pytest.fixture
def begin(models, model, tmp_path):
    async def begin(language="en", small=False, given=(), **options):
        gateway = Gateway(models, ModelSpec(name="m", base_url=model.url, small=small))
        course = Watched(CAPlus(CAPlusOptions(**options), Setting(language, tmp_path)), gateway)
        course.model, course.given = model, dict(given)
        await course.speak("open")
        return course

    return begin


async def test_the_plan_is_made_downwards_and_a_used_up_agenda_grows(begin):
    course, replanned = await begin(), []
    course.answer(Actions={"agenda": "topic_finished"})
    for _ in range(5):
        await course.say()
        replanned.append(course.replanned)
    assert replanned == [["goals", "agenda", "actions"], *[["actions"]] * 3, ["agenda", "actions"]]
    assert course.memory.plan.covered == ["the landlord", "evenings", "friends"]


async def test_something_that_matters_more_revises_the_plan_upwards(begin):
    await (course := await begin()).say()
    course.answer(Actions={"agenda": "overtaken"}, Agenda={"agenda": ["the funeral"]})
    await course.say()
    assert (course.replanned, course.memory.plan.agenda) == (["actions", "goals", "agenda"], ["the funeral"])


async def test_a_steady_turn_makes_only_the_appraisal_beside_a_draft_that_knows_the_whole_case(begin):
    await (course := await begin()).learn(*ProfileSection)
    await course.say()
    assert sorted(course.before, key=str) == ["Appraisal", None]
    known = [*(f"All about {section}." for section in ProfileSection), "Sleep through the night", "evenings", FIRST]
    assert [each for each in known if each not in course.prompt] == []


async def test_the_appraisal_reads_ten_messages_before_the_newest_and_the_action_in_hand(begin):
    course = await begin()
    for number in range(7):
        await course.say(f"Message {number}.")
    read = course.asked_for("Appraisal")
    assert [f"Message {number}." in read for number in range(7)] == [False, *[True] * 6]
    assert f"last message: {FIRST}" in read


@pytest.mark.parametrize(
    "text",
    [
        "No.",
        "he told me to stop asking about Dad's care",
        "melatonin doesn't help me sleep",
        "I don't want to talk about my dad with her",
    ],
)
async def test_no_pattern_overrules_the_models_reading(begin, text):
    await (course := await begin()).say()
    trace = await course.say(text)
    await course.next_day()
    assert (trace["course"], trace["feedback"], course.memory.preferences.off_limits) == ("guidance", "positive", [])


async def test_negative_feedback_discards_the_draft_for_a_repair_and_replans_only_the_actions(begin, model):
    await (course := await begin()).say()
    model.script.answers[None] = lambda asked: "A plan." if "want a concrete plan" in asked.prompt else "A draft."
    trace = await course.say("Stop asking, and tell me what to do.", OBJECTS)
    assert (course.text, trace["course"], trace["redrafted"]) == ("A plan.", "repair", True)
    assert course.replanned == ["actions"] and "pushed back" in course.asked_for("Actions")


async def test_tips_on_apologizing_are_offered_only_for_a_repair(begin):
    course, text = await begin(), "You misunderstood me, and got it wrong."
    await course.say(text)
    assert "apologize once" not in course.prompt and len(course.trace["knowledge"]) == 3
    await course.say(text, OBJECTS)
    assert "apologize once" in course.prompt


async def test_a_steady_turn_is_offered_the_tips_found_for_its_action_and_waits_for_no_search(begin, monkeypatch):
    course = await begin()
    course.answer(Actions={"actions": ["Map a typical night, since they cannot sleep."]})
    await course.say()
    monkeypatch.delattr(KnowledgeBase, "search")
    await course.say(reflect=False)
    assert "Map a typical night before" in course.prompt


async def test_continued_misfit_revises_the_agenda_at_a_review_and_only_a_lasting_one_the_goals(begin):
    course, reached = await begin(), []
    await course.say()
    for _ in range(11):
        await course.say("That misses me.", OBJECTS)
        reached.append(course.replanned[0])
    assert reached == [*["actions"] * 4, "agenda", *["actions"] * 5, "goals"]


async def test_one_objection_between_reviews_leaves_the_agenda_alone(begin):
    course = await begin()
    for _ in range(5):
        await course.say()
    await course.say("That misses me.", OBJECTS)
    assert (course.replanned, course.memory.plan.misfit_reviews) == (["actions"], 0)


async def test_the_review_comes_a_third_of_the_way_into_this_persons_usual_visit(begin):
    course = await begin()
    for _ in range(6):
        await course.say()
    await course.next_day()
    for _ in range(3):
        await course.say("That misses me.", OBJECTS)
    assert course.replanned[0] == "agenda"


async def test_a_reply_does_not_repeat_an_action_while_reflection_is_behind(begin):
    await (course := await begin()).say()
    assert [(await course.say(reflect=False))["action"] for _ in range(3)] == [FIRST, SECOND, None]


async def test_every_layer_is_planned_knowing_the_whole_case_and_the_actions_look_back(begin):
    course = await begin()
    course.answer(Wishes={"newly_off_limits": ["their divorce"]})
    await course.learn(*ProfileSection)
    await course.next_day()
    await course.say()
    await course.reflect(closed=True)
    known = ["rational emotive", "All about family.", "tenancy", "Sleep through", "their divorce", "They opened up."]
    for layer in ("Goals", "Agenda", "Actions"):
        assert [each for each in known if each not in course.asked_for(layer)] == [], layer
    assert f"otherwise: {FIRST}" in course.asked_for("Actions")


async def test_assessment_lasts_until_the_profile_is_full_enough_and_there_has_been_time_for_it(begin):
    course, phases = await begin(), []
    for _ in range(8):
        await course.learn(*ProfileSection)
        phases.append(course.memory.phase)
    assert (phases, course.replanned[0]) == ([*["initial"] * 7, "middle"], "goals")
    for progress, phase in [("goals_met", "ending"), ("none_yet", "middle")]:
        course.answer(RecordUpdate={"progress": progress})
        await course.say()
        await course.next_day()
        assert course.memory.phase == phase


async def test_neither_time_nor_progress_ends_the_assessment_while_sections_are_thin(begin):
    course = await begin()
    course.answer(RecordUpdate={"progress": "goals_met"})
    for _ in range(9):
        await course.learn(*ProfileSection, thin=["history", "family", "beliefs"])
    await course.next_day()
    assert course.memory.phase == "initial" and "little known: history, family, beliefs." in course.prompt


async def test_the_profile_is_revised_with_all_of_it_in_view_and_a_section_left_empty_stands(begin):
    await (course := await begin()).learn(ProfileSection.PERSON, ProfileSection.FAMILY)
    course.answer(ProfileUpdate={"family": "A sister, Ana."})
    await course.say()
    assert "All about person." in course.asked_for("ProfileUpdate")
    assert course.memory.profile == {"person": "All about person.", "family": "A sister, Ana."}


async def test_every_visit_leaves_a_dated_record_that_later_ones_read(begin):
    course = await begin()
    for day in range(1, 8):
        course.given["date"] = datetime.date(2027, 3, day)
        told = {name: f"The {name} of day {day}." for name in ("summary", "tried", "homework_outcome")}
        course.answer(RecordUpdate=told | {"commitments": [f"Promise {day}."], "homework": [f"Task {day}."]})
        await course.say()
        await course.next_day()
    assert [record.day for record in course.memory.records] == [*range(1, 8)]
    recalled = ["Day 3, Wednesday 03 March", *told.values(), "Promise 7.", "Task 7.", "over two visits"]
    assert [each for each in recalled if each not in course.prompt] == [] and "Task 2." not in course.prompt


async def test_a_long_visits_record_is_also_drafted_on_the_way(begin):
    course, drafted = await begin(), []
    for _ in range(11):
        await course.say()
        drafted.append(any(asked.schema == "RecordUpdate" for asked in course.model.asked))
    assert drafted == [*[False] * 9, True, False]
    await course.reflect(closed=True)
    assert "earlier draft of today's record\nDay 1: Worried" in course.asked_for("RecordUpdate")


async def test_a_silent_visit_leaves_no_record_and_the_homework_still_stands(begin):
    course = await begin()
    course.answer(RecordUpdate={"homework": ["Try one walk."]})
    await course.say()
    await course.next_day()
    await course.next_day()
    assert len(course.memory.records) == 1 and "Try one walk." in course.prompt


async def test_a_visit_whose_closing_reflection_failed_is_filed_on_the_next_day(begin):
    course = await begin()
    for _ in range(3):
        await course.say()
    course.messages, course.day = [], 2
    await course.speak("open")
    await course.say()
    assert [(it.day, it.rounds) for it in (*course.memory.records, course.memory.record)] == [(1, 3), (2, 1)]


async def test_the_last_visit_is_planned_and_closed_as_the_last(begin):
    await (course := await begin()).say()
    await course.speak("close")
    assert "one to three pieces of homework" in course.prompt and "last visit together" not in course.prompt
    course.day = 98
    await course.reflect(closed=True)
    assert "next visit is the last" in course.asked_for("Agenda")
    course.messages, course.day = [], 99
    await course.say()
    assert "Today's visit is the last" in course.prompt
    await course.speak("close")
    assert "last visit together" in course.prompt


async def test_broken_json_still_yields_a_reply_and_keeps_the_last_good_notes(begin, model):
    await (course := await begin()).learn(ProfileSection.PROBLEMS)
    good = course.memory
    model.script.answers |= dict.fromkeys(ANSWERS, '{"oops')
    trace = await course.say("Please go on.", '{"oops', reflect=False)
    assert (course.text, trace["fallbacks"], trace["feedback"]) == (REPLY, ["appraise"], None)
    assert sorted((await course.reflect())["fallbacks"]) == ["actions", "preferences", "profile"]
    assert course.memory.profile == good.profile
    assert (course.memory.plan.goals, course.memory.plan.actions) == (good.plan.goals, [SECOND])


async def test_with_no_notes_to_be_had_it_remembers_the_clients_words_and_its_own_last_ones(begin, model):
    model.script.answers |= dict.fromkeys(ANSWERS, "nonsense")
    await (course := await begin()).say(appraisal="nonsense")
    model.script.answers[None] = "Try one walk."
    await course.next_day()
    assert STORY in course.prompt and "Try one walk." in course.prompt


async def test_a_small_model_gets_short_prompts_and_keeps_only_the_notes_that_the_client_told(begin):
    course = await begin(small=True)
    course.answer(RecordUpdate={"summary": "The landlord sent a letter. They seek meaning in their career."})
    trace = await course.say()
    assert (course.before, trace["repairs"][0]) == ([None], "appraise_not_asked") and len(course.prompt) < 1200
    await course.reflect(closed=True)
    assert course.memory.last_visit.summary == "The landlord sent a letter."
    asked = next(each for each in course.model.asked if each.schema == "RecordUpdate")
    assert asked.body["response_format"]["json_schema"]["schema"]["required"] == ["summary", "progress"]
    course.messages, course.day = [], 2
    await course.speak("open")
    assert STORY in course.prompt


async def test_a_stalled_appraisal_does_not_hold_the_reply(begin, monkeypatch):
    monkeypatch.setattr(prompting, "LONGEST_HOLD_SECONDS", 0)
    trace = await (course := await begin()).say(appraisal=Answer("{}", hold=threading.Event()))
    assert (course.text, trace["fallbacks"]) == (REPLY, ["appraise"])


async def test_distress_turns_to_empathy_at_once_and_the_plan_waits(begin):
    await (course := await begin()).say()
    trace = await course.say(appraisal=OVERWHELMED)
    assert (trace["course"], trace["redrafted"], trace["action"]) == ("empathy", True, None)
    assert "They seem overwhelmed" in course.prompt
    assert "redrafted" not in await course.say()
    assert (await course.say())["action"] == FIRST


async def test_someone_who_objects_and_is_overwhelmed_is_steadied_and_given_no_choices(begin):
    await (course := await begin()).say(appraisal=OVERWHELMED | {"stance": "objects"})
    assert "help them steady" in course.prompt and "to choose or refuse" not in course.prompt


async def test_wishes_reach_later_days_and_a_boundary_stands_until_the_client_lifts_it(begin):
    course = await begin()
    course.answer(
        Wishes={"style": ["short answers"], "sensitive": ["the divorce"], "newly_off_limits": ["dad", "debts"]}
    )
    await course.say("Not my dad or my debts, and keep it short.", OBJECTS)
    course.answer(Wishes={})
    await course.next_day()
    for line in ("What suits them: short answers", "Go gently with: the divorce", "unless they do: dad | debts"):
        assert line in course.prompt
    course.answer(Wishes={"reopened": [1]})
    await course.say("I think I'm ready to talk about my dad.", ANSWERS["Appraisal"] | {"wants": "change"})
    assert course.memory.preferences.off_limits == ["debts"]


PARTS = {
    "planning": "Sleep through the night",
    "profile": "All about problems.",
    "knowledge": "Use one only if it is apt",
    "empathy": "rational emotive",
    "expectations": "never a bother",
}


@pytest.mark.parametrize("off", [None, *PARTS])
async def test_each_ablation_removes_its_own_part_and_no_other(begin, off):
    await (course := await begin(**{off: False} if off else {})).learn(ProfileSection.PROBLEMS)
    await course.say()
    assert {part for part, mark in PARTS.items() if mark in course.prompt} == PARTS.keys() - {off}
    assert (await course.say(appraisal=OVERWHELMED))["course"] == ("guidance" if off == "empathy" else "empathy")
    assert ((await course.say("That misses me.", OBJECTS))["course"] == "repair") is (off != "planning")
    await course.next_day()
    assert ("tenancy" in course.prompt) is (off != "profile")


async def test_the_intake_starts_the_profile_only_where_the_arm_says_so(begin):
    assert not (await begin()).counselor.reads_intake
    course = await begin(from_intake=True, given={"intake": ["Age: 34"]})
    assert course.counselor.reads_intake and "Age: 34" in course.prompt
    await course.say()
    assert "Age: 34" in course.asked_for("ProfileUpdate")
    with pytest.raises(ValueError, match="switched off"):
        CAPlusOptions(from_intake=True, profile=False)


async def test_the_papers_order_thinks_first_and_keeps_what_it_thought(begin):
    course = await begin(order="paper")
    trace = await course.say(reflect=False)
    assert sorted(course.before[1:4]) == ["ProfileUpdate", "RecordUpdate", "Wishes"]
    assert [course.before[0], *course.before[4:]] == ["Appraisal", "Goals", "Agenda", "Actions", None]
    assert trace["action"] == FIRST
    await course.say()
    assert (course.memory.record.rounds, course.memory.plan.turns_since_review) == (2, 2)
    await course.next_day()
    assert (await course.say("That misses me.", OBJECTS))["course"] == "repair"
    assert len(course.memory.records) == 1


async def test_each_prompt_opens_as_the_last_one_did(begin):
    course, prompts = await begin(), []
    for section in list(ProfileSection)[:3]:
        await course.learn(section)
        prompts.append(course.prompt)
    assert all(prompts[-1].startswith(prompt[: prompt.rindex("\n\n[")]) for prompt in prompts)


async def test_the_role_that_the_client_chose_replaces_the_default_persona(begin, tmp_path):
    course = await begin(given={"role": load_persona("person_centred", tmp_path, "en")})
    await course.say()
    assert "person-centred" in course.prompt and "rational emotive" not in course.prompt


async def test_it_works_in_chinese_and_a_full_profile_is_not_cut(begin):
    course = await begin("zh")
    course.answer(ProfileUpdate=dict.fromkeys(ProfileSection, "他工作太累了，晚上睡不着。" * 16))
    for _ in range(2):
        await course.say("工作太累了，晚上睡不着。")
    assert "Simplified Chinese" in course.prompt and "Simplified Chinese" in course.asked_for("ProfileUpdate")
    assert not course.prompt.partition("wording from them\n- ")[2][0].isascii() and "[...]" not in course.prompt


RELEASED = {
    "version": 1,
    "profile": {"problem": ["A letter", "Rent"], "feelings": ["Scared"], "hopes": ["To stay"], "hypothesis": ["Shame"]},
    "record": {"day": 1, "summary": "So far.", "quote": "Hello", "homework": "", "progress": "some", "rounds": 1},
    "last_visit": {"day": 2, "summary": "Rent.", "quote": "Ugh", "homework": "Walk.", "progress": "some", "rounds": 9},
    "cumulative_summary": "It began with a flood.",
    "phase": "middle",
    "plan": {"goals": ["Rest"], "agenda": ["evenings"], "actions": [{"technique": "offer_idea", "topic": "tea"}]},
    "preferences": {"style": ["brief"], "sensitive": [], "off_limits": ["their dad"]},
    "messages_read": 3,
}


async def test_a_released_memory_is_whole_and_its_visit_goes_on(begin):
    course = await begin()
    course.memory, course.day = CAPlusMemory.model_validate(RELEASED), 3
    taken = {"action": {"technique": "clarify", "topic": "the letter"}, "feedback": "positive", "calls_for": "guidance"}
    course.messages += [Message(Role.CLIENT, "Hello"), Message(Role.COUNSELOR, "Go on.", taken)]
    await course.say()
    kept = (
        "A letter; Rent; Scared",
        "To stay",
        "Shame",
        "Day 2: Rent.",
        "Walk.",
        "a flood",
        "offer idea: tea",
        "their dad",
    )
    assert [each for each in kept if each not in course.prompt] == []
    await course.next_day()
    assert [(it.day, it.rounds) for it in course.memory.records] == [(2, 9), (3, 2)]
    assert (course.memory.version, course.memory.phase) == (2, "middle")


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("system", "You know: {{ case.profile }}", "uses 'case'"),
        ("appraise", "Label it.\n---\nNo.\n{}", "the material to work on"),
        ("reply", "{% if %}", "cannot be used"),
    ],
)
def test_a_studys_copy_of_a_prompt_that_cannot_work_is_refused_before_any_visit(tmp_path, name, text, problem):
    (own := tmp_path / "prompts/caplus").mkdir(parents=True)
    (own / f"{name}.j2").write_text(text)
    with pytest.raises(InputError, match=problem):
        CAPlus(CAPlusOptions(), Setting("en", tmp_path))
