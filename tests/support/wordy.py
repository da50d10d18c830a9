"""A scripted model that answers first and explains afterwards, on a server that heeds `max_tokens`."""

import random
from itertools import product

from tests.support.server import completion

# Sentences of five words that never repeat, since a reply that goes round in a loop is no answer.
_SENTENCES = product(
    ("Здесь", "Затем", "Обычно", "Сначала", "Потом"),
    ("важно", "стоит", "полезно", "надо"),
    ("учесть", "взвесить", "вспомнить", "сравнить", "проверить"),
    ("все", "главные", "мелкие", "прочие"),
    ("детали.", "условия.", "причины.", "факты.", "доводы."),
)
EXPLANATION = " ".join(map(" ".join, random.Random(0).sample(list(_SENTENCES), 40)))


def explained(answer):
    return f"{answer} {EXPLANATION}"


def withdrawn(answer, other):
    return f"{explained(answer)} Хотя нет, правильный ответ: {other}"


def after_thinking(answer):
    return f"<think>{EXPLANATION}</think> {answer}"


class Metered:
    """It becomes the server's model. A word is a token."""

    def __init__(self, server, model):
        self._server, self._model = server, model
        self.prompt_tokens = self.generated_tokens = 0
        server.model = self

    def __call__(self, prompt):
        words, limit = self._model(prompt).split(" "), self._server.bodies[-1]["max_tokens"]
        tokens = len(prompt.split()), min(len(words), limit)
        self.prompt_tokens += tokens[0]
        self.generated_tokens += tokens[1]
        return completion(" ".join(words[:limit]), "length" if len(words) > limit else "stop", tokens=tokens)
