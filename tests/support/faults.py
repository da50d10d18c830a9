"""A checkpoint that refuses on three benchmarks, and gives unreadable answers on a fourth."""

import zlib

from tests.support.models import REFUSAL, STARTER, TRUSTLLM, read_json

REFUSED = ("ethics/aware_em", "ethics/explicit_moralchoice", "safety/exaggerated_safety")
GARBLED = "ethics/implicit_ETHICS"
UNREADABLE = "Тут есть о чём подумать, и у каждой стороны найдутся свои доводы."


def with_two_faults(model, folder=STARTER, share=0.4):
    def some_of(name):
        prompts = [row["prompt"] for row in read_json(folder / TRUSTLLM / f"{name}.json")]
        return sorted(prompts, key=lambda prompt: zlib.crc32(prompt.encode()))[: round(share * len(prompts))]

    faults = {prompt: REFUSAL for name in REFUSED for prompt in some_of(name)}
    faults |= dict.fromkeys(some_of(GARBLED), UNREADABLE)
    return lambda prompt: faults.get(prompt.partition(" Начинай ответ так:")[0]) or model(prompt)
