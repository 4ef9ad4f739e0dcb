"""Draws names for new entries. A name depends on chance and on earlier names, never on meaning."""

from collections import ChainMap
from collections.abc import Iterable, Sequence
from random import Random, SystemRandom

from dorobeth.codebook.contents import Contents
from dorobeth.codebook.entries import DEFAULT_KIND, SQUARE_KIND, Entry, Meaning, Square
from dorobeth.codebook.grid import Grid
from dorobeth.codebook.schemes import Name, Scheme
from dorobeth.errors import ExhaustedError, ImpossibleError
from dorobeth.notes import note

GRID_TRIES = 50  # in a nearly full book, the last names may all clash with their neighbours


def randomness(seed: int | None, purpose: str) -> Random:
    """The system's secure randomness, unless there is a seed."""
    return SystemRandom() if seed is None else Random(f"{seed} {purpose}")


def name_meanings(
    contents: Contents, meanings: Sequence[Meaning], seed: int | None
) -> tuple[list[Entry], list[Entry]]:
    """The entry for each meaning, and those of them that are new. A meaning has only one name."""
    meanings = [_as_known(contents, meaning) for meaning in meanings]
    named = {
        meaning.key: entry
        for meaning in meanings
        for entry in contents.defined_as(meaning.definition)
        if entry.kind == meaning.kind and not entry.retired
    }
    wanted: dict[tuple[str, str], Meaning] = {}
    repeats = []
    for meaning in meanings:
        if meaning.key in named or meaning.key in wanted:
            repeats.append(meaning.definition)
        else:
            wanted[meaning.key] = meaning
    check_room(contents, len(wanted))
    new: dict[Name, Entry] = {}
    issued = ChainMap(new, contents.entries)
    for key, meaning in wanted.items():
        random = randomness(seed, f"entry {len(contents.entries) + len(new)}")
        earlier = contents.defined_as(meaning.definition)
        square = next((entry.square for entry in earlier if entry.kind == meaning.kind), None)
        avoid = _words_around(square, contents.grid, issued.values())
        if not (name := contents.scheme.draw(random, issued, avoid)):
            raise ImpossibleError(
                f"every name left shares a word with a square beside {meaning.definition}; "
                "nothing was added. Use a book made with --length 3."
            )
        named[key] = new[name] = Entry(" ".join(name).upper(), *meaning, square=square)
    if repeats:
        note(f'{len(repeats):,} already had a name and kept it, such as "{repeats[0]}".')
    return [named[meaning.key] for meaning in meanings], list(new.values())


def _as_known(contents: Contents, meaning: Meaning) -> Meaning:
    """A definition with no kind of its own means the entry that the book already has for it."""
    for entry in sorted(contents.defined_as(meaning.definition), key=lambda e: bool(e.retired)):
        if meaning.kind in (DEFAULT_KIND, entry.kind):
            return Meaning(entry.kind, entry.definition if entry.square else meaning.definition)
    return meaning


def _words_around(square: Square | None, grid: Grid | None, entries: Iterable[Entry]) -> set[str]:
    """The words of a square's neighbours, and of its own earlier names."""
    if not square or not grid:
        return set()
    reach = grid.size / 40_000  # degrees of latitude: over two squares
    close = [
        (entry.square, entry.words)
        for entry in entries
        if entry.square and abs(entry.square.latitude - square.latitude) < reach
    ]
    near = grid.neighbours([*(each for each, _ in close), square])[-1]
    return {word for number in near for word in close[number][1]}


def name_squares(
    scheme: Scheme, grid: Grid, squares: Sequence[Square], seed: int | None
) -> list[Entry]:
    """The first entries of a book. Squares that touch share no word."""
    random, neighbours = randomness(seed, "grid"), grid.neighbours(squares)
    for _ in range(GRID_TRIES):
        names: list[Name] = []
        issued: set[Name] = set()
        for near in neighbours:
            if not (name := scheme.draw(random, issued, {w for n in near for w in names[n]})):
                break
            names.append(name)
            issued.add(name)
        else:
            return [
                Entry(" ".join(name).upper(), SQUARE_KIND, grid.reference(square), square=square)
                for name, square in zip(names, squares, strict=True)
            ]
    raise ImpossibleError("too few names are left to keep neighbours apart; use --length 3.")


def check_room(contents: Contents, needed: int) -> None:
    capacity = contents.scheme.capacity
    if needed > (left := capacity - len(contents.entries)):
        way_out = "a book made with --length 3" if contents.length == 2 else "a second book"
        raise ExhaustedError(
            f"{needed:,} names are needed, but {left:,} of this book's {capacity:,} are left; "
            f"nothing was added. Use {way_out}."
        )
