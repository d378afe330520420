"""The command that answers a file of posts with a study's arms, and scores the replies."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from apps.cli.lab.arms import Arms, chosen_arms, warn_of_models
from apps.cli.options import Encoding, Folder, Json
from apps.cli.output import print_rows, rows_of, stages, tell
from core.errors import InputError, ModelError

_FILE_HELP = "A table with the column post, and optionally reference and id."
_OUT_HELP = "For the replies and scores. Default: DIR/responses."
_BERT_HELP = "The model for BERTScore. Default: the library's for the study's language, such as roberta-large."


def respond(
    folder: Folder,
    file: Annotated[Path, typer.Argument(metavar="FILE", help=_FILE_HELP, show_default=False)],
    arm: Arms = None,
    posts: Annotated[int | None, typer.Option(min=1, help="Use only the first so many posts.")] = None,
    judge: Annotated[bool, typer.Option(help="Have the protocol's judge model score the replies.")] = True,
    bertscore: Annotated[bool, typer.Option(help="Compute BERTScore, if the train extra is installed.")] = True,
    bertscore_model: Annotated[str | None, typer.Option(metavar="NAME", help=_BERT_HELP)] = None,
    out: Annotated[Path | None, typer.Option(metavar="FOLDER", help=_OUT_HELP)] = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Answer each post with each arm, and score the replies. A rerun does only what is missing."""
    import asyncio

    from core.judge.references import BertScore
    from core.llm import Models
    from study_protocol.analysis.export.formats import write_csv
    from study_protocol.lab.evaluation.posts import read_posts
    from study_protocol.lab.evaluation.responding import ArmResult, Responding
    from study_protocol.lab.evaluation.summary import replies_table, summarize_replies
    from study_protocol.protocol import load_design

    design, out, asked = load_design(folder), out or folder / "responses", read_posts(file, encoding)
    protocol, arms = design.protocol, chosen_arms(design.protocol, arm)
    if posts and posts > len(asked):
        raise InputError(f"--posts {posts}: {file} has only {len(asked)} different posts.")
    asked = asked[:posts]
    if not any(post.references for post in asked):
        tell(f"{file} has no answers in a column named 'reference', so there is no BLEU, ROUGE or BERTScore.")
    elif bertscore and not (bertscore := BertScore.is_installed()):
        tell("BERTScore and the two means need the `train` extra: python3 scripts/install.py train")
    if judge and protocol.judge_model.is_dry_run:
        judge = False
        tell("dry-run cannot judge, so nothing is judged. Name a real model under 'judge' in the protocol.")
    scorer = BertScore(protocol.language, bertscore_model) if bertscore else None
    run = Responding(design, Models(folder), arms, asked, out)

    def save(answered: list[ArmResult]) -> None:
        try:
            with (out / "replies.csv").open("wb") as table:
                write_csv(replies_table(answered), table)
        except OSError as error:
            raise InputError(f"Cannot write {out / 'replies.csv'}: {error.strerror}. Close it, and rerun.") from None

    async def work() -> list[ArmResult]:
        async with run.models:
            answered = await run.answer()
            try:
                run.compare_words(answered)
                if scorer:
                    await run.compare_meaning(answered, scorer)
                if judge:
                    await run.judge(answered)
            finally:
                save(answered)
            return answered

    with stages() as run.progress:
        answered = asyncio.run(work())
    for (what, problem), count in run.failures.items():
        tell(f"{what}: {count} failed. They count as missing, and a rerun tries them again. {problem}")
    if not any(each.reply for each in answered):
        raise ModelError("No post was answered.")
    print_rows(rows_of(summarize_replies(answered, arms)), as_json)
    for name, count in Counter(it.arm for it in answered if it.reply and it.reply.trace.get("fallbacks")).items():
        tell(f"{name}: {count} of {len(asked)} replies were written after a step failed. See the column 'fallbacks'.")
    judged = f" The judge was {protocol.judge_model.name}." if judge else ""
    tell(f"These scores are no evidence of helping people.{judged} Read the replies in {out / 'replies.csv'}.")
    warn_of_models(protocol, arms, judged=judge)
