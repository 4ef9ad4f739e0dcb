"""How a source is written, which decides how more is read and how results are written."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Habits:
    lines: bool = False  # one message a line
    formal: bool = False  # sentences start with a capital and end with a stop
    unspaced: str | None = None  # "ja" or "zh"
    languages: tuple[str, ...] = ()
    small_words: tuple[str, ...] = ()  # parts of names that take no capital: van, upon
    capitals: tuple[str, ...] = ()  # openings of names with a further capital: MacD
    also_real: tuple[str, ...] = ()  # names not trained on, yet not to be invented
    dotted_i: bool = False  # the capital of i is İ, as in Turkish
    elisions: bool = False  # a capital follows any apostrophe, as in Dell'Acqua

    def __or__(self, other: "Habits") -> "Habits":
        """The habits of two sources together."""
        return Habits(
            self.lines and other.lines,
            self.formal and other.formal,
            self.unspaced or other.unspaced,
            tuple(dict.fromkeys(self.languages + other.languages)),
            tuple(dict.fromkeys(self.small_words + other.small_words)),
            tuple(dict.fromkeys(self.capitals + other.capitals)),
            tuple(dict.fromkeys(self.also_real + other.also_real)),
            self.dotted_i or other.dotted_i,
            self.elisions or other.elisions,
        )
