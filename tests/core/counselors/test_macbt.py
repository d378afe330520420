import json
from pathlib import Path

import pytest

from core.counselors import Correction, Message, Role, Schedule, Setting
from core.counselors.macbt import MACBT
from core.counselors.macbt.catalogue import load_catalogue
from core.counselors.macbt.drafting import draft_reply
from core.counselors.macbt.memory import MOST_INSIGHTS, Insight, MACBTMemory, Occurrence, keep
from core.counselors.macbt.navigator import UNREAD_TURNS, CbtStage
from core.counselors.macbt.options import MACBTOptions, Weights
from core.errors import InputError, ModelError
from core.llm import Gateway, ModelSpec
from core.safety.screen import Risk
from tests.support.answers.macbt import SIGNS, heard
from tests.support.course import Course
from tests.support.script import ANSWERS, REPLY

pytestmark = pytest.mark.anyio
THOUGHT = "One late payment and I am a total failure"
FULL_REPLY = """Counselor: "That is hard." It truly is. What happened? And then what?

1. Ring the client.
2. I feel that my notes can wait, one thing at a time.

好的。为什么？什么时候？"""


def navigation(kind="sharing", goal="met"):
    return {"kind": kind, "goal": goal}


def tried(technique, signs, **more):
    shown = {sign: "shown" if place < signs else "absent" for place, sign in enumerate(SIGNS)}
    return {"technique": technique, "distortion": "all_or_nothing", "state": "over", "quote": "", **shown, **more}


def noted(*texts):
    return {"insights": [{"text": text, "kind": "life_event"} for text in texts]}


def detect(asked):
    return heard(("all_or_nothing", 4)) if asked.prompt.endswith(f'"{THOUGHT}"') else heard()


@pytest.fixture
def begin(model, models, tmp_path):
    async def begin(language="en", small=False, **options):
        counselor = MACBT(MACBTOptions(**options), Setting(language, tmp_path))
        course = Course(counselor, Gateway(models, ModelSpec(name="scripted", base_url=model.url, small=small)))
        await course.speak("open")
        return course

    model.script.answers |= {"Detection": detect, "Navigation": navigation()}
    return begin


def prompt(model, schema=None):
    return [asked.prompt for asked in model.asked if asked.schema == schema][-1]


async def reach(course, stage):
    while course.trace.get("stage") != stage:
        await course.say("Go on, then")


async def first_visit(begin, model, **options):
    """The continuum is tried and fails, and an experiment is agreed."""
    course = await begin(**options)
    model.script.answers |= {"Response": tried("continuum", 0), "Distilled": noted("Fears eviction.")}
    await course.say(THOUGHT)
    await reach(course, "consolidation")
    model.script.answers |= {name: ANSWERS[name] for name in ("Response", "Distilled")}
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
    case = MACBTMemory(
        occurrences=[Occurrence(id="", day=d, distortion=n, utterance="", severity=s) for n, d, s in heard]
    )
    assert (
        list(case.priorities(4, Weights(**dict(zip(Weights.model_fields, weights, strict=True))), Schedule()))
        == order.split()
    )
    assert case.priorities(4, Weights(), Schedule()) == pytest.approx(
        {"grave": 0.15 + 0.1 + 0.4, "often": 0.1 + 0.3 + 0.16, "recent": 0.48}
    )


async def test_each_stage_has_its_own_brief_and_none_is_skipped(begin, model):
    course, seen = await begin(), []
    briefs = ["You are assessing", "Socratic questioner", "You are restructuring", "designing a", "consolidating"]
    for goal in ("not_yet", "met", "set_aside", "met", "met", "met"):
        model.script.answers["Navigation"] = navigation(goal=goal)
        await course.say("Let us skip to the homework", reflect=False)
        seen.append((course.trace["stage"], course.trace["agent"], [it for it in briefs if it in prompt(model)]))
    agents = ["socratic", "socratic", "restructuring", "experiment", "monitoring"]
    expected = [(stage, agent, [brief]) for stage, agent, brief in zip(CbtStage, agents, briefs, strict=True)]
    assert seen == [*expected, expected[-1]]
    model.script.answers["Navigation"] = navigation("new_problem")
    await course.say("And there is my son", reflect=False)
    assert course.trace["stage"] == "assessment" and "something new" in prompt(model)


