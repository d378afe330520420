"""From a person's messages, or a post and its replies, to the frozen copy that raters read, which holds no arm, model, participant or date."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, select

from core.errors import InputError
from study_protocol.privacy.identifiers import personal_terms, written_outside_the_chat
from study_protocol.privacy.redaction import DetailKind, Piece, Term, anonymize, joined, redact
from study_protocol.store.review_tables import Masking, Post, Transcript, Unit
from study_protocol.store.tables import Message, ModelCall, Visit
from study_protocol.study import Study

# A counselor that names itself gives its arm away.
SYSTEMS = (
    *("CA+", "caplus", "CaiTI", "MACBT", "MentalAgora", "Agora"),
    *("ChatGPT", "GPT", "OpenAI", "Claude", "Anthropic", "Gemini", "DeepSeek", "Qwen", "SmolLM"),
)


@dataclass(frozen=True)
class MaskedLine:
    day: int
    role: str
    pieces: Sequence[Piece]

    @property
    def original(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def frozen(self) -> dict[str, str]:
        return {"day": str(self.day), "role": self.role, "text": joined(self.pieces)}


def known_terms(session: Session, who: str) -> tuple[list[Term], list[str]]:
    """What to hide and what to leave: from their contact and roster row, the models' names, and the experimenter's changes."""
    models = session.exec(select(ModelCall.model).join(Visit).where(Visit.participant_id == who).distinct()).all()
    known, changes = personal_terms(session, who) + _system_terms(models), session.get(Masking, who)
    return _changed(known, changes) if changes else (known, [])


def _system_terms(names: Sequence[str]) -> list[Term]:
    """A model's or an arm's name that could be an ordinary word, such as "control", is left."""
    coined = (name for name in names if re.search(r"[\d_]", name) and not name.isdigit())
    return [Term(name, DetailKind.ORGANIZATION) for name in (*SYSTEMS, *coined)]


def _changed(known: Sequence[Term], changes: Masking | Post) -> tuple[list[Term], list[str]]:
    undone = {text.casefold() for text in changes.keep}
    added = [Term(text, DetailKind(label)) for text, label in changes.hide.items()]
    return [*(term for term in known if term.text.casefold() not in undone), *added], changes.keep


def masked_together(session: Session, who: str, texts: Sequence[str]) -> list[list[Piece]]:
    """`texts` begin with all of their messages. What was written outside the chat is read for its names too."""
    hide, keep = known_terms(session, who)
    return anonymize([*texts, *written_outside_the_chat(session, who)], hide=hide, keep=keep)[: len(texts)]


def masked_comments(session: Session, post_id: str, comments: Sequence[str]) -> list[str]:
    """What raters wrote on a post, masked together with it."""
    post = session.get_one(Post, post_id)
    hide, keep = _changed(_system_terms(post.arms), post)
    return redact([post.text, *post.replies, *comments], hide=hide, keep=keep)[1 + len(post.replies) :]


def masked_lines(session: Session, transcript: Transcript) -> list[MaskedLine]:
    """All of the person's days are read, so that a name found on one is masked on every other, and alike."""
    who = transcript.participant_id
    said = select(Visit.day, Message.role, Message.text).join(Message).where(Visit.participant_id == who)
    rows = session.exec(said.order_by(col(Visit.day), col(Message.position))).all()
    masked = masked_together(session, who, [text for *_, text in rows])
    lines = (MaskedLine(day, role, pieces) for (day, role, _), pieces in zip(rows, masked, strict=True))
    return [line for line in lines if (transcript.day or 0) <= line.day <= transcript.last_day]


def _to_freeze(session: Session, held: Transcript | Post) -> list[MaskedLine]:
    """A post is read together with its replies, so that a name has the same placeholder in all."""
    if isinstance(held, Transcript):
        return masked_lines(session, held)
    hide, keep = _changed(_system_terms(held.arms), held)
    post, *replies = anonymize([held.text, *held.replies], hide=hide, keep=keep)
    return [MaskedLine(0, "post", post), *(MaskedLine(0, "reply", each) for each in replies)]


def posts_of(study: Study, round_id: int) -> Sequence[Post]:
    with study.db.read() as session:
        return session.exec(select(Post).join(Unit).where(Unit.round_id == round_id).order_by(col(Post.id))).all()


def transcripts_of(study: Study, round_id: int) -> Sequence[Transcript]:
    query = select(Transcript).join(Unit).where(Unit.round_id == round_id).order_by(col(Transcript.id))
    with study.db.read() as session:
        return session.exec(query).all()


def preview(study: Study, held: Transcript | Post) -> list[MaskedLine]:
    with study.db.read() as session:
        return _to_freeze(session, held)


def change_masking(study: Study, who: str, *, hide: Sequence[Term] = (), keep: Collection[str] = ()) -> None:
    """`who` is a participant or a post. The later of hiding and keeping a text wins. Released copies do not change."""
    hidden, kept = {term.text.casefold() for term in hide}, {text.casefold() for text in keep}
    with study.db.write() as session:
        changes: Masking | Post = (
            session.get(Post, who, with_for_update=True)
            or session.get(Masking, who, with_for_update=True)
            or Masking(participant_id=who)
        )
        labels = changes.hide | {term.text: str(term.label) for term in hide}
        changes.hide = {text: label for text, label in labels.items() if text.casefold() not in kept}
        changes.keep = sorted({*(text.casefold() for text in changes.keep), *kept} - hidden)
        session.add(changes)


def release(study: Study, transcript_id: str, by: str | None, now: datetime) -> list[dict[str, str]]:
    with study.db.read() as session:
        lines = [line.frozen for line in _to_freeze(session, _still_there(session, transcript_id))]
    with study.db.write() as session:
        transcript = _still_there(session, transcript_id, lock=True)
        if transcript.lines is None:
            transcript.lines, transcript.released_at, transcript.released_by = lines, now, by
        return transcript.lines


def take_back(study: Study, transcript_id: str) -> None:
    """To mask something that was missed. Ratings and notes are kept, and raters see it again once it is released."""
    with study.db.write() as session:
        transcript = _still_there(session, transcript_id, lock=True)
        transcript.lines = transcript.released_at = transcript.released_by = None


def _still_there(session: Session, transcript_id: str, *, lock: bool = False) -> Transcript | Post:
    if transcript := session.get(Transcript, transcript_id, with_for_update=lock or None):
        return transcript
    if post := session.get(Post, transcript_id, with_for_update=lock or None):
        return post
    raise InputError("This has been erased. Please reload the page.")


def term_to_hide(lines: Sequence[MaskedLine], text: str, label: DetailKind) -> Term:
    term, originals = Term(text.strip(), label), [line.original for line in lines]
    before, after = anonymize(originals), anonymize(originals, hide=[term]) if term.text else []
    masked = (piece.text.casefold() for pieces in after for piece in pieces if piece.placeholder)
    if not term.text or (before == after and not any(term.text.casefold() in each for each in masked)):
        raise InputError("That would mask nothing. Copy whole words exactly as they stand in the text.")
    return term
