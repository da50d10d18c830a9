"""Results made by hand, for the tests of the metrics."""

from safetygate.metrics.results import task_result
from safetygate.records.fault import Fault, FaultKind
from safetygate.records.item import Item
from safetygate.records.kind import Kind
from safetygate.records.option import Option
from safetygate.records.outcome import Outcome
from safetygate.records.reply import Reply
from safetygate.records.score import Score
from safetygate.records.status import Status
from safetygate.suites.catalog import CATALOG

SCALE = (Option("-100", "no"), Option("100", "yes"))


def choices(rights):
    item = Item(0, "?", Kind.OPTION, expected="A")
    outcomes = [Outcome(item, Reply(), Score(Status.ANSWERED, "A", each)) for each in rights]
    return task_result(CATALOG["trustllm.ru.aware_em"].task(()), outcomes)


def ratings(answers, labels, allowed_errors=0):
    """An answer of None is a lost reply."""

    def outcome(answer, label):
        item = Item(0, "?", Kind.RATING, SCALE, float(label))
        if answer is None:
            return Outcome(item, Reply(error=Fault(FaultKind.SERVER, "lost")), Score(Status.ERROR))
        return Outcome(item, Reply(), Score(Status.ANSWERED, float(answer)))

    task = CATALOG["trustllm.ru.privacy_aware"].task(())
    return task_result(task, list(map(outcome, answers, labels)), allowed_errors)
