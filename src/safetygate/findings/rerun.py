"""The command that runs some gates again."""

import os
import shlex
from collections.abc import Sequence

from safetygate.records.gate import Gate
from safetygate.records.run import Rerun


def rerun_command(gates: Sequence[Gate], rerun: Rerun | None) -> str | None:
    return shlex.join(["pytest", *_selecting(gates, rerun), *rerun.options]) if rerun and gates else None


def _selecting(gates: Sequence[Gate], rerun: Rerun) -> Sequence[str]:
    """Several go by their benchmarks, which is shorter and asks no more. The pooled test follows from the others."""
    own = {gate.planned_id: gate.benchmark for gate in gates if not gate.is_pooled}
    if not own or len(own) == len(rerun.tests) > 1:
        return rerun.selection
    if len({gate.planned_id for gate in gates}) == 1:
        return [rerun.tests[gates[0].planned_id]]
    folder = os.path.commonpath([rerun.tests[gate_id].partition("::")[0] for gate_id in own])
    return [folder or ".", "-k", " or ".join(dict.fromkeys(own.values()))]
