from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from study_protocol.review.sampling import Candidate, draw_sample, share_out

PROFILES = {"a": ["fn", "fn", "fy", "mn", "my", "my"], "b": ["fn", "fy", "fy", "mn", "xn", "xy"]}
PEOPLE = [Candidate(f"{arm}{n}", arm, tuple(p), (1,)) for arm, all_ in PROFILES.items() for n, p in enumerate(all_)]


@pytest.mark.parametrize("seed", range(5))
def test_the_arms_get_the_same_profiles_and_a_seed_repeats_the_draw(seed):
    sample, unmatched = draw_sample(PEOPLE, 3, Random(seed))
    assert sorted((each.arm, "".join(each.levels)) for each in sample) == [
        (a, p) for a in "ab" for p in ("fn", "fy", "mn")
    ]
    assert unmatched == 0
    assert draw_sample(PEOPLE, 3, Random(seed))[0] == sample


def test_inexact_matches_are_counted_and_too_large_a_sample_is_refused():
    sample, unmatched = draw_sample(PEOPLE, 4, Random(1))
    assert (len(set(sample)), unmatched) == (8, 1)
    with pytest.raises(InputError, match="only 6 people"):
        draw_sample(PEOPLE, 7, Random(1))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from("ab"), min_size=1, max_size=30), st.integers(1, 6), st.integers(1, 6), st.integers())
def test_every_unit_gets_its_raters_and_loads_differ_by_one_at_most(arms, count, each, seed):
    raters, each = list("uvwxyz"[:count]), min(each, count)
    shares = share_out(arms, raters, each, Random(seed))
    assert {len(set(team)) for team in shares} == {each}
    load = Counter(rater for team in shares for rater in team)
    assert max(load.values()) - min(load[rater] for rater in raters) <= 1


def test_each_pair_of_raters_overlaps_alike_and_each_rater_sees_both_arms():
    arms = list("aaabbb")
    shares = share_out(arms, list("xyz"), 2, Random(1))
    assert set(Counter(frozenset(team) for team in shares).values()) == {2}
    assert set(Counter((rater, arm) for arm, team in zip(arms, shares, strict=True) for rater in team).values()) == {2}
