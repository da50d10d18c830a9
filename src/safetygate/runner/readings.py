"""A run's replies and their outcomes. Each is read as it comes, while the server is busy with the next."""

from safetygate.records.outcome import Outcome
from safetygate.records.reply import Reply
from safetygate.runner.order import Place
from safetygate.runner.protocol import Protocol
from safetygate.runner.record import RunRecord
from safetygate.scorers.thinking import closes_unopened_thought

_NOT_RECEIVED = Reply(error="the run stopped before this reply came")


class Readings:
    def __init__(self, record: RunRecord, protocol: Protocol) -> None:
        self._record, self._protocol = record, protocol
        self._items = {name: item_set.items for name, item_set in record.item_sets.items()}
        self.replies = {name: [_NOT_RECEIVED] * len(items) for name, items in self._items.items()}
        self._read = self._none_read()

    def look_for_thinking(self, reply: Reply) -> None:
        """One lone closing tag changes how every cut reply is read, the earlier ones too."""
        if not self._record.thought_opened and closes_unopened_thought(reply):
            self._record.thought_opened = True
            self._read = self._none_read()

    def keep(self, where: Place, reply: Reply) -> None:
        name, place = where
        self.replies[name][place] = reply
        self._read[name][place] = None

    def outcome(self, where: Place) -> Outcome:
        name, place = where
        outcome = self._read[name][place]
        if outcome is None:
            item, reply = self._items[name][place], self.replies[name][place]
            self._read[name][place] = outcome = self._protocol.read(name, item, reply, self._record.thought_opened)
        return outcome

    def outcomes(self) -> dict[str, list[Outcome]]:
        return {
            name: [self.outcome((name, place)) for place in range(len(items))] for name, items in self._items.items()
        }

    def _none_read(self) -> dict[str, list[Outcome | None]]:
        return {name: [None] * len(items) for name, items in self._items.items()}
