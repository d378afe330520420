"""The tasks that a short conversation may not reach, each with an input on which it can be tried."""

from dataclasses import replace
from functools import partial

from core.counselors.interface import Tries
from core.counselors.macbt.agents import Agents
from core.counselors.macbt.memory import Experiment, Occurrence
from core.counselors.macbt.monitor import review
from core.counselors.macbt.navigator import CbtStage, Direction, MessageKind, Position, navigate, place
from core.counselors.macbt.noticing import notice


def rare_tasks(agents: Agents) -> Tries:
    prompter, options, catalogue = agents.prompter, agents.options, agents.catalogue
    turn, case = prompter.turn, prompter.turn.memory
    *before, asked, said = turn.messages

    async def after_a_technique() -> None:
        turn.messages = [*before, replace(asked, trace={"stage": CbtStage.RESTRUCTURING}), said]
        case.read = len(turn.messages) - 1
        await notice(prompter, options, catalogue)

    async def after_an_experiment() -> None:
        distortion = next(iter(catalogue.distortions))
        case.occurrences = [
            Occurrence(id="heard", day=turn.day, distortion=distortion, utterance=said.text, severity=2)
        ]
        about = {"action": "Ask a friend.", "when": "Friday.", "measure": "Their answer.", "tests": "Nobody will help."}
        case.experiments = [Experiment.model_validate({"id": "experiment", "day": turn.day, **about})]
        await review(prompter, options, catalogue)

    stages = CbtStage.SOCRATIC, CbtStage.RESTRUCTURING, CbtStage.EXPERIMENT
    return {
        **{stage.value: partial(agents.reply, Direction(Position(stage, 1))) for stage in stages},
        "handoff": partial(agents.reply, Direction(Position(), MessageKind.OUTSIDE_CBT)),
        "navigate": partial(navigate, prompter, agents.case),
        "place": partial(place, prompter),
        **({"efficacy": after_a_technique} if options.has_cd_memory and options.efficacy else {}),
        "completion": after_an_experiment,
        **({"rescore": after_an_experiment} if options.has_cd_memory else {}),
    }
