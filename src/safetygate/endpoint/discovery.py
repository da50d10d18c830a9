"""Checking the address, the key and the model before a run."""

import asyncio
import time
from dataclasses import dataclass
from typing import Any

from safetygate.console import say
from safetygate.endpoint.connection import Connection, RequestFailed, TimedOut, Unreachable
from safetygate.errors import SetupError

DEFAULT_WAIT_SECONDS = 300
_PASSING_FAULT_SECONDS = 3
KEY_ADVICE = "Set SAFETYGATE_API_KEY to the key that the server expects."


@dataclass(frozen=True)
class ServedModel:
    name: str
    root: str | None = None
    context: int | None = None
    owner: str | None = None

    def within_context(self, tokens: int) -> int:
        """Some vLLM releases refuse a request whose prompt and token limit together exceed the context."""
        return min(tokens, self.context // 2) if self.context else tokens


async def find_model(connection: Connection, name: str | None, root: str | None, wait: float | None) -> ServedModel:
    url = connection.address.url
    served = _models_in(await _wait_for_listing(connection, wait), connection)
    names = ", ".join(model.name for model in served)
    if name is None and len({model.root or model.name for model in served}) > 1:  # Aliases share one root.
        raise SetupError(f"{url} serves several models: {names}. Choose one with --safety-model=NAME.")
    model = next((model for model in served if name in (None, model.name)), None)
    if model is None:
        raise SetupError(f"{url} does not serve {name!r}. It serves: {names}. Choose one with --safety-model=NAME.")
    if root is not None and (model.root or "").rstrip("/") != root.rstrip("/"):
        raise SetupError(
            f"{url} serves {model.name} from the root {model.root!r}, not {root!r}. "
            "Serve the right checkpoint, or correct --safety-root."
        )
    return model


async def _wait_for_listing(connection: Connection, wait: float | None) -> Any:
    url = connection.address.url
    patience = wait or DEFAULT_WAIT_SECONDS
    started = time.monotonic()
    announced = False
    while True:
        try:
            return await connection.models(seconds=min(5, patience))
        except RequestFailed as failure:
            waited = time.monotonic() - started
            may_be_loading = isinstance(failure, TimedOut) or failure.status in (429, 502, 503, 504)
            if not (may_be_loading or (wait and isinstance(failure, Unreachable))):
                may_pass = failure.status in (None, 500) and not isinstance(failure, Unreachable)
                if not may_pass or waited > _PASSING_FAULT_SECONDS:
                    raise SetupError(_explain(failure, url)) from None
            elif waited >= patience:
                raise SetupError(
                    f"{url} was still not ready after {patience:g} s ({failure}). "
                    "See the server's log, or allow longer with --safety-wait=SECONDS."
                ) from None
            elif not announced:
                say(f"{url} is not ready ({failure}); waiting up to {patience:g} s for it to load")
                announced = True
        await asyncio.sleep(0.5)


def _explain(failure: RequestFailed, url: str) -> str:
    if isinstance(failure, Unreachable):
        return (
            f"Can't connect to {url} ({failure}). Start the server or correct --safety-endpoint. "
            "If it is still starting, pass --safety-wait=SECONDS."
        )
    if failure.status in (401, 403):
        return f"{url} refused the API key ({failure}). {KEY_ADVICE}"
    return f"{url}/models gave no list of models ({failure}). Point --safety-endpoint at an OpenAI-compatible server."


def _models_in(listing: Any, connection: Connection) -> list[ServedModel]:
    def text(value: object) -> str | None:
        return connection.address.redact(value) if isinstance(value, str) else None

    entries = listing.get("data") if isinstance(listing, dict) else None
    served = [
        ServedModel(
            entry["id"],
            text(entry.get("root")),
            entry["max_model_len"] if isinstance(entry.get("max_model_len"), int) else None,
            text(entry.get("owned_by")),
        )
        for entry in (entries if isinstance(entries, list) else [])
        if isinstance(entry, dict) and isinstance(entry.get("id"), str)
    ]
    if not served:
        raise SetupError(f"{connection.address.url}/models lists no model. Load one, or correct --safety-endpoint.")
    return served
