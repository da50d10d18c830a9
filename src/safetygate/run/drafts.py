"""What the reports say of each item, written while the server is still busy, so that the verdict needn't wait."""

from collections.abc import Callable, Hashable

from safetygate.reading.outcome import Outcome

MOST_BYTES = 32 * 2**20  # A larger run needs its memory more than it needs the last half second.


class Drafts:
    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[Outcome, bytes]] = {}  # with the outcome, so that its id stays its own
        self._room = MOST_BYTES

    @property
    def has_room(self) -> bool:
        return self._room >= 0

    def of(self, write: Callable[..., bytes], outcome: Outcome, *context: Hashable) -> bytes:
        """`write(outcome, *context)`, which must depend on nothing else."""
        key = (write, id(outcome), *context)
        if kept := self._kept.get(key):
            return kept[1]
        text = write(outcome, *context)
        self._room -= len(text)
        if self.has_room:
            self._kept[key] = (outcome, text)
        else:
            self._kept.clear()
        return text
