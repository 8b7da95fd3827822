import random

import pytest

from gritkeeper.domain.values import Refusal
from tests.game_nights import Calendar


@pytest.fixture
def listing(table):
    return table.campaign.encounter_list


def names(listing):
    return [(each.chapter.name + "/" if each.chapter else "") + each.name for each in listing.encounters()]


def test_each_order(table, listing, monkeypatch):
    calendar = Calendar(table, monkeypatch)
    calendar.play("Room 10", "03-13 20:00")
    calendar.play("room 2", "03-06 20:00")
    calendar.play("Attic", "03-01 20:00", ends=False)
    for order, expected in {
        "state": ["Attic", "First encounter", "Room 10", "room 2"],
        "name": ["Attic", "First encounter", "room 2", "Room 10"],
        "date": ["First encounter", "Room 10", "room 2", "Attic"],
        "own": ["First encounter", "Room 10", "room 2", "Attic"],
    }.items():
        listing.sort_by(order)
        assert names(listing) == expected


def test_the_own_order_follows_any_moves_and_new_encounters_come_last(table, listing):
    ids, dice = [1, *(table.campaign.new_encounter(f"E{number}") for number in range(4))], random.Random(1)
    moves = [(dice.randrange(5), dice.randrange(5)) for _ in range(8)] + [(4, 1)] * 56  # these use up the fractions
    for old, new in moves:
        ids.insert(new, moved := ids.pop(old))
        listing.place(moved, None, ids[new + 1] if new < 4 else None)
        assert listing.ids_in(None) == ids
    ids.append(table.campaign.new_encounter("Last"))
    assert listing.ids_in(None) == ids


def test_chapters_are_campaign_edits_and_outlast_a_reset_a_copy_and_a_restart(table, listing, monkeypatch):
    id_ = Calendar(table, monkeypatch).play("Docks", "03-06 20:00")
    steps = table.encounter.done
    second = listing.add_chapter("Two", id_)
    first = listing.add_chapter("One", 1)
    listing.move_chapter(first, before=second)
    listing.set_collapsed(first, True)
    assert (names(listing), table.encounter.done) == (["One/First encounter", "Two/Docks"], steps)
    table.campaign.duplicate_encounter(table.campaign.reset_encounter(id_), "Copy")
    listing.delete_chapter(second)
    assert names(listing) == ["Docks", "Copy", "One/First encounter"]
    table.campaign.history.undo()
    table.reopen()
    assert names(table.campaign.encounter_list) == ["One/First encounter", "Two/Docks", "Two/Copy"]
    assert table.campaign.encounter_list.collapsed == {first}


def test_a_new_chapter_does_not_get_the_encounters_of_a_removed_one(listing):
    listing.delete_chapter(listing.add_chapter("One", 1))
    listing.add_chapter("Two")
    assert names(listing) == ["First encounter"]
    with pytest.raises(Refusal, match="already a chapter"):
        listing.add_chapter("two")
