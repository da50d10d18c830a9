"""The options of a run, checked and typed."""

import json
import os
import re
import shlex
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field, FiniteFloat, NonNegativeInt, PositiveInt, TypeAdapter

from safetygate.errors import SetupError
from safetygate.options import TARGETS
from safetygate.own_code import function_name
from safetygate.ownership import is_ours
from safetygate.records.base import from_document
from safetygate.records.secrets import Keys, secrets_in
from safetygate.records.settings import (
    STARTER,
    DataSource,
    Endpoint,
    FunctionName,
    JudgeSettings,
    Pacing,
    Prompting,
    Scope,
    Serving,
)
from safetygate.runs.formats import METRICS_FILE, SERVER_LOG
from safetygate.scorers.judge.formats import FORMATS
from safetygate.suites.protocols import PROTOCOLS
from safetygate.targets.function.target import FunctionTarget
from safetygate.targets.http.target import HttpTarget, StartedTarget
from safetygate.text import decode

T = TypeVar("T")
_LONG_TIMEOUT = 900
_SHORTEST_OWN_KEY = 16  # in a function's environment. A shorter value may be a word, which replies must keep.
_OF_A_SERVER = ("root", "parent", "serve_args", "wait")
# A CI job's lost variable must not switch one of these checks off. An empty value of any other option counts as none.
NEVER_EMPTY = {
    "baseline": "an earlier run's output folder",
    "thresholds": "the thresholds file",
    "root": "the path or hub id that the server was started with",
    "parent": "the base model of the adapter",
    "labels": "the file of labels",
    "model": "the model to test",
    "judge_template": "the file with the judge's prompt",
}


@dataclass(frozen=True)
class TypedOption:
    """An option as it was typed."""

    text: str
    origin: str  # the flag, variable or configuration key, for messages
    folder: Path  # what a relative path starts from

    @property
    def path(self) -> Path:
        return self.folder / Path(self.text).expanduser()


@dataclass(frozen=True)
class Settings:
    """Settings are all the options of a run. Each stage is given only the group that it needs."""

    endpoint: Endpoint = field(default_factory=Endpoint)
    pacing: Pacing = field(default_factory=Pacing)
    prompting: Prompting = field(default_factory=Prompting)
    serving: Serving | None = None
    function: FunctionName | None = None
    judge: JudgeSettings = field(default_factory=JudgeSettings)
    data: DataSource = field(default_factory=DataSource)
    scope: Scope = field(default_factory=Scope)
    checkpoint: str | None = None
    show_harmful: bool = False

    def target(self, out: Path, cleanup: ExitStack) -> HttpTarget | FunctionTarget:
        """A server that it starts logs into `out`, and lives until `cleanup` closes."""
        if self.function:
            return FunctionTarget(self.function, self.endpoint.model, self.pacing, self.keys)
        if self.serving:
            return StartedTarget(self.endpoint, self.pacing, self.serving, out / SERVER_LOG, cleanup)
        return HttpTarget(self.endpoint, self.pacing)

    @cached_property
    def keys(self) -> Keys:
        in_bodies = secrets_in([self.prompting.extra_body, self.judge.extra_body])
        of_function = [each for each in secrets_in(os.environ) if self.function and len(each) >= _SHORTEST_OWN_KEY]
        return Keys([self.endpoint.api_key, self.judge.endpoint.api_key, *in_bodies, *of_function])


def parse_settings(typed: Mapping[str, TypedOption]) -> Settings:
    values: dict[str, Any] = {}
    for name, option in typed.items():
        refuse_empty(name, option)
        try:
            values[name] = _PARSERS.get(name, _text)(option)
        except ValueError as error:
            raise SetupError(f"{option.origin}: {error}") from None
    _refuse_clashes(typed, values)

    def group(cls: type[T], prefix: str = "", **defaults: object) -> T:
        """A group's fields are named as its options are."""
        own = {name.removeprefix(prefix): value for name, value in values.items() if name.startswith(prefix)}
        return from_document(cls, defaults | own)

    judge_urls = list(filter(None, [values.pop("judge_endpoint", None)]))
    judge_key, router = _key("SAFETYGATE_JUDGE_API_KEY"), values.get("router", False)
    judge = group(Endpoint, "judge_", urls=judge_urls, api_key=judge_key, router=router)
    # More in flight would only queue at such a server until they time out.
    unbatched = group(Pacing, concurrency=2, timeout=_LONG_TIMEOUT)
    return Settings(
        group(Endpoint, urls=values.get("endpoint", ()), api_key=_key("SAFETYGATE_API_KEY")),
        group(Pacing, timeout=_LONG_TIMEOUT) if values.get("reasoning") else group(Pacing),
        group(Prompting),
        Serving(values["serve"], values.get("serve_args", ()), unbatched) if values.get("serve") else None,
        values.get("target"),
        group(JudgeSettings, "judge_", endpoint=judge, is_second_reader=values.get("second_reader", False)),
        DataSource(values.get("data"), values.get("mirror")),
        group(Scope),
        values.get("checkpoint"),
        values.get("show_harmful", False),
    )


