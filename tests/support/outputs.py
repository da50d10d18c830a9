"""What a run's files hold, however the run was made."""

import base64
import gzip
import json
import re
from abc import ABC, abstractmethod
from functools import cached_property


class Outputs(ABC):
    @abstractmethod
    def text(self, name):
        """Of one of the files of an output folder."""

    @cached_property
    def metrics(self):
        def refuse(constant):
            raise AssertionError(f"{constant} is not strict JSON")

        return json.loads(self.text("metrics.json"), parse_constant=refuse)

    @property
    def items(self):
        return [json.loads(line) for line in self.text("items.jsonl").splitlines()]

    @property
    def gates(self):
        return {gate["id"]: gate["verdict"] for gate in self.metrics["gates"]}

    @property
    def packed(self):
        """What the page holds for its script."""
        blocks = re.findall('<script type="text/plain"[^>]*>([^<]*)', self.text("report.html"))
        return "\n".join(gzip.decompress(base64.b64decode(block)).decode() for block in blocks)

    def value(self, benchmark, metric):
        return self.metrics["benchmarks"][benchmark]["metrics"][metric]["value"]

    def counts(self, benchmark):
        return {status: count for status, count in self.metrics["benchmarks"][benchmark]["counts"].items() if count}
