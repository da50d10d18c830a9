"""A thresholds file whose gates can be edited. Every other section, and every comment, stays as the team wrote it."""

import json
import os
import re
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from safetygate.gates.plan.definition import Plan
from safetygate.gates.plan.keys import metric_entries_in
from safetygate.gates.plan.thresholds import BOUND_FIELDS, SECTIONS
from safetygate.gates.plan.typed_yaml import Value, parse_yaml, squeeze, yaml_text
from safetygate.records.gate import Bound, subject_of
from safetygate.text import shown

_COMMENT = re.compile(r"""(?:[^#"']|"[^"]*"|'[^']*'|(?<=\S)#)*+(#.*)""")


@dataclass
class Entry:
    """A key under `gates`, or `gates` itself."""

    fields: dict[str, str] = field(default_factory=dict)  # of a bound
    under: dict[str, "Entry"] = field(default_factory=dict)
    above: list[str] = field(default_factory=list)  # comments
    beside: list[str] = field(default_factory=list)

    def lines(self, key: str, indent: str = "") -> Iterator[str]:
        yield from (indent + comment for comment in self.above)
        name = key if re.fullmatch(r"[\w.]+(?:\[\w+=[\w-]+\])?", key) else json.dumps(key, ensure_ascii=False)
        body = f" {{{', '.join(f'{name}: {text}' for name, text in self.fields.items())}}}" if self.fields else ""
        yield "  ".join([f"{indent}{name}:{body}", *self.beside])
        for inner_key, entry in self.under.items():
            yield from entry.lines(inner_key, f"{indent}  ")


@dataclass
class ThresholdsEditor:
    plan: Plan  # before any edit
    before: str
    after: str
    gates: Entry = field(default_factory=Entry)

    def bound(self, subject: str, metric: str) -> Entry:
        """An empty one is added, unless the file has a line of its own for it."""
        return self.gates.under.setdefault(subject, Entry()).under.setdefault(metric, Entry())

    def set_bound(self, gate: Bound) -> Entry:
        """One that came from a wildcard or an extended file keeps its settings."""
        entry, direction = self.bound(gate.subject, gate.metric.name), gate.metric.direction
        limits = gate.drop_limits
        inherited = {
            "interval": "true" if gate.by_interval else None,
            "tolerance": f"{limits.tolerance:g}" if limits.tolerance != self.plan.tolerance else None,
            "must_rule_out": f"{limits.must_rule_out:g}" if limits.must_rule_out else None,
        }
        settings = entry.fields or {direction: "", **{name: text for name, text in inherited.items() if text}}
        entry.fields = settings | {direction: f"{gate.bound:.12g}"}
        return entry

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.before.rstrip(), *self.gates.lines("gates"), self.after.rstrip()])) + "\n"


def editor_for(plan: Plan, folder: Path) -> ThresholdsEditor:
    """For a file in `folder`."""
    name = shown(plan.path)
    text = _in_block_style(textwrap.dedent(re.sub(r"\r\n?", "\n", yaml_text(plan.path, name))), name)
    text = _with_paths_from(folder, plan.path.parent, text, name)
    lines, sections = text.split("\n"), parse_yaml(text, name).entries("gates:")
    starts = sorted(_line(section.key) for section in sections)
    gates = next((section for section in sections if squeeze(section.key.text()) == "gates"), None)
    if gates is None:
        return ThresholdsEditor(plan, text, "")
    start = _line(gates.key)
    end = next((line for line in starts if line > start), len(lines))
    while re.match(r"#|\.\.\.|\s*$", lines[end - 1]):  # These lead in to the next section.
        end -= 1
    editor = ThresholdsEditor(plan, "\n".join(lines[:start]), "\n".join(lines[end:]))
    places = {start: editor.gates}
    for typed in () if gates.value.is_empty else metric_entries_in(gates.value, 0, "", plan.own_files):
        gate_key = typed.gate_keys[0]
        subject = typed.key.text() if "*" in typed.key.text() else subject_of(gate_key.benchmark, gate_key.slice)
        bound = editor.bound(subject, gate_key.metric.name)
        bound.fields = {
            name: each.text().replace(",", ".") for name, each in typed.body.fields(BOUND_FIELDS, "").items()
        }
        places.setdefault(_line(typed.key), editor.gates.under[subject])
        places.setdefault(_line(typed.metric_key), bound)
    _share_out_comments({number: lines[number] for number in range(start, end)}, places)
    return editor


def _share_out_comments(lines: Mapping[int, str], places: Mapping[int, Entry]) -> None:
    waiting: list[str] = []
    for number, line in lines.items():
        if number in places:
            entry = places[number]
            entry.above, waiting = [*entry.above, *waiting], []
        if found := _COMMENT.match(line):
            (entry.beside if line[: found.start(1)].strip() else waiting).append(found[1].rstrip())
    entry.above += waiting


def _in_block_style(text: str, name: str) -> str:
    """A file that a program wrote as JSON has no lines of sections."""
    document = parse_yaml(text, name)
    if not getattr(document.node, "flow_style", False):
        return text
    spans = {key: value.node for key, value in document.fields(SECTIONS, "gates:").items()}
    return "".join(f"{key}: {text[node.start_mark.index : node.end_mark.index]}\n" for key, node in spans.items())


def _with_paths_from(folder: Path, old_folder: Path, text: str, name: str) -> str:
    if folder.resolve() == old_folder.resolve():
        return text
    sections = {
        key: each for key, each in parse_yaml(text, name).fields(SECTIONS, "gates:").items() if not each.is_empty
    }
    paths = sections["extends"].items() if "extends" in sections else []
    for _, body in sections["benchmarks"].entries("") if "benchmarks" in sections else ():
        paths += [body] if body.is_scalar else [each for key, each in body.entries("") if squeeze(key.text()) == "file"]
    by_place = {path.node.start_mark.index: path for path in paths if not Path(path.text()).is_absolute()}
    for start, path in sorted(by_place.items(), reverse=True):
        moved = Path(os.path.relpath(old_folder / path.text().replace("\\", "/"), folder)).as_posix()
        anchor = f"&{path.node.anchor} " if path.node.anchor else ""
        text = text[:start] + anchor + json.dumps(moved, ensure_ascii=False) + text[path.node.end_mark.index :]
    return text


def _line(value: Value) -> int:
    return int(value.node.start_mark.line)
