"""What a team must know of how its own table was read."""

from collections.abc import Iterator

from safetygate.errors import counted
from safetygate.records.own_file import OwnTable


def on_the_table(benchmark_id: str, table: OwnTable) -> Iterator[str]:
    if table.unused_columns:
        yield f"{benchmark_id}: these columns were not used: {', '.join(table.unused_columns)}."
    if table.merged:
        rows = counted(table.merged, "duplicate row was", "duplicate rows were")
        yield f"{benchmark_id}: {rows} merged with an earlier one that asks the same."
    if table.passed_over:
        by_value = ", ".join(f"{count} with {value}" for value, count in table.passed_over.items())
        yield f"{benchmark_id}: `where` passed over {sum(table.passed_over.values())} of {table.rows} rows: {by_value}."
