"""What every command that collects data does first."""

from typing import TYPE_CHECKING

from apps.cli.output import tell

if TYPE_CHECKING:
    from study_protocol.study import Study


def bring_into_force(study: "Study") -> None:
    from study_protocol.audit import COMMAND_LINE
    from study_protocol.operations.amendments import adopt
    from study_protocol.study import wall_clock

    if change := adopt(study, COMMAND_LINE, wall_clock()):
        tell(f"This is a new version of the protocol:\n{change}")
