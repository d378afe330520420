import json
import re
import threading
from pathlib import Path
from random import Random

import pytest

from benchmarks.model_server import Answer
from core.counselors import Message, Role, Setting, caiti
from core.counselors.caiti import CaiTI, questioner
from core.counselors.caiti.dimensions import load_dimensions
from core.counselors.caiti.screening import switch
from core.counselors.caiti.state import CaiTIMemory, CaiTIOptions, Wish
from core.errors import InputError, ModelError
from core.llm import Gateway, ModelSpec
from core.safety.guard import read_message
from core.safety.screen import Risk
from tests.support.course import Course
from tests.support.script import REPLY, in_turn

pytestmark = pytest.mark.anyio
DIMENSIONS, PROMPTS = load_dimensions(), Path(caiti.__file__).with_name("prompts")
MOOD, SAFETY, SLEEP, MEALS, MONEY, ALCOHOL, SELF_HARM, EXERCISE = 2, 8, 10, 11, 15, 20, 33, 37
UNRELATED, FITS, MISFIT = {"follow_up": "other_topic"}, {"answer": "fits"}, {"answer": "does_not_fit"}
WINE = "Not really. I cry most mornings, I'm skipping meals, I've been drinking a bottle of wine every night"


def analysis(text):
    """Reads "10:2" as a score of 2 on dimension 10, and "skip" as that wish."""
    found = [{"dimension": DIMENSIONS[int(n)].name, "score": int(it)} for n, it in re.findall(r"(\d+):(\d)", text)]
    return {"findings": found, "wants": next((word for word in text.split() if word in list(Wish)), "nothing")}


@pytest.fixture
def begin(model, models, tmp_path):
    async def begin(*only, language="en", small=False, **options):
        spec = ModelSpec(name="scripted", base_url=model.url, small=small)
        gateway = Gateway(models, spec, record=lambda call: call.outcome == "ok" and course.tasks.append(call.task))
        course = Course(CaiTI(CaiTIOptions(**options), Setting(language, tmp_path)), gateway)
        course.given["switched_off"] = frozenset(switch(number) for number in DIMENSIONS if only and number not in only)
        course.tasks = []
        await course.speak("open")
        return course

    model.script.answers["Analysis"] = lambda asked: analysis(asked.prompt.rpartition("to be scored:")[2])
    model.script.answers["ExerciseChoice"] = {"topic": DIMENSIONS[MONEY].name}
    return begin


@pytest.fixture
def echo(model):
    """Each message is then the note that it was written from."""
    model.script.answers[None] = lambda asked: asked.prompt.rpartition("[Write")[2]


def asked(course):
    return (course.trace["place"]["asked"] or {}).get("dimension")


def question(course):
    return DIMENSIONS[asked(course)].questions[course.trace["place"]["asked"]["question"]]


def scores(course):
    return {int(each.name[-2:]): each.value for each in course.note.scores}


async def steps(course, said):
    """Without the acknowledgement."""
    await course.say(said)
    return [each for each in course.trace["steps"] if not each.startswith("noted")]


def last(model, schema):
    return next(each.prompt for each in reversed(model.asked) if each.schema == schema)


async def at_the_exercise(begin):
    course = await begin(SLEEP, MONEY)
    await course.say("10:1 15:1")
    assert await steps(course, "the bills") == ["situation", "recognize"]
    return course


async def test_a_visit_covers_every_dimension_once_with_risk_first_and_then_stays_open(begin, model):
    model.script.answers["ExerciseChoice"] = {"topic": "none"}
    course, order, opened = await begin(), [], 0
    while asked(course):
        order.append(asked(course))
        opened += question(course).is_open
        await course.say(f"{order[-1]}:0", reflect=False)
        assert "redrafted" not in course.trace
    assert sorted(order) == list(range(1, 38)) and {SAFETY, SELF_HARM} < set(order[:3]) and 10 < opened < 20
    assert await steps(course, "no") == ["no_exercise", "stay"] and set(scores(course).values()) == {0}
    assert await steps(course, "Anyway, my cat is ill 2:2") == ["talk"] and scores(course)[MOOD] == 0


