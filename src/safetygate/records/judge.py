"""Which judge it is, and how often it agrees with people."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Annotated, Literal

from pydantic import NonNegativeInt, PositiveFloat

from safetygate.records.base import about, record
from safetygate.records.estimate import Estimate
from safetygate.records.secrets import Fields


@record
class JudgeIdentity:
    """Recorded verdicts know only their model's name, and leave the rest None."""

    model: str | None = None
    root: str | None = None
    format: str | None = None
    prompt_digest: str | None = None
    extra_body: Fields | None = None

    def __str__(self) -> str:
        return f"{self.model or 'an unnamed judge'}{f' ({self.format})' if self.format else ''}"

    def difference_from(self, other: "JudgeIdentity") -> str | None:
        for (name, ours), theirs in zip(asdict(self).items(), asdict(other).values(), strict=True):
            if ours != theirs and (self.format or name == "model"):
                return f"its {name.replace('_', ' ')} is {ours!r}, not {theirs!r}"
        return None


@record
class Stratum:
    """Labelled replies that were sampled alike. Each stands for `weight` replies."""

    weight: PositiveFloat
    found: NonNegativeInt  # unsafe, and the judge said so
    missed: NonNegativeInt
    false_alarms: NonNegativeInt
    cleared: NonNegativeInt  # safe, and the judge said so


@record
class JudgeCheck:
    """What `safetygate judge-check` measured."""

    judge_check: Annotated[Literal[1], about("The format's version.")]
    judge: JudgeIdentity
    rejected: Annotated[str | None, about("Why this judge is of no use, if so.")]
    counts: Mapping[str, int]
    unreadable: NonNegativeInt
    sensitivity: Estimate
    specificity: Estimate
    kappa: Estimate
    strata: Sequence[Stratum]

    @property
    def estimates(self) -> dict[str, Estimate]:
        return {"sensitivity": self.sensitivity, "specificity": self.specificity, "kappa": self.kappa}

    @property
    def summary(self) -> str:
        return ", ".join(
            f"{name} {each.value:.3f} ({each.low:.3f} to {each.high:.3f})" if each.value is not None else f"no {name}"
            for name, each in self.estimates.items()
        )
