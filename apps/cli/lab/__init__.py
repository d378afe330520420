"""Commands for building and comparing counselors."""

from apps.cli.lab import arms, clients, rank, training
from apps.cli.options import command_group

app = command_group(
    "Build and compare counselors.",
    clients.personas,
    arms.evaluate,
    arms.respond,
    rank.rank,
    training.corpus,
    training.train,
)
