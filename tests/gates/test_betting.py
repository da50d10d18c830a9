"""The p-values that a fast run may stop on."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from safetygate.gates.early.betting import p_of_mean_above, p_of_mean_below, p_of_real_drop

CHANGES = st.lists(st.sampled_from([-1, -0.5, 0, 0, 0, 1]), max_size=60)


@given(CHANGES, st.integers(0, 100), st.floats(0, 1), st.floats(0, 1))
def test_a_higher_limit_is_never_harder_to_stay_below(changes, unseen, one, other):
    low, high = (p_of_mean_below(limit, changes, len(changes) + unseen) for limit in sorted((one, other)))
    assert 0 <= high <= low + 1e-9 <= 1 + 1e-9


@given(CHANGES.filter(bool), st.integers(0, 20), st.floats(0, 1))
def test_only_what_the_unseen_items_can_not_undo_is_certain(changes, unseen, limit):
    size = len(changes) + unseen
    if abs(room := limit * size - sum(changes) - unseen) > 1e-6:
        assert (p_of_mean_below(limit, changes, size) == 0) == (room > 0)


def _ever_reaches(level, p_value, changes):
    return any(p_value(changes[:seen]) <= level for seen in range(5, len(changes) + 1, 5))


@pytest.mark.parametrize("p_of_mean", [p_of_mean_below, p_of_mean_above])
def test_a_mean_that_is_at_the_limit_is_seldom_shown_to_be_off_it_however_often_one_looks(p_of_mean):
    generator, population = random.Random(1), [1] * 15 + [-1] * 5 + [0] * 180
    orders = (generator.sample(population, 200) for _ in range(150))
    assert 0 < sum(_ever_reaches(0.1, lambda seen: p_of_mean(0.05, seen, 200), each) for each in orders) <= 15


@pytest.mark.parametrize(("worse", "least", "most"), [(10, 1, 15), (30, 140, 150)])
def test_a_drop_is_shown_if_it_is_real_and_seldom_otherwise(worse, least, most):
    generator = random.Random(2)
    runs = (generator.choices([1, -1, 0], [worse, 10, 80], k=200) for _ in range(150))
    assert least <= sum(_ever_reaches(0.1, p_of_real_drop, each) for each in runs) <= most
