"""Commands for building and comparing counselors."""

from apps.cli.lab import clients, corpus, evaluate, rank, respond, train
from apps.cli.options import command_group

app = command_group(
    "Build and compare counselors.",
    clients.personas,
    evaluate.evaluate,
    respond.respond,
    rank.rank,
    corpus.corpus,
    train.train,
)
