"""The paper's questioner: epsilon-greedy Q-learning, in which a state is the last question and an action the next."""

from collections.abc import Collection, Mapping, Sequence
from random import Random

from core.counselors.caiti.dimensions import COUNT, Dimension

START, END = 0, COUNT + 1
LEARNING_RATE, DISCOUNT, EPSILON = 0.1, 0.9, 0.9
Table = list[list[float]]


def first_table(dimensions: Mapping[int, Dimension]) -> Table:
    """39 states by 39 actions. Nothing follows the end."""
    row = [0.0, *(each.importance for each in dimensions.values()), 0.0]
    return [*(list(row) for _ in range(END)), [0.0] * len(row)]


def choose(q: Table, state: int, left: Sequence[int], chance: Random) -> int:
    """The best of the dimensions that are `left` with probability `EPSILON`, and otherwise any of them."""
    if not left:
        return END
    return max(left, key=q[state].__getitem__) if chance.random() < EPSILON else chance.choice(left)


def learn(q: Table, steps: Sequence[tuple[int, int | None]], open_to: Collection[int], *, shared: bool) -> Table:
    """The table after a visit's `steps`: each dimension in turn, with its score as the reward, or None if it had none.

    What a dimension scores does not depend on which came before it, so if `shared`, each step teaches every state.
    """
    q, state, left = [list(row) for row in q], START, set(open_to)
    for action, reward in steps:
        left.discard(action)
        if reward is not None:
            target = reward + DISCOUNT * max((q[action][later] for later in left), default=0)
            for row in q[:END] if shared else [q[state]]:
                row[action] = round(row[action] + LEARNING_RATE * (target - row[action]), 4)
        state = action
    return q
