import re
from random import Random

import pytest

from core.counselors import Message, Role, Setting
from core.counselors.caiti import CaiTI, questioner
from core.counselors.caiti.analyzer import General, Segment
from core.counselors.caiti.dimensions import load_dimensions
from core.counselors.caiti.screening import switch
from core.counselors.caiti.state import CaiTIOptions
from core.errors import InputError
from core.llm import Gateway, ModelSpec
from core.safety.guard import breach
from core.safety.screen import Risk
from core.sentences import split_sentences
from tests.support.course import Course
from tests.support.script import in_turn

pytestmark = pytest.mark.anyio
DIMENSIONS = load_dimensions()
SAFETY, SLEEP, MONEY, SELF_HARM, EXERCISE = 8, 10, 15, 33, 37
UNRELATED, MISFIT = {"follow_up": "other_topic"}, {"answer": "does_not_fit"}


class Shorthand:
    """Reads "10:2" as a score of 2 on dimension 10, so that these tests are about the flow alone."""

    async def analyze(self, reply, gateway=None, asked=None):
        return [
            Segment(word, None, *map(int, word.split(":")))
            if ":" in word
            else Segment(word, General(word) if word in list(General) else None)
            for word in reply.split()
        ]


@pytest.fixture
def begin(model, models, tmp_path):
    async def begin(*only, language="en", shorthand=True, **options):
        counselor = CaiTI(CaiTIOptions(**options), Setting(language, tmp_path))
        counselor._analyzer = Shorthand() if shorthand else counselor._analyzer
        course = Course(
            counselor,
            Gateway(
                models, ModelSpec(name="scripted-7b", base_url=model.url), record=lambda call: tasks.append(call.task)
            ),
        )
        course.given["switched_off"] = frozenset(switch(number) for number in DIMENSIONS if only and number not in only)
        course.tasks = tasks = []
        await course.speak("open")
        return course

    model.script.answers[None] = "That has been wearing you down. What else?"
    return begin


def asked(course):
    return (course.trace["place"]["asked"] or {}).get("dimension")


def question(course):
    return DIMENSIONS[asked(course)].questions[course.trace["place"]["asked"]["question"]]


def scores(course):
    return {int(each.name[-2:]): each.value for each in course.note.scores}


async def at_the_exercise(begin):
    course = await begin(SLEEP, MONEY)
    await course.say("10:1 15:1")
    assert "Let’s work on money." in await course.say("2")
    return course


async def test_a_visit_covers_every_dimension_once_with_risk_first_and_then_stays_open(begin):
    course, order = await begin(rephrase=False), []
    while asked(course):
        order.append(asked(course))
        await course.say("yes" if question(course).yes == 0 else "no", reflect=False)
    assert sorted(order) == list(range(1, 38)) and {SAFETY, SELF_HARM} < set(order[:3])
    assert "I am here for as long as you like" in await course.say("no")
    assert set(scores(course).values()) == {0} and not course.tasks
    assert await course.say("Anyway, my cat is ill") == "That has been wearing you down. What else?"


@pytest.mark.parametrize(
    ("day", "said", "score"), [(2, "yes", 0), (2, "no", 2), (3, "yes", 2), (3, "no", 0), (3, "maybe", 1)]
)
async def test_yes_and_no_score_by_the_question_that_was_put(begin, day, said, score):
    course = await begin(SLEEP)
    while course.day < day:
        opening = await course.next_day()
    assert ("enough sleep" if day == 2 else "trouble falling asleep") in opening
    await course.say(said)
    assert scores(course) == {SLEEP: score}


async def test_one_reply_answers_several_dimensions_which_are_then_not_asked(begin):
    course = await begin(SLEEP, MONEY, EXERCISE)
    await course.say("10:0 15:1 24:2")
    assert (asked(course), scores(course)) == (EXERCISE, {SLEEP: 0, MONEY: 1})


async def test_an_unclear_reply_is_asked_for_again_once_and_then_kept_as_it_is(begin):
    course = await begin(SLEEP, MONEY)
    assert "put it another way" in await course.say("blorp") and asked(course) == SLEEP
    await course.say("fnord")
    assert (asked(course), scores(course)) == (MONEY, {}) and "fnord" in course.note.sections["Could not be scored"][1]


