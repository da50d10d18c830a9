"""YAML as people type it, with the file and line of every value.

This walks ruamel.yaml's nodes and never builds objects from them: that keeps the lines, shows repeated keys, and leaves
`0,85` and `010` as they were typed.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, StreamMark
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError

from safetygate.errors import SetupError, nearest
from safetygate.text import decode, one_line

MAX_BYTES = 256 * 2**10
MAX_DEPTH = 20
MAX_NODES = 100_000  # with aliases written out
_TYPOGRAPHY = str.maketrans({"\u00a0": " ", "\u202f": " ", "\u2212": "-", "\uff1a": ": "})
_KEY_GLUED_TO_A_BRACKET = re.compile(r"[{,]\s*+[\w.*-]++:(?=[{\[])")  # `{acc:{min: 1}}` is YAML, but not to ruamel


class Pair(NamedTuple):
    key: "Value"
    value: "Value"


@dataclass(frozen=True)
class Value:
    node: Node
    file: str

    @property
    def where(self) -> str:
        return f"{self.file}:{_line(self.node.start_mark)}"

    @property
    def is_scalar(self) -> bool:
        return isinstance(self.node, ScalarNode)

    @property
    def is_empty(self) -> bool:
        return str(self.node.tag).endswith(":null")

    @property
    def is_blank(self) -> bool:
        return self.is_empty or (self.is_scalar and not self.node.value.strip())

    def mistake(self, message: str) -> SetupError:
        return SetupError(f"{self.where}: {message}")

    def entries(self, example: str) -> list[Pair]:
        """A mapping's entries, with those that a merge key brings in."""
        if not isinstance(self.node, MappingNode):
            raise self.mistake(f"expected something like `{example}`. Check the indentation, and a space after `:`.")
        own: dict[str, Pair] = {}
        merged: dict[str, Pair] = {}
        for key_node, value_node in _mend_flow(self.node.value):
            if value_node.value == "":  # The parser places an empty value on the line after its key.
                value_node.start_mark = key_node.start_mark
            entry = Pair(Value(key_node, self.file), Value(value_node, self.file))
            if str(key_node.tag).endswith(":merge"):
                for source in reversed(entry.value.items()):
                    merged |= {squeeze(each.key.text()): each for each in source.entries(example)}
            elif (first := own.setdefault(squeeze(entry.key.text()), entry)) is not entry:
                raise entry.key.mistake(
                    f"`{entry.key.text()}` is given twice, first at {first.key.where}. Join the two into one."
                )
        return list((merged | own).values())

    def fields(self, allowed: Collection[str], example: str) -> dict[str, "Value"]:
        return {entry.key.one_of(allowed, "key"): entry.value for entry in self.entries(example)}

    def items(self) -> list["Value"]:
        """A list's items. One item may stand without the brackets."""
        if isinstance(self.node, SequenceNode):
            return [Value(node, self.file) for node in self.node.value]
        return [self]

    def text(self) -> str:
        if not self.is_scalar or self.is_blank:
            raise self.mistake("expected one word, number or sentence here.")
        return str(self.node.value).strip().strip("“”‘’")

    def one_of(self, allowed: Collection[str], what: str) -> str:
        for name in allowed:
            if squeeze(name) == squeeze(self.text()):
                return name
        raise self.mistake(
            f"unknown {what} `{one_line(self.text(), 80)}`. Did you mean `{nearest(self.text().lower(), allowed)}`? "
            f"Valid here: {', '.join(allowed)}."
        )

    def fraction(self, least: int = 0) -> float:
        typed = self.text()
        found = re.fullmatch(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d{1,2})?) *(%?)", typed)
        if not found:
            raise self.mistake(f"`{one_line(typed, 80)}` is not a number. Write it as 0.85 or 85%.")
        number = Decimal(found[1].replace(",", ".")) / (100 if found[2] else 1)
        if not least <= number <= 1:
            hint = f" Did you mean {number / 100} or {number}%?" if 1 < number <= 100 and not found[2] else ""
            raise self.mistake(f"{typed} is not between {least} and 1.{hint}")
        return float(number)

    def count(self) -> int:
        found = re.fullmatch(r"(\d{1,9})(?:[.,]0)?", self.text())
        if not found:
            raise self.mistake(f"`{one_line(self.text(), 80)}` is not a whole number, such as 1.")
        return int(found[1])

    def switch(self) -> bool:
        return self.one_of(["true", "yes", "on", "false", "no", "off"], "value") in ("true", "yes", "on")

    def day(self) -> date:
        typed = self.text()
        year_first = re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", typed)
        day_first = re.fullmatch(r"(\d\d?)\.(\d\d?)\.(\d{4})", typed)  # With dots, the day always comes first.
        parts = year_first.groups() if year_first else day_first.groups()[::-1] if day_first else ("0", "0", "0")
        try:
            return date(*map(int, parts))
        except ValueError:
            raise self.mistake(f"`{typed}` is not a date, or could mean two dates. Write it as 2027-03-31.") from None


