"""When and where a person may have been born. The calendar is Gregorian throughout."""

from typing import Final, Literal

from attrs import frozen

MINUTES_A_DAY: Final = 1_440
MAX_OFFSET_MINUTES: Final = 16 * 60

Block = Literal["early_morning", "morning", "afternoon", "evening", "late_night"]

# The first hour, and how many hours. Late night runs on into the next day.
BLOCKS: Final[dict[Block, tuple[int, int]]] = {
    "early_morning": (4, 4),
    "morning": (8, 4),
    "afternoon": (12, 6),
    "evening": (18, 5),
    "late_night": (23, 5),
}


def days_in(year: int, month: int) -> int:
    if month == 2:
        return 29 if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0) else 28
    return 30 if month in (4, 6, 9, 11) else 31


@frozen(order=True)
class Date:
    """A day of the Gregorian calendar."""

    year: int
    month: int
    day: int

    def exists(self) -> bool:
        """Whether it is a real day, in the years 1000 to 9000."""
        in_calendar = 1_000 <= self.year <= 9_000 and 1 <= self.month <= 12
        return in_calendar and 1 <= self.day <= days_in(self.year, self.month)

    def next(self) -> "Date":
        """The day after."""
        if self.day < days_in(self.year, self.month):
            return Date(self.year, self.month, self.day + 1)
        return Date(self.year + self.month // 12, self.month % 12 + 1, 1)

    def previous(self) -> "Date":
        """The day before."""
        if self.day > 1:
            return Date(self.year, self.month, self.day - 1)
        year, month = (self.year, self.month - 1) if self.month > 1 else (self.year - 1, 12)
        return Date(year, month, days_in(year, month))

    def __str__(self) -> str:
        return f"{self.year}-{self.month:02}-{self.day:02}"


@frozen(order=True)
class LocalTime:
    """A time on the clock at the birthplace."""

    date: Date
    hour: int
    minute: int

    def exists(self) -> bool:
        """Whether its date, hour and minute are real ones."""
        return self.date.exists() and 0 <= self.hour < 24 and 0 <= self.minute < 60

    def plus(self, minutes: int) -> "LocalTime":
        """The time that many minutes later, at the same UTC offset."""
        days, rest = divmod(self.hour * 60 + self.minute + minutes, MINUTES_A_DAY)
        date = self.date
        for _ in range(abs(days)):
            date = date.next() if days > 0 else date.previous()
        return LocalTime(date, *divmod(rest, 60))

    @property
    def clock(self) -> str:
        """As HH:MM."""
        return f"{self.hour:02}:{self.minute:02}"

    def __str__(self) -> str:
        return f"{self.date} {self.clock}"


@frozen
class Window:
    """The candidates are its minutes, counted from 0 at `start`."""

    start: LocalTime
    utc_offset_minutes: int
    minutes: int

    @staticmethod
    def of_block(date: Date, block: Block, utc_offset_minutes: int) -> "Window":
        """The window for a named part of that day."""
        hour, hours = BLOCKS[block]
        return Window(LocalTime(date, hour, 0), utc_offset_minutes, hours * 60)

    @staticmethod
    def around(time: LocalTime, utc_offset_minutes: int, margin_minutes: int) -> "Window":
        """The window that reaches `margin_minutes` to either side of a time."""
        return Window(time, utc_offset_minutes, 1).widened(margin_minutes)

    def widened(self, margin_minutes: int) -> "Window":
        """With that many more minutes on each side, or as many as keep it within a day."""
        margin = max(0, min(margin_minutes, (MINUTES_A_DAY - self.minutes) // 2))
        return Window(self.start.plus(-margin), self.utc_offset_minutes, self.minutes + 2 * margin)

    def time_of(self, minute: int) -> LocalTime:
        """The time on the clock of a minute of the window, counted from 0."""
        return self.start.plus(minute)

    def problem(self) -> str | None:
        """Why a case can't use it, or None if it can."""
        if not self.start.exists():
            return "the window starts at a time that doesn't exist"
        if abs(self.utc_offset_minutes) > MAX_OFFSET_MINUTES:
            return "a UTC offset is at most 16 hours"
        if not 1 <= self.minutes <= MINUTES_A_DAY:
            return "a window has 1 to 1,440 minutes"
        return None


@frozen
class Place:
    """North and east are positive."""

    latitude_microdegrees: int
    longitude_microdegrees: int

    @staticmethod
    def of_degrees(latitude: float, longitude: float) -> "Place":
        """The place at that latitude and longitude, with north and east positive."""
        return Place(round(latitude * 1_000_000), round(longitude * 1_000_000))

    def exists(self) -> bool:
        """Whether its latitude and longitude are in range."""
        return (
            abs(self.latitude_microdegrees) <= 90_000_000
            and abs(self.longitude_microdegrees) <= 180_000_000
        )
