"""The closing CBT: a summary, the client's choice of dimension, and then recognize, challenge and reframe."""

from core.counselors.caiti.plan import Cue, MessagePlan
from core.counselors.caiti.reasoners import STAGES
from core.counselors.caiti.state import (
    AnswerReading,
    ConversationPhase,
    ConversationState,
    DimensionScore,
    Wish,
    follow_up_on,
)

MOST_TO_CHOOSE_FROM = 5


def troubles(plan: MessagePlan) -> list[DimensionScore]:
    """What goes to the safety layer is no matter for a self-help exercise."""
    found = [each for each in plan.today().values() if each.score and not plan.screening.is_risk(each.dimension)]
    return plan.gravest_first(found)[:MOST_TO_CHOOSE_FROM]


def summarize(plan: MessagePlan) -> None:
    plan.place = ConversationState(phase=ConversationPhase.CHOOSING, concerns=(offered := troubles(plan)))
    listed = tuple(f"({number}) {plan.topic(each)}" for number, each in enumerate(offered, 1))
    plan.say("summary", Cue("summary", topics=listed) if offered else "nothing_stood_out")


def choose(plan: MessagePlan, reply: str, reading: AnswerReading) -> None:
    if reading.chosen:
        concern = plan.today().get(reading.chosen) or DimensionScore(dimension=reading.chosen, score=0, said=reply)
        plan.place = ConversationState(phase=ConversationPhase.CBT, concerns=[concern])
        told = follow_up_on(concern.dimension, plan.screening.turn.messages)
        situation = Cue("situation", plan.topic(concern), said=told or ("" if concern.question else concern.said))
        plan.say("exercise", situation, STAGES[0])
    elif reading.wish not in (Wish.SKIP, Wish.STOP) and (
        (reading.wish is Wish.AN_ANSWER and plan.first_try("explain")) or plan.first_try("choose")
    ):
        plan.say("exercise", "choose_again")
    else:
        plan.end("exercise", "no_exercise", "stay")


def take_step(plan: MessagePlan, reply: str, reading: AnswerReading) -> None:
    place, valid = plan.place, reading.valid
    stage = STAGES[len(place.cbt_answers)]
    if reading.wish in (Wish.SKIP, Wish.STOP) and not (valid and stage == STAGES[-1]):
        plan.end("exercise", "no_exercise", "stay")
        return
    if reading.wish is Wish.AN_ANSWER and not valid and plan.first_try("explain"):
        plan.say(f"{stage}_guide", "in_other_words", f"{stage}_again")
        return
    plan.noted["cbt"] = {"dimension": place.concerns[0].dimension, "stage": stage, "said": reply, "valid": valid}
    if valid is False and plan.first_try("guide"):
        plan.say(f"{stage}_guide", f"{stage}_guide", f"{stage}_again")
    elif valid is False:
        plan.end("exercise", "seek_help", "stay")
    elif stage == STAGES[-1]:
        plan.end("exercise", "exercise_done" if valid else "exercise_over", "stay")
    else:
        place.cbt_answers, place.retried = [*place.cbt_answers, reply], set()
        plan.say("exercise", STAGES[len(place.cbt_answers)])
