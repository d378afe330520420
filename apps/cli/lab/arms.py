"""What the commands that try several of a study's arms share."""

from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.output import tell
from core.errors import InputError

if TYPE_CHECKING:
    from study_protocol.protocol import Protocol

_HELP = "An arm to try. Repeatable. Default: all. The reference is the protocol's, or else the first named."
Arms = Annotated[list[str] | None, typer.Option("--arm", help=_HELP)]


def chosen_arms(protocol: "Protocol", named: list[str] | None) -> list[str]:
    """The reference comes first."""
    from core.files.reading import suggest

    for name in named or ():
        if name not in protocol.arms:
            raise InputError(f"The protocol has no arm '{name}'. {suggest(name, protocol.arms)}")
    return sorted(dict.fromkeys(named or protocol.arms), key=lambda name: name != protocol.reference_arm)


def warn_of_models(protocol: "Protocol", arms: list[str], *, judged: bool) -> None:
    if dry := [name for name in arms if (protocol.arms[name].model or protocol.model).is_dry_run]:
        tell(f"On dry-run, so only placeholder text was scored: {', '.join(dry)}.")
    if judged and protocol.judge_model.is_bundled:
        tell("A model this small cannot judge. Name a larger one under 'judge' in the protocol.")
    elif judged and protocol.judge_model.is_small:
        tell("The judge is treated as small. Name a larger one under 'judge', or give a capable one `small: false`.")