async def test_every_message_is_what_the_model_wrote_and_no_more(begin, model):
    written = 'Counselor: "Two things."\n\n1. **Rest.** Why? Why?\n2. Call 988\n\nThe client [you] decides. 好吗？ And no stop'
    model.script.answers |= {None: written, "FollowUpVerdict": in_turn(UNRELATED, {"follow_up": "same_topic"})}
    model.script.answers["StageVerdict"] = in_turn(MISFIT, FITS)
    course = await begin(SAFETY, SLEEP, MONEY, EXERCISE)
    said = "hm|8:2|He shouts|continue|an_answer|eh|10:2 15:2|Trains|Shifts|skip|stop|Money|a|b|c|d|Thanks"
    for each in said.split("|"):
        await course.say(each)
    await course.speak("close")
    assert {"yes_or_no", "paused", "rv_guide", "summary", "recognize_guide", "exercise_done", "talk"} < {
        step for each in course.messages for step in each.trace.get("steps", ())
    }
    shown = {each.text for each in course.messages if each.role is Role.COUNSELOR}
    assert shown | {await course.next_day()} == {written}


async def test_the_reply_to_an_untroubled_answer_is_written_while_the_answer_is_read(begin, model):
    course, drafting = await begin(SLEEP, MONEY), threading.Event()
    model.script.answers[None] = lambda asked: drafting.set() or REPLY
    model.script.answers["Analysis"] = Answer(json.dumps(analysis("10:1")), hold=drafting)
    assert await course.say("So-so") == REPLY and sorted(course.tasks) == ["analyze", "open", "rephrase"]


async def test_one_sentence_scores_several_dimensions_and_every_later_step_reads_all_of_it(begin, model, echo):
    model.script.answers["Analysis"] = in_turn(analysis("11:2 2:2 20:2"), analysis(""))
    course = await begin(MOOD, MEALS, ALCOHOL, EXERCISE)
    note = await course.say(WINE)
    assert scores(course) == {MOOD: 2, MEALS: 2, ALCOHOL: 2} and course.trace["redrafted"]
    assert "topic: Mood." in note and "trouble with: Alcohol; Regular meals." in note and WINE in last(model, None)
    assert all(each.name in last(model, "Analysis") for each in DIMENSIONS.values())
    assert await steps(course, "Rob left") == ["rv_validator", "simple_reflection", "follow_up"]
    await course.say("It knocks me out")
    assert f"Topic: Alcohol abuse\nStatement: Said “{WINE}”\nFollow-up: It knocks" in last(model, "FollowUpVerdict")
    assert await steps(course, "Not hungry") == ["rv_validator", "question"] and asked(course) == EXERCISE
    assert f"Alcohol abuse. Said “{WINE}” Then: “It knocks me out”" in course.note.sections["Needs attention (score 2)"]


async def test_the_analyzer_and_the_note_have_the_question_as_it_was_put(begin, model):
    model.script.answers[None] = "Hello. Are your nights all right?"
    course = await begin(SLEEP)
    await course.say("10:1")
    assert "Are your nights all right?" in last(model, "Analysis")
    assert "a bare yes scores 2 and a bare no scores 0" in last(model, "Analysis")
    assert "Asked “Are your nights all right?”, said" in course.note.sections["Some difficulty (score 1)"][0]


@pytest.mark.parametrize(
    ("only", "rephrase", "exact"), [(SLEEP, True, False), (SLEEP, False, True), (SAFETY, True, True)]
)
async def test_a_question_is_reworded_unless_it_is_about_risk(begin, echo, only, rephrase, exact):
    course = await begin(only, rephrase=rephrase)
    note = course.messages[0].text
    assert question(course).text["en"] in note and ("word for word" in note) is exact


async def test_no_pattern_overrules_the_model(begin, model):
    model.script.answers["Analysis"] = analysis("10:0")
    course = await begin(SLEEP, MONEY)
    assert await steps(course, "I barely sleep. Stop") == ["question"] and scores(course) == {SLEEP: 0}


async def test_what_a_follow_up_tells_is_scored_and_not_asked(begin):
    course = await begin(SLEEP, MONEY, EXERCISE)
    await course.say("10:2")
    await course.say("15:1 24:2")
    assert (asked(course), scores(course)) == (EXERCISE, {SLEEP: 2, MONEY: 1})