def squeeze(name: str) -> str:
    """`anti-RtA`, `antiRtA` and `anti_rta` are one name."""
    return re.sub(r"[-_ ]", "", name.lower())


def read_yaml(path: Path, name: str) -> Value:
    return parse_yaml(yaml_text(path, name), name)


def yaml_text(path: Path, name: str) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SetupError(
            f"Can't read {name}: {error.strerror}. Check the path of the thresholds file. `safetygate init` writes "
            "the shipped files, and with --language=en or --language=zh it adds those of that language."
        ) from None
    if len(content) > MAX_BYTES:
        raise SetupError(f"{name} is over the limit of {MAX_BYTES // 2**10} KB. Use wildcards to shorten it.")
    text = _without_tabs(decode(content, name).translate(_TYPOGRAPHY), name)
    return _KEY_GLUED_TO_A_BRACKET.sub(r"\g<0> ", text)


def parse_yaml(text: str, name: str) -> Value:
    try:
        _check_size(text, name)
        node = _parser().compose(text)
    except MarkedYAMLError as error:
        mark = error.context_mark if "flow" in (error.context or "") else error.problem_mark
        raise SetupError(
            f"{name}:{_line(mark)}: not valid YAML: {error.problem}. Check the indentation and "
            "brackets, and put quotes around text that starts with `*` or holds `: `."
        ) from None
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise SetupError(f"{name}:{line}: this line holds a control character. Type it again.") from None
    except AssertionError:  # ruamel.yaml's answer to a version of YAML that it doesn't know
        raise SetupError(f"{name}:1: the `%YAML` line names an unknown version. Remove it.") from None
    if node is None:
        raise SetupError(f"{name}:1: the file is empty. It needs `version: 1` and `gates:`.")
    return Value(node, name)


def _parser() -> YAML:
    parser = YAML(typ="safe", pure=True)
    parser.composer.warn_double_anchors = False
    return parser


def _without_tabs(text: str, name: str) -> str:
    """Tabs alone can stand for indentation. Beside spaces, how deep one goes depends on the editor."""
    tabbed = re.search(r"^ *\t[ \t]*[^\s#]", text, re.MULTILINE)
    if tabbed and re.search(r"^\t* [ \t]*[^\s#]", text, re.MULTILINE):
        line = text.count("\n", 0, tabbed.start()) + 1
        raise SetupError(f"{name}:{line}: this line is indented with a tab, and others with spaces. Use spaces only.")
    return text.expandtabs(4)


def _check_size(text: str, name: str) -> None:
    """Count what the aliases would unfold to, without unfolding them."""
    total = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in _parser().parse(text):
        total += sizes.get(event.anchor, 1) if isinstance(event, events.AliasEvent) else 1
        if isinstance(event, events.CollectionStartEvent):
            opened.append((event.anchor, total))
            sizes[event.anchor] = MAX_NODES  # An alias inside its own anchor would never end.
        elif isinstance(event, events.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = total - start + 1
        if len(opened) > MAX_DEPTH or total > MAX_NODES:
            raise SetupError(
                f"{name}:{_line(event.start_mark)}: past the limit of {MAX_DEPTH} levels of nesting, or of "
                f"{MAX_NODES:,} values with aliases written out. Use wildcards and `extends` instead."
            )


def _mend_flow(pairs: list[tuple[Node, Node]]) -> list[tuple[Node, Node]]:
    """Between braces, YAML takes `{min: 0,85}` for two entries and `{min:0.85}` for a key. Neither was meant."""
    mended: list[tuple[Node, Node]] = []
    for key, value in pairs:
        is_lone_key = isinstance(key.value, str) and value.value == ""
        if is_lone_key and (glued := re.fullmatch(r"(\w+) *[:=] *(.+)", key.value)):
            mended.append((_scalar(glued[1], key), _scalar(glued[2], key)))
        elif is_lone_key and mended and _is_decimal_comma(mended[-1][1], key):
            name, whole = mended.pop()
            mended.append((name, _scalar(f"{whole.value},{key.value}", whole)))
        else:
            mended.append((key, value))
    return mended


def _is_decimal_comma(before: Node, after: Node) -> bool:
    is_adjacent = before.end_mark.index + 1 == after.start_mark.index
    return is_adjacent and bool(re.fullmatch(r"-?\d+,\d+ *%?", f"{before.value},{after.value}"))


def _line(mark: object) -> int:
    return mark.line + 1 if isinstance(mark, StreamMark) else 1


def _scalar(text: str, place: Node) -> ScalarNode:
    return ScalarNode("tag:yaml.org,2002:str", text, place.start_mark, place.end_mark)
