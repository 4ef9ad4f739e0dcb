import csv
import io
import json
from html import escape

import openpyxl
import pytest
from samples import sentences

from dorobeth import OptionError, SourceError, Text
from dorobeth.corpus import files
from dorobeth.corpus.files import Document
from dorobeth.corpus.habits import Habits
from dorobeth.corpus.prose import read_prose

SAID = ["#tea & cake, for all of us", 'She said "no". Then yes', "ok", "see you at the door; soon"]
STORY = ["The owl hunts mice at night.", "It sleeps by day & dreams.", "Nobody sees it go."]
ROWS = [(str(n), "Ann Lee", said, "2024-01-02 10:00") for n, said in enumerate(SAID)]


def read(name, data, column=None):
    document = Document(name, data if isinstance(data, bytes) else data.encode())
    reading = read_prose([document], Habits(), None, column)
    return reading.lexicon.spell(reading.corpus.sequences)


def table(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def workbook(rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


def tweet(text):
    return {
        "tweet": {
            "full_text": text.replace("&", "&amp;"),
            "entities": {"hashtags": [{"text": "tea"}]},
        }
    }


def telegram(text):
    pieces = [text[:2], {"type": "bold", "text": text[2:]}]
    return {"from": "Ann Lee", "text": pieces, "text_entities": [{"type": "plain", "text": text}]}


HEADED = [("ID", "Author", "Content", "Date"), *ROWS]
EXPORTS = {
    "discord.csv": table(HEADED),
    "titled.csv": "sep=;\nOur chat;;;\n\n" + table(HEADED, ";"),
    "unheaded.csv": table(row[::2] for row in ROWS),
    "labelled.csv": table([("id", "review"), *(row[::2] for row in ROWS)]),
    "broken lines.csv": table([("id", "text"), *((1, s.replace(" ", "\n")) for s in SAID)]),
    "unquoted.csv": "id,text\n" + "".join(f"1,{each}\n" for each in SAID),
    "unicode.tsv": table(HEADED, "\t").encode("utf-16"),
    "sheet.xlsx": workbook(HEADED),
    "list.json": json.dumps(SAID),
    "result.json": json.dumps({"name": "Our chat", "messages": [*map(telegram, SAID)]}),
    "slack.json": json.dumps([{"text": s, "blocks": [{"text": s[:3]}]} for s in SAID]),
    "blocks.json": json.dumps({"blocks": [{"text": each} for each in SAID]}),
    "by id.json": json.dumps(dict(enumerate(SAID))),
    "two keys.json": json.dumps([{"text": s} for s in SAID[:3]] + [{"full_text": SAID[3]}]),
    "typed.csv": table([("type", "said"), *zip(["a", "message", "a", "a"], SAID, strict=True)]),
    "retweets.json": json.dumps([{"text": f"RT @ann: {s} https://t.co/x1"} for s in SAID]),
    "reply.json": json.dumps({"message": SAID[0], "replies": [{"message": s} for s in SAID[1:]]}),
    "tweets.js": "window.YTD.tweets.part0 = " + json.dumps([*map(tweet, SAID)], indent=1),
    "posts.jsonl": "\n".join(json.dumps({"id": 1, "body": each}) for each in SAID),
    "standard input": "\n".join(json.dumps({"body": each}) for each in SAID),
    "messages.html": "".join(
        f'<div class="message"><div class="body"><div class="from_name">Ann</div>'
        f'<div class="text">{each}</div></div></div>'
        for each in SAID
    ),
}
PAGES = {
    "post.html": "<title>Owls</title><nav>Home</nav><script>var a;</script><h1>Owls</h1><p>The <b>"
    "owl</b> hunts\nmice at night.</p><div>It sleeps<br>by day &amp; dreams.<p>Nobody sees it go.",
    "post.md": "---\ntitle: Owls\n---\n# Owls\n\nThe **owl** hunts\n[mice](http://a.example) at "
    "night.[^1]\n\n```\ncode()\n```\n![owl](a.png){% raw %}\n\n> - It sleeps by day & dreams.\n\n"
    "[^1]: Nobody sees _it_ go.\n",
    "film.srt": "1\n00:00:01,000 --> 00:00:02,000\n<i>The owl hunts</i>\nmice\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\nat night. [hoots]\n\n"
    "3\n00:00:05,000 --> 00:00:06,000\n- It sleeps by day & dreams.\n- Nobody sees it go.\n",
    "hidden.html": f"<p style='display:none'>A secret.<p>{'<p>'.join(STORY)}",
    "late.html": f"<body style='display:none'><div style='display:none'><p>{'<p>'.join(STORY)}",
    "vault.md": f"%% A secret.\n\nMore. %%\n\n> [!NOTE]\n> {' '.join(STORY)}",
    "captions.srt": "".join(
        f"1\n00:00:01,000 --> 00:00:02,000\n{cue} {s}\n\n"
        for cue, s in zip(["ANN:", "- (SIGHS)", "[hoots]"], STORY, strict=True)
    ),
    "comments.html": f"<main><p>{STORY[0]}<p>{STORY[1]}<article>{STORY[2]}</article></main>",
    "cues.vtt": "WEBVTT\n\nNOTE by Bob\n\n"
    + "".join(
        f"cue-{n}\n00:0{n}.000 --> 00:0{n}.900\n<v Ann>{s[:3]}<00:00:0{n}.500>{escape(s[3:])}\n\n"
        for n, s in enumerate(STORY)
    ),
    "film.vtt": "WEBVTT\n\n" + "".join(f"00:01.000 --> 00:02.000\n{s}\n\n" for s in STORY),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_of_an_export_only_the_messages_are_learned(name):
    assert read(name, EXPORTS[name]) == SAID


@pytest.mark.parametrize("name", PAGES)
def test_of_a_page_or_subtitles_only_the_prose_is_learned(name):
    assert read(name, PAGES[name]) == STORY


def test_facebooks_accents_are_restored():
    assert read("a.json", json.dumps([{"sender_name": "Al", "content": "a cafÃ©"}])) == ["a café"]


def test_a_table_on_standard_input_is_known_by_its_header():
    assert read("standard input", table(HEADED)) == SAID


def test_a_tag_that_markdown_speaks_of_hides_nothing():
    said = ["Use the <select> element here.", *STORY]
    assert read("a.md", "\n\n".join(said)) == said


def test_a_lone_column_keeps_its_first_line_and_its_numbers():
    said = ["Good morning everyone.", "It cost 1,000 pounds, they say.", *STORY]
    assert read("a.csv", "\n".join(said)) == said


def test_a_column_makes_a_text_file_a_table_and_is_refused_for_a_page():
    assert read("a.txt", table(HEADED), "content") == SAID
    with pytest.raises(OptionError, match="not a table"):
        read("post.html", PAGES["post.html"], "content")


def test_long_cells_are_cut_into_sentences():
    posts = [" ".join(sentences()[at : at + 20]) for at in range(0, len(sentences()), 20)]
    rows = [("title", "post"), *(("A title", post) for post in posts)]
    assert read("blog.csv", table(rows)) == sentences()


def test_a_stray_quote_in_a_message_swallows_no_later_row():
    said = ['"Hello there" he said to me', '"never closed at all', "and one more"]
    learned = read("a.tsv", "id\ttext\n" + "".join(f"1\t{each}\n" for each in said))
    assert [each.replace('"', "") for each in learned] == [s.replace('"', "") for s in said]


def test_a_table_is_read_as_it_comes_and_never_whole(monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 64)
    monkeypatch.delattr(Document, "data")
    data = table([HEADED[0], *ROWS * 50]).encode()
    document = Document("a.csv", data[:128], rest=iter([data[128:]]), size=len(data))
    reading = read_prose([document], Habits())
    assert reading.lexicon.spell(reading.corpus.sequences) == SAID * 50


def test_two_columns_of_text_need_a_choice():
    jokes = table([("Setup", "Punchline"), *zip(SAID, reversed(SAID), strict=True)])
    with pytest.raises(SourceError, match='--column one of these: "Setup", "Punchline"'):
        read("jokes.csv", jokes)
    assert read("jokes.csv", jokes, "setup") == read("standard input", jokes, "1") == SAID
    with pytest.raises(SourceError, match='no column "Answer"'):
        read("jokes.csv", jokes, "Answer")


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", "Name,Count\nAnn Lee,3\nBob,2", "holds no sentences"),
        ("a.jsonl", '{"text": "a b"}\n{"text": ', "line 2: this is not valid JSON"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.srt", "no times here", "no prose that can be read as subtitles"),
        ("a.rtf", r"{\rtf1 Owls hunt.}", "markup, not prose"),
    ],
)
def test_a_file_without_prose_is_refused_with_the_cause(name, data, message):
    with pytest.raises(SourceError, match=f"{name}.*{message}"):
        read(name, data)


def test_a_blogs_folder_gives_its_posts_and_not_its_styles(tmp_path):
    for name, text in {**PAGES, "site.css": "p { color: red }", "a.js": "let a = 1;"}.items():
        (tmp_path / name).write_text(text)
    learned = {file.name: file.sequences for file in Text.from_files(tmp_path).info()[0].files}
    assert learned == dict.fromkeys(PAGES, 3) | {"site.css": 0, "a.js": 0}


def test_a_mark_that_only_cells_hold_separates_nothing():
    rows = [("id", "text", "tags"), *((n, each, "news|tree;owl") for n, each in enumerate(STORY))]
    assert read("a.csv", table(rows)) == STORY


def test_the_messages_are_found_behind_a_long_list_of_something_else():
    users = [{"name": "Ann", "bio": "I like tea", "a": "", "b": ""}] * 3000
    data = {"users": users, "messages": [{"text": each} for each in SAID * 100]}
    assert read("a.json", json.dumps(data)) == SAID * 100