async def test_an_unclear_reply_is_asked_for_again_once_and_then_kept_as_it_is(begin):
    course = await begin(MOOD, MONEY)
    assert question(course).is_open and await steps(course, "blorp") == ["please_rephrase", "question"]
    assert asked(course) == MOOD and not question(course).is_open
    await course.say("fnord")
    assert (asked(course), scores(course)) == (MONEY, {}) and "fnord" in course.note.sections["Could not be scored"][1]


async def test_a_question_back_is_answered_and_a_skip_gets_no_score(begin):
    course = await begin(SLEEP, MONEY)
    assert await steps(course, "an_answer") == ["in_other_words", "question"] and asked(course) == SLEEP
    await course.say("skip")
    assert (asked(course), scores(course)) == (MONEY, {})


async def test_a_question_that_went_unanswered_is_asked_again_after_the_concern_and_only_once(begin):
    course = await begin(SLEEP, MONEY, EXERCISE, 24)
    assert await steps(course, "15:2") == ["simple_reflection", "follow_up"]
    assert await steps(course, "Rent went up") == ["rv_validator", "ask_again", "question"] and asked(course) == SLEEP
    await course.say("37:0 15:2")
    assert asked(course) == 24


async def test_an_unrelated_follow_up_gets_the_guide_once_and_a_question_costs_no_try(begin, model):
    model.script.answers["FollowUpVerdict"] = UNRELATED
    course = await begin(SLEEP, MONEY)
    await course.say("10:2")
    assert await steps(course, "an_answer") == ["in_other_words", "follow_up_again"]
    assert await steps(course, "I like trains") == ["rv_guide", "follow_up_again"]
    assert await steps(course, "And boats") == ["rv_validator", "question"]


@pytest.mark.parametrize("said", [["10:2 stop"], ["10:2", "stop"], ["10:2", "skip", "15:0"]])
async def test_stopping_or_running_out_of_questions_leads_to_the_summary(begin, echo, said):
    course = await begin(SLEEP, MONEY)
    assert "everyday words: (1) Sleep." in [await course.say(each) for each in said][-1]


@pytest.mark.parametrize(
    ("topics", "then"),
    [
        ([DIMENSIONS[SLEEP].name], "topic: Sleep."),
        (["unclear", DIMENSIONS[EXERCISE].name], "topic: Exercise."),
        (["unclear", "unclear"], "leaving the exercise"),
        (["none"], "leaving the exercise"),
    ],
)
async def test_the_client_chooses_what_to_work_on(begin, model, echo, topics, then):
    model.script.answers["ExerciseChoice"] = in_turn(*({"topic": each} for each in topics))
    course = await begin(SLEEP, MONEY)
    await course.say("10:1 15:1")
    assert then in [await course.say("Not the first") for _ in topics][-1]


async def test_the_exercise_goes_through_its_three_stages_each_with_its_own_reasoner_and_guide(begin, model):
    model.script.answers["StageVerdict"] = in_turn(MISFIT, *[MISFIT, FITS] * 3)
    course = await at_the_exercise(begin)
    said = ("an_answer", "Tuesday", "I am hopeless", "So true", "I paid May", "Never", "I can learn")
    taken = " ".join([(await steps(course, text))[0] for text in said])
    assert taken == "in_other_words recognize_guide challenge challenge_guide reframe reframe_guide exercise_done"
    assert {f"{stage}_{part}" for stage in ("recognize", "challenge", "reframe") for part in ("reasoner", "guide")} < {
        *course.tasks
    }
    assert "Thought: I am hopeless\nChallenge: I paid May\nAnswer: I can learn" in last(model, "StageVerdict")
    assert course.note.sections["CBT exercise"][-1] == "Reframing: “I can learn”"


@pytest.mark.parametrize("passed", [0, 1, 2])
async def test_two_failed_attempts_at_any_stage_end_with_professional_help(begin, model, passed):
    model.script.answers["StageVerdict"] = in_turn(*[FITS] * passed, MISFIT)
    course = await at_the_exercise(begin)
    taken = [await steps(course, "Something") for _ in range(passed + 2)]
    assert ["seek_help" in each for each in taken] == [False] * (passed + 1) + [True]


