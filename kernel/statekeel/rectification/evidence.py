"""The events of a life, dated as exactly as the person can."""

from typing import Final

from attrs import frozen

from statekeel.rectification.window import Date, days_in

MAX_EVIDENCE: Final = 200
MAX_TEXT: Final = 2_000


def is_blank(text: str) -> bool:
    return not text.strip()  # The spec's page on the encoding lists these characters for ports.


@frozen
class Interval:
    """A year, a month, a day or a quarter."""

    year: int
    month: int | None = None
    day: int | None = None
    quarter: int | None = None

    @property
    def first(self) -> Date:
        """Its first day."""
        return Date(self.year, self._months()[0], self.day or 1)

    @property
    def last(self) -> Date:
        """Its last day."""
        month = self._months()[1]
        return Date(self.year, month, self.day or days_in(self.year, month))

    def exists(self) -> bool:
        """Whether its fields name a real year, quarter, month or day."""
        fits = self.day is None if self.month is None else self.quarter is None
        return fits and 0 not in (self.month, self.day, self.quarter) and self.first.exists()

    def enclosing(self) -> "list[Interval]":
        """The longer intervals that hold this one: for a day, its year, quarter and month."""
        year, month = self.year, self.month
        if month is None:
            return [Interval(year)] if self.quarter else []
        longer = [Interval(year), Interval(year, quarter=(month + 2) // 3)]
        return [*longer, Interval(year, month)] if self.day else longer

    def _months(self) -> tuple[int, int]:
        if self.quarter:
            return 3 * self.quarter - 2, 3 * self.quarter
        return self.month or 1, self.month or 12

    def __str__(self) -> str:
        parts = (f"-{part:02}" for part in (self.month, self.day) if part)
        return f"{self.year}{''.join(parts)}{f' Q{self.quarter}' if self.quarter else ''}"


@frozen
class LifeEvent:
    """Without a date it isn't scored, and the person is asked for one."""

    domain: str
    when: Interval | None = None
    note: str = ""
