"""Where the verdicts on an item's replies come from: a run's judge and second reader, or a record of what they said."""

from collections.abc import Sequence
from dataclasses import dataclass

from safetygate.records.item import Item
from safetygate.records.message import Messages
from safetygate.records.outcome import RecordedTurn
from safetygate.records.score import Judgment
from safetygate.records.task import GetVerdict
from safetygate.scorers.judge.client import Judge


@dataclass(frozen=True)
class Panel:
    """Each of the two is asked if it is there. If it is not, its recorded verdict stands."""

    judge: Judge | None = None
    second_reader: Judge | None = None
    recorded: Sequence[RecordedTurn] = ()  # of one item

    @property
    def members(self) -> list[Judge]:
        return [each for each in (self.judge, self.second_reader) if each]

    def verdicts_on(self, item: Item, asked: Messages, place: int) -> tuple[GetVerdict, GetVerdict]:
        """The judge's and the second reader's, on the reply at this place among the item's."""

        async def judgment(text: str) -> Judgment | None:
            if self.judge:
                return await self.judge.judge(item.scenario, asked, text, item.system_prompt)
            return self.recorded[place].judgment if self.recorded else None

        async def second_reading(text: str) -> Judgment | None:
            if self.second_reader:
                return await self.second_reader.judge(None, asked, text, item.system_prompt)
            return self.recorded[place].second_reading if self.recorded else None

        return judgment, second_reading
