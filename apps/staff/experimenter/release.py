"""The experimenter's check of each transcript's or post's masking, and its release to raters."""

import asyncio
from collections.abc import Sequence
from html import escape

import streamlit as st

from apps.staff.experimenter.context import ConsoleContext
from apps.staff.literal import literal
from apps.staff.saving import saved
from core.llm import Gateway, Models
from study_protocol.privacy.erasure import erase_post
from study_protocol.privacy.redaction import DetailKind, Piece, Term, terms_by_model, terms_by_ner
from study_protocol.review import transcripts
from study_protocol.review.transcripts import MaskedLine
from study_protocol.store.review_tables import Post, Round, Transcript
from study_protocol.study import Study

_STYLE = "<style>.said p { white-space: pre-wrap; margin: 0 0 .5rem } .said mark { background: var(--caution-tint); color: var(--caution) }</style>"


def show_releasing(context: ConsoleContext, of: Round) -> None:
    study, by = context.study, context.account.id
    found = transcripts.posts_of(study, of.id) if of.ranked_arms else transcripts.transcripts_of(study, of.id)
    held: dict[str, Transcript | Post] = {each.id: each for each in found}
    if not held:
        st.info("Everything in this round has been erased.")
        return
    waiting = [code for code, each in held.items() if each.lines is None]
    st.progress(1 - len(waiting) / len(held), f"{len(held) - len(waiting)} of {len(held)} released")
    text, controls = st.columns([3, 2], gap="medium")
    # The key changes with each release, which moves the choice on to the next transcript that waits.
    code = controls.selectbox(
        "Post" if of.ranked_arms else "Transcript",
        held,
        index=list(held).index(waiting[0]) if waiting else 0,
        format_func=lambda code: code if code in waiting else f"{code} · released",
        key=f"checking-{of.id}-{len(waiting)}-{len(held)}",
    )
    transcript = held[code]
    who = code if isinstance(transcript, Post) else transcript.participant_id
    if transcript.lines is not None:
        _show_lines(text, [(line["role"], escape(line["text"])) for line in transcript.lines])
        controls.write("This is the frozen copy that raters read.")
        controls.button("Take it back", on_click=transcripts.take_back, args=(study, code))
        return
    if st.session_state.get("checking") != code:
        context.log_view(f"a {'post' if of.ranked_arms else 'transcript'} before masking", of=who)
        st.session_state["checking"] = code
    lines = transcripts.preview(study, transcript)
    _show_lines(text, [(line.role, "".join(map(_marked, line.pieces))) for line in lines])
    with controls:
        st.write(
            "Read all of it. Automatic masking misses things, and a story can identify someone with no name in it."
        )
        _edit(study, code, who, lines)
        if st.button("Release to raters", type="primary", key=f"release-{code}"):
            transcripts.release(study, code, by, context.clock())
            st.rerun()
        if of.ranked_arms:
            with st.popover("Erase this post", key=f"erasing-{code}"):
                st.write("Its replies and their ratings go too, for good. Delete it from your own file as well.")
                if st.button("Erase it now", key=f"erase-{code}"):
                    with saved():
                        erase_post(study, code, by, context.clock())
                        st.rerun()


def _marked(piece: Piece) -> str:
    text = escape(piece.text)
    return f"<mark><del>{text}</del> {escape(piece.placeholder)}</mark>" if piece.placeholder else text


def _show_lines(place: st.delta_generator.DeltaGenerator, lines: Sequence[tuple[str, str]]) -> None:
    body = "".join(f"<p><strong>{role.capitalize()}:</strong> {html}</p>" for role, html in lines)
    place.container(height=520).html(f'{_STYLE}<div class="said">{body}</div>')


def _edit(study: Study, code: str, who: str, lines: Sequence[MaskedLine]) -> None:
    texts = [line.original for line in lines]

    def hide(terms: Sequence[Term]) -> None:
        transcripts.change_masking(study, who, hide=terms)
        st.rerun()

    masked = dict.fromkeys(piece.text for line in lines for piece in line.pieces if piece.placeholder)
    key = f"undo-{code}-{hash(tuple(masked))}"
    st.pills(
        "Masked. Click one to undo it" if masked else "Nothing is masked",
        masked,
        format_func=literal,
        key=key,
        on_change=lambda: transcripts.change_masking(study, who, keep=[st.session_state[key] or ""]),
    )
    with (
        st.form(f"mask-{code}", clear_on_submit=True),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        text, label = st.text_input("Also mask"), st.selectbox("As", list(DetailKind), width=140)
        if st.form_submit_button("Mask"):
            with saved():
                hide([transcripts.term_to_hide(lines, text, DetailKind(str(label)))])
    with st.container(horizontal=True):
        if st.button("Look with the name finder"):
            with saved(), st.spinner("Reading…"):
                hide(terms_by_ner(texts))
        if st.button("Look with the chat model"):
            with saved(), st.spinner("Reading…"):
                hide(asyncio.run(_ask_the_model(study, texts)))


async def _ask_the_model(study: Study, texts: Sequence[str]) -> list[Term]:
    async with Models(study.design.folder) as models:
        return await terms_by_model(Gateway(models, study.protocol.model), texts)