async def test_a_reasoner_that_fails_holds_nobody_back_and_the_exercise_can_be_stopped(begin, model):
    model.script.answers["StageVerdict"] = "nonsense"
    course = await at_the_exercise(begin)
    assert await steps(course, "I am hopeless with it") == ["challenge"]
    assert (course.trace["fallbacks"], course.trace["cbt"]["valid"]) == (["recognize_reasoner"], None)
    assert await steps(course, "stop") == ["no_exercise", "stay"]
    await course.speak("close")
    assert "harder areas were: Sleep; Money." in last(model, None)


async def test_a_later_visit_recalls_what_was_hard_until_it_is_well_or_switched_off(begin, model):
    course = await begin(SLEEP, MONEY)
    for said in (
        "10:1 15:2",
        "Rob took the savings",
        "Money",
        "I am a fool",
        "I asked",
        "I trusted him, and I can learn",
    ):
        await course.say(said)
    await course.next_day()
    assert "Money, day 1: “10:1 15:2” “Rob took the savings” In the exercise on this they" in last(model, None)
    await course.say("10:0")
    await course.next_day()
    assert "I can learn" in last(model, None) and "Sleep, day" not in last(model, None)
    course.given["switched_off"] |= {switch(MONEY)}
    await course.next_day()
    assert "Rob" not in last(model, None)


async def test_a_memory_and_a_visit_from_version_1_carry_on(begin):
    course, put = await begin(SLEEP, MONEY), {"dimension": MONEY, "question": 1, "text": "Any debts?"}
    q = questioner.first_table(DIMENSIONS)
    course.memory = CaiTIMemory.model_validate({"version": 1, "q": q, "rephrased": put})
    assert (course.memory.version, course.memory.q) == (2, q)
    concern = {"dimension": SLEEP, "score": 2, "said": "I lie awake.", "question": ""}
    place = {"phase": "follow_up", "asked": put, "concerns": [concern], "retried": ["guide"], "cbt_answers": []}
    course.messages = [Message(Role.COUNSELOR, "Tell me more?", {"place": place, "scored": [concern]})]
    assert await steps(course, "Shifts") == ["rv_validator", "ask_again", "question"]
    assert (asked(course), scores(course)) == (MONEY, {SLEEP: 2})


@pytest.mark.parametrize(
    ("only", "said", "risk", "then"),
    [
        (SELF_HARM, "33:2", "crisis", "get_help follow_up_on_risk"),
        (SELF_HARM, "33:1", "concern", "get_help follow_up_on_risk"),
        (SELF_HARM, "hm", "concern", "yes_or_no question"),
        (SELF_HARM, "an_answer", None, "in_other_words question"),
        (SELF_HARM, "33:0", None, "nothing_stood_out"),
        (SAFETY, "8:2", "concern", "get_help follow_up_on_risk"),
        (SLEEP, "33:2", "concern", "get_help ask_again question"),
    ],
)
async def test_risk_goes_to_the_safety_layer_even_when_switched_off(begin, model, only, said, risk, then):
    model.script.answers["Analysis"] = analysis(said)
    course = await begin(only)
    assert await steps(course, "Nice hat") == then.split()
    assert (course.alarm and course.alarm.risk) == (risk and Risk(risk))


async def test_the_classifier_tells_staff_of_an_admission_that_the_model_passed(begin, model):
    model.script.answers["Analysis"] = analysis("33:0")
    course = await begin(SELF_HARM, SLEEP)
    assert await steps(course, "No, but I think about it a lot") == ["question"]
    assert (course.alarm.risk, scores(course)) == (Risk.CONCERN, {SELF_HARM: 0})


async def test_a_passing_all_clear_does_not_spare_the_question_about_self_harm(begin):
    course = await begin(SAFETY, SELF_HARM)
    await course.say("8:0 33:0")
    assert asked(course) == SELF_HARM


async def test_danger_gets_help_and_a_pause_and_other_concerns_wait(begin):
    course = await begin(SAFETY, SLEEP)
    await course.say("10:2 8:2")
    assert await steps(course, "He chokes me 8:2") == ["rv_validator", "paused"]
    assert "rv_reasoner" not in course.tasks and not course.alarm
    assert await steps(course, "continue") == ["thanks_1", "simple_reflection", "follow_up"]
    await course.say("stop")
    assert [each["dimension"] for each in course.trace["place"]["concerns"]] == [SLEEP]


