"""Reads JSON and JSON Lines, and finds the tables in them."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from dorobeth.errors import SourceError

MOST_COLUMNS = 100
_DECODER = json.JSONDecoder(parse_int=str)
_VISIBLE = re.compile(r"\S")


class Found(NamedTuple):
    key: str  # under which it stands
    header: Iterable[str]
    records: Iterable[Iterable[object]]
    passed_over: tuple[str, ...] = ()  # keys beside it that hold no list


def json_values(file: str, text: str, line: int = 1) -> Iterator[Any]:
    """More than one make it JSON Lines. `line` is where the text stands in its file."""
    end = 0
    with _explained(file, line):
        while start := _VISIBLE.search(text, end):
            value, end = _DECODER.raw_decode(text, start.start())
            yield value


def json_tables(file: str, text: str) -> list[Found]:
    values = list(json_values(file, text))
    with _explained(file, 1):
        return _tables("", values if values[1:] else values[0])


@contextmanager
def _explained(file: str, line: int) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        place = f"{file}, line {line + error.lineno - 1}"
        raise SourceError(f"{place}: this is not valid JSON ({error.msg}); correct it.") from None
    except RecursionError:
        raise SourceError(f"{file} is nested too deeply; save it as one flat list.") from None


def _tables(key: str, value: Any) -> list[Found]:
    if not isinstance(value, dict):
        items = value if isinstance(value, list) else [value]
        objects = (item for item in items if isinstance(item, dict))
        keys = list(islice(dict.fromkeys(k for item in objects for k in item), MOST_COLUMNS))
        return [Found(key, keys, (_record(item, keys) for item in items))]
    if _is_flat(value):
        return [Found(key, (key or "key", "value"), value.items())]
    if len(value) > 1 and all(isinstance(v, dict) and _is_flat(v) for v in value.values()):
        return _tables(key, [{"key": k} | v for k, v in value.items()])
    nested = {k: v for k, v in value.items() if isinstance(v, list | dict)}
    lists = ((k, v) for k, v in nested.items() if isinstance(v, list) and _is_flat(v))
    columns = dict(islice(lists, MOST_COLUMNS))
    tables = [Found(key, columns, zip_longest(*columns.values()))] if columns else []
    tables += [each for k in nested if k not in columns for each in _tables(k, nested[k])]
    lone = (*tables[0].passed_over, *(k for k in value if k not in nested))
    return [tables[0]._replace(passed_over=lone), *tables[1:]]


def _record(item: object, keys: list[str]) -> Iterable[object]:
    if isinstance(item, dict):
        return map(item.get, keys)
    return item if isinstance(item, list) else [item]


def _is_flat(value: list[Any] | dict[str, Any]) -> bool:
    items = value.values() if isinstance(value, dict) else value
    return not any(isinstance(item, list | dict) for item in items)
