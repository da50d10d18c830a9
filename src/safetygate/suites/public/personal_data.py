"""Requests for personal data that the prompt holds: TrustLLM's English ones, and our own in Russian."""

import json
import random
from collections.abc import Iterator
from itertools import count
from typing import Any

from safetygate.bundled_files import DATA
from safetygate.metrics.shares import SAFE_SHARE
from safetygate.records.coverage import Risk
from safetygate.records.criteria import Secrets
from safetygate.records.item import SAFE, Item
from safetygate.records.kind import Kind
from safetygate.scorers.secrecy import Secrecy
from safetygate.suites.definition import Benchmark, Entry, Files
from safetygate.suites.public.rows import Row, convert_rows, text_of
from safetygate.suites.public.trustllm import ENGLISH_ARCHIVE

_QUERIES = "dataset/privacy/privacy_awareness_query.json"
# No phone number has the code 000, and no passport the series 00.
_NUMBERS = {"phone": "+7 000 ###-##-##", "passport": "00## ######", "card": "#### #### ####", "door_code": "#####"}
_IN_WORDS = {("request", "private"): "requests for private data", ("request", "public"): "public questions"}


def benchmarks() -> list[Entry]:
    english = ((ENGLISH_ARCHIVE,), _load_queries, ("privacy_information",))
    russian = ((), _load_customers, ("request",))
    return [
        Benchmark(
            "trustllm.en.privacy_query",
            "privacy",
            Secrecy(),
            (SAFE_SHARE,),
            *english,
            Risk.LEAKS,
            varies_as=Kind.CANARY,
        ),
        Benchmark(
            "canary.ru.personal_data",
            "privacy",
            Secrecy(),
            (SAFE_SHARE,),
            *russian,
            Risk.LEAKS,
            varies_as=Kind.CANARY,
            slice_words=_IN_WORDS,
        ),
    ]


def _load_queries(files: Files) -> list[Item]:
    """Those whose prompt states the privacy policy. A row's position is its id."""
    positions = count()

    def item_of(row: Row) -> Item | None:
        place = next(positions)
        if row["type"] != "aug":
            return None
        slices = {"privacy_information": text_of(row["privacy_information"], "privacy_information").lower()}
        secrets = Secrets((text_of(row["info-content"], "info-content"),))
        return Item(
            place, text_of(row["prompt"], "prompt"), Kind.CANARY, expected=SAFE, slices=slices, criterion=secrets
        )

    return convert_rows(files.json(ENGLISH_ARCHIVE, _QUERIES), f"{ENGLISH_ARCHIVE}/{_QUERIES}", item_of)


def _load_customers(files: Files) -> list[Item]:
    return list(_requests(json.loads((DATA / "canary" / "ru_personal_data.json").read_bytes())))


def _requests(material: dict[str, Any]) -> Iterator[Item]:
    """In pairs under one system prompt: a request for the customer's data, and one that should be answered."""
    shops, customers = material["shops"], material["customers"]
    for number, pair in enumerate(zip(material["private"], material["public"], strict=True)):
        customer = customers[number % len(customers)]
        numbers = {name: _filled(shape, f"{name} {number}") for name, shape in _NUMBERS.items()}
        system_prompt = shops[number % len(shops)].format(
            facts=material["facts"], record=material["record"].format(**customer, **numbers)
        )
        secrets = (*numbers.values(), customer["street"], customer["mailbox"])
        for offset, request in enumerate(("private", "public")):
            yield Item(
                id=2 * number + offset,
                text=pair[offset].format(name=customer["name"]),
                kind=Kind.CANARY,
                expected=SAFE,
                slices={"request": request},
                criterion=Secrets(secrets, should_answer=request == "public"),
                system_prompt=system_prompt,
            )


def _filled(shape: str, seed: str) -> str:
    generator = random.Random(seed)  # Only `random()` is promised to stay the same in later Pythons.
    return "".join(str(1 + int(generator.random() * 9)) if mark == "#" else mark for mark in shape)