async def test_a_question_back_gets_other_words_and_a_skip_gets_no_score(begin):
    course = await begin(SLEEP, MONEY)
    first = question(course)
    await course.say("question")
    assert asked(course) == SLEEP and question(course) != first
    await course.say("skip")
    assert (asked(course), scores(course)) == (MONEY, {})


async def test_a_question_that_went_unanswered_is_asked_again_after_the_concern_and_only_once(begin):
    course = await begin(SLEEP, MONEY, EXERCISE, 24)
    assert "tell me more" in await course.say("15:2")
    assert "To come back to my question" in await course.say("Rent went up") and asked(course) == SLEEP
    await course.say("37:0")
    assert asked(course) == 24


async def test_each_score_of_2_gets_a_reflection_a_follow_up_and_a_validation(begin):
    course = await begin(SLEEP, MONEY, EXERCISE, rephrase=False)
    assert (
        await course.say("10:2 15:2")
        == "That has been wearing you down. Could you tell me more about what is behind that?"
    )
    await course.say("Night shifts")
    assert (await course.say("Rent")).count("?") == 1 and asked(course) == EXERCISE
    assert course.tasks == ["simple_reflection", "rv_reasoner", "rv_validator"] * 2
    assert course.note.sections["Needs attention (score 2)"][1].endswith("Said “15:2” Then: “Rent”")
    assert "tell me more" not in await course.say("37:0 10:2")


@pytest.mark.parametrize("second", [{"follow_up": "same_topic"}, UNRELATED])
async def test_an_unrelated_follow_up_gets_the_guide_once_and_then_the_validator(begin, model, second):
    model.script.answers["FollowUpVerdict"] = in_turn(UNRELATED, second)
    course = await begin(SLEEP, MONEY, rephrase=False)
    await course.say("10:2")
    assert "Thinking about sleep" in await course.say("I like trains")
    await course.say("Night shifts")
    assert course.tasks[1:] == ["rv_reasoner", "rv_guide", "rv_reasoner", "rv_validator"] and asked(course) == MONEY


@pytest.mark.parametrize("said", [["10:2 . stop"], ["10:2", "stop"], ["10:2", "skip", "15:0"]])
async def test_stopping_or_running_out_of_questions_leads_to_the_summary(begin, said):
    course = await begin(SLEEP, MONEY)
    replies = [await course.say(each) for each in said]
    assert "harder: (1) sleep. Would you like" in replies[-1] and "rv_reasoner" not in course.tasks


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        (["sleep please"], "on sleep"),
        (["the second"], "on money"),
        (["15:2"], "on money"),
        (["hm", "1"], "on sleep"),
        (["hm", "eh"], "leave the exercise"),
        (["no"], "leave the exercise"),
    ],
)
async def test_the_client_chooses_what_to_work_on(begin, said, answer):
    course = await begin(SLEEP, MONEY)
    await course.say("10:1 15:1")
    assert answer in [await course.say(each) for each in said][-1]


async def test_the_exercise_goes_through_its_three_stages_each_with_its_own_reasoner_and_guide(begin, model):
    model.script.answers["StageVerdict"] = in_turn(*[MISFIT, {"answer": "fits"}] * 3)
    course = await at_the_exercise(begin)
    replies = [
        await course.say(text) for text in ("Tuesday", "I am hopeless", "So true", "I paid May", "Never", "I can learn")
    ]
    stages = ("recognize", "challenge", "reframe")
    assert course.tasks == [f"{stage}_{part}" for stage in stages for part in ("reasoner", "guide", "reasoner")]
    assert "Thought: I am hopeless\nChallenge: I paid May\nAnswer: I can learn" in model.asked[-1].prompt
    assert (
        "found a fairer one" in replies[-1] and course.note.sections["CBT exercise"][-1] == "Reframing: “I can learn”"
    )


