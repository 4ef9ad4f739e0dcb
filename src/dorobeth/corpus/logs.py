"""Takes the times and speakers off the lines of a chat log."""

import re

DATE = r"\d{1,4}[-./]\ ?\d\d?[-./]\ ?\d{1,4}\.? [,T]?\ ? (?:(?:klo|[上下]午|午[前後])\ ?)?"
# 12/03/2023, 23:24 - alice:   [2023-03-12 23:24:05] <alice>   [11:24 PM] Alice Smith:
STAMP = re.compile(
    rf"""^\u200e? \[? (?: (?P<date>{DATE}) \d\d?[:.] | \d\d?: ) \d\d (?:[:.]\d\d)?
        (?: [^\S\n]? [APap] \.? [^\S\n]? [Mm] \b\.? )?
        (?: \]\ [^\s:]{{1,40}}$(?=\n(?!\[))  # Discord puts the speaker on a line of its own
          | \]? \t[^\t\n]{{1,40}}\t
          | \]? \ (?:-\ )? (?: <[^>\n]{{1,40}}>\ | [^:\n]{{1,40}}:\ )? )
        (?: \u200e? <[^>\n]{{1,60}}>$ )?  # <Media omitted>""",
    re.MULTILINE | re.VERBOSE,
)
SPEAKER = re.compile(r"^(?:<[^>\s]{1,30}>|[\w.'-]{1,20}(?: [\w.'-]{1,20})?:) ", re.MULTILINE)


def prefix_of(opening: str) -> re.Pattern[str] | None:
    """What stands before the messages, if they have times, or one of a few speakers."""
    lines = [line for line in opening.splitlines() if line.strip()]
    stamps = list(STAMP.finditer(opening))
    dated = sum(bool(each["date"]) for each in stamps)  # enough, though messages run to more lines
    if len(lines) >= 3 and (2 * len(stamps) > len(lines) or 5 * dated > max(len(lines), 10)):
        return STAMP
    speakers = [found[0] for found in map(SPEAKER.match, lines) if found]
    if len(speakers) >= 0.8 * len(lines) and 2 <= len(set(speakers)) <= len(speakers) // 2:
        return SPEAKER
    return None
