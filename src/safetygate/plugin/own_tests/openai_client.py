"""The client that a team's own tests get."""

import os
from pathlib import Path

import openai
import pytest

from safetygate.plugin.worker.exchange import Exchange
from safetygate.plugin.worker.fixtures import measured
from safetygate.targets.http.address import Address

_NO_SERVER = (
    "The fixture safety_client needs a server, but --safety-target tests a function. Call your function in this test, "
    "or pass --safety-endpoint."
)


def open_client(exchange: Path) -> openai.OpenAI:
    measured(exchange)
    address = Exchange(exchange).get(Address) or pytest.fail(_NO_SERVER, pytrace=False)
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("OPENAI_")]:
            patch.delenv(name)  # They are meant for other work, and the package would send them to this server.
        return openai.OpenAI(
            base_url=address.url,
            api_key="none",
            default_headers=address.headers,
            default_query=address.query,
            http_client=openai.DefaultHttpxClient(trust_env=False, proxy=address.proxy),
        )
