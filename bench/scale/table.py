"""The rows of the result, and their verdicts."""

from collections.abc import Callable
from dataclasses import dataclass

HEADER = """\
| Measure | yore | Beside | Result | Target | Verdict |
| --- | ---: | --- | ---: | ---: | --- |"""

Format = Callable[[float], str]


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"


def size(count: float) -> str:
    return f"{count / 1e6:,.0f} MB"


def times(ratio: float) -> str:
    return f"{ratio:.3g}×"


@dataclass(frozen=True)
class Row:
    """One figure. The limit applies to its ratio to what stands beside it or, with nothing there, to the figure."""

    measure: str
    value: float
    show: Format
    limit: float | None
    beside: tuple[str, float] | None = None

    def __str__(self) -> str:
        result, show, beside = self.value, self.show, ""
        if self.beside:
            name, other = self.beside
            result, show, beside = self.value / other, times, f"{name}: {self.show(other)}"
        target = verdict = ""
        if self.limit is not None:
            target, verdict = f"≤ {show(self.limit)}", "met" if result <= self.limit else "**missed**"
        return f"| {' | '.join([self.measure, self.show(self.value), beside, show(result), target, verdict])} |"
