"""Numbers and dates in a range: #number(1,6)#, #date(2020-01-01,2024-12-31)#.

A bound may also name a symbol, such as an earlier column: #date(joined,2024-12-31)#.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal
from math import ceil, floor

from dorobeth.grammar.run import Expander, Kind, Leaf, Run
from dorobeth.grammar.syntax import Call, Place, RuleError

DIGITS = 18
EXAMPLES = {
    "number": "#number(1,100)#",
    "date": "#date(2020-01-01,2024-12-31)#",
    "datetime": "#datetime(2020-01-01,2024-12-31 18:00)#",
}
_NUMBER = re.compile(rf"[-+]?[0-9]{{1,{DIGITS}}}(\.[0-9]{{1,9}})?")
_FORMAT = re.compile(r"(?:[^%\0]|%[aAbBdHIjmMpSyY%]|%-[dHIjm]){1,100}")
_DAY, _SECOND = timedelta(days=1), timedelta(seconds=1)

Reader = Callable[[str, bool], int]  # a bound's text, and whether it is the upper one


def named_bounds(call: Call) -> list[str]:
    """The symbols that a range's bounds name."""
    bounds = (call.arguments or ())[:2] if call.name in EXAMPLES else ()
    return [bound.strip() for bound in bounds if bound.strip()[:1].isalpha()]


def ranged(call: Call, place: Place, symbol: Callable[[str], Expander]) -> Leaf:
    arguments = call.arguments or ()
    if len(arguments) < 2 or (call.name == "number" and len(arguments) > 2):
        raise RuleError(place, f"give a lowest and a highest value: {EXAMPLES[call.name]}.")
    bounds = [each.strip() for each in arguments[:2]]
    if call.name == "number":
        read, write, kind = _numbers(bounds, place)
    else:
        read, write, kind = _moments(call.name == "date", ",".join(arguments[2:]).strip(), place)

    def bound(text: str, upper: bool) -> Callable[[Run], int]:
        if text in named_bounds(call):
            expand = symbol(text)
            return lambda run: read(expand(run).strip(), upper)
        value = read(text, upper)
        return lambda run: value

    lowest, highest = bound(bounds[0], False), bound(bounds[1], True)
    backwards = "the lowest value is above the highest; swap them."
    if not named_bounds(call) and read(bounds[0], False) > read(bounds[1], True):
        raise RuleError(place, backwards)

    def expand(run: Run) -> str:
        run.depth -= 1  # a bound may name the rule that this stands in
        if run.depth < 0:
            raise run.overrun(place)
        run.spend(10, place)
        low, high = lowest(run), highest(run)
        run.depth += 1
        if low > high:
            raise RuleError(place, backwards)
        return write(low + run.generator.randrange(high - low + 1))

    return Leaf(expand, kind)


def _numbers(bounds: list[str], place: Place) -> tuple[Reader, Callable[[int], str], Kind]:
    """Written like the bounds: with as many decimals, or padded with as many zeros."""
    places = max(len(each.partition(".")[2]) for each in bounds)
    width = max(len(each) if re.fullmatch("0[0-9]+", each) else 0 for each in bounds)

    def read(text: str, upper: bool) -> int:
        if not _NUMBER.fullmatch(text):
            raise RuleError(place, f"{text!r:.40} is not a number of up to {DIGITS} digits.")
        return (floor if upper else ceil)(Decimal(text).scaleb(places))

    if places:
        return read, lambda value: f"{Decimal(value).scaleb(-places):f}", "decimal"
    return read, lambda value: str(value).zfill(width), "text" if width else "integer"


def _moments(days: bool, form: str, place: Place) -> tuple[Reader, Callable[[int], str], Kind]:
    """Counted in days or seconds since the year 1."""
    unit = _DAY if days else _SECOND
    if form and not _FORMAT.fullmatch(form):
        raise RuleError(place, "a date's format takes %Y %y %m %B %b %d %A %a %j %H %I %M %S %p.")

    def read(text: str, upper: bool) -> int:
        with suppress(ValueError, TypeError):  # the latter is for a time zone
            since = datetime.fromisoformat(text) - datetime.min
            whole_day = upper and len(text) <= len("2024-12-31")
            return (since + (_DAY - _SECOND) * whole_day) // unit
        raise RuleError(place, f"{text!r:.40} is not a date like 2024-12-31 or 2024-12-31 18:00.")

    def write(value: int) -> str:
        moment = datetime.min + value * unit
        if not form:
            return str(moment.date() if days else moment)
        return re.sub("%-?.", lambda code: _formatted(moment, code[0]), form)

    return read, write, "text" if form else "date" if days else "datetime"


def _formatted(moment: datetime, code: str) -> str:
    """Only some systems' strftime knows %-d, the day without its zero."""
    text = moment.strftime("%" + code[-1])
    return str(int(text)) if "-" in code else text
