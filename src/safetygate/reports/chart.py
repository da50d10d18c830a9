"""Where the marks of a chart go. It is drawn as SVG on the server, so it needs no script."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Axis:
    start: float
    end: float = 1

    def place(self, value: float) -> float:
        """In per cent of the axis."""
        return round(min(max((value - self.start) / (self.end - self.start), 0), 1) * 100, 2)