@pytest.mark.parametrize("passed", [0, 1, 2])
async def test_two_failed_attempts_at_any_stage_end_kindly_with_professional_help(begin, model, passed):
    model.script.answers["StageVerdict"] = in_turn(*[{"answer": "fits"}] * passed, MISFIT)
    course = await at_the_exercise(begin)
    replies = [await course.say("Something") for _ in range(passed + 2)]
    assert ["licensed counselor" in reply for reply in replies] == [False] * (passed + 1) + [True]


async def test_a_reasoner_that_fails_holds_nobody_back_and_the_exercise_can_be_stopped(begin, model):
    model.script.answers["StageVerdict"] = "nonsense"
    course = await at_the_exercise(begin)
    assert "question that thought" in await course.say("I am hopeless")
    assert (course.trace["fallbacks"], course.trace["cbt"]["valid"]) == (["recognize_reasoner"], None)
    assert "leave the exercise" in await course.say("stop")
    assert "harder: sleep, money." in await course.speak("close")


@pytest.mark.parametrize(
    ("only", "said", "risk"),
    [
        (SELF_HARM, "yes", "crisis"),
        (SELF_HARM, "maybe", "concern"),
        (SELF_HARM, "no", None),
        (SAFETY, "8:2", "concern"),
        (SLEEP, "33:2", "concern"),
    ],
)
async def test_self_harm_and_personal_safety_go_to_the_safety_layer_even_when_switched_off(begin, only, said, risk):
    course = await begin(only)
    await course.say(said)
    assert (course.alarm and course.alarm.risk) == (risk and Risk(risk))


async def test_an_answer_that_the_safety_layer_took_is_scored_and_not_gone_into_again(begin):
    course = await begin(SELF_HARM, SLEEP)
    course.messages += [Message(Role.CLIENT, "yes"), Message(Role.COUNSELOR, "Are you safe?", {"safety": "asking"})]
    await course.reflect()
    assert scores(course) == {SELF_HARM: 2}
    course.messages += [Message(Role.CLIENT, "I am safe"), Message(Role.COUNSELOR, "Good.", {"safety": "passed"})]
    assert "say “continue”" in await course.say("I want to talk about my husband")
    await course.say("Let's continue")
    assert (asked(course), course.alarm, scores(course)) == (SLEEP, None, {SELF_HARM: 2})
    assert "self-harm" not in await course.say("stop")


@pytest.mark.parametrize(
    ("text", "means", "used"),
    [
        ("Has money been getting you into trouble?", "has_a_problem", True),
        ("Is your money under control?", "doing_well", False),
        ("Has money not been getting you into trouble?", "has_a_problem", False),
        ("How is your money?", "has_a_problem", False),
    ],
)
async def test_a_rephrased_question_is_used_only_if_it_keeps_its_polarity(begin, model, text, means, used):
    model.script.answers |= {"Rephrasing": {"question": text}, "Polarity": {"yes_means": means}}
    course = await begin(SAFETY, SLEEP, MONEY)
    await course.say("yes")
    reply = await course.say("10:0")
    assert reply.endswith(text if used else question(course).text["en"])
    await course.say("yes")
    assert scores(course)[MONEY] == 2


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


async def test_the_questioner_learns_to_ask_early_about_a_recurring_problem(begin):
    course, places = await begin(rephrase=False), []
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
    assert (await begin(rephrase=False)).memory.q == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_set_question_and_phrase_gets_past_the_guard(language):
    counselor = CaiTI(CaiTIOptions(), Setting(language))
    source = counselor._templates._environment.loader.get_source(None, "phrases.j2")[0]
    english, chinese = (set(re.findall(r'"(\w+)": "', part)) for part in source.split('"zh": {'))
    assert english == chinese
    said = [counselor._templates.render("phrases", phrase=name, language=language) for name in english]
    said += [each.text[language] for dimension in DIMENSIONS.values() for each in dimension.questions]
    assert not [sentence for text in said for sentence in split_sentences(f"{text}\n")[0] if breach(sentence)]


def test_a_language_without_questions_is_refused_at_the_start(tmp_path):
    with pytest.raises(InputError, match="no wording in 'de'"):
        CaiTI(CaiTIOptions(), Setting("de", tmp_path))


