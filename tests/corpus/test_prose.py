import gzip
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import book, sentences

from dorobeth import SourceError, Text
from dorobeth.corpus import gauging, memory
from dorobeth.corpus.files import Document
from dorobeth.corpus.habits import Habits
from dorobeth.corpus.prose import read_prose
from dorobeth.corpus.scripts import put_spaces

LICENCE = "Project Gutenberg's licence says that you may copy this.\n\n" * 3
GERMAN = "Als der Wagen vor dem Haus hielt, stieg eine alte Frau aus und sah sich lange um. " * 30


def read(text, encoding="utf-8", **habits):
    reading = read_prose([Document("file", text.encode(encoding))], Habits(**habits))
    return reading.lexicon.spell(reading.corpus.sequences)


@pytest.mark.parametrize(
    "saved",
    [
        book().encode(),
        book().replace("\n", "\r\n").encode("utf-8-sig"),
        book().replace("\n", "\r").encode("utf-16"),
        book().replace("\n\n", "\n    ").encode(),
        book().replace(" ", " \t").replace("\n\n", "\n \n\n").encode(),
        " ".join(sentences()).encode(),
        book().replace("violin", "\x1b[1;31mviolin\x1b[0m").encode(),
        "\n".join(sentences()).replace(" ", "\xa0").encode(),
    ],
    ids=[
        "plain",
        "crlf",
        "utf-16",
        "indented",
        "spaced",
        "one line",
        "coloured",
        "a sentence a line",
    ],
)
def test_every_sentence_is_learned_however_the_file_is_laid_out(saved):
    reading = read_prose([Document("file", saved)], Habits())
    assert reading.lexicon.spell(reading.corpus.sequences) == sentences()


def test_gutenbergs_wrapping_and_headings_are_skipped_and_reported():
    parts = [
        "*** START OF THE PROJECT GUTENBERG EBOOK A TALE ***",
        *("Produced by volunteers", "A TALE", "CHAPTER I. The Door."),
        "A Quiet Morning\n" + book().replace("violin", "_violin_"),
        *("End of Project Gutenberg's A Tale", "*** END OF THE PROJECT GUTENBERG EBOOK ***"),
    ]
    wrapped = "\n\n".join([LICENCE, *parts, LICENCE])
    assert read(wrapped) == sentences()
    assert read(wrapped * 2) == sentences() * 2
    text = Text.from_string(wrapped)
    skipped = {each.reason: each.count for each in text.info()[0].files[0].skipped}
    assert skipped == {"Project Gutenberg's header and licence": 10, "headings": 3}
    assert text.voice.vocabulary.ids(["TALE"])[0] == len(text.voice.vocabulary)


@pytest.mark.parametrize(
    "due",
    [
        [
            "Mr. Hale met Dr. J. Finch in the U.S. Army.",
            "It was he;--Mr. Hale.",
            "It was 1912.",
            "See p. 55 of it.",
        ],
        ['"Why?" he asked.', '"Because.', 'That is all."', "She left..."],
        ["1. The first item.", "2.) The second.", 'He wrote "so [...]" (Hale 55).'],
        ["Мать любит сына.", "Он любит читать книги."],
        ["- Кто там? - спросил он.", "- Это я."],
        ["« Qui est là ? » demanda-t-il.", "« C'est moi. »", "M. Dupont entra."],
        ["Er kam am 3. Mai nach Hause.", "Dann ging er."],
        ["it rained all day.", "we stayed in.", "nobody came."],
        ["私 は 猫 が 好 きです 。", "彼 は 犬 が 好 きです 。"],
        ["我 喜 欢 猫 。", "他 说 ： “ 好 。”", "你 呢 ？"],
    ],
)
def test_sentences_end_where_a_reader_ends_them(due):
    unspaced = due[0].endswith("。")
    assert read("".join(due).replace(" ", "") if unspaced else " ".join(due)) == due


