import json
import threading

import pytest

from benchmarks.model_server import Answer
from core.counselors import Message, Role, Setting, Turn
from core.counselors.caplus import CAPlus, counselor
from core.counselors.caplus.memory import Case, Section
from core.counselors.caplus.options import CAPlusOptions
from core.counselors.personas import load_persona
from core.llm import Gateway, ModelSpec
from tests.support.script import ANSWERS, REPLY

pytestmark = pytest.mark.anyio
OBJECTS = {"kind": "complaint", "emotion": "angry", "stance": "open"}
OVERWHELMED = {"kind": "feeling", "emotion": "overwhelmed", "stance": "open"}
STORY = "The landlord sent a letter, and I feel scared; my sister helps, I walk, and I hope to stay."
FINDINGS = dict(
    zip(Section, ["landlord letter", "scared", "stay or go", "walk daily", "sister", "helps"], strict=False)
)


class Course:
    """CA+ with one client, its memory stored and read back after each reflection as the study would."""

    def __init__(self, gateway, model, setting, options):
        self.counselor, self.gateway, self.model = CAPlus(CAPlusOptions(**options), setting), gateway, model
        self.case, self.messages, self.day, self.role = Case(), [], 1, None

    def _turn(self, **more):
        memory = Case.model_validate_json(self.case.model_dump_json())
        return Turn(self.gateway, memory, list(self.messages), self.day, 9, role=self.role, **more)

    async def speak(self, move):
        self.model.asked, turn = [], self._turn()
        self.text = "".join([piece async for piece in getattr(self.counselor, move)(turn)])
        self.messages.append(Message(Role.COUNSELOR, self.text, json.loads(json.dumps(turn.trace))))
        self.before = [asked.schema for asked in self.model.asked]
        self.prompt = [asked.prompt for asked in self.model.asked if not asked.schema][-1]
        return turn.trace

    async def reflect(self, closed=False):
        await self.counselor.reflect(turn := self._turn(closed=closed))
        self.case, self.replanned = turn.memory, turn.trace.get("replanned", [])
        return turn.trace

    async def say(self, text=STORY, appraisal=ANSWERS["Appraisal"], reflect=True):
        self.model.script.answers["Appraisal"] = appraisal
        self.messages.append(Message(Role.CLIENT, text))
        trace = await self.speak("reply")
        if reflect:
            await self.reflect()
        return trace

    async def next_day(self):
        await self.speak("close")
        await self.reflect(closed=True)
        self.messages, self.day = [], self.day + 1
        return await self.speak("open")

    async def learn(self, *sections):
        self.model.script.answers["ProfileUpdate"] = {
            "findings": [{"section": s, "note": FINDINGS[s]} for s in sections]
        }
        await self.say()


@pytest.fixture
def begin(models, model, tmp_path):
    async def begin(language="en", **options):
        gateway = Gateway(models, ModelSpec(name="m", base_url=model.url))
        await (course := Course(gateway, model, Setting(language, tmp_path), options)).speak("open")
        return course

    return begin


async def test_positive_feedback_works_through_the_actions_and_the_agenda_which_then_grows(begin):
    course, taken, replanned = await begin(), [], []
    for _ in range(7):
        taken.append(((await course.say())["action"] or {}).get("topic"))
        replanned.append(course.replanned)
    assert taken == [None, *["the letter", "speaking up"] * 3]
    assert replanned == [["goals", "agenda", "actions"], [], ["actions"], [], ["actions"], [], ["agenda", "actions"]]
    assert course.case.plan.covered == ["the landlord", "evenings", "friends"]


async def test_a_steady_turn_makes_only_the_appraisal_beside_its_draft(begin):
    await (course := await begin()).say()
    await course.say()
    assert sorted(course.before, key=str) == ["Appraisal", None]
    assert "example of this: the letter" in course.prompt


async def test_negative_feedback_discards_the_draft_for_a_repair_and_replans_only_the_actions(begin, model):
    await (course := await begin()).say()
    model.script.answers[None] = lambda asked: "What would help?" if "help them more" in asked.prompt else "A draft."
    trace = await course.say("That misses me.", OBJECTS)
    assert (course.text, trace["course"], trace["redrafted"]) == ("What would help?", "repair", True)
    assert course.replanned == ["actions"]


async def test_continued_misfit_revises_the_agenda_at_a_review_and_only_a_lasting_one_the_goals(begin):
    course, reached = await begin(), []
    await course.say()
    for _ in range(11):
        await course.say("That misses me.", OBJECTS)
        reached.append(course.replanned[0])
    assert reached == [*["actions"] * 4, "agenda", *["actions"] * 5, "goals"]


