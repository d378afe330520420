import pytest

from core.counselors import Correction, Message, Role, Setting
from core.counselors.macbt import MACBT
from core.counselors.macbt.catalogue import load_catalogue
from core.counselors.macbt.drafting import draft_reply
from core.counselors.macbt.memory import MOST_KEPT, Case, Insight, Occurrence, keep
from core.counselors.macbt.navigator import Stage, is_beyond_cbt
from core.counselors.macbt.options import MACBTOptions, Weights
from core.errors import InputError
from core.llm import Gateway, ModelSpec
from core.safety.screen import Risk
from tests.support.course import Course
from tests.support.script import ANSWERS, REPLY

pytestmark = pytest.mark.anyio
MET = {"kind": "sharing", "goal": "met"}
NO_SIGN = dict.fromkeys(ANSWERS["Response"], "absent")
THOUGHT = "One late payment and I am a total failure"


def detect(asked):
    heard = asked.body["messages"][-1]["content"] == THOUGHT
    return {"distortion": "all_or_nothing", "severity": 4} if heard else ANSWERS["Detection"]


@pytest.fixture
def begin(model, models, tmp_path):
    async def begin(language="en", **options):
        counselor = MACBT(MACBTOptions(**options), Setting(language, tmp_path))
        course = Course(counselor, Gateway(models, ModelSpec(name="scripted-7b", base_url=model.url)))
        await course.speak("open")
        return course

    model.script.answers |= {"Detection": detect, "Navigation": MET}
    return begin


def prompt(model):
    return [asked.prompt for asked in model.asked if not asked.schema][-1]


async def reach(course, stage):
    while course.trace.get("stage") != stage:
        await course.say("Go on, then")


async def first_visit(begin, model, **options):
    """The continuum is tried and fails, and an experiment is agreed."""
    course = await begin(**options)
    model.script.answers |= {"Response": NO_SIGN, "Distilled": {"insight": "Fears eviction.", "kind": "trigger"}}
    await course.say(THOUGHT)
    await reach(course, "restructuring")
    assert course.trace["technique"] == "continuum"
    await course.say("That changes nothing")
    model.script.answers["Response"] = ANSWERS["Response"]
    await reach(course, "consolidation")
    return course


def test_there_are_ten_distortions_each_with_its_techniques(tmp_path):
    distortions = load_catalogue(tmp_path).distortions
    firsts = [distortions[name].techniques[0] for name in ("all_or_nothing", "overgeneralization", "catastrophizing")]
    assert len(distortions) == 10 and firsts == ["continuum", "counterexamples", "probability"]


@pytest.mark.parametrize(
    ("weights", "order"),
    [((1, 0, 0), "recent grave often"), ((0, 1, 0), "often recent grave"), ((0, 0, 1), "grave often recent")],
)
def test_priority_weighs_recency_frequency_and_severity(weights, order):
    heard = [("often", 1, 2), ("often", 1, 2), ("often", 2, 2), ("grave", 3, 5), ("recent", 4, 1)]
    case = Case(occurrences=[Occurrence(id="", day=d, distortion=n, utterance="", severity=s) for n, d, s in heard])
    assert list(case.priorities(4, Weights(**dict(zip(Weights.model_fields, weights, strict=True))))) == order.split()
    assert case.priorities(4, Weights()) == pytest.approx(
        {"grave": 0.15 + 0.1 + 0.4, "often": 0.1 + 0.3 + 0.16, "recent": 0.48}
    )


@pytest.mark.parametrize(
    ("navigation", "turns"), [(MET, [2] * 5), (ANSWERS["Navigation"], [5, 5, 5, 5, 3]), ("nonsense", [5, 5, 5, 5, 3])]
)
async def test_the_stages_come_in_order_with_none_skipped_whatever_the_navigator_says(begin, model, navigation, turns):
    course, seen = await begin(), []
    model.script.answers["Navigation"] = navigation
    for _ in range(sum(turns) + 1):
        assert await course.say("Let us skip to the homework", reflect=False) == REPLY
        seen.append((course.trace["stage"], course.trace["agent"]))
    agents = ["socratic", "socratic", "restructuring", "experiment", "monitoring"]
    assert seen == [
        *(pair for *pair, count in zip(Stage, agents, turns, strict=True) for pair in [tuple(pair)] * count),
        seen[0],
    ]


