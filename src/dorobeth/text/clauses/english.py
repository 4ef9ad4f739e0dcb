"""English word classes: closed ones listed here, open ones from WordNet or from a word's ending.

A class is named after a typical member (`he`, `has`) or its part of speech. `noun/verb` may be
either, and is more often a noun.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from dorobeth.data import data_lines

LONGEST_WORD = 40  # letters

CLOSED = {
    "the": "the a an my your our their its every no thy",
    "this": "this each either neither another one much",
    "these": "these those both few many several two three four five six seven eight nine ten "
    "eleven twelve fifteen twenty thirty forty fifty hundred thousand million billion",
    "some": "some any all such more most less least enough his half",
    "I": "i",
    "he": "he she",
    "they": "we they",
    "it": "it something nothing anything everything somebody nobody anybody everybody someone "
    "anyone everyone",
    "you": "you ye",
    "either": "none mine yours hers ours theirs",
    "me": "me him us them thee myself yourself himself herself itself ourselves yourselves "
    "themselves",
    "prep": "of in at by with from into upon onto without within towards toward among amongst "
    "between against during under beneath beside despite amid unto throughout except",
    "up": "on up out off down over about through across along around round above below behind "
    "beyond near",
    "after": "after before since till until for",
    "if": "if when because though although while whilst unless whereas whenever wherever lest",
    "how": "how why where whether whence whither wherein whereby",
    "who": "who which",
    "what": "what whatever whoever whichever",
    "and": "and or",
    "so": "so yet",
    "will": "will would shall should can could may might must cannot ought",
    "are": "are were",
    "adverb": "not never ever very too quite rather just only even also still already "
    "always often soon now then here thus perhaps however indeed therefore again almost once away "
    "back together else instead ago well far sometimes today to-day tomorrow to-morrow yesterday "
    "tonight to-night forward",
    "oh": "oh ah yes nay alas aye lo o",
    "noun": "mr mrs ms dr st miss",
    "nouns": "people police",
}
ALONE = (
    "but like her that there to as than nor whom whose is was am be been being has have had "
    "having do does did"
)
CLOSED |= {word: word for word in ALONE.split()}  # each is a class by itself
# Verbs that may go on with more than one object: "thinks she left", "made her laugh".
FRAMES = {
    "+clause": "think thinks thought thinking know knows knew knowing say says said saying believe "
    "believes believed suppose supposed hope hoped wish wished fear feared imagine imagined guess "
    "declare declared fancy fancied confess sure afraid glad",
    "+object": "give gives gave given giving tell tells told telling make makes made making let "
    "lets call called show showed ask asked see saw hear heard find found help assure assured",
}
ENDINGS = {
    "ly": "adverb",
    "ing": "verb-ing",
    "ed": "verb-ed",
    "ous|ful|less|able|ible|ish|ive|ic|al|est": "adjective",
    "[^siu]s|men": "nouns",
}
MARKS = {",": ",", ".": ".", "!": ".", "…": ".", "?": "?", ";": ";", ":": ";"}
MARKS |= dict.fromkeys(["--", "—", "–", "-"], "—") | dict.fromkeys("()[]", "()")
SHORTENED = {"ll": "will", "ve": "have", "re": "are", "m": "am", "d": "will", "s": "is"}
NEGATED = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}

# An abbreviation with its stop, a number, a word, a closing quote, or any other mark.
PIECE = re.compile(
    r"(?:Mrs?|Ms|Dr|St)\.|(?:[A-HJ-Z]\.)+|\d(?:[\d,.:]*\d)?\w*|[^\W_]+(?:['-][^\W_]+)*(?:(?<=s)')?"
    r"""|(?<=,)["”']|--|[^\s"“”‘'_*$£%]"""
)
ENDING = re.compile("(?:" + "|".join(f"({each})" for each in ENDINGS) + ")$")

_CLOSED = {word: name for name, words in CLOSED.items() for word in words.split()}
_FRAMES = {word: (frame,) for frame, words in FRAMES.items() for word in words.split()}


def classes(token: str) -> list[str]:
    """Those of its words and marks: “Don't,” -> do , ”"""
    return [each for piece in PIECE.findall(token.replace("’", "'")) for each in _classes(piece)]


def seems_english(words: Sequence[str]) -> bool:
    """In English about half of all words are of closed classes; elsewhere few look so."""
    return sum(word.lower() in _CLOSED for word in words) >= 0.2 * len(words)


def guess(word: str) -> str:
    """The class that a lower-case word's ending suggests."""
    found = ENDING.search(word, 2)
    return list(ENDINGS.values())[found.lastindex - 1] if found and found.lastindex else "noun"


@lru_cache(1 << 16)
def _classes(piece: str) -> tuple[str, ...]:
    word = piece.lower()
    if len(word) > LONGEST_WORD:
        return ("other",)
    if not word[0].isalnum():
        return ("”" if word in "\"”'" else MARKS.get(word, "and" if word == "&" else "other"),)
    if word.endswith("n't") and len(word) > 3:
        return _classes(NEGATED.get(word[:-3], word[:-3]))
    stem, apostrophe, rest = word.rpartition("'")
    if apostrophe and (rest in SHORTENED or not rest):
        if stem == "let":
            return ("verb", "+object", "me")
        if rest == "" or (rest == "s" and stem not in _CLOSED):
            return ("noun", "'s")
        return (*_classes(stem), SHORTENED[rest])
    if word[0].isdigit():
        return ("some",)
    if word in _CLOSED:
        own = _CLOSED[word]
    elif piece[0].isupper() and word not in _open_classes():
        own = guess(word) if word.endswith(("ly", "ing", "ed")) else "noun"
    else:
        own = _open_classes().get(word) or guess(word)
    return (own, *_FRAMES.get(word, ()))


@cache
def _open_classes() -> dict[str, str]:
    """The words for which `guess` is wrong. Each line is a class, then its words."""
    lines = data_lines("clauses/words")
    return {word: name for name, *words in map(str.split, lines) for word in words}
