"""Commands that try a study's arms on simulated clients and on posts."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.lab.clients import ClientBaseUrl, ClientModel, Personas, personas_in
from apps.cli.options import Columns, Encoding, Folder, Json, second_model, table_options
from apps.cli.output import print_rows, rows_of, stages, tell
from core.errors import InputError, ModelError

if TYPE_CHECKING:
    from study_protocol.protocol import Protocol

_ARM_HELP = "An arm to try. Repeatable. Default: all. The reference is the protocol's, or else the first named."
Arms = Annotated[list[str] | None, typer.Option("--arm", help=_ARM_HELP)]
_FILE_HELP = "A table with the column post, and optionally reference and id."
_RESPONSES_HELP = "For the replies and scores. Default: DIR/responses."
_BERT_HELP = "The model for BERTScore. Default: the library's for the study's language, such as roberta-large."
_EVALUATION_HELP = "For the transcripts and judgments. Default: DIR/evaluation."


def evaluate(
    folder: Folder,
    arm: Arms = None,
    personas: Personas = None,
    clients: Annotated[int | None, typer.Option(min=1, help="Use only the first so many personas.")] = None,
    visits: Annotated[int, typer.Option(min=1, max=1000, help="Visits of each client to each arm.")] = 3,
    turns: Annotated[int, typer.Option(min=1, help="Messages that a client sends in a visit.")] = 8,
    client_model: ClientModel = None,
    client_base_url: ClientBaseUrl = None,
    out: Annotated[Path | None, typer.Option(metavar="FOLDER", help=_EVALUATION_HELP)] = None,
    column: Columns = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Try arms on the same simulated clients, and have the judge model score them. A rerun does only what is missing.

    It prints a row for each `dimension` and `arm`. The `mean` score, from 0 to 3, is over `n` clients, with its 95%
    interval from `ci_low` to `ci_high`, and `missing` counts the judgments that it lacks. The `difference` from the
    `reference` is over the `pairs` of one client in both arms, with its interval from `difference_low` to
    `difference_high`. It also writes transcripts.txt, with each score's reason.
    """
    import asyncio

    from core.clients import shipped_personas
    from core.llm import Models
    from study_protocol.lab.evaluation import courses
    from study_protocol.lab.evaluation.summary import summarize, transcripts
    from study_protocol.protocol import load_design

    async def run(out: Path) -> courses.EvaluationResults:
        async with Models(design.folder) as models:
            with stages() as progress:
                return await courses.evaluate(plan, models, out, progress)

    design, out = load_design(folder), out or folder / "evaluation"
    protocol, people = design.protocol, personas_in(personas, encoding, column) if personas else shipped_personas()
    if clients and clients > len(people):
        raise InputError(f"--clients {clients}: there are only {len(people)} personas. Give more with --personas.")
    model = second_model("client", client_model, client_base_url) or protocol.model
    plan = courses.EvaluationPlan(design, (arms := chosen_arms(protocol, arm)), people[:clients], model, visits, turns)
    results = asyncio.run(run(out))
    (out / "transcripts.txt").write_text(transcripts(results), encoding="utf-8")
    for what, failures in (("Courses", results.failed_courses), ("Judgments", results.failed_judgments)):
        for problem, count in Counter(failures).items():
            tell(f"{what} that failed: {count}. They count as missing, and a rerun tries them again. {problem}")
    if not results.judgments:
        raise ModelError("Nothing could be judged.")
    print_rows(rows_of(summarize(plan, results.judgments)), as_json)
    tell(
        f"The clients were simulated by {model.name} and the scores, from 0 to 3, are model-judged by "
        f"{protocol.judge_model.name}. They are no evidence of helping people. Read {out / 'transcripts.txt'}."
    )
    _warn_of_models(protocol, arms, judged=True)


def respond(
    folder: Folder,
    file: Annotated[Path, typer.Argument(metavar="FILE", help=_FILE_HELP, show_default=False)],
    arm: Arms = None,
    posts: Annotated[int | None, typer.Option(min=1, help="Use only the first so many posts.")] = None,
    judge: Annotated[bool, typer.Option(help="Have the protocol's judge model score the replies.")] = True,
    bertscore: Annotated[bool, typer.Option(help="Compute BERTScore, if the train extra is installed.")] = True,
    bertscore_model: Annotated[str | None, typer.Option(metavar="NAME", help=_BERT_HELP)] = None,
    out: Annotated[Path | None, typer.Option(metavar="FOLDER", help=_RESPONSES_HELP)] = None,
    column: Columns = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Answer each post with each arm, and score the replies. A rerun does only what is missing.

    Rows with the same post are one post with several reference answers. It writes replies.csv, with each reply and its
    scores, and prints a row for each `metric` and `arm`, with the other columns of `lab evaluate`.

    bleu_1, rouge_l and bertscore compare a reply with the reference answers, and geometric_mean and harmonic_mean are
    of those three averages. words is its length. The judge gives the items of the rubric reply_quality, from 1 to 5.
    For MentalAgora, it also rates each attribute from 1 to 3, and attribute_mae is the mean distance from the intended
    influences.
    """
    import asyncio

    from core.judge.references import BertScore
    from core.llm import Models
    from study_protocol.analysis.export.formats import write_csv
    from study_protocol.lab.evaluation.responding import ArmResult, Responding, read_posts
    from study_protocol.lab.evaluation.summary import replies_table, summarize_replies
    from study_protocol.protocol import load_design

    design, out = load_design(folder), out or folder / "responses"
    asked = read_posts(file, table_options(encoding, column, ["post", "reference", "id"]))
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
    _warn_of_models(protocol, arms, judged=judge)


def chosen_arms(protocol: "Protocol", named: list[str] | None) -> list[str]:
    """The reference comes first."""
    from core.files.reading import suggest

    for name in named or ():
        if name not in protocol.counselor_arms:
            lacks = (
                f"The arm '{name}' has no counselor" if name in protocol.arms else f"The protocol has no arm '{name}'"
            )
            raise InputError(f"{lacks}. {suggest(name, protocol.counselor_arms)}")
    return sorted(dict.fromkeys(named or protocol.counselor_arms), key=lambda name: name != protocol.reference_arm)


def _warn_of_models(protocol: "Protocol", arms: list[str], *, judged: bool) -> None:
    if dry := [name for name in arms if (protocol.arms[name].model or protocol.model).is_dry_run]:
        tell(f"On dry-run, so only placeholder text was scored: {', '.join(dry)}.")
    if judged and protocol.judge_model.is_bundled:
        tell("A model this small cannot judge. Name a larger one under 'judge' in the protocol.")
    elif judged and protocol.judge_model.is_small:
        tell("The judge is treated as small. Name a larger one under 'judge', or give a capable one `small: false`.")