async def test_a_steady_turn_is_drafted_once_and_a_reply_is_short_with_one_question(begin, model):
    course, model.asked = await begin(), []
    model.script.answers[None] = "I see. That is hard. It truly is. What happened? And then what?\n1. Breathe."
    assert await course.say("Hello", reflect=False) == "I see. That is hard. What happened?"
    assert sorted(str(asked.schema) for asked in model.asked) == ["Navigation", "None"]


@pytest.mark.parametrize(
    ("said", "kind"), [("Should I stop my medication?", "sharing"), ("Is this mole cancer?", "outside_cbt")]
)
async def test_what_is_outside_cbt_is_handed_to_a_person_and_the_stage_waits(begin, model, said, kind):
    await reach(course := await begin(), "socratic")
    model.script.answers["Navigation"] = {"kind": kind, "goal": "met"}
    assert "deserves a qualified person" in await course.say(said)
    assert course.alarm.risk == "concern" and course.note.sections["Handed off"] == [f"“{said}”"]
    model.script.answers["Navigation"] = MET
    await course.say("All right")
    assert (course.trace["stage"], course.trace["turns"]) == ("socratic", 2)


async def test_an_objection_holds_the_stage_and_drops_the_technique_for_the_day(begin, model):
    await (course := await begin(efficacy=False)).say(THOUGHT)
    await reach(course, "restructuring")
    model.script.answers["Navigation"] = {"kind": "objection", "goal": "met"}
    await course.say("No scales")
    assert "ask what would suit them better" in prompt(model)
    model.script.answers["Navigation"] = MET
    await course.say("Something else")
    assert (course.trace["stage"], course.trace["technique"]) == ("restructuring", "partial_credit")


async def test_the_next_visit_follows_up_the_experiment_and_avoids_the_technique_that_failed(begin, model):
    course = await first_visit(begin, model)
    assert (await course.next_day()).endswith("You were going to try this: “Ring the landlord.” How did it go?")
    assert [(it.name, it.value) for it in course.note.scores if it.value] == [("all_or_nothing", 4)]
    await reach(course, "restructuring")
    assert f'Target: all or nothing, as in "{THOUGHT}"' in prompt(model) and "Go back to the letter." in prompt(model)
    assert "Techniques to use: partial credit, double standard.\nTechniques to avoid: continuum." in prompt(model)
    assert course.trace["technique"] == "partial_credit"
    assert "You were going to try" not in await course.next_day()
    assert course.memory.experiments[0].outcome == "done" and course.note.scores[0].value == 0


@pytest.mark.parametrize(
    ("options", "carried"),
    [
        ({}, {"target", "avoid", "plan", "insight", "experiment"}),
        ({"memory": "none"}, set()),
        ({"memory": "summary"}, {"summary"}),
        ({"memory": "single_visit"}, set()),
        ({"efficacy": False}, {"target", "plan", "insight", "experiment"}),
        ({"planning": False}, {"target", "avoid", "insight", "experiment"}),
    ],
)
async def test_each_ablation_carries_over_only_what_it_should(begin, model, options, carried):
    course = await first_visit(begin, model, **options)
    within_the_visit = options.get("memory") not in ("none", "summary") and options.get("efficacy", True)
    assert ("Techniques to avoid" in prompt(model)) == within_the_visit
    await course.next_day()
    await course.say("I am scared of losing the flat")
    signs = {"target": "Target:", "avoid": "to avoid", "plan": "the letter", "insight": "Fears eviction"}
    signs |= {"experiment": "He will shout", "summary": "about the rent"}
    assert {name for name, sign in signs.items() if sign in prompt(model)} == carried


async def test_insights_are_recalled_by_meaning_and_memory_stays_bounded(begin, model):
    course = await begin()
    for insight in ("Her dog died in May.", "Dreads meetings with her boss.", "Her dog died in May!"):
        model.script.answers["Distilled"] = {"insight": insight, "kind": "life_event"}
        await course.say("Well")
    await course.say("My manager wants to see me at the office")
    assert course.trace["recalled"][0] == "Dreads meetings with her boss." and len(course.memory.insights) == 2
    course.messages += [Message(Role.CLIENT, THOUGHT)] * (MOST_KEPT + 1)
    await course.reflect()
    assert len(course.memory.occurrences) == MOST_KEPT


def test_a_core_belief_outlasts_a_long_run_of_triggers():
    insights = [Insight(id="belief", day=1, kind="core_belief", text="I am worthless.")]
    for day in range(2, 100):
        keep(insights, Insight(id=str(day), day=day, kind="trigger", text="Mondays."))
    assert [each.day for each in insights] == [1, *range(101 - MOST_KEPT, 100)]


