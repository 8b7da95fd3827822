"""Finding a reader's runs of words in a source."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gritkeeper.exchange.importer import source_marks
from gritkeeper.exchange.importer.source_marks import find_marks
from gritkeeper.exchange.importer.source_text import edited_source, text_to_edit
from gritkeeper.exchange.parsing.imported_creature import Unread
from gritkeeper.exchange.parsing.read_result import Source


def bracketed(text, understood=(), unread=()):
    """Return the text with [] around what is understood, and {} around what is not."""
    units = text.encode("utf-16-le")
    for start, end, is_understood in reversed(find_marks(text, understood, unread)):
        before, after = (each.encode("utf-16-le") for each in ("[]" if is_understood else "{}"))
        units = units[: 2 * start] + before + units[2 * start : 2 * end] + after + units[2 * end :]
    return units.decode("utf-16-le")


@pytest.mark.parametrize(
    ("understood", "expected"),
    [
        (["armor_class 14"], "**[Armor Class** 14], speed 14"),
        (["hp max 150"], '"[hp]": ("value": 150, "[max": 150])'),
        (["HP 14"], "HP 140, [HP 14]"),
        (["6 HP"], "🐀🐀 [6HP]"),
        (["+4 to hit", "+4 to hit"], "Bite [+4 to hit]. Claw [+4 to hit]. Tail +4 to hit"),
        (["6 (1d8 + 2) fire"], "Hit: [6 (1d8 + 2)]\n[fire]"),
        (["hit 3 cold"], r"miss\n[Hit: 3 cold]"),
        (["AC 12"], "AC of a kind that is a long way from any number such as 12"),
        (["", "…", "absent"], "nothing"),
    ],
)
def test_a_run_is_found_by_its_words(understood, expected):
    assert bracketed(expected.replace("[", "").replace("]", ""), understood) == expected


def test_what_was_not_read_is_never_marked_as_understood():
    text, unread = (
        "Hide: thick. AC: thick. Spit 2d6 acid, twice",
        [Unread("AC", "thick"), Unread("Its spit", "2d6 acid")],
    )
    assert bracketed(text, ["Spit 2d6"], unread) == "Hide: thick. {AC: thick}. [Spit] {2d6 acid}, twice"


def test_the_work_grows_with_the_text_even_if_every_word_is_the_same(monkeypatch):
    def tries(size):
        calls, around = [], source_marks._Finder._around
        with monkeypatch.context() as patch:
            patch.setattr(source_marks._Finder, "_around", lambda *args: calls.append(1) or around(*args))
            find_marks("a " * size + "x " * 20 + "b " * size, ["a b"] * size, ())
        return len(calls)

    assert tries(5000) <= 12 * tries(500)


@given(st.text("ab1+() \n🐀", max_size=40), st.lists(st.text("ab1 ", max_size=6), max_size=5))
def test_marks_are_in_order_and_within_the_text(text, runs):
    edges = [edge for mark in find_marks(text, runs[1:], [Unread("", run) for run in runs[:1]]) for edge in mark[:2]]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text.encode("utf-16-le")) // 2 for edge in edges)


@pytest.mark.parametrize("line", ["x" * 10_000, "a few words " * 1000])
def test_a_very_long_line_is_folded_for_the_editor_and_comes_back_whole(line):
    source = Source(f"Name: Tome\nNotes: {line}", "row")
    assert max(map(len, text_to_edit(source).split("\n"))) < 3100
    assert edited_source(source, text_to_edit(source)) == source
