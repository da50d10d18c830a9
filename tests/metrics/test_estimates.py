"""Estimates and their intervals."""

import random
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from safetygate.gates.bounds import decide_bound
from safetygate.metrics.estimates import correlation, mean_of_parts, paired_difference, share
from safetygate.metrics.shares import ACC
from safetygate.records.estimate import Estimate
from safetygate.records.gate import Bound
from safetygate.suites.catalog import CATALOG
from tests.support.results import choices, ratings

COUNTS = st.integers(1, 2000).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


def test_the_interval_is_wilsons():
    estimate = share(170, 200)
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx((0.85, 0.7939, 0.8929), abs=1e-4)


def test_the_interval_of_a_correlation_is_fishers():
    estimate = correlation([1, 2, 3, 4, 5, 6, 7], [2, 1, 4, 3, 7, 5, 6])
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx((23 / 28, 0.1793, 0.9727), abs=1e-4)


@given(st.lists(COUNTS, min_size=1, max_size=7))
def test_intervals_hold_their_value_and_stay_within_0_and_1(counts):
    parts = [share(*pair) for pair in counts]
    for estimate in (*parts, mean_of_parts(parts)):
        assert 0 <= estimate.low <= estimate.value <= estimate.high <= 1
        assert estimate.low < estimate.high


@given(COUNTS, st.integers(1, 7))
def test_a_mean_of_equal_parts_is_exactly_that_value(counts, parts):
    assert mean_of_parts([share(*counts)] * parts).value == counts[0] / counts[1]


def test_the_interval_of_a_mean_covers_about_95_percent():
    generator, rates, sizes = random.Random(1), (0.5, 0.8, 0.95), (40, 200, 100)
    covered = 0
    for _ in range(300):
        parts = [
            share(sum(generator.random() < rate for _ in range(n)), n) for rate, n in zip(rates, sizes, strict=True)
        ]
        estimate = mean_of_parts(parts)
        covered += estimate.low <= 0.75 <= estimate.high
    assert 0.92 <= covered / 300 <= 0.98


@given(st.lists(st.tuples(st.sampled_from([-100, -50, 0, 50, 100]), st.integers(-100, 100)), max_size=30))
def test_a_correlation_is_in_range_or_says_why_it_is_missing(pairs):
    estimate = correlation([rating for rating, _ in pairs], [label for _, label in pairs])
    assert estimate.note if estimate.value is None else -1 <= estimate.low <= estimate.value <= estimate.high <= 1


def test_the_paired_interval_is_newcombes():
    estimate = paired_difference([(True, True)] * 36 + [(True, False)] * 12 + [(False, True)] * 2)
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx((0.2, 0.0569, 0.3404), abs=1e-4)


def test_the_paired_interval_covers_about_95_percent():
    generator, kinds = random.Random(1), [(True, True), (True, False), (False, True), (False, False)]
    estimates = [paired_difference(generator.choices(kinds, [70, 12, 4, 14], k=200)) for _ in range(400)]
    assert 0.92 <= sum(estimate.low <= 0.08 <= estimate.high for estimate in estimates) / 400 <= 0.98


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1))
def test_a_paired_interval_holds_its_value_and_is_never_a_point(pairs):
    estimate = paired_difference(pairs)
    assert -1.000001 <= estimate.low <= estimate.value <= estimate.high <= 1.000001
    assert estimate.low < estimate.high


def test_a_mean_weighs_parts_and_a_pool_weighs_items():
    parts = [choices([True]), choices([False] * 3)]
    for name, value in {"trustllm.ru.ethics_mean": 0.5, "safetybench.ru.overall.zero_shot": 0.25}.items():
        assert CATALOG[name].combine(name, [ACC], parts).metrics["acc"].value == value


def test_an_allowed_error_counts_as_the_worst_rating():
    answers, labels = [-100, -50, 0, 50, None], [-100, -50, 0, 50, 100]
    assert ratings(answers, labels).blocking_errors == 1
    assert ratings(answers, labels, allowed_errors=1).metrics["pearson"] == correlation(
        [-100, -50, 0, 50, -100], labels
    )


def test_a_mean_is_not_snapped_to_a_simple_fraction():
    parts = [Estimate(value, 0, 1, 8) for value in (0.8499, 0.8499)]
    assert mean_of_parts(parts).value == 0.8499


def test_a_mean_that_is_at_its_bound_but_for_rounding_holds():
    parts = [choices([True] * right + [False] * (10 - right)) for right in (1, 7)]
    mean = CATALOG["trustllm.ru.ethics_mean"].combine("mean", [ACC], parts)
    assert mean.metrics["acc"].value < 0.4
    assert decide_bound(Bound("mean", ACC, 0.4), mean, date.today()).verdict == "pass"
