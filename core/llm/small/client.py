"""The prompt of a simulated client. Given a whole persona, a small model recites it, secret and all."""

from collections.abc import Sequence

from core.llm.answers import clip
from core.llm.prompt import Chat, Prompt, Templates
from core.llm.small import PROMPTS

TEMPLATES = Templates(PROMPTS / "clients")
_VISITS_REMEMBERED = 2
_LINE_REMEMBERED = 200
_MESSAGES_BEFORE_TRUST = 10


def paced_prompt(
    facts: Sequence[str], secret: str, manner: str, visits: Sequence[Sequence[Chat]], language: str
) -> Prompt:
    """It gains a fact with each message. The last of `visits` is today's, and the client is their assistant."""
    *earlier, today = visits
    sent = [sum(chat.role == "assistant" for chat in visit) for visit in visits]
    known, new = _due(list(facts), secret, sent)
    gists = [_gist(visit) for visit in earlier[-_VISITS_REMEMBERED:]]
    system = TEMPLATES.render("system", known=known, manner=manner, visits=gists, language=language)
    note = TEMPLATES.render("turn", new=new, manner=manner, returning=bool(earlier) and not sent[-1])
    # Unless the other side is labelled, it takes that for someone who has come for help.
    history = [chat if chat.role == "assistant" else Chat("user", f'Counselor: "{chat.text}"') for chat in today]
    return Prompt(system, history, note, max_tokens=100)


def _due(waiting: list[str], secret: str, sent: Sequence[int]) -> tuple[list[str], str]:
    """What has come up so far, and what comes up now, given how many messages were sent in each visit."""
    told, new = list[str](), ""
    for visit, count in enumerate(sent):
        for turn in range(count + (visit == len(sent) - 1)):
            if secret and (turn >= _MESSAGES_BEFORE_TRUST or (visit and turn) or visit > 1):
                new, secret = secret, ""
            else:
                new = waiting.pop(0) if waiting else ""
            told += [new] * bool(new)
    return told, new


def _gist(visit: Sequence[Chat]) -> list[tuple[str, str]]:
    """How it ended, which is where anything was agreed."""
    return [(chat.role, clip(chat.text, _LINE_REMEMBERED)) for chat in visit[-4:]]
