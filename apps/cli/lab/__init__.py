"""Commands for building and comparing counselors."""

import typer

from apps.cli.lab import clients, corpus, evaluating, ranking, responding, training

app = typer.Typer(help="Build and compare counselors.", no_args_is_help=True, rich_markup_mode=None)
for command in (clients.personas, evaluating.evaluate, responding.respond, ranking.rank, corpus.corpus, training.train):
    app.command()(command)
