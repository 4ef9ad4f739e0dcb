"""The options that text takes."""

from typing import Annotated

from dorobeth.errors import OptionError
from dorobeth.limits import LONGEST
from dorobeth.making.options import (
    COLUMN,
    Drawing,
    Option,
    Shaping,
    Strings,
    check_range,
    checked,
    flag,
)

MOST_MIN_WORDS = 200
MOST_CLASSIC_WORDS = 10_000_000
MAX_COPY = Option(int, "Most source words that may stand in a row. [default: 10]", 1, LONGEST)
CONSTRAINTS = (
    *("min_words", "max_words", "max_chars"),
    *("starts_with", "ends_with", "contains", "avoid", "reply_to", "paragraphs"),
)


class TextShape(Shaping, total=False):
    lines: Annotated[bool, Option(bool, "Read one message a line, whatever the text looks like.")]
    language: Annotated[str | None, Option(str, "The text's language, if the guess is wrong: de.")]
    max_copy: Annotated[int | None, MAX_COPY]
    column: Annotated[str | int | None, COLUMN]


class TextOptions(Drawing, total=False):
    paragraphs: Annotated[bool, Option(bool, "Make paragraphs of several sentences.")]
    words: Annotated[
        int | None,
        Option(
            int, "Exactly this many words. [default with --classic: 100]", 1, MOST_CLASSIC_WORDS
        ),
    ]
    min_words: Annotated[int | None, Option(int, "Fewest words in a sentence.", 1, MOST_MIN_WORDS)]
    max_words: Annotated[int | None, Option(int, "Most words in a sentence.", 1, LONGEST)]
    max_chars: Annotated[int | None, Option(int, "Most characters in a result.", 1, 10**6)]
    starts_with: Annotated[str | None, Option(str, "A prompt to continue, of any length.")]
    ends_with: Annotated[str | None, Option(str, "The last word or words.")]
    contains: Annotated[Strings | None, Option(str, "A word or phrase to include.", many=True)]
    avoid: Annotated[Strings | None, Option(str, "A word or phrase to leave out.", many=True)]
    reply_to: Annotated[str | None, Option(str, "A message to answer, around its rarest word.")]
    max_copy: Annotated[int | None, MAX_COPY]
    grammatical: Annotated[
        bool, Option(bool, "Keep to clause rules learned from the source. English only.")
    ]
    allow_copies: Annotated[bool, Option(bool, "Allow source sentences and long runs from them.")]
    allow_untidy: Annotated[bool, Option(bool, "Allow fragments and unpaired quotes or brackets.")]
    allow_mentions: Annotated[bool, Option(bool, "Leave @mentions and /commands able to act.")]


def settled(given: TextOptions, classic: bool) -> TextOptions:
    """The options, checked each by itself and against the others."""
    options = checked(TextOptions, given)
    if classic:
        for name in (*CONSTRAINTS, "grammatical"):
            if options.get(name):
                raise OptionError(
                    f"--classic follows the recipe and takes no {flag(name)}.", option=name
                )
    elif words := options["words"]:
        if words > MOST_MIN_WORDS or options["min_words"] or options["max_words"]:
            raise OptionError(
                f"--words is a sentence's length, up to {MOST_MIN_WORDS}, in place of --min-words "
                "and --max-words. For running text, use --paragraphs or --classic.",
                option="words",
            )
        options["min_words"] = options["max_words"] = words
    check_range(options, "min_words", "max_words")
    return options