@given(st.text("猫猫猫がががカー。」”’「a 한\n😀"))
def test_japanese_is_cut_as_a_regular_expression_would_cut_it(text):
    token = "(猫{1,4}|が{1,4}|[カー]+|「|[。」][。」”’]*)"
    assert put_spaces(text, "ja") == " ".join(re.split(token, text))


@pytest.mark.parametrize(
    "dense", ["a\nb\n" * 50_000, " ".join(map(str, range(35_000)))], ids=["lines", "words"]
)
def test_memory_is_gauged_by_what_a_text_holds_and_not_by_its_size_alone(monkeypatch, dense):
    monkeypatch.setattr(gauging, "A_THREAD", 0)
    monkeypatch.setattr(memory, "ALWAYS_FITS", 0)
    monkeypatch.setattr(memory, "available", lambda: 3_000_000)
    assert read((book() * 20)[: len(dense)])
    with pytest.raises(SourceError, match="too big"):
        read(dense)


def test_the_language_of_a_book_is_found_without_being_named():
    assert "Er kam am 3. Mai nach Hause." in read(
        f"{GERMAN}Er kam am 3. Mai nach Hause. {GERMAN}", "latin-1"
    )


def test_a_chat_log_is_one_message_a_line():
    chat = ["pizza sounds good :)", "the dogs' bowls are empty", "OK", "Really? I doubt it", "lol"]
    assert read("\n".join([*chat[:2], "", *chat[2:]])) == chat


def test_the_report_names_an_encoding_that_shows_only_late():
    late = Document("file", ("It is so. " * 250_000 + "A café.").encode())
    assert read_prose([late], Habits()).files[0].read_as.endswith("utf-8")


def test_an_accent_after_a_megabyte_of_ascii_is_read_as_utf8():
    assert read("It is so. " * 110_000 + "A café.")[-1] == "A café."


@given(
    st.lists(st.text(st.characters(codec="utf-8", max_codepoint=0x2FF), max_size=20), max_size=8)
)
def test_lines_lose_no_word(lines):
    lines = ["___END__ </s> <s> \0 " + "x" * 5000, *(" ".join(line.split()) for line in lines)]
    model = Text.from_lines(lines).voice.model
    assert model.lexicon.spell(model.corpus.sequences) == [line for line in lines if line]


def test_folders_and_zipped_files_are_read_and_strays_are_reported(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "a.txt.gz").write_bytes(gzip.compress(b"Owls hunt mice."))
    (tmp_path / "b.txt").write_text("Cats hunt too.")
    (tmp_path / "c.png").write_bytes(bytes(range(256)) * 9)
    (tmp_path / "d.txt").touch()
    (tmp_path / ".hidden").write_text("A secret.")
    files = {file.name: file.sequences for file in Text.from_files(tmp_path).info()[0].files}
    assert files == {"a.txt.gz": 1, "b.txt": 1, "c.png": 0, "d.txt": 0}


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", b"", "is empty"),
        ("a.txt", b" \n\n", "is empty"),
        ("a.txt", bytes(range(256)) * 9, "is not a text file"),
        ("a.txt", None, "does not exist"),
        ("a.gz", gzip.compress(b"Owls hunt mice.")[:-9], "ended before"),
    ],
)
def test_a_bad_file_is_named_in_one_line(tmp_path, name, data, message):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(SourceError, match=rf"^[^\n]*{name}[^\n]*{message}[^\n]*$"):
        Text.from_files(tmp_path / name)


def test_messages_without_a_stop_are_not_taken_for_headings():
    chat = [line.rstrip(".") if n % 5 else line for n, line in enumerate(sentences(20))]
    chat += [*sentences(60), "See you there"]
    assert read("\n".join(chat)) == chat


@pytest.mark.parametrize(
    "stamp",
    [
        "12/03/2023, 23:24 - Ann Lee: ",
        "[2023-03-12 23:24:05] <ann> ",
        "[1:24 PM] ann: ",
        "12/3/23, 9:39 p. m. - Ann Lee: ",
        "[2023/3/12 下午9:39:05] Ann: ",
        "12.3.2023 klo 21.39 - Ann: ",
        "[3/12/2023 9:00 PM] ann\n",
        "3/12/23, 9:00 PM - Bo: <Media omitted>\n3/12/23, 9:00 PM - Ann: ",
        "2024-01-02 12:40:00\tann\t",
        "12:40 <ann> ",
    ],
)
def test_a_logs_times_and_speakers_are_not_learned(stamp):
    chat = ["Pizza? Sounds good.", "Meet at 10:30 then: bring plates.", "See you."]
    assert read("".join(f"{stamp}{message}\n" for message in chat), lines=True) == chat


