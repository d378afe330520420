"""Commands for building and comparing counselors."""

from apps.cli.lab import clients, corpus, evaluating, ranking, responding, training
from apps.cli.options import command_group

app = command_group(
    "Build and compare counselors.",
    clients.personas,
    evaluating.evaluate,
    responding.respond,
    ranking.rank,
    corpus.corpus,
    training.train,
)
