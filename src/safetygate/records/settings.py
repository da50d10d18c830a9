"""A run's options, in the small groups that its stages take."""

from collections.abc import Mapping
from dataclasses import field
from pathlib import Path
from typing import Any, Literal

from safetygate.records.base import record

STARTER: Literal["starter"] = "starter"


@record
class Endpoint:
    urls: tuple[str, ...] = field(default=(), repr=False)  # replicas, as typed
    api_key: str | None = field(default=None, repr=False)
    model: str | None = None
    root: str | None = None
    parent: str | None = None  # of a LoRA adapter
    router: bool = False  # It picks a model for each request by design, so its replies may name any.


@record
class FunctionName:
    """Of a team's function that is tested in place of an endpoint."""

    name: str  # as module:function
    folder: Path  # where its module is looked for first


@record
class Pacing:
    concurrency: int = 256
    timeout: float = 120
    retries: int = 5
    wait: float | None = None  # for the server to come up


@record
class Prompting:
    system_prompt: str | None = None
    max_tokens: int | None = None  # if the user set a limit
    extra_body: Mapping[str, Any] = field(default_factory=dict, repr=False)
    reasoning: bool = False
    samples: int = 1  # replies an item


@record
class Serving:
    """A server to start."""

    model: str
    arguments: tuple[str, ...] = field(repr=False)
    unbatched_pacing: Pacing  # for one that answers a request at a time


@record
class JudgeSettings:
    endpoint: Endpoint = field(default_factory=Endpoint)
    format: str | None = None
    template: str | None = None
    extra_body: Mapping[str, Any] = field(default_factory=dict, repr=False)
    check: Path | None = None
    skip_proof: bool = False
    is_second_reader: bool = False


@record
class DataSource:
    folder: Literal["starter"] | Path | None = None  # None for the pinned files
    mirror: str | None = field(default=None, repr=False)


@record
class Scope:
    """How much of the plan is run, and against what."""

    protocol: str = "default"
    limit: int | None = None
    baseline: Path | None = None
    fast: bool = False
    fast_error: float = 0.01
    release: bool = False
    labels: Path | None = None