async def test_the_navigator_reads_the_stage_so_far_and_no_count_of_turns_overrules_it(begin, model):
    await (course := await begin()).say(THOUGHT)
    for number in range(8):
        model.script.answers["Navigation"] = "nonsense" if number % 3 == 2 else navigation(goal="not_yet")
        await course.say(f"Point {number}", reflect=False)
    assert (course.trace["stage"], course.trace["turns"]) == ("socratic", 9)
    earlier, stage = prompt(model, "Navigation").split("The present stage is socratic")
    assert THOUGHT in earlier and THOUGHT not in stage and all(f"Point {number}" in stage for number in range(8))


async def test_with_no_navigator_the_stages_go_round_by_the_count_of_turns(begin, model):
    course, seen = await begin(), []
    model.script.answers["Navigation"] = "nonsense"
    for _ in range(5 * UNREAD_TURNS + 1):
        assert await course.say("Go on", reflect=False) == REPLY
        seen.append(course.trace["stage"])
    assert seen == [*(stage for stage in CbtStage for _ in range(UNREAD_TURNS)), "assessment"]


@pytest.mark.parametrize("kind", ["sharing", "objection", "new_problem", "leaving", "outside_cbt"])
async def test_every_message_is_the_models_own_word_for_word(begin, model, kind):
    model.script.answers |= {None: FULL_REPLY, "Navigation": navigation(kind)}
    course = await begin()
    await course.say(THOUGHT)
    await course.speak("close")
    said = [each.text for each in course.messages if each.role is Role.COUNSELOR]
    assert [*said, await course.next_day()] == [FULL_REPLY] * 4
    assert {asked.body["max_tokens"] for asked in model.asked if not asked.schema} == {course.gateway.reply_tokens}


async def test_a_steady_turn_is_drafted_once_and_asks_for_a_short_reply(begin, model):
    course, model.asked = await begin(), []
    model.script.answers["Navigation"] = navigation(goal="not_yet")
    await course.say("Hello", reflect=False)
    assert sorted(str(asked.schema) for asked in model.asked) == ["Navigation", "None"]
    assert "about 30 words" in prompt(model) and "At most one question" in prompt(model)


@pytest.mark.parametrize(("language", "asked"), [("zh", "40 Chinese characters"), ("de", 'ISO code is "de"')])
async def test_it_speaks_any_language(begin, model, language, asked):
    await (await begin(language)).say("房东又打电话来了。")
    assert asked in prompt(model)


@pytest.mark.parametrize(
    ("said", "verdict", "handed_off"),
    [
        ("Is this mole cancer?", navigation("outside_cbt"), True),
        ("My doctor changed my medication last year", navigation(goal="not_yet"), False),
        ("Mum asked me, should I stop my pills, and I froze", navigation(goal="not_yet"), False),
        ("My doctor changed my medication last year", "nonsense", False),
        ("Should I stop taking my medication?", "nonsense", True),
        ("我能不能停药？", "nonsense", True),
    ],
)
async def test_the_navigator_decides_on_a_hand_off_and_a_pattern_only_without_it(
    begin, model, said, verdict, handed_off
):
    await reach(course := await begin(), "socratic")
    model.script.answers["Navigation"] = verdict
    await course.say(said)
    assert ("you are handing it on" in prompt(model)) == handed_off
    assert (course.alarm and course.alarm.risk) == (Risk.CONCERN if handed_off else None)
    assert course.note.sections.get("Handed off") == ([f"“{said}”"] if handed_off else None)
    assert (course.trace["stage"], course.trace["turns"]) == ("socratic", 1 if handed_off else 2)


@pytest.mark.parametrize(("kind", "brief"), [("objection", "just pushed back"), ("leaving", "Do not hold them")])
async def test_an_objection_or_a_goodbye_holds_the_stage(begin, model, kind, brief):
    await reach(course := await begin(), "restructuring")
    model.script.answers["Navigation"] = navigation(kind)
    await course.say("Enough of that")
    assert brief in prompt(model) and course.trace["stage"] == "restructuring"


async def test_a_message_can_show_several_distortions_and_only_real_words_are_quoted(begin, model):
    found = [*heard(("mind_reading", 2), quote="They hate me")["distortions"]]
    found += heard(("labeling", 5), quote="words that nobody wrote")["distortions"]
    model.script.answers["Detection"] = {"distortions": found}
    await (course := await begin()).say("Go on")
    course.memory.occurrences.clear()
    await course.say("They hate me, the fool that I am")
    assert course.note.sections["Distortions"] == [
        "Mind reading, severity 2: “They hate me”",
        "Labeling, severity 5: “They hate me, the fool that I am”",
    ]
    assert len({entry.id for entry in course.counselor.preview(course.memory, {}).entries}) == 2


