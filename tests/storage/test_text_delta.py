import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gritkeeper.storage.text_delta import apply_delta, make_delta

# Few different pieces make repeats, which are what could mislead the search for a part that has moved.
PIECES = st.lists(st.sampled_from(["a", "b", "fire", "1", "12", " ", ",", '":"', "→", "竜", "🐉", "\\", "\n"]))
TEXTS = PIECES.map("".join) | st.text()


def edited(text, random):
    for _ in range(random.randint(1, 6)):
        start, end = sorted(random.randint(0, len(text)) for _ in range(2))
        end = random.choice([end, min(end, start + 2)])
        part, rest = text[start:end], text[:start] + text[end:]
        place = random.choice([start, random.randint(0, len(rest))])
        text = rest[:place] + random.choice(["", part, part * 2, "7" * len(part), "🐉 new"]) + rest[place:]
    return text


def conditions(numbers, turns=50):
    return json.dumps([{"name": f"Hex {each}", "tick": None, "turns_left": turns, "anchor": 1} for each in numbers])


@settings(max_examples=150)
@given(TEXTS, TEXTS)
def test_a_delta_turns_any_text_into_any_other(base, text):
    assert apply_delta(base, make_delta(base, text)) == text


def test_a_delta_repeats_random_edits():
    random = Random(20)
    for _ in range(1500):
        base = conditions(random.choices(range(30), k=random.randint(0, 8)))
        text = edited(base, random)
        assert apply_delta(base, make_delta(base, text)) == text


def test_the_steps_mean_what_the_manual_says():
    assert make_delta("HITS 9 of 12", "HITS 8 of 12") == '[5,"8"]'
    assert apply_delta("HITS 9 of 12", '[5,"10",[-1]]') == "HITS 10 of 12"
    assert apply_delta("one two", '[[4],3," ",[-8],3,[4]]') == "two one"


@pytest.mark.parametrize("count", [50, 800])
@pytest.mark.parametrize(
    "change",
    [
        lambda items: [*items, 9999],
        lambda items: items[1:],
        lambda items: [*items[1:], items[0]],
        lambda items: [items[-1], *items[:-1]],
        lambda items: [*items[:3], *items[4:-9], *items[-8:]],
        lambda items: [*items[20:], *items[:20]],
    ],
    ids=["added", "removed", "first to last", "last to first", "two removed", "rotated"],
)
def test_a_small_change_to_a_list_has_a_small_delta_however_long_the_list(count, change):
    items = list(range(100, 100 + count))
    for encode in (conditions, json.dumps):
        base, text = encode(items), encode(change(items))
        delta = make_delta(base, text)
        assert apply_delta(base, delta) == text
        assert len(delta) < 130


@pytest.mark.parametrize("turns", [50, 10])
def test_counting_down_takes_a_few_characters_for_each_condition(turns):
    assert len(make_delta(conditions(range(200), turns), conditions(range(200), turns - 1))) < 200 * 14


def test_two_edits_far_apart_in_long_notes_leave_out_what_is_between():
    random = Random(1)
    for words, space in ((["ash", "bone", "cave", "dusk"], " "), (["竜の巣", "古い門", "火"], "。")):
        base = space.join(random.choices(words, k=4000))
        text = f"{base[:50]}new{space}words{base[50:-70]}{base[-40:]}"
        assert len(make_delta(base, text)) < 400