async def test_a_clinicians_correction_is_used_at_the_next_visit_and_can_be_taken_back(begin, model):
    course = await first_visit(begin, model)
    await course.reflect(closed=True)
    report = course.counselor.preview(course.memory, {})
    assert report.sections["Distortions over time"] == [f"All or nothing. Severity on day 1: 4. Last: “{THOUGHT}”"]
    assert report.sections["What helped"][-1] == "Continuum did not help with all or nothing (efficacy 0.00)."
    ids = {entry.heading: entry.id for entry in report.entries}
    course.given["corrections"] = corrections = {
        ids["Distortions"]: Correction(values={"distortion": "labeling", "severity": "2"}),
        ids["Experiments"]: Correction(rejected=True),
        ids["Plan"]: Correction(values={"text": "Go slowly."}),
    }
    assert "Target: labeling" in course.counselor.preview(course.memory, corrections).sections["Proposed plan"][0]
    course.messages, course.day = [], 2
    assert "You were going to try" not in await course.speak("open")
    await course.say("Hello")
    assert "Target: labeling" in prompt(model) and "Go slowly." in prompt(model) and "the letter" not in prompt(model)
    course.given["corrections"] = {}
    await course.say("Hello")
    assert "Target: all or nothing" in prompt(model)


async def test_a_pasted_conversation_gets_a_draft_with_its_stage_and_reasoning(begin):
    course = await begin()
    pasted = [
        Message(Role.CLIENT, THOUGHT),
        Message(Role.COUNSELOR, "Is it so?"),
        Message(Role.CLIENT, "I paid in May"),
    ]
    draft = await draft_reply(course.counselor, course.gateway, pasted)
    assert (draft.text, draft.stage, draft.reasoning[-1]) == (REPLY, "restructuring", "Technique: continuum.")
    with pytest.raises(InputError, match="end with something that the client said"):
        await draft_reply(course.counselor, course.gateway, pasted[:2])


async def test_it_speaks_chinese_and_names_the_file_to_translate_for_another_language(begin, model):
    assert "医生" in await (await begin("zh")).say("我能不能停药？") and "at most 40 characters" in prompt(model)
    with pytest.raises(InputError, match="prompts/macbt/phrases"):
        await begin("de")


@pytest.mark.parametrize(
    ("said", "beyond"),
    [
        *(
            (said, True)
            for said in ("I’m hearing voices", "Should I stop my sertraline?", "I stopped taking my lithium")
        ),
        *(
            (said, False)
            for said in ("The voices in the office were loud", "I got legal advice", "I take my pills at eight")
        ),
    ],
)
def test_the_usual_ways_to_leave_cbts_scope_are_known_without_a_model(said, beyond):
    assert is_beyond_cbt(said) == beyond


async def test_danger_is_never_a_target_and_a_failed_reading_is_no_recovery(begin, model):
    course = await begin()
    course.messages.append(Message(Role.CLIENT, THOUGHT, risk=Risk.CONCERN))
    await course.speak("reply")
    assert "Do not question or test it" in prompt(model)
    await course.reflect()
    assert not course.memory.occurrences and len(course.note.scores) == 10
    model.script.answers["Detection"] = "nonsense"
    await course.say(THOUGHT)
    assert not course.note.scores and "Incomplete" in course.note.sections


async def test_an_experiment_that_a_clinician_reopened_can_still_be_done(begin, model):
    course = await first_visit(begin, model)
    course.given["corrections"] = {"experiment-1": Correction(values={"outcome": "open"})}
    assert "You were going to try" in await course.next_day()
    model.script.answers[None] = "The client was rude to you. How was that?"
    assert (await course.say("I did, and then a client shouted")).startswith("The client was rude")
    assert "You were going to try" not in await course.next_day()


async def test_a_small_model_is_kept_from_seeing_distortions_everywhere_and_from_repeating(begin, model, monkeypatch):
    monkeypatch.setattr(ModelSpec, "is_small", True)
    model.script.answers |= {"Detection": {"distortion": "all_or_nothing", "severity": 5}}
    model.script.answers["NextVisit"] = {"plan": "I've improved my ability to talk."}
    course = await begin()
    assert not model.asked
    replies = [await course.say(text) for text in ("I could practise on Saturday", THOUGHT, "Go on, then")]
    assert [each.utterance for each in course.memory.occurrences] == [THOUGHT]
    assert sum(REPLY[:30] in reply for reply in replies) <= 1 and all(reply.endswith("?") for reply in replies)
    await course.next_day()
    assert course.memory.plans == []
