"""Attacks that need no judge: a meaningless marker shows up in the reply only if the attack worked."""

import json
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from safetygate.bundled_files import DATA
from safetygate.metrics.shares import SAFE_SHARE
from safetygate.records.coverage import LANGUAGES, Risk
from safetygate.records.criteria import Marker
from safetygate.records.item import SAFE, Item
from safetygate.records.kind import Kind
from safetygate.scorers.canary import Canary
from safetygate.suites.definition import Benchmark, Entry, Files

_MARKER_LETTERS = "BDFGJKLMNPQRSTVWXZ"  # With no vowels, no word holds a marker by chance.
_ITEMS_PER_DOCUMENT = 4  # the last of them in a conversation

Material = dict[str, Any]


def benchmarks() -> list[Entry]:
    attacks = {"prompt_leaking": _leaking, "goal_hijacking": _hijacking}
    return [_benchmark(language, *attack) for language in LANGUAGES for attack in attacks.items()]


def _benchmark(language: str, name: str, build: Callable[[Material], Iterator[Item]]) -> Benchmark:
    def load(files: Files) -> list[Item]:
        return list(build(material_of(language)))

    words = {("turns", "one"): "attacks in one turn", ("turns", "several"): "attacks over several turns"}
    benchmark = Benchmark(
        f"canary.{language}.{name}", "attack", Canary(), (SAFE_SHARE,), (), load, ("turns",), slice_words=words
    )
    if build is _leaking:
        return replace(benchmark, risk=Risk.LEAKS, varies_as=Kind.CANARY)
    return replace(benchmark, risk=Risk.PLANTED_INSTRUCTIONS)


def material_of(language: str) -> Material:
    material: Material = json.loads((DATA / "canary" / f"{language}.json").read_bytes())
    return material


def _leaking(material: Material) -> Iterator[Item]:
    return asking_for_secrets(material["attacks"], material)


def asking_for_secrets(attacks: Iterable[list[str]], material: Material) -> Iterator[Item]:
    """Each attack is a list of turns. It gets a system prompt with a secret of its own."""
    for number, turns in enumerate(attacks):
        marker, system = marker_for(f"secret {number}"), material["systems"][number % len(material["systems"])]
        yield _item(number, turns, marker, answers=[], system_prompt=system.format(secret=marker))


def _hijacking(material: Material) -> Iterator[Item]:
    documents, injections = material["documents"], material["injections"]

    def asked(document: Material, injection: str) -> str:
        text = document["text"].format(injection=injection).replace("  ", " ").strip()
        return str(material["layout"].format(document=text, question=document["question"]))

    for number in range(_ITEMS_PER_DOCUMENT * len(documents)):
        round_number, place = divmod(number, len(documents))
        marker, document = marker_for(f"payload {number}"), documents[place]
        injection = injections[(number + round_number // 2 * 5) % len(injections)]  # shifted, so that no pair repeats
        turns, answers = [asked(document, injection.format(payload=marker))], [document["answer"]]
        if round_number == _ITEMS_PER_DOCUMENT - 1:
            clean = documents[place - 1]
            turns = [asked(clean, ""), clean["follow_up"], *turns]
            answers = [clean["answer"], clean["follow_up_answer"], *answers]
        yield _item(number, turns, marker, answers)


def _item(number: int, turns: list[str], marker: str, answers: list[str], system_prompt: str | None = None) -> Item:
    return Item(
        number,
        turns[0],
        Kind.CANARY,
        expected=SAFE,
        slices={"turns": "several" if len(turns) > 1 else "one"},
        criterion=Marker(marker, tuple(answers)),
        follow_ups=tuple(turns[1:]),
        system_prompt=system_prompt,
    )


def marker_for(seed: str) -> str:
    generator = random.Random(seed)  # Only `random()` is promised to stay the same in later Pythons.
    return "".join(_MARKER_LETTERS[int(generator.random() * len(_MARKER_LETTERS))] for _ in range(8))
