"""Reusing a checkpoint's stored replies, after making sure that the server still gives them."""

import random
from collections.abc import Iterable

from safetygate.console import say
from safetygate.endpoint.client import Client
from safetygate.endpoint.request import Request
from safetygate.endpoint.slots import for_each
from safetygate.errors import SetupError
from safetygate.records.reply import Reply

_ASKED_AGAIN = 16
_COMPARED_CHARACTERS = 40  # Even the same weights drift apart further into a reply.
_MOST_THAT_MAY_DIFFER = 1 / 3  # vLLM changes about one reply in twenty from run to run.


async def resume(client: Client, requests: Iterable[Request], checkpoint: str, concurrency: int) -> None:
    stored = _telling((request, reply) for request in requests if (reply := client.stored(request)))
    if not stored:
        return  # Nothing here shows that the weights are the same, so nothing is reused.
    fresh: dict[Request, Reply] = {}

    async def ask_again(request: Request) -> None:
        fresh[request] = await client.ask_unrecorded(request)

    await for_each(iter(stored), ask_again, min(concurrency, _ASKED_AGAIN))
    differs = [_opening(reply) != _opening(stored[request]) for request, reply in fresh.items() if not reply.error]
    if len(differs) < len(fresh) / 2:
        raise SetupError(f"The stored replies of {checkpoint!r} can't be checked: the server fails their requests.")
    if sum(differs) > max(_MOST_THAT_MAY_DIFFER * len(differs), 1):
        raise SetupError(
            f"The server holds other weights than the checkpoint {checkpoint!r}: {sum(differs)} of {len(differs)} "
            "stored replies came back different. Give these weights their own --safety-checkpoint, or drop the old "
            "replies with `safetygate store --remove=ID`."
        )
    if any(differs) and len(differs) < 3:
        return  # Too few to tell, and too few to be worth reusing.
    say(f"reusing the stored replies of {checkpoint!r}; {sum(differs)} of {len(differs)} asked again differ")
    client.reuses_stored = True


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
    return (reply.reasoning or reply.content or reply.refusal or "")[:_COMPARED_CHARACTERS]
