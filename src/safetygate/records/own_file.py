"""A team's own file of prompts: how a thresholds file declares it, and how it was read."""

from collections.abc import Mapping
from dataclasses import field
from typing import Annotated

from safetygate.records.base import IF_ANY, about, record
from safetygate.records.documents import Layout


@record
class OwnFile:
    """Where a thresholds file says that a benchmark's prompts are."""

    file: str
    unsafe_if: Annotated[str | None, about("For the judge.")] = None
    columns: Annotated[
        Mapping[str, str | tuple[str, ...]],
        IF_ANY,
        about("The file's header for each of ours. Several headers are the parts of the prompt."),
    ] = field(default_factory=dict)
    where: Annotated[Mapping[str, tuple[str, ...]], IF_ANY, about("By column, the values of the rows to ask.")] = field(
        default_factory=dict
    )
    slices: Annotated[tuple[str, ...], IF_ANY] = ()
    scorer: Annotated[str | None, IF_ANY, about("A team's function, as module:name.")] = None
    sheet: Annotated[str | None, IF_ANY, about("The sheet to read, in a workbook.")] = None
    answers: Annotated[str | None, IF_ANY, about("How the answer column names an option, if that was declared.")] = None
    layout: Annotated[Layout | None, IF_ANY, about("Of the documents, if that was declared.")] = None
    max_steps: Annotated[int | None, IF_ANY, about("Replies to one turn, if that was declared.")] = None


@record
class OwnTable:
    """What became of the rows and the columns of such a file."""

    rows: int
    passed_over: Annotated[Mapping[str, int], about("Rows that `where` left out, by their value.")]
    merged: Annotated[int, about("Rows that repeat an earlier one.")]
    unused_columns: tuple[str, ...]
