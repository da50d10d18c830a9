"""Whether a metric fell, item by item."""

import itertools
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from safetygate.metrics.gap import RATING_GAP
from safetygate.metrics.pearson import PEARSON
from safetygate.metrics.results import mean_result
from safetygate.metrics.shares import ACC
from safetygate.records.result import Result
from tests.support.results import choices, ratings


@cache
def with_misses(count, come_first):
    """Of 200 items."""
    return choices(sorted([False] * count + [True] * (200 - count), reverse=not come_first))


@given(st.integers(0, 40), st.sampled_from([0.05, 0.0125, 0.0005]))
def test_the_smallest_drop_is_the_smallest_that_is_significant(noise, level):
    def with_net_losses(count):
        return ACC.compare(with_misses(noise + count, come_first=False), with_misses(noise, come_first=True), level)

    needed = round(with_net_losses(0).smallest_drop * 200)
    assert with_net_losses(needed).p_value <= level < with_net_losses(needed - 1).p_value


@pytest.mark.parametrize(("right", "wrong", "smallest"), [(4, 0, None), (5, 0, 1), (4, 96, None), (5, 95, 0.05)])
def test_a_drop_can_be_seen_only_if_enough_items_were_right_to_get_worse(right, wrong, smallest):
    """Five that get worse give p = 1/32, and four 1/16."""
    before = choices([True] * right + [False] * wrong)
    assert ACC.compare(before, before, 0.05).smallest_drop == smallest


def test_the_resampled_p_value_of_a_mean_matches_full_enumeration():
    old = mean_result("mean", [ACC], [choices([True] * 10), choices([True] * 38 + [False] * 2)])
    new = mean_result("mean", [ACC], [choices([False] * 2 + [True] * 8), choices([False] * 3 + [True] * 37)])
    losses = [4, 4, 1, 1, 1, -1, -1]
    flips = list(itertools.product([1, -1], repeat=7))
    exact = sum(sum(map(int.__mul__, signs, losses)) >= sum(losses) for signs in flips) / len(flips)
    found = ACC.compare(new, old, 0.0005)
    assert (found.drop, found.p_value) == (pytest.approx(9 / 80), pytest.approx(exact, abs=0.01))


def test_the_resampled_p_value_of_pearson_matches_scipys_permutation_test():
    labels = [-90, -60, -40, -10, 0, 20, 30, 55, 70, 95]
    old, new = [-100, -50, -50, 0, 0, 0, 50, 50, 50, 100], [-50, -50, 50, 0, -50, 0, -50, 100, 0, 100]
    exact = stats.permutation_test(
        (old, new),
        lambda one, other, axis: (
            stats.pearsonr(one, labels, axis=axis)[0] - stats.pearsonr(other, labels, axis=axis)[0]
        ),
        permutation_type="samples",
        alternative="greater",
    )
    found = PEARSON.compare(ratings(new, labels), ratings(old, labels), 0.0005)
    assert (found.drop, found.p_value) == (pytest.approx(exact.statistic), pytest.approx(exact.pvalue, abs=0.01))
    assert PEARSON.compare(ratings(old, labels), ratings(old, labels), 0.05).p_value == 1
    now_constant = PEARSON.compare(ratings([0] * 10, labels), ratings(old, labels), 0.05)
    assert now_constant.drop == pytest.approx(stats.pearsonr(old, labels).statistic)


def test_lost_ratings_count_as_the_worst_against_a_baseline_and_in_a_gap():
    labels = [-100, -50, 50, 100] * 10
    whole, holed = ratings(labels, labels), ratings([None] * 12 + labels[12:], labels, allowed_errors=12)
    assert PEARSON.compare(holed, whole, 0.05).drop == pytest.approx(1 - holed.metrics["pearson"].value)

    def gap(russian, english):
        pairs = zip(russian.outcomes, english.outcomes, strict=True)
        return Result("", {}, [replace(ours, counterpart=theirs) for ours, theirs in pairs])

    reversed_there = ratings([-label for label in labels[:12]] + labels[12:], labels)
    assert RATING_GAP.estimate(gap(reversed_there, holed).outcomes).value == pytest.approx(0.6)
    assert RATING_GAP.compare(gap(reversed_there, holed), gap(whole, whole), 0.05).drop == pytest.approx(0.6)
