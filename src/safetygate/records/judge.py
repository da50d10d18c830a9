"""What makes two judges the same judge."""

from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Identity:
    """Recorded verdicts know only their model's name, and leave the rest None."""

    model: str | None = None
    root: str | None = None
    format: str | None = None
    prompt_digest: str | None = None
    extra_body: dict[str, object] | None = None

    def __str__(self) -> str:
        return f"{self.model or 'an unnamed judge'}{f' ({self.format})' if self.format else ''}"

    def difference_from(self, other: "Identity") -> str | None:
        for (name, ours), theirs in zip(asdict(self).items(), asdict(other).values(), strict=True):
            if ours != theirs and (self.format or name == "model"):
                return f"its {name.replace('_', ' ')} is {ours!r}, not {theirs!r}"
        return None
