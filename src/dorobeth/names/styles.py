"""The built-in name lists. docs/data.md says where each comes from."""

from dataclasses import dataclass
from itertools import chain
from typing import Literal, get_args

from dorobeth.data import data_lines
from dorobeth.errors import OptionError

Part = Literal["first", "last"]
Gender = Literal["any", "female", "male"]


@dataclass(frozen=True)
class Style:
    name: str
    title: str
    people: bool  # first names and surnames, rather than one list
    gendered_surnames: bool
    credit: str

    @property
    def places(self) -> str:
        """The style of places that goes with this one."""
        own = f"{self.name}-places" if self.name in _LANGUAGES else self.name
        return own if own in _PLACES else "england"


_LANGUAGES = {
    "da": "Danish",
    "de": "German",
    "es": "Spanish",
    "fi": "Finnish",
    "fr": "French",
    "hu": "Hungarian",
    "is": "Icelandic",
    "it": "Italian",
    "nl": "Dutch",
    "no": "Norwegian",
    "pl": "Polish",
    "pt": "Portuguese",
    "ru": "Russian",
    "sv": "Swedish",
    "tr": "Turkish",
}
_GENDERED_SURNAMES = {"is", "pl", "ru"}
_PLACES = {
    "england": "Places in England",
    "japan": "Places in Japan, romanised",
    "us-places": "Places in the United States",
    "wales": "Places in Wales",
} | {f"{code}-places": f"{title} places" for code, title in _LANGUAGES.items()}


def styles() -> dict[str, Style]:
    """Every built-in style, by name."""
    every = [
        Style("us", "American names", True, False, "1990 US Census (public domain)"),
        *(
            Style(code, f"{title} names", True, code in _GENDERED_SURNAMES, "mimesis, Faker (MIT)")
            for code, title in _LANGUAGES.items()
        ),
        *(
            Style(name, title, False, False, "GeoNames (CC BY 4.0)")
            for name, title in _PLACES.items()
        ),
        Style("myth", "Gods and mythical beings", False, False, "WordNet 3.0 (Princeton licence)"),
    ]
    return {style.name: style for style in every}


def find_style(name: str) -> Style:
    """The style of that name, in any case."""
    known = styles()
    if name.lower() not in known:
        raise OptionError(
            f'there is no style "{name}". Choose from {", ".join(known)}.', option="style"
        )
    return known[name.lower()]


def style_names(style: str, part: Part, gender: Gender) -> list[str]:
    """A style's distinct names. Places and myths have one list, whatever the part and gender."""
    first, *others = map(data_lines, _files(style, part, gender))
    return list(dict.fromkeys(chain(first, *others))) if others else first


def style_weights(style: str, part: Part, gender: Gender) -> list[float] | None:
    """How common each of `style_names` is, or None where the source does not say."""
    if find_style(style).name != "us":
        return None
    totals: dict[str, float] = {}
    for file in _files(style, part, gender):
        for name, weight in zip(data_lines(file), data_lines(f"{file}.weights"), strict=True):
            totals[name] = totals.get(name, 0.0) + float(weight)
    return list(totals.values())


def _files(name: str, part: Part, gender: Gender) -> list[str]:
    """The lists to pool: ("de", "first", "any") -> names/de.first.female, and .male."""
    style = find_style(name)
    if not style.people:
        return [f"names/{style.name}"]
    if part not in get_args(Part):
        raise OptionError(f'there is no list of "{part}" names. Choose first or last.')
    if gender not in get_args(Gender):
        raise OptionError(f'there is no list for gender "{gender}". Choose any, female or male.')
    if part == "last" and not style.gendered_surnames:
        return [f"names/{style.name}.last"]
    genders = ["female", "male"] if gender == "any" else [gender]
    return [f"names/{style.name}.{part}.{each}" for each in genders]