@pytest.mark.parametrize(
    ("stamp", "notice"),
    [
        ("3/12/23, 9:00 PM - Ann: ", "3/12/23, 9:00 PM - Ann added +44 7700 900123"),
        ("3/12/23, 9:00 PM - Ann: ", "3/12/23, 9:00 PM - Bo: This message was deleted"),
        ("[31/12/2023, 21:00:10] Ann: ", "\u200e[31/12/2023, 21:00:10] Bo: \u200eimage omitted"),
        ("[21:00] <ann> ", "[21:00] *** Joins: bo (~bo@host.example.net)"),
        ("2024-01-02 12:40:00\tann\t", "2024-01-02 12:40:00\t-->\tbo has joined"),
        ("[3/12/2023 9:00 PM] ann\n", "\n{Attachments}\nhttps://example.com/a.png\n"),
        ("[3/12/2023 9:00 PM] ann\n", f"{'=' * 62}\nGuild: Club\nChannel: a\n{'=' * 62}\n"),
    ],
)
def test_a_services_notices_are_not_learned(stamp, notice):
    said = [f"message {n}" for n in range(8)]
    lines = [notice, *(stamp + each for each in said)]
    assert read("\n".join([*lines[:4], notice, *lines[4:]])) == said


def test_an_edited_message_is_learned_without_the_mark():
    said = ["I love tea", "so do I <3", "use a <b>", "You deleted my file"]
    log = "".join(f"3/12/23, 9:00 PM - Ann: {each}\n" for each in said)
    assert read(log.replace("tea", "tea <This message was edited>")) == said


@pytest.mark.parametrize(
    "head",
    ["{} — Today at 9:00 PM", "{} — 1/2/24, 9:00", "{}, [31.12.2023 21:00]", "{}\n  9:00 PM"],
)
def test_chat_pasted_from_an_app_loses_its_speakers(head):
    said = [f"meet at 9:0{n}" for n in range(8)]
    heads = [head.format(name) for name in ("Ann Lee", "bo")]
    assert read("".join(f"{heads[n % 2]}\n{each}\n" for n, each in enumerate(said))) == said


def test_a_bare_time_may_be_part_of_the_text():
    said = ["12:30 works for me: see you there", "10:15 is too early", "11:00 then: fine"]
    assert read("\n".join(said), lines=True) == said


def test_a_log_is_known_though_most_lines_continue_a_message():
    said = [f"message {n}" for n in range(30)]
    log = (f"3/12/23, 9:00 PM - Ann: {s}" if n % 3 == 0 else s for n, s in enumerate(said))
    assert read("\n".join(log)) == said


def test_speakers_are_told_from_words_before_a_colon():
    said = [f"message {n}" for n in range(6)]
    assert read("\n".join(f"{'ab'[n % 2]}: {each}" for n, each in enumerate(said))) == said
    entries = [f"word{n}: its meaning" for n in range(6)]
    assert read("\n".join(entries)) == entries


def test_only_a_notice_is_dropped_whole():
    said = ["hi", "10:30 works for me", "=" * 62, "so long", "bye", "we love tea"]
    who = ["Ann", None, None, "Maria Fernanda de los Santos Rodriguez (work)", "Bo", "Ann"]
    log = (f"3/12/23, 9:00 PM - {w}: {s}" if w else s for w, s in zip(who, said, strict=True))
    assert read("\n".join(log)) == said
    diary = ["Weather: rain", "Weather: sun", "I went out"]
    assert read("".join(f"2023-03-01 09:00 {each}\n" for each in diary))[-1] == diary[-1]
