"""Leaves what was said in a chat log, without times, speakers and the service's own notices."""

import re
from functools import cache

DATE = r"\d{1,4}[-./]\ ?\d\d?[-./]\ ?\d{1,4}\.? [,T]? [^\S\n]? (?:(?:klo|[上下]午|午[前後])\ ?)?"
TIME = rf"""(?: {DATE} \d\d?[:.] | \d\d?: ) \d\d (?:[:.]\d\d)?
            (?: [^\S\n]? [APap] \.? [^\S\n]? [Mm] \b\.? )?"""
STAMP = rf"^\u200e? \[? {TIME}"  # 12/03/2023, 23:24   [2023-03-12 23:24:05   [11:24 PM
EVENT = r"\ ?\* | -[-!] | <-"  # as IRC marks who joins and leaves
SPEAKER = rf"""(?: \]\ [^\s:]{{1,40}} (?:\ \(pinned\))? $(?=\n(?!\[))  # Discord's has its own line
                 | \]? \t (?!{EVENT}) [^\t\n]{{1,40}}\t
                 | \]? \ (?!{EVENT}) (?:-\ )? <[^>\n]{{1,40}}>[ ]
                 | \]? \ (?!{EVENT}) (?: -\ [^:\n]{{1,80}} | [^:\n]{{1,40}} ) :\ )"""
# What WhatsApp shows in a message's place, and after it.
DELETED = r"This\ message\ was\ deleted | You\ deleted\ this\ message"
STAND_IN = rf"(?: \u200e.* | (?: <[^>\n]{{1,60}}> | {DELETED} )$ )?"
EDITED = r"\ \u200e? <\w+(?:\ \w+){1,5}>$"
TIMED = rf"^\u200e? (?: \[{TIME}\] | (?={DATE}) {TIME} ) [\ \t] (?:-\ )?"
NOTICE = rf"{STAMP} \]? [\ \t] (?:{EVENT}) .* | ^(?={DATE}) {TIME} \ -\ .*"
SPOKEN = rf"{STAMP} {SPEAKER} {STAND_IN} | {NOTICE} | {TIMED} | {EDITED}"
# Copied from an app's window: "Ann — Today at 9:00 PM", "Ann, [31.12.2023 21:00]", or on two lines.
PASTED = rf"""^ (?P<who>.{{1,40}}?) (?: (?: \ —\ (?:\w+\ \w+\ )? | ,?\ +\[ ) {TIME} \]?$
                                      | (?= \n\ * \[? {TIME} \]?$ ) )
              | ^\ * \[? {TIME} \]?$"""
NAMED = r"^(?: <[^>\s]{1,30}> | [\w.'-]{1,20} (?:\ [\w.'-]{1,20})? : )\ "
# In Discord's exports: the banner, and what is listed under a message.
BLOCK = r"""^={62}\n (?:[A-Z].*\n){1,6} ={62}$
            | ^\{(?:Attachments|Embed|Reactions|Stickers)\}$ (?:\n[^\[\n].*)*"""


def clutter_of(opening: str) -> re.Pattern[str] | None:
    """What stands around the messages, if they have times, or one of a few speakers."""
    lines = [line for line in opening.splitlines() if line.strip()]
    if len(lines) < 3 or not re.search(r"[:>] |\d[:.]\d\d", opening):
        return None
    stamps = _compiled(STAMP).findall(opening)
    speakers = _compiled(rf"{STAMP} ({SPEAKER})").findall(opening)
    spoken = 2 * len(speakers) > len(stamps)
    dated = sum(bool(re.match(r"\W*\d+[-./]", each)) for each in stamps)
    # With dates, fewer will do, since messages may run to more lines.
    usual = 2 * len(stamps) > len(lines) or 5 * dated > max(len(lines), 10)
    # A bare 3:16 may be a verse, a score or part of what was said.
    if usual and (dated or "[" in stamps[0] or (spoken and _recur(speakers))):
        return _compiled(SPOKEN if spoken else TIMED)
    for pattern, share in ((NAMED, 0.8), (PASTED, 0.15)):
        speakers = list(filter(None, _compiled(pattern).findall(opening)))
        if len(speakers) >= share * len(lines) and len(set(speakers)) > 1 and _recur(speakers):
            return _compiled(pattern)
    return None


def _recur(speakers: list[str]) -> bool:
    return 2 * len(set(speakers)) <= len(speakers)


def without(clutter: re.Pattern[str], text: str) -> tuple[str, int]:
    """The text, whose lines keep their numbers, and how many pieces were taken out."""
    text, blocks = _compiled(BLOCK).subn(lambda found: "\n" * found[0].count("\n"), text)
    text, pieces = clutter.subn("", text)
    return text, blocks + pieces


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.MULTILINE | re.VERBOSE)