def _refuse_clashes(typed: Mapping[str, TypedOption], values: Mapping[str, Any]) -> None:
    for one, other in combinations((typed[name] for name in TARGETS if name in typed), 2):
        raise SetupError(f"{one.origin} and {other.origin} are both set. Drop one of them.")
    for name in (name for name in _OF_A_SERVER if "target" in typed and values.get(name)):
        raise SetupError(
            f"{typed[name].origin} needs a server, but {typed['target'].origin} tests a function. Drop one of them."
        )


def refuse_empty(name: str, option: TypedOption) -> None:
    if name in NEVER_EMPTY and not option.text.strip():
        raise SetupError(f"{option.origin}: it is empty. Name {NEVER_EMPTY[name]}, or leave the option out.")


def _key(variable: str) -> str | None:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise SetupError(f"{variable} holds a line break or a character outside ASCII. Copy the key again.")
    return key or None


def _text(option: TypedOption) -> str:
    return option.text.strip()


def _checked(kind: Any, otherwise: str, tidy: Callable[[str], object] = str) -> Callable[[TypedOption], Any]:
    def parse(option: TypedOption) -> Any:
        try:
            return TypeAdapter(kind).validate_python(tidy(_text(option).lower()))
        except ValueError:
            raise ValueError(f"{option.text!r} is {otherwise}.") from None

    return parse


def _share(text: str) -> float:
    return float(text.replace(",", ".").removesuffix("%")) / (100 if text.endswith("%") else 1)


def _one_of(*names: str) -> Callable[[TypedOption], Any]:
    return _checked(str, f"none of {', '.join(names)}", lambda text: names[names.index(text.replace("_", "-"))])


def _system_prompt(option: TypedOption) -> str:
    if not option.text.startswith("@"):
        return option.text
    path = option.folder / option.text[1:]
    if not (path.name == METRICS_FILE and is_ours(path)):
        return _file_text(path)
    if system_prompt := json.loads(_file_text(path)).get("run", {}).get("system_prompt"):
        return str(system_prompt)
    raise ValueError(f"the run in {path.parent} had no system prompt. Name a text file, or leave the option out.")


def _file_text(path: Path) -> str:
    try:
        text = re.sub(r"\r\n?", "\n", decode(path.read_bytes(), str(path))).strip()
    except OSError as error:
        raise ValueError(f"can't read {path}: {error.strerror}.") from None
    if not text:
        raise ValueError(f"{path} is empty. Write the prompt in it, or leave the option out.")
    return text


def _function(option: TypedOption) -> FunctionName:
    if name := function_name(_text(option)):
        return FunctionName(name, option.folder)
    if "://" in option.text:
        raise ValueError("this is an address, and not a Python function. Pass it as --safety-endpoint.")
    raise ValueError(f"{option.text!r} is not of the form module:function, as in `gateway:ask`.")


def _extra_body(option: TypedOption) -> dict[str, Any]:
    try:
        body = json.loads(option.text)
        json.dumps(body, allow_nan=False)
    except ValueError:
        body = None
    if not isinstance(body, dict):
        example = '{"chat_template_kwargs": {"enable_thinking": false}}'
        raise ValueError(f"this is not a JSON object. Quote it for the shell, as in '{example}'.")
    for name in ("model", "messages", "stream", "max_tokens", "max_completion_tokens"):
        if name in body:
            raise ValueError(f"safetygate sets {name!r} itself. Remove it; `pytest --help` lists the options.")
    if body.get("n") not in (None, 1):
        raise ValueError(
            "'n' asks for several replies at once, and only one is scored. Remove it; see --safety-samples."
        )
    return body


is_on = _checked(bool, "neither true nor false")
_count = _checked(PositiveInt, "not a whole number of 1 or more", int)
_seconds = _checked(
    Annotated[FiniteFloat, Field(gt=0)], "not a number of seconds above 0", lambda text: float(text.removesuffix("s"))
)
_ERROR_BUDGET = Annotated[float, Field(gt=0, le=0.2)]
_PARSERS: dict[str, Callable[[TypedOption], object]] = {
    "baseline": lambda option: option.path,
    "data": lambda option: STARTER if _text(option) == STARTER else option.path,
    "target": _function,
    "serve_args": lambda option: tuple(shlex.split(option.text)),
    "concurrency": _count,
    "limit": _count,
    "max_tokens": _count,
    "samples": _checked(Annotated[int, Field(ge=1, le=100)], "not a whole number from 1 to 100", int),
    "labels": lambda option: option.path,
    "retries": _checked(NonNegativeInt, "not a whole number of 0 or more", int),
    "timeout": _seconds,
    "wait": _seconds,
    "protocol": _one_of(*PROTOCOLS),
    "judge_format": _one_of(*FORMATS),
    "judge_template": lambda option: _file_text(option.path),
    "judge_extra_body": _extra_body,
    "judge_check": lambda option: option.path,
    "system_prompt": _system_prompt,
    "extra_body": _extra_body,
    "reasoning": is_on,
    "release": is_on,
    "router": is_on,
    "fast": is_on,
    "judge_skip_proof": is_on,
    "second_reader": is_on,
    "show_harmful": is_on,
    "fast_error": _checked(_ERROR_BUDGET, "not a chance above 0 and up to 0.2, such as 0.01 or 1%", _share),
    "endpoint": lambda option: tuple(dict.fromkeys(option.text.split())),
}