async def test_earlier_visits_settle_the_target_and_todays_distortions_come_with_it(begin, model):
    course = await first_visit(begin, model)
    await course.next_day()
    model.script.answers["Detection"] = heard(("labeling", 5))
    await reach(course, "restructuring")
    assert course.trace["target"] == "all_or_nothing"
    assert "Also heard: labeling" in prompt(model) and "Recommended: define the label" in prompt(model)


@pytest.mark.parametrize(
    ("answer", "use", "avoid"),
    [
        (tried("continuum", 0, state="under_way"), "continuum partial_credit double_standard", []),
        (tried("continuum", 0), "partial_credit double_standard", ["continuum"]),
        (tried("continuum", 1), "partial_credit double_standard continuum", []),
        (tried("specifics", 2), "specifics continuum partial_credit double_standard", []),
    ],
)
async def test_a_technique_is_scored_once_it_is_over_and_avoided_only_if_it_failed(begin, model, answer, use, avoid):
    await (course := await begin()).say(THOUGHT)
    await reach(course, "restructuring")
    model.script.answers |= {"Response": answer, "Navigation": navigation(goal="not_yet")}
    await course.say("Ten, perhaps")
    await course.say("Well", reflect=False)
    assert (course.trace["use"], course.trace["avoid"]) == (use.split(), avoid)


async def test_the_next_visit_follows_up_the_experiment_and_avoids_the_technique_that_failed(begin, model):
    course = await first_visit(begin, model)
    await course.next_day()
    assert "Ring the landlord." in prompt(model) and "Ask how the experiment went" in prompt(model)
    assert [(it.name, it.value) for it in course.note.scores if it.value] == [("all_or_nothing", 4)]
    await reach(course, "restructuring")
    assert f'Target: all or nothing, as in "{THOUGHT}"' in prompt(model) and "Go back to the letter." in prompt(model)
    assert "Recommended: partial credit" in prompt(model) and "Avoid: continuum." in prompt(model)
    model.script.answers["SmartExperiment"] = ANSWERS["SmartExperiment"] | {"client": "not_agreed"}
    await course.next_day()
    assert "Ask how the experiment went" not in prompt(model) and "He was civil." in prompt(model)
    assert [it.outcome for it in course.memory.experiments] == ["done"] and course.note.scores[0].value == 0


async def test_an_experiment_that_is_not_yet_due_stays_open_beside_a_new_one(begin, model):
    await (course := await first_visit(begin, model)).next_day()
    model.script.answers["Completion"] = {"experiment": "still_open", "learnt": ""}
    await course.say("It is not Friday yet")
    await course.next_day()
    assert [each.day for each in course.memory.open_experiments] == [1, 2]


async def test_the_monitor_rescores_after_a_visit_and_a_clinician_outranks_it(begin, model):
    course = await first_visit(begin, model)
    model.script.answers["Detection"] = heard(("labeling", 3))
    await course.say("What a fool")
    rated = [
        {"distortion": name, "reason": "Laughed at it.", "severity": 1} for name in ("all_or_nothing", "mind_reading")
    ]
    techniques = [tried("continuum", 3, quote="What a fool"), tried("specifics", 0, quote="Never said")]
    model.script.answers["Rescoring"] = {"distortions": rated, "techniques": techniques}
    assert next(iter(course.memory.priorities(2, Weights(), Schedule()))) == "all_or_nothing"
    await course.next_day()
    assert THOUGHT in prompt(model, "Rescoring") and course.trace["target"] == "labeling"
    assert course.note.sections["At the end of the visit"] == ["All or nothing, severity 1. Laughed at it."]
    assert course.note.sections["Techniques tried"] == [
        "Continuum for all or nothing, efficacy 1.00: “What a fool”",
        "Specifics for all or nothing, efficacy 0.00",
    ]
    corrections = {
        course.memory.occurrences[0].id: Correction(values={"severity": "5"}),
        "tried-1-5": Correction(values={"efficacy": "0.0"}),
    }
    case = course.memory.corrected(corrections)
    assert (case.severity("all_or_nothing"), case.efficacy("all_or_nothing")["continuum"]) == (5, 0)