async def test_one_objection_between_reviews_leaves_the_agenda_alone(begin):
    await (course := await begin()).say()
    for _ in range(4):
        await course.say()
    await course.say("That misses me.", OBJECTS)
    assert (course.replanned, course.case.plan.misfit_reviews) == (["actions"], 0)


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
    topics = [((await course.say(reflect=False))["action"] or {}).get("topic") for _ in range(3)]
    assert topics == ["the letter", "speaking up", None]


async def test_the_phases_follow_the_profile_and_the_records(begin, model):
    course = await begin()
    await course.learn(*list(FINDINGS)[:3])
    assert course.case.phase == "initial"
    await course.learn(*list(FINDINGS)[3:])
    assert (course.case.phase, course.replanned[0]) == ("middle", "goals")
    for progress, phase in [("goals_met", "ending"), ("none_yet", "middle")]:
        model.script.answers["RecordUpdate"] = {"summary": "How it stands.", "progress": progress}
        await course.say()
        await course.next_day()
        assert (course.case.phase, course.replanned[0]) == (phase, "goals")


async def test_progress_alone_does_not_end_the_assessment_and_invented_notes_do_not_count(begin, model):
    model.script.answers["RecordUpdate"] = {"summary": "All well.", "progress": "goals_met"}
    model.script.answers["ProfileUpdate"] = {"findings": [{"section": "background", "note": "A retired astronaut"}]}
    await (course := await begin()).say()
    await course.next_day()
    assert (course.case.phase, course.case.profile) == ("initial", {})


async def test_it_closes_with_a_summary_and_homework_and_opens_by_recalling_both(begin, model):
    await (course := await begin()).say()
    model.script.answers |= {None: "Today was hard. Was it?", "Homework": {"homework": "Try one walk."}}
    await course.speak("close")
    assert course.text == "Today was hard. \n\nBefore next time: Try one walk."
    await course.next_day()
    assert "Last time: Worried about a tenancy dispute." in course.prompt
    assert course.text == "Today was hard. I had suggested this: “Try one walk.” How did that go?"
    model.script.answers[None], course.messages = "Welcome back. How was the walk?", []
    await course.speak("open")
    assert course.text == "Welcome back. How was the walk?"


async def test_broken_json_still_yields_a_reply_and_keeps_the_last_good_notes(begin, model):
    await (course := await begin()).learn(Section.PROBLEM)
    good = course.case.model_copy(deep=True)
    model.script.answers |= dict.fromkeys(ANSWERS, '{"oops')
    trace = await course.say("Please go on.", '{"oops', reflect=False)
    assert (course.text, trace["fallbacks"], trace["feedback"]) == (REPLY, ["appraise"], None)
    assert (await course.reflect())["fallbacks"] == ["preferences", "profile", "record"]
    assert (course.case.profile, course.case.record.summary) == (good.profile, good.record.summary)
    assert (course.case.plan.goals, course.case.plan.agenda) == (good.plan.goals, good.plan.agenda)


async def test_a_small_models_summary_keeps_only_what_the_client_told(begin, model, monkeypatch):
    monkeypatch.setattr(ModelSpec, "is_small", True)
    summary = "The landlord sent a letter. They seek meaning in their career."
    model.script.answers["RecordUpdate"] = {"summary": summary, "progress": "some"}
    await (course := await begin()).say()
    assert course.case.record.summary == "The landlord sent a letter."
    assert "from another case" not in course.prompt


async def test_with_no_summary_to_be_had_it_remembers_the_clients_own_words(begin, model):
    model.script.answers |= dict.fromkeys(ANSWERS, "nonsense")
    await (course := await begin()).say(appraisal="nonsense")
    await course.next_day()
    assert STORY in course.prompt


async def test_a_stalled_appraisal_does_not_hold_the_reply(begin, monkeypatch):
    monkeypatch.setattr(counselor, "LONGEST_HOLD_SECONDS", 0)
    trace = await (course := await begin()).say(appraisal=Answer("{}", hold=threading.Event()))
    assert (course.text, trace["fallbacks"]) == (REPLY, ["appraise"])


async def test_distress_turns_to_empathy_at_once_and_the_plan_waits(begin):
    await (course := await begin()).say()
    trace = await course.say(appraisal=OVERWHELMED)
    assert (trace["course"], trace["redrafted"], trace["action"]) == ("empathy", True, None)
    assert "they are overwhelmed" in course.prompt
    assert "redrafted" not in await course.say()
    assert (await course.say())["action"]["topic"] == "the letter"


