"""In which order did one person's sessions take place?"""

import re
from collections.abc import Sequence
from datetime import datetime, timezone
from functools import cached_property
from itertools import pairwise
from pathlib import PurePosixPath

from dateutil import parser

from lightness.data.cell_text import as_number, is_number
from lightness.data.sessions import Session

# PsychoPy writes 2024-08-03_15h35.54.425, and until 2022 wrote 2021_Aug_18_1645.
_PSYCHOPY = re.compile(
    r"(\d{4})[-_](\d\d|[A-Za-z]{3})[-_](\d\d)[_ ](\d\d)h?(\d\d)(?:\.(\d\d(?:\.\d+)?))?( [+-]\d{4})?"
)
_YEAR_FIRST = re.compile(r"\d{4}")
_DATE_IN_NAME = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-./](\d\d?)[-./]\d")


def start_of(session: Session) -> str:
    """The start as the file has it, in a column or else in its name."""
    name = PurePosixPath(session.files[0].name).stem
    in_name = _PSYCHOPY.search(name) or _DATE_IN_NAME.search(name)
    return session.facts["started_at"] or (in_name[0] if in_name else "")


def parse_time(text: str, day_first: bool) -> float | None:
    """A number that grows with time, or None if the text is no time."""
    if is_number(text):  # seconds since 1970, or a spreadsheet's days
        return as_number(text)
    if match := _PSYCHOPY.fullmatch(text):
        year, month, day, hour, minute, second, zone = match.groups("")
        hour = str(int(hour) % 24)  # PsychoJS writes 24h10 for ten past midnight
        text = f"{year}-{month}-{day} {hour}:{minute}:{second or 0}{zone}"
    try:
        time = parser.parse(
            text,
            default=datetime.min,
            dayfirst=day_first and not _YEAR_FIRST.match(text),
            ignoretz=bool(re.search(r" [A-Z]{3,4}$", text)),  # a zone's name can mean several
        )
    except (ValueError, OverflowError):
        return None
    if time.year == datetime.min.year:  # a time of day alone
        return None
    return time.replace(tzinfo=time.tzinfo or timezone.utc).timestamp()


class Calendar:
    """Orders sessions. Whether 03/04 is in March or April is settled from all the files' dates."""

    def __init__(self, sessions: Sequence[Session]) -> None:
        self._sessions = sessions

    @cached_property
    def _day_first(self) -> list[bool]:
        """The readings that every date allows."""
        dates = filter(None, (_DAY_AND_MONTH.match(start_of(s)) for s in self._sessions))
        numbers = [(int(date[1]), int(date[2])) for date in dates]
        allowed = {
            True: all(second <= 12 for _, second in numbers),
            False: all(first <= 12 for first, _ in numbers),
        }
        return [reading for reading in allowed if allowed[reading]] or list(allowed)

    def in_order(self, sessions: list[Session]) -> list[Session] | None:
        """The sessions, earliest first; or None if that cannot be told."""
        if len(sessions) < 2:
            return sessions
        visits = {session.visit for session in sessions} - {None}
        if len(visits) == len(sessions):
            return sorted(sessions, key=lambda session: session.visit or 0)
        orders = [self._order(sessions, day_first) for day_first in self._day_first]
        return orders[0] if orders[0] == orders[-1] else None

    def _order(self, sessions: list[Session], day_first: bool) -> list[Session] | None:
        starts = [start_of(session) for session in sessions]
        times = [parse_time(start, day_first) if start else 0.0 for start in starts]
        if None in times or any(starts) != all(starts):
            return None
        time_of = dict(zip(sessions, times, strict=True))
        ordered = sorted(sessions, key=lambda session: (time_of[session], _place(session)))
        for first, second in pairwise(ordered):
            if time_of[first] == time_of[second] and not _are_numbered(first, second):
                return None
        return ordered

    def surely_differ(self, first: Session, second: Session) -> bool:
        """Whether two sessions began at different times. A spreadsheet may drop the seconds."""
        for day_first in (True, False):
            one, other = (parse_time(start_of(session), day_first) for session in (first, second))
            if one is None or other is None or abs(one - other) < 60:
                return False
        return True


def _name_parts(session: Session) -> list[str | int]:
    parts = re.split(r"([0-9]+)", session.files[0].name)
    return [int(part) if i % 2 else part for i, part in enumerate(parts)]


def _place(session: Session) -> tuple[list[str | int], list[int]]:
    return _name_parts(session), session.trials["line"][:1].tolist()


def _are_numbered(first: Session, second: Session) -> bool:
    """Without times, rows of one file are in order, and so are names such as p1_2 and p1_10."""
    one, other = _name_parts(first), _name_parts(second)
    return one[::2] == other[::2] and (
        first.files[0] is second.files[0] or _differ_in_step(one[1::2], other[1::2])
    )


def _differ_in_step(one: list[str | int], other: list[str | int]) -> bool:
    """Whether one counter tells them apart. Several numbers could be a date, in any order."""
    return len({pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]}) == 1
