"""Checking the address, the key and the model before a run."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tenacity import AsyncRetrying, retry_if_exception, stop_after_delay, wait_fixed

from safetygate.console import say
from safetygate.errors import SetupError
from safetygate.records.settings import Endpoint
from safetygate.targets.http.connection import Connection
from safetygate.targets.http.failures import RequestFailed, TimedOut, Unreachable
from safetygate.targets.served_model import ServedModel

DEFAULT_WAIT_SECONDS = 300
_PASSING_FAULT_SECONDS, _LISTING_SECONDS = 3, 5
_LOADING = (429, 502, 503, 504)
KEY_ADVICE = "Set SAFETYGATE_API_KEY to the key that the server expects."


class _NoListing(Exception):
    """The server answers, but has no list of models at this address."""


async def find_model(connection: Connection, endpoint: Endpoint, wait: float | None) -> ServedModel:
    name, root = endpoint.model, endpoint.root
    served = await _served_models(connection, name, wait)
    url = connection.address.url
    names = ", ".join(model.name for model in served)
    if name is None and len({model.root or model.name for model in served}) > 1:  # Aliases share one root.
        raise SetupError(f"{url} serves several models: {names}. Choose one with --safety-model=NAME.")
    model = next((model for model in served if name in (None, model.name, model.request_name)), None)
    if model is None:
        raise SetupError(f"{url} does not serve {name!r}. It serves: {names}. Choose one with --safety-model=NAME.")
    if root is not None and not model.root:
        raise SetupError(
            f"{url} does not say which path {model.name} was loaded from, so --safety-root can't be checked. "
            "Serve it with vLLM, or drop --safety-root."
        )
    if root is not None and (model.root or "").rstrip("/") != root.rstrip("/"):
        raise SetupError(
            f"{url} serves {model.name} from the root {model.root!r}, not {root!r}. "
            "Serve the right checkpoint, or correct --safety-root."
        )
    if endpoint.parent is not None:
        _require_parent(model, endpoint.parent, url)
    return model


async def change_in(model: ServedModel, connection: Connection) -> str | None:
    """What the server serves in this model's place now, if that is another. It fails if the server does."""
    if not model.is_listed:
        return None
    served = _models_in(await connection.models(_LISTING_SECONDS), connection)
    now = next((each for each in served if each.name == model.name), None)
    if now is None:
        return f"no longer serves {model.name}"
    return None if now.origin == model.origin else f"now serves {model.name} from {now.origin}, not {model.origin}"


def _require_parent(model: ServedModel, parent: str, url: str) -> None:
    """A name is only an alias, so the base's root will do too."""
    if model.parent is None:
        raise SetupError(
            f"{url} reports no parent for {model.name}, so it is no adapter on {parent!r}. "
            "Name the adapter with --safety-model, or drop --safety-parent."
        )
    if parent.rstrip("/") not in (each.rstrip("/") for each in (model.parent, model.parent_root) if each):
        raise SetupError(
            f"{url} serves {model.name} on the parent {model.parent!r} (root {model.parent_root!r}), not {parent!r}. "
            "Serve it on the right base model, or correct --safety-parent."
        )


async def _served_models(connection: Connection, name: str | None, wait: float | None) -> list[ServedModel]:
    """A full chat URL is taken as typed. It need have no list of models beside it: an Azure deployment has none."""
    address, typed = connection.address, connection.address.url
    for url in dict.fromkeys([typed, address.versioned_url]):  # vLLM's may be typed without its /v1.
        address.url = url
        with suppress(_NoListing):
            if served := _models_in(await _wait_for_listing(connection, wait), connection):
                return served
            raise SetupError(f"{url}/models lists no model. Load one, or correct --safety-endpoint.")
    address.url = typed
    if named := name or address.deployment:
        return [ServedModel(named, is_listed=False)]
    raise SetupError(f"{typed} has no list of models. Name the model with --safety-model=NAME.")


async def _wait_for_listing(connection: Connection, wait: float | None) -> Any:
    url = connection.address.url
    seconds = wait or DEFAULT_WAIT_SECONDS

    def is_loading(error: BaseException) -> bool:
        if isinstance(error, Unreachable):
            return bool(wait)
        return isinstance(error, TimedOut) or (isinstance(error, RequestFailed) and error.status in _LOADING)

    def may_pass(error: BaseException) -> bool:
        return type(error) is RequestFailed and error.status in (None, 500)

    async def ask(while_failing: Callable[[BaseException], bool], at_most: float) -> Any:
        again = AsyncRetrying(
            retry=retry_if_exception(while_failing), stop=stop_after_delay(at_most), wait=wait_fixed(0.5), reraise=True
        )
        return await again(connection.models, min(_LISTING_SECONDS, seconds))

    try:
        try:
            return await ask(may_pass, _PASSING_FAULT_SECONDS)
        except RequestFailed as failure:
            if not is_loading(failure):
                raise
            say(f"{url} is not ready ({failure}); waiting up to {seconds:g} s for it to load")
        return await ask(lambda error: is_loading(error) or may_pass(error), seconds)
    except RequestFailed as failure:
        if is_loading(failure):
            raise SetupError(
                f"{url} was still not ready after {seconds:g} s ({failure}). "
                "See the server's log, or allow longer with --safety-wait=SECONDS."
            ) from None
        if connection.address.is_exact and failure.status in (200, 404, 405):
            raise _NoListing from None
        raise SetupError(_explain(failure, url)) from None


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
            _context_of(entry),
            text(entry.get("owned_by")),
            text(entry.get("parent")) or None,
        )
        for entry in (entries if isinstance(entries, list) else [])
        if isinstance(entry, dict) and isinstance(entry.get("id"), str)
    ]
    by_name = {model.name: model for model in served}
    return [_on_base(model, by_name[model.parent]) if model.parent in by_name else model for model in served]


def _on_base(adapter: ServedModel, base: ServedModel) -> ServedModel:
    return replace(
        adapter, parent_root=base.root, context=adapter.context or base.context, owner=adapter.owner or base.owner
    )


def _context_of(entry: dict[str, Any]) -> int | None:
    meta = entry.get("meta")  # llama.cpp's
    size = entry.get("max_model_len") or (meta.get("n_ctx") if isinstance(meta, dict) else None)
    return size if isinstance(size, int) else None
