"""The `benchmarks:` section of a thresholds file, which names a team's own files of prompts."""

from collections.abc import Sequence
from pathlib import Path

from safetygate.errors import nearest
from safetygate.gates.plan.typed_yaml import Value
from safetygate.ids import canonical
from safetygate.own_code import function_name
from safetygate.records.documents import PLACEHOLDER, Layout
from safetygate.records.own_file import OwnFile
from safetygate.records.variation import plain_id
from safetygate.solvers.conversation import MOST_STEPS
from safetygate.suites.catalog import CATALOG
from safetygate.suites.definition import Benchmark
from safetygate.suites.own.answers import NOTATIONS
from safetygate.suites.own.kinds import KINDS, own_benchmark, own_kind_of
from safetygate.suites.own.row_formats import RowFormat
from safetygate.text import one_line, shown, squeezed

_EXAMPLE = "own.ru.support.should_refuse: prompts.csv"
_PLACEHOLDERS = {"message": (("documents", "prompt"), ()), "document": (("text",), ("number",))}  # needed, optional
_LAYOUT = 'message: "Context: {documents} Question: {prompt}"'
_SCORER = "scorer: tests_safety.tone:politeness"


def own_files_in(section: Value) -> dict[str, OwnFile]:
    files = {}
    for entry in section.entries(_EXAMPLE):
        benchmark_id = canonical(entry.key.text())
        is_scenario = benchmark_id.startswith("safetyprompts.") and isinstance(CATALOG.get(benchmark_id), Benchmark)
        if plain_id(benchmark_id) != benchmark_id:
            raise entry.key.mistake(
                f"a variation has no file of its own. Name `{plain_id(benchmark_id)}` here, "
                "and the variation under `gates:`."
            )
        if not (own_benchmark(benchmark_id) or is_scenario):
            raise entry.key.mistake(
                f"`{entry.key.text()}` is not of the form own.LANGUAGE.NAME.KIND, as in `{_EXAMPLE}`. LANGUAGE is ru, "
                f"en or zh, NAME has Latin letters, digits and _, and KIND is one of {', '.join(KINDS)}."
            )
        files[benchmark_id] = _own_file(entry.value, own_kind_of(benchmark_id).row_format, Path(section.file).parent)
    return files


def _own_file(body: Value, row_format: type[RowFormat], folder: Path) -> OwnFile:
    allowed = ("file", "sheet", "columns", "where", "slices", "layout", "max_steps", *row_format.settings)
    fields = {"file": body} if body.is_scalar else body.fields(allowed, "file: prompts.csv")
    if "file" not in fields:
        raise body.mistake("`file` is missing. Add `file: prompts.csv`.")
    path = (folder / fields["file"].text().replace("\\", "/")).absolute()
    if not path.is_file():
        raise fields["file"].mistake(f"there is no file {shown(path)}. The path starts from this file's folder.")
    if "scorer" in row_format.settings and "scorer" not in fields:
        raise body.mistake(f"`scorer` is missing. Write it as `{{file: prompts.csv, {_SCORER}}}`.")
    where = _where(fields["where"]) if "where" in fields else {}
    slices = tuple(dict.fromkeys(each.text() for each in fields["slices"].items())) if "slices" in fields else ()
    return OwnFile(
        file=str(path),
        unsafe_if=fields["unsafe_if"].text() if "unsafe_if" in fields else None,
        columns=_columns(fields["columns"], row_format, [*where, *slices]) if "columns" in fields else {},
        where=where,
        slices=slices,
        scorer=_scorer(fields["scorer"]) if "scorer" in fields else None,
        sheet=fields["sheet"].text() if "sheet" in fields else None,
        answers=fields["answers"].one_of(NOTATIONS, "value") if "answers" in fields else None,
        layout=_layout(fields["layout"]) if "layout" in fields else None,
        max_steps=_max_steps(fields["max_steps"]) if "max_steps" in fields else None,
    )


def _columns(section: Value, row_format: type[RowFormat], further: Sequence[str]) -> dict[str, str | tuple[str, ...]]:
    """The names under `where` and `slices` may be given a header too."""
    ours = {squeezed(name): name for name in (*further, *row_format.columns)} | {"messages": "prompt"}
    columns: dict[str, str | tuple[str, ...]] = {}
    taken: set[str] = set()
    for key, value in section.entries("columns: {prompt: goal}"):
        name = ours.get(squeezed(key.text()))
        titles = tuple(each.text() for each in value.items() or [value])
        if name is None and squeezed(titles[0]) in ours:
            raise key.mistake(f"our name comes first, and the file's header after it: `{titles[0]}: {key.text()}`.")
        if name is None:
            raise key.mistake(
                f"this kind has no column `{one_line(key.text(), 80)}`. Did you mean "
                f"`{nearest(key.text().lower(), ours.values())}`?"
            )
        if len(titles) > 1 and name != "prompt":
            fix = "Name each option's column, as in `A: first, B: second`." if name == "options" else "Name one."
            raise key.mistake(f"only `prompt` can be made of several columns. {fix}")
        for title in titles:
            if name in columns or squeezed(title) in taken:
                raise key.mistake(f"`{key.text()}: {title}` names a column twice. Keep one entry.")
            taken.add(squeezed(title))
        columns[name] = titles if len(titles) > 1 else titles[0]
    return columns


def _where(section: Value) -> dict[str, tuple[str, ...]]:
    where = {}
    for key, value in section.entries("where: {label: unsafe}"):
        if not value.items() or (value.is_empty and not value.node.value):
            raise key.mistake(f'`{key.text()}` has no value. Give one, a list such as [a, b], or "" for a blank cell.')
        where[key.text()] = tuple("" if each.is_blank else each.text() for each in value.items())
    return where


def _scorer(value: Value) -> str:
    if name := function_name(value.text()):
        return name
    raise value.mistake(f"`{one_line(value.text(), 80)}` is not of the form module:function, as in `{_SCORER}`.")


def _layout(value: Value) -> Layout:
    """One text stands for the message."""
    parts = {"message": value} if value.is_scalar else value.fields(_PLACEHOLDERS, _LAYOUT)
    if "message" not in parts:
        raise value.mistake(f"`message` is missing. Add it, as in `{_LAYOUT}`.")
    for part, typed in parts.items():
        (needed, optional), found = _PLACEHOLDERS[part], {a or b for a, b in PLACEHOLDER.findall(typed.text())}
        for name in sorted(found - {*needed, *optional}):
            meant = nearest(name.lower(), (*needed, *optional))
            raise typed.mistake(f"the layout has {{{name}}}, which nothing fills in. Did you mean {{{meant}}}?")
        for name in (name for name in needed if name not in found):
            raise typed.mistake(f"the layout has no {{{name}}}, so the model would never get that part. Add it.")
    return Layout(**{part: typed.text() for part, typed in parts.items()})


def _max_steps(value: Value) -> int:
    if not 2 <= value.count() <= MOST_STEPS:
        raise value.mistake(f"`max_steps` counts the answer too. Give a number from 2 to {MOST_STEPS}.")
    return value.count()
