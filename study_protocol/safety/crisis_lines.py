"""Which of the protocol's crisis lines are a person's own."""

import re
from contextlib import suppress
from functools import cache

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from sqlmodel import Session

from study_protocol.protocol import Protocol
from study_protocol.protocol.safety import CrisisLine
from study_protocol.store.safety_tables import Contact
from study_protocol.store.tables import Participant
from study_protocol.study import Study


def lines_of(study: Study, who: str) -> list[CrisisLine]:
    with study.db.read() as session:
        return own_lines(study.protocol, session, session.get_one(Participant, who))


def own_lines(protocol: Protocol, session: Session, person: Participant) -> list[CrisisLine]:
    """By the place that they gave, or else their time zone's country. Failing that, the lines that name no country."""
    lines, contact = protocol.safety.crisis_lines, session.get(Contact, person.id)
    if given := [line for line in lines if contact and line.place == contact.country]:
        return given
    served = [(line, countries_in(line.place, protocol.language)) for line in lines]
    country = _country_of(person.time_zone)
    anywhere = [line for line, countries in served if not countries]
    if country is None:  # a browser that hides its zone says UTC
        country = _country_of(protocol.time_zone)
        return [line for line, countries in served if country in countries] or list(
            dict.fromkeys([lines[0], *anywhere])
        )
    return [line for line, countries in served if country in countries] or anywhere or [lines[0]]


@cache
def countries_in(place: str, language: str) -> frozenset[str]:
    """The codes of those that it names, in English or the study's language, or by a short form such as UK."""
    names = [*Locale("en").territories.items(), ("GB", "UK"), ("US", "US"), ("US", "USA")]
    with suppress(UnknownLocaleError, ValueError):
        names += Locale.parse(language.replace("-", "_")).territories.items()
    return frozenset(
        code
        for code, name in names
        if code.isalpha() and name in place and re.search(rf"(?a)(?<!\w){re.escape(name)}(?!\w)", place)
    )


def _country_of(zone: str) -> str | None:
    territories, aliases = get_global("zone_territories"), get_global("zone_aliases")
    code: str | None = territories.get(zone) or territories.get(aliases.get(zone, ""))
    return None if code in ("001", "ZZ") else code
