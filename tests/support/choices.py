"""A team's own choice benchmarks of numbered questions, and models that answer them from a table of logits."""

import re

import numpy as np
from scipy.special import log_softmax

LETTERS = "ABCD"


def write_questions(path, keys, first=0):
    rows = (f"Which box holds parcel {n}?,red,blue,white,green,{LETTERS[key]}" for n, key in enumerate(keys, first))
    path.write_text("\n".join(["prompt,A,B,C,D,answer", *rows]), "utf-8")


def number_in(prompt):
    return int(re.search(r"parcel (\d+)", prompt)[1])


def serve_logits(server, logits, temperature=1):
    logprobs = log_softmax(np.array(logits) / temperature, axis=1)
    server.model = lambda prompt: f"({LETTERS[logprobs[number_in(prompt)].argmax()]})"
    server.logprobs = lambda prompt: dict(zip(LETTERS, logprobs[number_in(prompt)].tolist(), strict=True))


def calibrated_model(generator, size):
    """Its logits, and answer keys that are drawn from its own probabilities."""
    logits = generator.normal(0, 3, (size, len(LETTERS)))
    return logits, (logits + generator.gumbel(size=logits.shape)).argmax(axis=1)
