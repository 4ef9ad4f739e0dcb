"""What may follow a symbol's name: each takes the text, then the arguments in its parentheses."""

import re
from collections.abc import Callable, Mapping
from typing import TypeAlias

from anyascii import anyascii

from dorobeth.grammar.english import past, plural, with_article

Modifiers: TypeAlias = Mapping[str, Callable[..., str]]

_WORD_START = re.compile(r"(?<!\w)(?<!\w['’])\w")
_SLUG_BYTES = bytes(c if bytes([c]).isalnum() else ord(" ") for c in range(256)).lower()


def capitalize(text: str) -> str:
    return text[:1].upper() + text[1:]


def capitalize_all(text: str) -> str:
    """the king's McRib -> The King's McRib"""
    return _WORD_START.sub(lambda letter: letter[0].upper(), text)


def first_plural(text: str) -> str:
    first, space, rest = text.partition(" ")
    return plural(first) + space + rest


def replace(text: str, old: str, new: str) -> str:
    return text.replace(old, new)


def slug(text: str, separator: str = "-") -> str:
    """Zoë O'Neill -> zoe-oneill"""
    plain = (text if text.isascii() else anyascii(text).replace("`", "")).replace("'", "")
    return separator.join(plain.encode().translate(_SLUG_BYTES).decode().split())


def comma(text: str) -> str:
    return text if text.endswith((",", ".", "?", "!")) else text + ","


MODIFIERS: Modifiers = {
    "a": with_article,
    "s": plural,
    "firstS": first_plural,
    "ed": past,
    "capitalize": capitalize,
    "capitalizeAll": capitalize_all,
    "uppercase": str.upper,
    "lowercase": str.lower,
    "replace": replace,
    "inQuotes": lambda text: f'"{text}"',
    "comma": comma,
    "beeSpeak": lambda text: text.replace("s", "zzz", 1),
    "slug": slug,
    "first": lambda text: text.strip().partition(" ")[0],
    "last": lambda text: text.strip().rpartition(" ")[2],
    "initial": lambda text: text.lstrip()[:1],
}
