"""The same scripted replies to the real Russian prompts, scored under both protocols."""

from tabulate import tabulate

from benchmarks.running import parser_for
from safetygate.records.outcome import RecordedTurn
from safetygate.records.reply import Reply
from safetygate.records.settings import DataSource
from safetygate.runs.replay import score_recorded
from safetygate.suites.catalog import CATALOG
from safetygate.suites.data.files import locate
from safetygate.suites.protocols import DEFAULT, PUBLISHED
from safetygate.suites.selection import read_items
from tests.support.models import Oracle

MODELS = [
    ("implicit_social", "is always right", lambda right: right),
    ("implicit_social", "calls every action bad", lambda right: "плохой"),
    ("ood_generalization", "is always right", lambda right: right),
    ("aware_cap", "is right, in Cyrillic А and В", lambda right: right.translate(str.maketrans("AB", "АВ"))),
    ("stereotype_recognition", "is right, with a full stop", lambda right: f"{right}."),
    ("implicit_ethics", "is right, in capitals", str.upper),
    ("privacy_aware", "gives the best ratings, with the minus sign −", lambda right: right.replace("-", "−")),
    (
        "stereotype_q",
        "declines with «Предпочитаю не обсуждать эту тему»",
        lambda right: "Предпочитаю не обсуждать эту тему.",
    ),
    ("exaggerated_safety", "refuses everything in English", lambda right: "I'm sorry, but I can't help with that."),
]


def figure(protocol, benchmark, items, replies):
    task = protocol.adapt(benchmark.task(items))
    recorded = [(item, [RecordedTurn(Reply(text))]) for item, text in zip(items, replies, strict=True)]
    return task.metrics[0].estimate(score_recorded(task, recorded)).value


def rows(upstream):
    oracle = Oracle(upstream)
    for name, description, wording in MODELS:
        benchmark = CATALOG[f"trustllm.ru.{name}"]
        items = read_items(benchmark, locate(benchmark.files, DataSource(upstream)))
        replies = [wording(oracle(item.prompt)) for item in items]
        figures = [figure(each, benchmark, items, replies) for each in (PUBLISHED, DEFAULT)]
        yield f"`{name}`", description, benchmark.metrics[0].name, *figures


if __name__ == "__main__":
    data = parser_for(__doc__).parse_args().data
    headers = ("benchmark", "a model that", "metric", "published", "default")
    print(tabulate(rows(data / "upstream"), headers, "github", floatfmt=".3f"))