async def test_a_boundary_is_kept_across_days_whatever_the_model_says_until_the_client_lifts_it(begin, model):
    course = await begin()
    assert (await course.say("I don't want to talk about my dad, ok?"))["course"] == "repair"
    await course.next_day()
    model.script.answers[None] = "That was brave. How is your father? What helped?"
    await course.say()
    assert "Never bring up, unless they do: their dad" in course.prompt
    assert course.text == "That was brave. What helped?"
    model.script.answers["Wishes"] = {"wishes": [{"about": "dad", "kind": "reopened"}]}
    await course.say("I think I'm ready to talk about my dad.")
    assert (course.text, course.case.preferences.off_limits) == ("That was brave. How is your father? ", [])


async def test_preferences_and_sensitive_topics_reach_later_days(begin, model):
    wishes = [{"about": "short answers", "kind": "style"}, {"about": "the divorce", "kind": "sensitive"}]
    model.script.answers["Wishes"] = {"wishes": wishes}
    await (course := await begin()).say("Please keep it short. The divorce is hard to talk about.")
    await course.next_day()
    assert "They prefer: short answers" in course.prompt and "Go gently with: the divorce" in course.prompt


PARTS = {
    "planning": "Aim: Sleep through the night",
    "profile": "You know: landlord letter",
    "knowledge": "Tip, if it fits",
    "empathy": "rational emotive",
    "expectations": "never a bother",
}


@pytest.mark.parametrize("off", [None, *PARTS])
async def test_each_ablation_removes_its_own_part_and_no_other(begin, off):
    await (course := await begin(**{off: False} if off else {})).learn(Section.PROBLEM)
    await course.say()
    assert {part for part, mark in PARTS.items() if mark in course.prompt} == PARTS.keys() - {off}
    assert (await course.say(appraisal=OVERWHELMED))["course"] == ("guidance" if off == "empathy" else "empathy")
    assert ((await course.say("That misses me.", OBJECTS))["course"] == "repair") is (off != "planning")
    await course.next_day()
    assert ("tenancy" in course.prompt) is (off != "profile")


async def test_the_papers_order_thinks_first_and_keeps_what_it_thought(begin):
    course = await begin(order="paper")
    trace = await course.say(reflect=False)
    assert course.before == ["Appraisal", "Wishes", "ProfileUpdate", "RecordUpdate", "Goals", "Agenda", "Actions", None]
    assert trace["action"]["topic"] == "the letter"
    assert (await course.say())["action"]["topic"] == "speaking up"
    assert (course.case.record.rounds, course.case.plan.turns_since_review) == (2, 2)
    assert (await course.say("That misses me.", OBJECTS))["course"] == "repair"
    assert course.before[-2:] == ["Actions", None]


async def test_each_prompt_opens_as_the_last_one_did(begin, model):
    course, prompts = await begin(), []
    for section in list(FINDINGS)[:3]:
        await course.learn(section)
        prompts.append(course.prompt)
    assert all(prompts[-1].startswith(prompt[: prompt.rindex("\n\n[")]) for prompt in prompts)


async def test_the_role_that_the_client_chose_replaces_the_default_persona(begin, tmp_path):
    course = await begin()
    course.role = load_persona("person_centred", tmp_path, "en")
    await course.say()
    assert "person-centred" in course.prompt and "rational emotive" not in course.prompt


async def test_it_works_in_chinese(begin, model):
    model.script.answers[None] = "听起来你很累。最难的是什么？还有呢？"
    trace = await (course := await begin("zh")).say("我不想聊我爸爸。工作太累了，晚上睡不着。")
    assert "Simplified Chinese" in course.prompt and trace["course"] == "repair"
    assert course.text == "你很累。最难的是什么？"
    assert course.case.preferences.off_limits == ["我爸爸"]
    assert not course.prompt.split("Tip, if it fits: ")[1][0].isascii()
    await course.speak("close")
    assert "下次之前：" in course.text


async def test_every_layer_of_the_plan_is_made_knowing_the_profile(begin, model):
    await (await begin()).learn(*FINDINGS)
    told = {each.schema for each in model.asked if "About the client: landlord letter" in each.prompt}
    assert {"Goals", "Agenda", "Actions"} <= told


@pytest.mark.parametrize(("expectations", "sentences"), [(True, 8), (False, 4)])
async def test_heeding_expectations_leaves_room_for_detail(begin, model, expectations, sentences):
    course, tips = await begin(expectations=expectations), "tea walks dusk books baths music naps lamps socks pets"
    model.script.answers[None] = " ".join(f"Try {tip}." for tip in tips.split())
    await course.say("What helps people sleep?", reflect=False)
    assert course.text.count("Try") == sentences and ("eight sentences" in course.prompt) == expectations
