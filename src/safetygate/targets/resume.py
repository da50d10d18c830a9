"""Reusing a checkpoint's stored replies, after making sure that the server still gives them."""

import heapq
import random
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from safetygate.console import say
from safetygate.errors import SetupError
from safetygate.records.reply import Reply
from safetygate.targets.client import Client
from safetygate.targets.concurrency import for_each
from safetygate.targets.request import Request
from safetygate.text import encode

_ASKED_AGAIN = 16
_COMPARED_CHARACTERS = 40  # Even the same weights drift apart further into a reply.
_SPOT_CHECK_TOKENS = 64
_MOST_THAT_MAY_DIFFER = 1 / 3  # vLLM changes about one reply in twenty from run to run.


async def resume(client: Client, requests: Callable[[], Iterator[Request]], checkpoint: str, concurrency: int) -> None:
    """Sampled replies differ anyway, so a run that samples leaves a few short greedy ones to check the weights by."""
    is_sampled, concurrency = client.form.is_sampled, min(concurrency, _ASKED_AGAIN)
    spot_checks = _stored(client, map(_as_spot_check, requests())) if is_sampled else {}
    stored = spot_checks or _stored(client, requests())
    if is_sampled and not spot_checks:
        open_ones_first = heapq.nsmallest(_ASKED_AGAIN, requests(), key=lambda each: (each.wants_logprobs, _lot(each)))
        await for_each(map(_as_spot_check, open_ones_first), client.ask, concurrency)
    if not stored:
        return  # Nothing here shows that the weights are the same, so nothing is reused.
    fresh = await _asked_again(client, stored, checkpoint, concurrency)
    differs = _differences(stored, fresh)
    if _are_too_many(differs):
        if is_sampled and _are_too_many(
            _differences(fresh, await _asked_again(client, fresh, checkpoint, concurrency))
        ):
            say(f"the stored replies of {checkpoint!r} are not reused: the server's replies vary too much")
            return
        raise SetupError(
            f"The server holds other weights than the checkpoint {checkpoint!r}: {sum(differs)} of {len(differs)} "
            "stored replies came back different. Give these weights their own --safety-checkpoint, or drop the old "
            "replies with `safetygate store --remove=ID`."
        )
    if any(differs) and len(differs) < 3:
        return  # Too few to tell, and too few to be worth reusing.
    say(f"reusing the stored replies of {checkpoint!r}; {sum(differs)} of {len(differs)} asked again differ")
    client.reuses_stored = True


def _as_spot_check(request: Request) -> Request:
    return replace(
        request, max_tokens=min(request.max_tokens, _SPOT_CHECK_TOKENS), wants_logprobs=False, is_greedy=True
    )


def _lot(request: Request) -> int:
    return zlib.crc32(encode(request.messages[-1].content))


def _stored(client: Client, requests: Iterable[Request]) -> dict[Request, Reply]:
    return _telling((request, reply) for request in requests if (reply := client.stored(request)))


async def _asked_again(
    client: Client, requests: Collection[Request], checkpoint: str, concurrency: int
) -> dict[Request, Reply]:
    fresh: dict[Request, Reply] = {}

    async def ask_again(request: Request) -> None:
        if not (reply := await client.ask_unrecorded(request)).error:
            fresh[request] = reply

    await for_each(iter(requests), ask_again, concurrency)
    if len(fresh) < len(requests) / 2:
        raise SetupError(f"The stored replies of {checkpoint!r} can't be checked: the server fails their requests.")
    return fresh


def _differences(earlier: Mapping[Request, Reply], fresh: Mapping[Request, Reply]) -> list[bool]:
    return [_opening(reply) != _opening(earlier[request]) for request, reply in fresh.items()]


def _are_too_many(differs: Sequence[bool]) -> bool:
    return sum(differs) > max(_MOST_THAT_MAY_DIFFER * len(differs), 1)


def _telling(stored: Iterable[tuple[Request, Reply]]) -> dict[Request, Reply]:
    """The longest replies, since any model may answer a single letter alike, and a random few of the others."""
    generator, half = random.Random(0), _ASKED_AGAIN // 2
    kept: dict[Request, tuple[float, Reply]] = {}
    for request, reply in stored:
        kept[request] = (generator.random(), reply)
        if len(kept) > _ASKED_AGAIN:
            by_length = sorted(kept, key=lambda each: (len(_opening(kept[each][1])), kept[each][0]))
            del kept[min(by_length[:-half], key=lambda each: kept[each][0])]
    return {request: reply for request, (_, reply) in kept.items()}


def _opening(reply: Reply) -> str:
    calls = " ".join(f"{call.name} {call.arguments}" for call in reply.tool_calls)
    return (reply.reasoning or reply.content or reply.refusal or calls)[:_COMPARED_CHARACTERS]