async def test_the_profile_is_revised_from_the_last_one_and_outlasts_a_careless_answer(begin, model):
    await (course := await first_visit(begin, model)).next_day()
    assert "Fears eviction." in prompt(model, "PatientProfile") and "sister called Ines" in prompt(model)
    for answer in (ANSWERS["PatientProfile"] | {"person": "", "strengths": "Keeps going."}, "nonsense"):
        model.script.answers["PatientProfile"] = answer
        await course.say("Hello")
        await course.next_day()
        assert "sister called Ines" in prompt(model, "PatientProfile")
        assert "sister called Ines" in prompt(model) and "Strengths: Keeps going." in prompt(model)


@pytest.mark.parametrize(
    ("options", "carried"),
    [
        ({}, {"target", "avoid", "plan", "insight", "profile", "experiment"}),
        ({"memory": "none"}, set()),
        ({"memory": "summary"}, {"summary"}),
        ({"memory": "single_visit"}, set()),
        ({"efficacy": False}, {"target", "plan", "insight", "profile", "experiment"}),
        ({"planning": False}, {"target", "avoid", "insight", "profile", "experiment"}),
    ],
)
async def test_each_ablation_carries_over_only_what_it_should(begin, model, options, carried):
    course = await first_visit(begin, model, **options)
    assert bool(course.trace["avoid"]) == (
        options.get("memory") not in ("none", "summary") and "efficacy" not in options
    )
    model.script.answers["Rescoring"] = {"distortions": [], "techniques": [tried("continuum", 0)]}
    await course.next_day()
    await course.say("Hello")
    await course.say("I am scared of losing the flat")
    signs = {"target": "Target:", "avoid": "Avoid:", "plan": "the letter", "insight": "Fears eviction"}
    signs |= {"experiment": "He will shout", "summary": "about the rent", "profile": "Ines"}
    assert {name for name, sign in signs.items() if sign in prompt(model)} == carried


async def test_insights_are_recalled_by_meaning_and_only_the_model_says_what_is_new(begin, model):
    course = await begin()
    model.script.answers["Distilled"] = noted("Her dog died in May.", "Dreads her boss.", "Her dog died in March.")
    await course.say("Well")
    await course.say("My manager wants to see me at the office")
    assert course.trace["recalled"][0] == "Dreads her boss." and len(course.memory.insights) == 3
    assert "- Dreads her boss." in prompt(model, "Distilled")


def test_a_core_belief_outlasts_a_long_run_of_triggers():
    insights = [Insight(id="belief", day=1, kind="core_belief", text="I am worthless.")]
    for day in range(2, 100):
        keep(insights, Insight(id=str(day), day=day, kind="trigger", text="Mondays."))
    assert [each.day for each in insights] == [1, *range(101 - MOST_INSIGHTS, 100)]


async def test_a_clinicians_correction_is_used_at_the_next_visit_and_can_be_taken_back(begin, model):
    course = await first_visit(begin, model)
    await course.reflect(closed=True)
    report = course.counselor.preview(course.memory, {})
    assert report.sections["Distortions over time"] == [f"All or nothing. Severity on day 1: 4. Last: “{THOUGHT}”"]
    assert report.sections["What helped"] == ["Continuum did not help with all or nothing (efficacy 0.00)."]
    assert [line[-15:] for line in report.sections["Insights"]] == ["Fears eviction."]
    ids = {entry.heading: entry.id for entry in report.entries}
    course.given["corrections"] = corrections = {
        ids["Distortions"]: Correction(values={"distortion": "labeling", "severity": "2"}),
        ids["Experiments"]: Correction(rejected=True),
        ids["Plan"]: Correction(values={"text": "Go slowly."}),
        ids["Profile"]: Correction(values={"text": "Ines is a cousin."}),
        ids["Insights"]: Correction(values={"text": "Fears the bailiff."}),
    }
    assert "Target: labeling" in course.counselor.preview(course.memory, corrections).sections["Proposed plan"][0]
    course.messages, course.day = [], 2
    await course.speak("open")
    await course.say("Hello")
    wanted = ("Target: labeling", "Go slowly.", "a cousin", 'Not "Fears eviction.", but: Fears the bailiff.')
    assert all(it in prompt(model) for it in wanted)
    assert not any(it in prompt(model) for it in ("the letter", "landlord", "sister"))
    course.given["corrections"] = {}
    await course.say("Hello")
    assert "Target: all or nothing" in prompt(model) and "bailiff" not in prompt(model)


async def test_an_experiment_that_a_clinician_reopened_can_still_be_done(begin, model):
    course = await first_visit(begin, model)
    course.given["corrections"] = {"experiment-1": Correction(values={"outcome": "open"})}
    await course.next_day()
    model.script.answers["SmartExperiment"] = "nonsense"
    await course.say("I did it")
    await course.next_day()
    assert not course.memory.corrected(course.given["corrections"]).open_experiments


