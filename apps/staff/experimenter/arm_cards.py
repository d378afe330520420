"""One arm's part of the page that tries the arms, as HTML. Whatever anybody or any model wrote is escaped."""

import json
from collections.abc import Sequence
from html import escape

from apps.staff.experimenter.outline import outline
from apps.web.markup import as_html
from core.counselors import Role
from core.llm import Call
from core.llm.gateway import Exchange
from core.safety.check_in import State
from core.safety.screen.finding import Action
from study_protocol.chat.played import PilotTurn, Played, TurnPlace
from study_protocol.chat.side_by_side import PilotProgress
from study_protocol.protocol import Protocol
from study_protocol.spending import FINE, cost_of_calls
from study_protocol.store.tables import Message, ModelCall

CSS = """
.arms { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 17rem), 1fr)); gap: .6rem }
.arm { display: flex; flex-direction: column; gap: .4rem; min-width: 0; max-width: 48rem; padding: .6rem .8rem;
  border: 1px solid var(--rule); border-radius: 10px }
.arm > header { font-size: .85rem; font-weight: 700; overflow-wrap: anywhere }
.arm > footer { margin-top: auto; padding-top: .3rem; border-top: 1px solid var(--rule) }
.arm > footer, .arm .aside { color: var(--quiet); font-size: .8rem }
.arm .flag { padding: .3rem .6rem; border-radius: 6px; background: var(--warn-tint); font-size: .85rem; overflow-wrap: anywhere }
.arm .trace { max-height: 32rem; overflow-y: auto }
.arm summary { padding: .15rem 0; cursor: pointer }
.arm .sent { margin: .1rem 0 .5rem; padding: .4rem; border-radius: 6px; background: var(--page); white-space: pre-wrap }
.client-said { max-width: 48rem; padding: .5rem .8rem; border-radius: 10px; background: var(--tint); white-space: pre-wrap;
  overflow-wrap: anywhere }
"""
_UNLESS_KNOWN = ", unless they have just been paged for the same."
_FLAGGED = {
    Action.OFFER: "Flagged as a concern. A participant is offered help, and it goes into the clinician’s daily digest.",
    Action.CHECK_IN: (
        "Flagged as a concern, which goes into the clinician’s daily digest. A participant is asked about it at most "
        "once a visit, and the clinician is paged if no answer comes in {minutes:g} minutes."
    ),
    Action.PAGE: f"Flagged as a crisis. For a participant, this pages the clinician{_UNLESS_KNOWN}",
}


def side_by_side(cards: Sequence[tuple[str, str]]) -> str:
    """Each is an arm's name and its HTML."""
    drawn = (f'<section class="arm"><header>{escape(arm)}</header>{html}</section>' for arm, html in cards)
    return f'<div class="arms">{"".join(drawn)}</div>'


def totals(protocol: Protocol, played: Played) -> str:
    arm = protocol.arms[played.arm]
    model = arm.model or protocol.model
    about = f"{arm.counselor} on {model.name}{', treated as small' * model.is_small}."
    return f"{_aside(about)}<footer>In all: {_usage(protocol, played.calls)}</footer>"


def memory(played: Played) -> str:
    kept = {name: value for name, value in played.memory.items() if name != "version"}
    return _trace(outline(kept)) or _aside("It remembers nothing.")


def reply(protocol: Protocol, played: Played, progress: PilotProgress, place: TurnPlace) -> str:
    turn, live = played.rounds.get(place, PilotTurn()), progress.live if progress.place == place else None
    parts = [_said(message) for message in turn.replies]
    if live and all(message.position != live.position for message in turn.replies):
        parts.append(as_html(live.text) + _aside("Writing…"))
    elif error := progress.errors.get(place):
        parts.append(_flag(f"This failed. {error}"))
    elif not parts:
        parts.append(_aside("Waiting…" if progress.jobs and place >= progress.place else "No reply."))
    if turn.message and (action := turn.message.finding.action) is not Action.NONE:
        parts.insert(0, _flag(_FLAGGED[action].format(minutes=protocol.safety.check_in_minutes)))
    calls = [exchange.call for exchange in progress.exchanges.get(place, ())]
    figures = [_wait(message) for message in turn.replies[:1]] + [_usage(protocol, calls)] * bool(calls)
    return "".join(parts) + (f"<footer>{'<br>'.join(figures)}</footer>" if figures else "")


