"""Makes rows of text from compiled rules. A grammar's result is a row of one column."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from dorobeth.errors import ExhaustedError
from dorobeth.grammar.checking import reached, targets, uses
from dorobeth.grammar.compiling import Compiler
from dorobeth.grammar.run import Expander, Kind, Run, TooLargeError
from dorobeth.grammar.syntax import Call, Parts, Place, RuleError, Tag
from dorobeth.notes import counted, note

REDRAWS = 20  # of a row that came out too deep or too long, while half its steps are left
OWN_TRIES = 4  # for a unique value that depends on earlier columns, before those are redrawn too


@dataclass(frozen=True)
class Column:
    place: Place
    expand: Expander
    kind: Kind
    unique: bool
    dependent: bool  # it uses what an earlier column made
    used: bool = False  # by a later column

    @property
    def name(self) -> str:
        return self.place.rule


def compile_columns(
    compiler: Compiler, starts: Mapping[Place, Parts], unique: Collection[str]
) -> list[Column]:
    """Each may use the columns before it, and whatever those pushed."""
    columns: dict[str, Column] = {}
    earlier, overridden = set[str](), set[str]()
    for place, parts in starts.items():
        expand = compiler.compile(parts, place)
        nodes = reached(parts, compiler.book)
        pushed, used = targets(nodes), dict(uses(nodes))
        for name in sorted(used.keys() - earlier - pushed):
            if not compiler.has_default(name):
                if name == place.rule and place.noun == "column":
                    raise RuleError(used[name], "a column cannot use itself; rename it.")
                later = any(name == each.rule and each.noun == "column" for each in starts)
                fault = (
                    "is not an earlier column; put it first" if later else "is never set; push it"
                )
                raise RuleError(used[name], f'"{name}" {fault}, or give it a rule.')
        kind: Kind = "text"
        if call := _lone_call(parts):
            if call.arguments is None and call.name in columns:
                kind = "text" if call.name in overridden else columns[call.name].kind
            elif call.arguments is not None or call.name not in {*compiler.book, *earlier}:
                kind = compiler.leaf(call, place).kind
                if call.name in compiler.chains.names:
                    at = nodes[0].place
                    expand = compiler.chains.leaf(call, at, fresh=place.rule in unique).expand
        dependent = not earlier.isdisjoint(used)
        for name in used.keys() & columns.keys():
            columns[name] = replace(columns[name], used=True)
        columns[place.rule] = Column(place, expand, kind, place.rule in unique, dependent)
        earlier |= {place.rule, *pushed}
        overridden |= pushed
    return list(columns.values())


def rows(
    columns: Sequence[Column], run: Run, taken: Mapping[str, set[str]] | None = None
) -> Iterator[list[str]]:
    """Rows without end. A column in `taken` is unique, and avoids those values too."""
    limits = run.limits
    seen: dict[str, set[str]] = {c.name: set() for c in columns if c.unique} | dict(taken or {})
    plan = [
        (c.name if c.used else None, c.expand, _Unique(c, seen[c.name]) if c.name in seen else None)
        for c in columns
    ]
    uniques = [(at, unique) for at, (_, _, unique) in enumerate(plan) if unique]
    redraws, noted = 0, False
    while True:
        run.depth, run.pushed, run.picked = limits.depth, {}, {}
        if not redraws:
            run.steps = limits.steps
        if run.timed:
            run.check_time(columns[0].place)
        row = []
        try:
            for name, expand, unique in plan:
                if (text := unique.draw(run) if unique else expand(run)) is None:
                    break
                if name is not None:
                    run.pushed[name] = ((text,), None)
                row.append(text)
            else:
                for at, unique in uniques:
                    unique.keep(row[at])
                if redraws and not noted:
                    noted = True
                    note("a result that passed the limit on depth or length was drawn again.")
                run.row, redraws = run.row + 1, 0
                yield row
        except TooLargeError:
            if (redraws := redraws + 1) > REDRAWS or run.steps < limits.steps // 2:
                raise
        except RecursionError:
            place = columns[len(row)].place
            raise RuleError(place, "rules nest too deep for Python; flatten them.") from None


class _Unique:
    """Draws values that a column has not had, with a patience that grows with their number."""

    def __init__(self, column: Column, seen: set[str]) -> None:
        self.column, self.seen = column, seen
        self.made = self.wasted = 0

    def draw(self, run: Run) -> str | None:
        """None asks for the whole row to be drawn again."""
        mark, steps, tries = run.mark(), run.steps, 0
        while (text := self.column.expand(run)) in self.seen:
            self.wasted += 1 + (steps - run.steps) // 1000
            if self.wasted > 10_000 + 20 * len(self.seen):
                raise self._exhausted()
            if self.column.dependent and (tries := tries + 1) == OWN_TRIES:
                return None
            run.check_time(self.column.place)
            run.rewind(mark)
            run.steps = steps
        self.wasted = 0
        return text

    def keep(self, text: str) -> None:
        self.seen.add(text)
        self.made += 1

    def _exhausted(self) -> ExhaustedError:
        found = f"only {counted(self.made, 'distinct value')} could be found"
        if taken := len(self.seen) - self.made:
            found += f", besides the {taken:,} already there"
        ways = [f"-n {self.made}"] * (self.made > 0) + ["no --unique"] * self.column.unique
        way_out = ", or ".join(["Try a more varied rule", *ways])
        return ExhaustedError(f"{self.column.place}: {found}. {way_out}.")


def _lone_call(parts: Parts) -> Call | None:
    """The symbol of a rule that is one bare tag."""
    match parts:
        case [Tag(actions=(), modifiers=(), symbol=symbol)]:
            return symbol
    return None
