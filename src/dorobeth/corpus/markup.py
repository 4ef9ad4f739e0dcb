"""Takes the prose out of web pages, Markdown and subtitles, as paragraphs."""

import re
from html import unescape
from itertools import groupby

MESSAGES = ".message .body > .text, .chatlog__content"  # in Telegram's and Discord's exports
HOLDERS = ("article:not(article *)", "main")  # the first with most of the text is read alone
NOT_PROSE = (
    "script, style, noscript, template, svg, math, pre, rt, rp, nav, aside, header, footer, button,"
    " select, h1, h2, h3, h4, h5, h6, th, [hidden], [role=navigation], sup:has(a),"
    " .footnote-definition-label, table:not(:has(p, br)),"
    " :is([style*='display:none'], [style*='display: none']):not(body, :has(p ~ p))"  # no wrapper
)
BLOCKS = "p, div, section, li, dt, dd, td, blockquote, figcaption, hr"
BREAK = "\u2029"
# Jekyll's and Hugo's tags, Obsidian's comments, and the marks of call-outs.
UNSHOWN = re.compile(r"\{%.{0,300}?%\}|\{\{.{0,300}?\}\}|(?<!\S)%%[^%`]*%%|(?<=> )\[!\w+\]")
CUE = re.compile(r"(?m)^[\d:.]+ --> .*(?:\n.+)*")
NOT_SPOKEN = re.compile(r"^(- ?)?([A-Z][A-Z .]{1,20}: |\([A-Z ]+\)|\(.*\)$)?|\[[^\[\]]*\]|[♪♫]")


def html_text(html: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(html)
    for node in reversed(page.css(NOT_PROSE)):
        node.decompose()
    for node in page.css(BLOCKS):
        node.insert_before(BREAK)
        node.insert_after(BREAK)
    for node in page.css("br"):
        node.insert_after("\u2028")

    def inside(selector: str) -> str:
        return BREAK.join(node.text() for node in page.css(selector))

    if not (text := inside(MESSAGES)):
        words = len((body := inside("body")).split())
        text = next((each for each in map(inside, HOLDERS) if 2 * len(each.split()) >= words), body)
    # One <br> is a line's end within a paragraph, and two part paragraphs.
    paragraphs = (" ".join(each.split()) for each in re.split(r"\u2029|\u2028\s*\u2028", text))
    return "\n\n".join(filter(None, paragraphs))


def markdown_text(markdown: str) -> str:
    from pyromark import Options, html

    options = Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH
    options |= Options.ENABLE_YAML_STYLE_METADATA_BLOCKS | Options.ENABLE_TASKLISTS
    options |= Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS | Options.ENABLE_WIKILINKS
    page = html(UNSHOWN.sub("", markdown), options=options)
    real = {*re.findall(r"</(\w+)", page), "br", "hr", "img", "input", "source"}
    # A tag that is never closed is one that the text speaks of: "use the <select> element".
    return html_text(re.sub(r"<(\w+)", lambda t: t[0] if t[1] in real else f"&lt;{t[1]}", page))


def subtitle_text(subtitles: str) -> str:
    """A sentence runs on from one caption to the next, unless the captions have no stops."""
    import pysubs2

    if subtitles.lstrip().startswith("WEBVTT"):  # pysubs2 would take notes and cue ids for speech
        cues = (unescape(re.sub("<[^<>\n]*>", "", cue)) for cue in CUE.findall(subtitles))
        subtitles = "\n\n".join(["WEBVTT", *cues])
    try:
        events = pysubs2.SSAFile.from_string(re.sub(r"\n\s*\n", "\n\n", subtitles))
    except (pysubs2.Pysubs2Error, ValueError):
        return ""
    shown = (line for each in events if each.is_text for line in each.plaintext.splitlines())
    spoken = filter(None, (NOT_SPOKEN.sub("", line.strip()).strip() for line in shown))
    lines = [line for line, _ in groupby(spoken)]  # rolling captions show each line again
    ends = [bool(re.search(r"[.!?…。！？]\W*$", line[-9:])) for line in lines]
    punctuated = 5 * sum(ends) > len(ends)
    return "".join(
        line + (" " if punctuated and not end else "\n\n")
        for line, end in zip(lines, ends, strict=True)
    )


READERS = {"HTML": html_text, "Markdown": markdown_text, "subtitles": subtitle_text}