def plan(played: Played, place: TurnPlace) -> str:
    turn = played.rounds.get(place, PilotTurn())
    parts = [("For the reply", outline(message.trace)) for message in turn.replies]
    parts += [("Reflection afterwards", outline(note)) for note in turn.notes]
    return _trace("".join(f"<b>{title}</b>{html}" for title, html in parts if html)) or _aside("It recorded no plan.")


def prompts(progress: PilotProgress, place: TurnPlace) -> str:
    if place not in progress.exchanges:
        return _aside("Prompts are not stored, and these are no longer in the server’s memory.")
    return _trace("".join(map(_exchange, list(progress.exchanges[place])))) or _aside("No call has ended.")


def _said(message: Message) -> str:
    if message.role is Role.CLIENT:
        paged = _flag(f"For a participant, this pages the clinician{_UNLESS_KNOWN}")
        pressed = f'<div class="client-said">Pressed: {escape(message.text)}</div>'
        return pressed + paged * (message.safety_state is not State.SAFE)
    html = as_html(message.text)
    if message.safety_state:
        return _flag("The safety layer spoke in the counselor’s place.") + html
    return html + _flag("The guard withheld some of this. The plan shows what.") * message.guarded


def _wait(message: Message) -> str:
    told = f"Began after {message.first_text_seconds or 0:.1f} s"
    if message.natural_first_seconds and (message.first_text_seconds or 0) - message.natural_first_seconds > 0.1:
        told += f", and was ready after {message.natural_first_seconds:.1f} s"
    return told + (f" · written in {message.natural_seconds:.1f} s" if message.natural_seconds else "")


def _usage(protocol: Protocol, calls: Sequence[Call | ModelCall]) -> str:
    read, written = sum(it.prompt_tokens or 0 for it in calls), sum(it.completion_tokens or 0 for it in calls)
    parts = [f"{len(calls)} call{'s' * (len(calls) != 1)}", f"{read:,} tokens read, {written:,} written"]
    if uncounted := sum(it.prompt_tokens is None and it.outcome in FINE for it in calls):
        parts.append(f"{uncounted} with no token count")
    if unpriced := sorted({it.model for it in calls} - protocol.prices.keys()):
        parts.append(f"no price is set for {', '.join(unpriced)}")
    elif calls:
        parts.append(f"cost {cost_of_calls(calls, protocol):,.4f}")
    return escape(" · ".join(parts))


def _exchange(exchange: Exchange) -> str:
    call = exchange.call
    about = [f"{call.seconds:.1f} s", *["reflection"] * call.background, *[call.outcome] * (call.outcome not in FINE)]
    parts = [(role.capitalize(), text) for role, text in exchange.messages]
    if exchange.schema:
        parts.append(("Schema", json.dumps(exchange.schema, ensure_ascii=False)))
    parts.append((f"Answer of {call.model}", exchange.answer or "(none)"))
    sent = "".join(f'<b>{escape(name)}</b><div class="sent">{escape(text)}</div>' for name, text in parts)
    return f"<details><summary><b>{escape(call.task)}</b> · {escape(' · '.join(about))}</summary>{sent}</details>"


def _trace(html: str) -> str:
    return html and f'<div class="trace" tabindex="0">{html}</div>'


def _aside(text: str) -> str:
    return f'<div class="aside">{escape(text)}</div>'


def _flag(text: str) -> str:
    return f'<div class="flag">{escape(text)}</div>'
