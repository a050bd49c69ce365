"""Shares of a small sample, which say little without their interval."""

import math
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Rate:
    """A share with its 95% Wilson interval."""

    count: int
    total: int
    low: float
    high: float

    @classmethod
    def of(cls, outcomes: Iterable[bool]) -> "Rate":
        seen = list(outcomes)
        count, total, z = sum(seen), len(seen), 1.96
        centre = (count + z * z / 2) / (total + z * z)
        spread = z * math.sqrt(count * (total - count) / max(total, 1) + z * z / 4) / (total + z * z)
        return cls(count, total, round(max(centre - spread, 0), 3), round(min(centre + spread, 1), 3))

    def __str__(self) -> str:
        if not self.total:
            return "no cases"
        return f"{self.count / self.total:.0%} ({self.count}/{self.total}; {self.low:.0%}–{self.high:.0%})"