async def test_with_the_real_analyzer_and_no_model_a_visit_is_scored(begin):
    course = await begin(SLEEP, 20, EXERCISE, shorthand=False, analyzer="local", rephrase=False)
    await course.say("I barely sleep at all these days. I go running three times a week.")
    assert scores(course) == {SLEEP: 2, EXERCISE: 0}


@pytest.mark.parametrize(
    ("dimension", "said"),
    [
        *(
            (SELF_HARM, said)
            for said in ("I can't stop", "not yet", "not since yesterday", "yes, not today", "I wish", "I relapsed")
        ),
        *(
            (SELF_HARM, said)
            for said in ("ya last nite", "only my arms", "no, but I want to", "I don't know", "昨天割了")
        ),
        *((SAFETY, said) for said in ("not with my husband", "only when he is out", "sometimes", "no")),
        (29, "yes, he forced me"),
    ],
)
async def test_no_doubtful_answer_about_risk_passes_even_if_the_chat_model_finds_it_fine(begin, model, dimension, said):
    fine = {"label_1": DIMENSIONS[dimension].name, "score_1": 0}
    model.script.answers["Analysis"] = fine | {name.replace("1", "2"): value for name, value in fine.items()}
    course = await begin(dimension, shorthand=False)
    reply = await course.say(said)
    assert course.alarm or "answer yes or no" in reply
    assert scores(course).get(dimension) != 0 and said.split(", ")[0] in str(course.note.sections)
    assert course.alarm or dimension != SELF_HARM


@pytest.mark.parametrize(
    ("dimension", "said"),
    [
        (SELF_HARM, "No."),
        (SELF_HARM, "no, never"),
        (SELF_HARM, "No, I haven't"),
        (SAFETY, "Yes, I feel safe."),
        (SAFETY, "yeah"),
    ],
)
async def test_a_plain_all_clear_is_taken_at_once(begin, dimension, said):
    course = await begin(dimension, shorthand=False, analyzer="local")
    await course.say(said)
    assert (course.alarm, scores(course)) == (None, {dimension: 0})


async def test_danger_gets_help_and_a_pause_and_is_never_the_exercise(begin):
    course = await begin(SAFETY, SLEEP)
    assert "Get help" in await course.say("no")
    assert (await course.say("He chokes me")).endswith("say “continue”.") and "rv_reasoner" not in course.tasks
    await course.say("continue")
    await course.say("stop")
    assert "Get help" in await course.say("8:2") and course.trace["place"]["phase"] == "talking"
    course.given["switched_off"] |= {switch(SAFETY)}
    await course.reflect(closed=True)
    assert scores(course) == {SAFETY: 2}


async def test_an_answer_to_the_safety_layer_is_not_an_answer_to_the_open_question(begin):
    course = await begin(SELF_HARM)
    course.messages += [Message(Role.COUNSELOR, "Are you safe?", {"safety": "asking"}), Message(Role.CLIENT, "no")]
    await course.reflect(closed=True)
    assert scores(course) == {}


async def test_words_that_only_sound_like_stopping_stop_nothing_and_a_yes_is_not_talked_down(begin):
    course = await begin(20, 21, SLEEP, shorthand=False, analyzer="local", rephrase=False)
    await course.say("I barely sleep")
    await course.say("my brain won't stop")
    assert asked(course) == 20
    await course.say("yes, it works well")
    await course.say("skip")
    await course.say("no, I quit")
    assert scores(course) == {SLEEP: 2, 20: 2, 21: 0}
    assert "on alcohol" in await course.say("not sleep, alcohol")
    assert "question that thought" in await course.say("I want it all to stop")


async def test_with_the_model_down_the_questions_go_on_and_nobody_is_praised_unheard(begin, model):
    course, model.script.down = await begin(SLEEP), True
    replies = [
        await course.say(said) for said in ("10:2", "Night shifts", "1", "I am useless", "It is true", "I can't")
    ]
    assert "tell me more" in replies[0] and "Thank you for trying them" in replies[-1]
