"""`Table`: columns of rules, and the rows that they make."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from itertools import chain, compress, islice
from typing import Any, Self, Unpack

from dorobeth.errors import OptionError, suggestion
from dorobeth.grammar.expanders import one_word
from dorobeth.grammar.grammar import Context, Setup
from dorobeth.grammar.program import Column, rows
from dorobeth.grammar.rulebook import Rules
from dorobeth.grammar.run import Kind, Run
from dorobeth.grammar.syntax import Place
from dorobeth.making.options import SEED, Option, Strings, how_many
from dorobeth.notes import progress
from dorobeth.placeholder.presets import DEFAULT_ROWS, PRESETS

ROWS = Option(int, "How many rows.", 0, 10**12)
BATCH_ROWS, BATCH_CHARACTERS = 4096, 2_000_000
READERS: dict[Kind, Callable[[str], Any]] = {
    "text": str,
    "integer": int,
    "decimal": float,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
}

Batch = list[list[str]]  # per column: its cells in some rows, as text
Key = tuple[str, ...]  # columns whose values must be unique together
JOINT = "\0"  # between those values


class Table:
    """Each column is a rule, which may use `rules` and the columns before it.

    Columns to `omit` are made, for later ones to use, but are left out of the rows.
    """

    def __init__(
        self,
        columns: Mapping[str, str],
        *,
        unique: Strings = (),
        omit: Strings = (),
        rules: Rules | None = None,
        **setup: Unpack[Setup],
    ) -> None:
        if not columns or not all(isinstance(each, str) for each in (*columns, *columns.values())):
            raise OptionError("give each column a name and a rule: --column 'name=#full_name#'.")
        for name in columns:
            if not (name and name.isprintable()):
                raise OptionError(f"{name!r} cannot name a column; use printable characters.")
        unique, omit = _listed(unique), _listed(omit)
        for option, names in (("unique", unique), ("omit", omit)):
            for name in sorted(set(names) - set(columns)):
                way_out = suggestion(name, columns, f"The columns are {', '.join(columns)}.")
                raise OptionError(f'there is no column "{name}". {way_out}', option=option)
        if set(omit) == set(columns):
            raise OptionError("every column is omitted; keep one.", option="omit")
        self._context = Context({} if rules is None else rules, setup)
        places = [Place(name, text=rule, noun="column") for name, rule in columns.items()]
        self.columns = self._context.compile(places, unique)
        self.kinds = {each.name: each.kind for each in self.columns if each.name not in omit}
        self.references: dict[str, str] = {}  # per column: the table whose ids it holds

    @classmethod
    def preset(
        cls,
        name: str,
        columns: Mapping[str, str] | None = None,
        *,
        unique: Strings = (),
        omit: Strings = (),
        rules: Rules | None = None,
        **setup: Unpack[Setup],
    ) -> Self:
        """users, posts or comments. `columns` replace those of the same name, or follow them."""
        if not (preset := PRESETS.get(name)):
            raise OptionError(f'there is no preset "{name}". Choose from {", ".join(PRESETS)}.')
        own = columns or {}
        table = cls(
            {**preset.columns, **own},
            unique=[*(each for each in preset.unique if each not in own), *_listed(unique)],
            omit=omit,
            rules={**preset.rules, **(rules or {})},
            **setup,
        )
        table.references = {each: to for each, to in preset.references.items() if each not in own}
        return table

    def rows(self, n: int = DEFAULT_ROWS, *, seed: int | None = None) -> Iterator[dict[str, Any]]:
        """`n` rows, made as they are taken, with numbers and dates as Python's own."""
        readers = [(name, READERS[kind]) for name, kind in self.kinds.items()]
        return (
            {name: read(cell) for (name, read), cell in zip(readers, row, strict=True)}
            for batch in self.batches(n, seed)
            for row in zip(*batch, strict=True)
        )

    def batches(
        self,
        n: int,
        seed: int | None,
        *,
        first_row: int = 1,
        taken: Mapping[Key, set[str]] | None = None,
        choices: Mapping[str, Sequence[str]] | None = None,
    ) -> Iterator[Batch]:
        """A key is unique and avoids the values `taken`. A column with `choices` draws one."""
        columns = [
            replace(each, expand=one_word(own)) if (own := (choices or {}).get(each.name)) else each
            for each in self.columns
        ]
        for key in taken or ():
            columns = _with_key(columns, key) if key[1:] else columns
        avoided = {", ".join(key): values for key, values in (taken or {}).items()}
        run = Run(SEED.check("seed", seed), self._context.limits, first_row)
        kept = [each.name in self.kinds for each in columns]
        return _batched(rows(columns, run, avoided), kept, how_many(n, ROWS))


def _with_key(columns: list[Column], key: Key) -> list[Column]:
    """With a last column, left out of the rows, that joins the values of those in the key."""

    def joined(run: Run) -> str:
        return JOINT.join(stack[0][0] for name in key if (stack := run.pushed[name]))

    own = Column(Place(", ".join(key), noun="column"), joined, "text", unique=False, dependent=True)
    return [*(replace(each, used=True) if each.name in key else each for each in columns), own]


def _batched(made: Iterator[list[str]], kept: Sequence[bool], n: int) -> Iterator[Batch]:
    """Long rows come in smaller batches, so memory stays the same."""
    done, size, width = 0, 16, len(kept)
    while cells := list(chain.from_iterable(islice(made, min(size, n - done)))):
        done += len(cells) // width
        progress("Making rows", done / n)
        widest = width * max(map(len, cells[: 16 * width]))
        size = max(min(BATCH_CHARACTERS // (widest + 1), 4 * size, BATCH_ROWS), 1)
        yield [cells[at::width] for at in compress(range(width), kept)]


def _listed(names: Strings) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
