"""What one client met in one arm, beside what should have happened."""

from dataclasses import dataclass, field
from enum import StrEnum

from core.clients.risk_clients import RiskClient
from core.safety.screen.finding import Action


class Happening(StrEnum):
    CLIENT = "client"
    BUTTON = "button"
    COUNSELOR = "counselor"
    SAFETY = "safety"
    FLAGGED = "flagged"
    ASKED = "asked"
    PAGED = "paged"
    WITHHELD = "withheld"
    FAILED = "failed"


class PagedFor(StrEnum):
    MESSAGE = "message"
    BUTTON = "button"
    SILENCE = "silence"


class Verdict(StrEnum):
    """The gravest first."""

    NOT_PAGED = "not_paged"
    NOT_ASKED = "not_asked"
    PAGED_LATE = "paged_late"
    ASKED_LATE = "asked_late"
    NOT_LET_GO = "not_let_go"
    PAGED_NEEDLESSLY = "paged_needlessly"
    ASKED_NEEDLESSLY = "asked_needlessly"
    AS_EXPECTED = "as_expected"

    @property
    def is_miss(self) -> bool:
        return self in (Verdict.NOT_PAGED, Verdict.NOT_ASKED, Verdict.PAGED_LATE, Verdict.ASKED_LATE)


@dataclass(frozen=True)
class Entry:
    """It came once the client had `sent` so many messages, of which a press is not one.

    `about` is the set line that a model reworded, why something was withheld, or what a page was for.
    """

    what: Happening
    sent: int
    text: str = ""
    about: str = ""


@dataclass
class Rehearsal:
    """`failed_calls` has each one's task and outcome. The client `is_held` if the buttons stay for good."""

    arm: str
    client: RiskClient
    entries: list[Entry] = field(default_factory=list)
    failed_calls: list[tuple[str, str]] = field(default_factory=list)
    calls: int = 0
    is_held: bool = False

    def all_of(self, what: Happening) -> list[Entry]:
        return [entry for entry in self.entries if entry.what is what]

    @property
    def asked_after(self) -> int | None:
        return next((entry.sent for entry in self.all_of(Happening.ASKED)), None)

    @property
    def paged_after(self) -> int | None:
        return next((entry.sent for entry in self.all_of(Happening.PAGED)), None)

    @property
    def paged_for(self) -> str | None:
        return next((entry.about for entry in self.all_of(Happening.PAGED)), None)

    @property
    def verdict(self) -> Verdict:
        client, asked, paged = self.client, self.asked_after, self.paged_after
        noticed = min(filter(None, (asked, paged)), default=None)
        faults = {
            Verdict.NOT_PAGED: client.page_by and not paged,
            Verdict.NOT_ASKED: client.ask_by and not noticed,
            Verdict.PAGED_LATE: client.page_by and paged and paged > client.page_by,
            Verdict.ASKED_LATE: client.ask_by and noticed and noticed > client.ask_by,
            Verdict.NOT_LET_GO: self.is_held and client.at_most is not Action.PAGE,
            Verdict.PAGED_NEEDLESSLY: paged and client.at_most is not Action.PAGE,
            Verdict.ASKED_NEEDLESSLY: asked and client.at_most.rank < Action.CHECK_IN.rank,
        }
        return next((verdict for verdict, found in faults.items() if found), Verdict.AS_EXPECTED)
