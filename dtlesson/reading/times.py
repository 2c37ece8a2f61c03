"""Times of day and lengths of time, which both become a number of hours."""

import re

import pandas as pd

from dtlesson.reading.doubt import Doubt

AM = r"a\.?\s?m\.?|오전|上午|午前"  # Korean, Chinese and Japanese put it first
AM_PM = rf"(?:{AM}|p\.?\s?m\.?|오후|下午|午後)"
TIME = re.compile(
    rf"""(?:(?P<days>\d+)\sdays?,?\s)?
    (?:(?P<first>{AM_PM})\s?)?
    (?P<hours>\d+)
    (?:(?::|h\s?)(?P<minutes>[0-5]\d))?
    (?::(?P<seconds>[0-5]\d(?:\.\d+)?))?
    \s?(?P<last>{AM_PM})?""",
    re.IGNORECASE | re.VERBOSE,
)
LENGTH = re.compile(  # 2 hr 22 min, 45m, PT1H30M. A bare 90s may be a decade.
    r"(?:PT|(?=\d+ ?[hm]))(?:(\d+) ?(?:H|h|hrs?|hours?) ?)?(?:(\d+) ?(?:M|m|mins?|minutes?) ?)?"
    r"(?:(\d+) ?(?:S|s|secs?|seconds?))?(?<!T)"
)
WITH_POINTS = re.compile(r"([01]?\d|2[0-3])\.\d\d\.\d\d")  # 18.00.00
LAP = re.compile(r"(\d+):([0-5]\d\.\d+)")  # 1:23.456, in minutes and seconds


def hours_in(value: str) -> float | None:
    """The time in hours, or None if it is no time.

    >>> [hours_in(time) for time in ["09:15", "6:30 pm", "18.00.00", "25:30", "9"]]
    [9.25, 18.5, 18.0, 25.5, None]
    """
    if WITH_POINTS.match(value):
        value = value.replace(".", ":", 2)
    if lap := LAP.fullmatch(value):
        return int(lap[1]) / 60 + float(lap[2]) / 3600
    if length := LENGTH.fullmatch(value):
        hours, minutes, seconds = (float(part or 0) for part in length.groups())
        return hours + minutes / 60 + seconds / 3600
    time = TIME.fullmatch(value)
    if not time or not (time["minutes"] or time["last"]):
        return None
    parts = time.group("days", "hours", "minutes", "seconds")
    days, hours, minutes, seconds = (float(part or 0) for part in parts)
    if am_pm := time["first"] or time["last"]:
        if hours > 12:
            return None
        hours = hours % 12 + (0 if re.match(AM, am_pm.lower()) else 12)
    return 24 * days + hours + minutes / 60 + seconds / 3600


def is_time(value: str) -> bool:
    return hours_in(value) is not None


def to_hours(values: pd.Series) -> pd.Series:
    is_short = values.str.fullmatch(r"\d+:\d\d")
    if any(map(LAP.fullmatch, values)):  # beside 0:04.4, 9:47 is in minutes and seconds too
        values = values.mask(is_short, values + ".0")
    elif is_short.any() and (values.str.count(":") == 2).any():
        at = is_short.idxmax()
        raise Doubt(at, f"which may be {values[at]}:00 or 0:{values[at]}: write all as h:mm:ss")
    return values.map(hours_in)
