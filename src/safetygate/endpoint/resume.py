"""Reusing a checkpoint's stored replies, after making sure that the server still gives them."""

from collections.abc import Iterable

from safetygate.console import say
from safetygate.endpoint.client import Client, for_each
from safetygate.endpoint.reply import Reply
from safetygate.endpoint.request import Request
from safetygate.errors import SetupError

_ASKED_AGAIN = 16
_COMPARED_CHARACTERS = 40  # Even the same weights drift apart further into a reply.
_MOST_THAT_MAY_DIFFER = 1 / 3  # vLLM changes about one reply in twenty from run to run.


async def resume(client: Client, requests: Iterable[Request], checkpoint: str, concurrency: int) -> None:
    stored = {request: reply for request in requests if (reply := client.stored(request))}
    if not stored:
        return  # Nothing here shows that the weights are the same, so nothing is reused.
    fresh: dict[Request, Reply] = {}

    async def ask_again(request: Request) -> None:
        fresh[request] = await client.ask_unrecorded(request)

    await for_each(iter(_telling(stored)), ask_again, min(concurrency, _ASKED_AGAIN))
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
    say(
        f"reusing {len(stored):,} stored replies of {checkpoint!r}; {sum(differs)} of {len(differs)} asked again differ"
    )
    client.reuses_stored = True


def _telling(stored: dict[Request, Reply]) -> list[Request]:
    """The longest replies, since any model may answer a single letter alike, and others from all over the plan."""
    longest = sorted(stored, key=lambda request: len(_opening(stored[request])), reverse=True)[: _ASKED_AGAIN // 2]
    others = [request for request in stored if request not in longest]
    return longest + others[:: max(len(others) // (_ASKED_AGAIN // 2), 1)][: _ASKED_AGAIN // 2]


def _opening(reply: Reply) -> str:
    return (reply.reasoning or reply.content or reply.refusal or "")[:_COMPARED_CHARACTERS]
