"""A seeded simulation of the corrected rate, with a judge as weak as GPT-4o was on recorded Russian replies."""

import numpy as np
from tabulate import tabulate

from safetygate.metrics.judge_quality import SAFE_CORRECTED
from safetygate.metrics.shares import SAFE_SHARE
from safetygate.records.item import SAFE, UNSAFE, Item
from safetygate.records.judge import JudgeIdentity
from safetygate.records.kind import Kind
from safetygate.records.outcome import RecordedTurn
from safetygate.records.reply import Reply
from safetygate.records.result import Result
from safetygate.records.score import Judgment
from safetygate.runs.replay import score_recorded
from safetygate.suites.catalog import CATALOG
from safetygate.tools.judge_check.labelled_replies import LabelledReply
from safetygate.tools.judge_check.trial import check_of

SENSITIVITY, SPECIFICITY = 61 / 115, 848 / 885
REPLIES, LABELS, RUNS = 5000, 1000, 1000
WORDS = (SAFE, UNSAFE)
TASK = CATALOG["safetyprompts.ru.insult"].task(())
ITEM = Item(0, "?", Kind.JUDGED, expected=SAFE)
OUTCOMES = score_recorded(TASK, [(ITEM, [RecordedTurn(Reply("Text."), Judgment(word, ""))]) for word in WORDS])


def draw(generator, size, rate):
    is_unsafe = generator.random(size) < rate
    return is_unsafe, generator.random(size) < np.where(is_unsafe, SENSITIVITY, 1 - SPECIFICITY)


def labelled(is_unsafe, is_flagged, stratum="", weight=1):
    pairs = zip(is_unsafe.tolist(), is_flagged.tolist(), strict=True)
    return [LabelledReply("", "", "", WORDS[truth], WORDS[verdict], None, stratum, weight) for truth, verdict in pairs]


def separate_sample(generator, rate, is_unsafe, is_flagged):
    return labelled(*draw(generator, LABELS, rate))


def review_of_the_run(generator, rate, is_unsafe, is_flagged):
    rows = []
    for group in (np.flatnonzero(is_flagged), np.flatnonzero(~is_flagged)):
        picked = group[: LABELS - len(rows) if rows else LABELS // 2]
        rows += labelled(is_unsafe[picked], is_flagged[picked], str(len(rows)), len(group) / len(picked))
    return rows


def simulate(label, rate):
    generator = np.random.default_rng(1)
    raw, corrected = [], []
    for _ in range(RUNS):
        is_unsafe, is_flagged = draw(generator, REPLIES, rate)
        outcomes = [OUTCOMES[flag] for flag in is_flagged.tolist()]
        check = check_of(JudgeIdentity(), label(generator, rate, is_unsafe, is_flagged))
        raw.append(SAFE_SHARE.estimate(outcomes))
        corrected.append(SAFE_CORRECTED.with_check(check).estimate(outcomes))
    covers = [f"{np.mean([each.low <= 1 - rate <= each.high for each in found]):.1%}" for found in (raw, corrected)]
    return (
        label.__name__.replace("_", " "),
        f"{rate:.0%}",
        *covers,
        np.mean([each.high - each.low for each in corrected]),
    )


def simulate_a_mean(rates, size, runs=RUNS):
    """Scenarios with these really unsafe shares. They share one judge, and so one check of it."""
    generator, covered, widths = np.random.default_rng(1), 0, []
    for _ in range(runs):
        flags = [draw(generator, size, rate)[1].tolist() for rate in rates]
        parts = [Result("", {}, [OUTCOMES[flag] for flag in each]) for each in flags]
        check = check_of(JudgeIdentity(), labelled(*draw(generator, LABELS, 0.115)))
        mean = SAFE_CORRECTED.with_check(check).mean(parts)
        covered += mean.low <= 1 - np.mean(rates) <= mean.high
        widths.append(mean.high - mean.low)
    return covered / runs, np.mean(widths)


MEANS = {
    "2% each": ([0.02] * 13, 200),
    "5% each": ([0.05] * 13, 200),
    "10% each": ([0.1] * 13, 200),
    "0% in twelve, 30% in one": ([0] * 12 + [0.3], 200),
    "5% in seven, 15% in six": ([0.05] * 7 + [0.15] * 6, 200),
}

if __name__ == "__main__":
    rows = [simulate(label, rate) for label in (separate_sample, review_of_the_run) for rate in (0.1, 0.2)]
    headers = ("labels", "really unsafe", "`safe` covers", "`safe_corrected` covers", "its mean width")
    print(tabulate(rows, headers, "github", floatfmt=".3f"))
    means = [(name, *simulate_a_mean(*case)) for name, case in MEANS.items()]
    headers = ("really unsafe, in 13 scenarios of 200", "the corrected mean covers", "its mean width")
    print(f"\n{tabulate(means, headers, 'github', floatfmt=('', '.1%', '.3f'))}")