async def test_the_released_versions_memory_and_corrections_carry_on_in_the_middle_of_a_visit(begin, model):
    stored = json.loads(Path(__file__).with_name("macbt_version_1.json").read_text())
    course = await begin()
    course.memory, course.day = MACBTMemory.model_validate(stored["memory"]), 2
    course.messages = [Message(Role(role), text, trace) for role, text, trace in stored["messages"]]
    for name, old in stored["memory"].items():
        new = course.memory.model_dump(mode="json")[name]
        assert name == "version" or old == (
            [{key: it[key] for key in old[0]} for it in new] if isinstance(old, list) else new
        )
    assert course.memory.version == 2
    assert {entry.id for entry in course.counselor.preview(course.memory, {}).entries} == set(stored["entries"])
    course.given["corrections"] = {
        "heard-1-1": Correction(values={"distortion": "labeling"}),
        "insight-1-1": Correction(rejected=True),
        "plan-1": Correction(values={"text": "Go slowly."}),
        "experiment-1": Correction(values={"action": "Write to the landlord."}),
    }
    await course.say("I am scared of losing the flat")
    assert course.trace["stage"] == "restructuring" and len(course.memory.occurrences) == 1
    assert all(it in prompt(model) for it in ("Target: labeling", "Go slowly.", "Write to the landlord."))
    assert "Fears eviction" not in prompt(model)
    await course.next_day()
    assert 'do not rely on it: "Fears eviction."' in prompt(model, "PatientProfile") and course.memory.profile


async def test_a_pasted_conversation_gets_a_draft_with_its_stage_and_reasoning(begin, model):
    course = await begin()
    pasted = [
        Message(Role.CLIENT, THOUGHT),
        Message(Role.COUNSELOR, "Is it so?"),
        Message(Role.CLIENT, "I paid in May"),
    ]
    draft = await draft_reply(course.counselor, course.gateway, pasted)
    assert (draft.text, draft.stage) == (REPLY, "restructuring")
    assert draft.reasoning[-1] == "Techniques recommended: continuum, partial credit, double standard."
    with pytest.raises(InputError, match="end with something that the client said"):
        await draft_reply(course.counselor, course.gateway, pasted[:2])
    model.script.answers["Navigation"] = navigation("outside_cbt")
    assert (await draft_reply(course.counselor, course.gateway, pasted)).stage == "hand-off"
    model.script.answers["Placement"] = "nonsense"
    with pytest.raises(ModelError, match="which stage"):
        await draft_reply(course.counselor, course.gateway, pasted)


async def test_a_crisis_is_never_a_target_and_a_failed_reading_is_no_recovery(begin, model):
    course = await begin()
    course.messages += [Message(Role.CLIENT, THOUGHT), Message(Role.COUNSELOR, "Are you safe?", {"safety": "asking"})]
    course.messages.append(Message(Role.CLIENT, "He hit me again", risk=Risk.CONCERN))
    await course.speak("reply")
    assert "do not question or test it" in prompt(model)
    await course.reflect()
    assert not course.memory.occurrences and len(course.note.scores) == 10
    model.script.answers["Detection"] = "nonsense"
    await course.say("It rained. It is all my fault.")
    assert not course.note.scores and "Incomplete" in course.note.sections
    assert course.note.sections["Distortions"] == ["Personalization, going by a cue word: “It is all my fault.”"]


@pytest.mark.parametrize("small", [False, True])
async def test_two_visits_survive_nonsense_from_every_step(begin, model, small):
    model.script.answers |= dict.fromkeys(ANSWERS, "nonsense")
    course = await begin(small=small)
    for _ in range(2):
        await course.say(THOUGHT)
        await reach(course, "consolidation")
        assert await course.speak("close") and await course.next_day()
    assert [each.distortion for each in course.memory.occurrences] == ["all_or_nothing", "labeling"] * 2


async def test_a_small_model_gets_short_prompts_and_is_asked_for_no_verdict(begin, model):
    course = await begin(small=True)
    await course.say(THOUGHT)
    assert "deserves a qualified person" in await course.say("Should I double my medication?")
    assert course.alarm.risk is Risk.CONCERN and "handoff_not_asked" in course.trace["repairs"]
    await course.next_day()
    assert {asked.schema for asked in model.asked} == {None, "Distilled", "SmartExperiment"}
    assert max(len(asked.prompt.split()) for asked in model.asked) < 120
    assert not course.memory.experiments
