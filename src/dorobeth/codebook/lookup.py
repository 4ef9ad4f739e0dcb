"""Finds entries by name, definition or coordinate, and keeps guesses apart from matches."""

from dataclasses import dataclass, field

from rapidfuzz import fuzz, process

from dorobeth.codebook.contents import Contents
from dorobeth.codebook.coordinates import cells_named
from dorobeth.codebook.entries import Entry, folded, tidy
from dorobeth.codebook.guessing import Guess, Guesser

MOST_GUESSES = 5


@dataclass(frozen=True)
class Lookup:
    """True only if there is a match, and then there is nothing else. A match may be retired."""

    matches: list[Entry] = field(default_factory=list)
    guesses: list[Guess] = field(default_factory=list)  # names that sound like the query
    mentions: list[Entry] = field(default_factory=list)  # definitions that hold it, or nearly
    outside: bool = False  # the query is a place that the grid does not cover

    def __bool__(self) -> bool:
        return bool(self.matches)


def look_up(contents: Contents, query: str) -> Lookup:
    query = tidy(query, "query")
    if matches := contents.matches(query):
        return Lookup(matches)
    if contents.grid:
        squares = {each.square.cell: each for each in contents.entries.values() if each.square}
        references = (entry.definition for entry in squares.values())
        if (cells := cells_named(query, contents.grid, references)) is not None:
            found = [squares[cell] for cell in cells if cell in squares]
            return Lookup(found, outside=not found)
    return Lookup([], Guesser(contents).guesses(query, MOST_GUESSES), _mentions(contents, query))


def _mentions(contents: Contents, query: str) -> list[Entry]:
    wanted, definitions = folded(query), list(contents.by_definition)
    parts = wanted.split()
    found = [each for each in definitions if all(part in each for part in parts)]
    if not found:
        near = process.extract(wanted, definitions, scorer=fuzz.ratio, score_cutoff=80)
        found = [each for each, _, _ in near]
    return [entry for each in found for entry in contents.defined_as(each)]
