"""Drawing a matched sample, and sharing it among raters."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random

from core.errors import InputError


@dataclass(frozen=True)
class Candidate:
    id: str
    arm: str
    levels: tuple[str, ...]
    days: tuple[int, ...]


def draw_sample(candidates: Sequence[Candidate], per_arm: int, chance: Random) -> tuple[list[Candidate], int]:
    """One person from every arm at a time, alike on their levels. Also gives how many had no exact match.

    Among profiles that match equally well, the least used comes first, so that the sample is varied too.
    """
    pools: dict[str, list[Candidate]] = {}
    for candidate in chance.sample(list(candidates), len(candidates)):
        pools.setdefault(candidate.arm, []).append(candidate)
    if short := [len(pool) for pool in pools.values() if len(pool) < per_arm]:
        raise InputError(
            f"One arm has only {min(short)} people with a finished conversation. Ask for that many or fewer."
        )
    sample, used, unmatched = [], Counter[tuple[str, ...]](), 0
    for _ in range(per_arm):
        profiles = dict.fromkeys(each.levels for pool in pools.values() for each in pool)
        matches = {profile: _nearest(pools, profile) for profile in profiles}
        best = min(profiles, key=lambda profile: (sum(_distance(m, profile) for m in matches[profile]), used[profile]))
        used[best] += 1
        for match in matches[best]:
            pools[match.arm].remove(match)
            sample.append(match)
            unmatched += match.levels != best
    return sample, unmatched


def _nearest(pools: Mapping[str, Sequence[Candidate]], profile: tuple[str, ...]) -> list[Candidate]:
    return [min(pool, key=lambda each: _distance(each, profile)) for pool in pools.values()]


def _distance(candidate: Candidate, profile: tuple[str, ...]) -> int:
    return sum(theirs != wanted for theirs, wanted in zip(candidate.levels, profile, strict=True))


def share_out(arms: Sequence[str], raters: Sequence[str], each: int, chance: Random) -> list[list[str]]:
    """`each` raters for every unit, given the units' arms. Loads differ by one at most; arms and pairings even out."""
    if not 1 <= each <= len(raters):
        raise InputError(f"{each} raters for each were asked for, and {len(raters)} have been invited. Invite more.")
    load, of_arm, paired = Counter[str](), Counter[tuple[str, str]](), Counter[frozenset[str]]()
    shares: list[list[str]] = [[] for _ in arms]
    for index, arm in sorted(enumerate(arms), key=lambda unit: unit[1]):
        team = shares[index]
        while len(team) < each:
            free = [rater for rater in chance.sample(list(raters), len(raters)) if rater not in team]
            costs = [(load[r], of_arm[r, arm], sum(paired[frozenset((r, other))] for other in team)) for r in free]
            team.append(free[costs.index(min(costs))])
        load.update(team)
        of_arm.update((rater, arm) for rater in team)
        paired.update(map(frozenset, combinations(team, 2)))
    return shares