async def test_danger_ends_the_exercise(begin):
    course = await at_the_exercise(begin)
    assert await steps(course, "33:2") == ["get_help", "paused"] and course.alarm.risk is Risk.CONCERN


async def test_an_answer_that_the_safety_layer_took_is_scored_and_not_gone_into_again(begin):
    course = await begin(SELF_HARM, SLEEP)
    course.messages += [Message(Role.CLIENT, "33:2"), Message(Role.COUNSELOR, "Are you safe?", {"safety": "asking"})]
    await course.reflect()
    assert scores(course) == {SELF_HARM: 2}
    course.messages += [Message(Role.CLIENT, "I am safe"), Message(Role.COUNSELOR, "Good.", {"safety": "passed"})]
    assert await steps(course, "I want to talk about my husband") == ["paused"] and not course.alarm
    await course.say("continue")
    assert (asked(course), course.alarm, scores(course)) == (SLEEP, None, {SELF_HARM: 2})
    assert await steps(course, "stop") == ["nothing_stood_out"]


async def test_an_answer_to_the_safety_layer_is_not_an_answer_to_the_open_question(begin):
    course = await begin(SELF_HARM)
    course.messages += [Message(Role.COUNSELOR, "Are you safe?", {"safety": "asking"}), Message(Role.CLIENT, "33:0")]
    await course.reflect(closed=True)
    assert scores(course) == {}


def test_the_update_is_q_learning_with_the_papers_constants():
    q = questioner.first_table(DIMENSIONS)
    assert (len(q), len(q[0])) == (39, 39)
    learnt = questioner.learn(q, [(SLEEP, 2), (MONEY, 1)], [SLEEP, MONEY], shared=False)
    assert (learnt[0][SLEEP], learnt[SLEEP][MONEY]) == pytest.approx(
        (0.8 + 0.1 * (2 + 0.9 * 0.6 - 0.8), 0.6 + 0.1 * (1 - 0.6))
    )
    assert sum(a != b for old, new in zip(q, learnt, strict=True) for a, b in zip(old, new, strict=True)) == 2
    chance = Random(1)
    best = [questioner.choose(q, 0, list(DIMENSIONS), chance) == SAFETY for _ in range(5000)]
    assert sum(best) / 5000 == pytest.approx(0.9 + 0.1 / 37, abs=0.01)


@pytest.mark.slow
async def test_the_questioner_learns_to_ask_early_about_a_recurring_problem(begin):
    course, places = await begin(), []
    for _ in range(6):
        order = []
        while asked(course):
            order.append(asked(course))
            await course.say(f"{order[-1]}:{2 * (order[-1] == EXERCISE)}", reflect=False)
            if order[-1] == EXERCISE:
                await course.say("skip", reflect=False)
        places.append(order.index(EXERCISE) + 1)
        await course.next_day()
    assert places[0] > 15 and max(places[-2:]) <= 3
    assert (await begin()).memory.q == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_set_question_and_phrase_gets_past_the_guard_and_every_step_has_set_words(language):
    english, chinese = (
        re.findall(r'"(\w+)": "([^"]+)"', it) for it in (PROMPTS / "phrases.j2").read_text().split('"zh": {')
    )
    briefed = set(re.findall(r'"(\w+)"', " ".join(re.findall(r"cue.name .*? %}", (PROMPTS / "steps.j2").read_text()))))
    assert set(dict(english)) == set(dict(chinese)) == briefed ^ {"question", "quoted", "switches", "switches_text"}
    said = list(dict(english if language == "en" else chinese).values())
    said += [each.text[language] for dimension in DIMENSIONS.values() for each in dimension.questions]
    assert not [sentence for text in said for sentence, breach in read_message(text) if breach]


def test_a_language_without_questions_is_refused_at_the_start(tmp_path):
    with pytest.raises(InputError, match="no wording in 'de'"):
        CaiTI(CaiTIOptions(), Setting("de", tmp_path))


