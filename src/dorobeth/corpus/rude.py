"""Words that are left out of results by default. Every entry is lower-case NFC."""

from functools import cache

from dorobeth.data import DATA, data_lines


@cache
def rude_words(language: str) -> frozenset[str]:
    """One language's slurs and strong profanity, with their inflections, for screening text.

    Match them as whole words, except in "zh" and "ja", whose entries are safe as substrings.
    A region is ignored ("pt-BR" is "pt"), and a language without a list has no rude words.
    """
    code = language.lower().replace("_", "-").partition("-")[0]
    listed = code.isalpha() and (DATA / f"rude/text.{code}.txt.gz").exists()
    return frozenset(data_lines(f"rude/text.{code}") if listed else ())


@cache
def rude_names() -> frozenset[str]:
    """Words of any language that an invented name may not equal. Broader than `rude_words`."""
    return frozenset(data_lines("rude/names"))


@cache
def severe_parts() -> tuple[str, ...]:
    """The few slurs and obscenities that may not occur anywhere inside an invented name."""
    return tuple(data_lines("rude/severe"))