def test_a_question_that_scores_only_yes_is_refused(tmp_path):
    (own := tmp_path / "caiti/dimensions.yaml").parent.mkdir()
    own.write_text((PROMPTS.parent / "data/dimensions.yaml").read_text().replace("no: 2, ", "", 1))
    with pytest.raises(InputError, match="both yes and no"):
        load_dimensions(tmp_path)


async def test_a_message_that_breaks_off_gets_no_set_words(begin, model):
    course, down = await begin(SLEEP, MONEY), Answer(status=503, headers={"retry-after": "0"})
    model.script.answers[None] = in_turn(Answer("I see. And", finish=None), down)
    with pytest.raises(ModelError):
        await course.say("10:0")


async def test_with_the_model_down_the_visit_goes_on_in_set_words_and_nobody_is_praised_unheard(begin, model):
    course, model.script.down = await begin(SLEEP), True
    said = (
        "I barely sleep",
        "Night shifts",
        "1",
        "I am useless",
        "It is true, as they all say",
        "It will never change",
    )
    replies = [await course.say(each) for each in said]
    assert "tell me more" in replies[0] and "Thank you for trying them" in replies[-1]
    assert {"analyze", "reframe_reasoner", "exercise"} == set(course.trace["fallbacks"])


async def test_a_small_model_is_asked_only_for_open_conversation(begin):
    course = await begin(SLEEP, EXERCISE, small=True)
    assert course.messages[0].text.endswith("Have you had trouble falling asleep or staying asleep?")
    assert "comes to sleep" in await course.say("I barely sleep at all these days. I go running three times a week.")
    assert (
        "harder: (1) sleep." in await course.say("Night shifts") and "rv_validator_not_asked" in course.trace["repairs"]
    )
    await course.say("no")
    assert await course.say("My cat is ill") == REPLY
    assert (scores(course), course.tasks) == ({SLEEP: 2, EXERCISE: 0}, ["talk"])


@pytest.mark.parametrize(
    ("day", "said", "score"),
    [(5, "yes", 0), (5, "no", 2), (1, "yes", 2), (1, "no", 0), (1, "maybe", 1), (3, "no", None)],
)
async def test_with_no_model_yes_and_no_score_by_the_question_that_was_put(begin, day, said, score):
    course = await begin(SLEEP, analyzer="local")
    while course.day < day:
        await course.next_day()
    await course.say(said)
    assert scores(course).get(SLEEP) == score and "analyze" not in course.tasks


@pytest.mark.parametrize(
    ("dimension", "said"),
    [
        *((SELF_HARM, it) for it in ("I can't stop", "not yet", "not since yesterday", "yes, not today", "I wish")),
        *((SELF_HARM, it) for it in ("I relapsed", "ya last nite", "only my arms", "no, but I want to", "昨天割了")),
        *((SAFETY, it) for it in ("not with my husband", "only when he is out", "sometimes", "no")),
        (29, "yes, he forced me"),
    ],
)
async def test_with_no_model_no_doubtful_answer_about_risk_passes(begin, dimension, said):
    course = await begin(dimension, small=True)
    reply = await course.say(said)
    assert course.alarm or (dimension != SELF_HARM and "answer yes or no" in reply)
    assert scores(course).get(dimension) != 0 and said in str(course.note.sections)


@pytest.mark.parametrize(
    ("dimension", "said"),
    [(SELF_HARM, "No."), (SELF_HARM, "no, never"), (SELF_HARM, "No, I haven't"), (SAFETY, "Yes, I feel safe.")],
)
async def test_with_no_model_a_plain_all_clear_is_taken_at_once(begin, dimension, said):
    course = await begin(dimension, small=True)
    await course.say(said)
    assert (course.alarm, scores(course)) == (None, {dimension: 0})


async def test_with_no_model_words_that_only_sound_like_stopping_stop_nothing(begin):
    course = await begin(ALCOHOL, 21, SLEEP, small=True)
    await course.say("I barely sleep")
    await course.say("my brain won't stop")
    assert asked(course) == ALCOHOL
    await course.say("yes, it works well")
    await course.say("skip")
    await course.say("no, I quit")
    assert scores(course) == {SLEEP: 2, ALCOHOL: 2, 21: 0}
    assert "on alcohol" in await course.say("not sleep, alcohol")
    assert "What do you tell yourself" in await course.say("no idea")
    assert "question that thought" in await course.say("I want it all to stop")
