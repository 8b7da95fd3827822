"""The six shipped patterns, each with a short fight that is worked out from its description."""

import pytest

from tests.games.dummy import Dummy


def test_flat_weaknesses():
    stats = {"immune": ["poison"], "weaknesses": {"fire": 5, "poison": 5}, "resistances": {"cold": 3, "all": 1}}
    dummy = Dummy("flat-weaknesses", hp=40, hardness=2, **stats)
    assert dummy.hit("9 poison")["hp"] == 40
    assert dummy.hit("4 fire + 5 cold + 2")["hp"] == 40 - (8 + 2 + 1 - 2)
    assert dummy.hit("4", pierce=2)["hp"] == 28


def test_armor_then_hp_then_strength():
    dummy = Dummy("hp-then-strength", side="party", hp=4, str=12, armor=5)
    assert dummy.hit(7)["hp", "str", "down"] == (0, 12, False)
    assert not any(line.offer for line in dummy.lines)
    assert dummy.hit(6)["str", "down"] == (9, False)
    [offer] = [line.offer for line in dummy.lines if line.offer]
    assert offer.inputs == {"against": 9}
    assert not dummy.act(offer.action, roll=9)["down"]
    assert dummy.act(offer.action, roll=10)["down", "dead"] == (True, False)
    assert dummy.act("rest", kind="short")["hp", "str", "down"] == (4, 9, False)
    assert dummy.act("rest", kind="long")["str"] == 12
    assert dummy.hit(19)["str", "dead"] == (0, True)


@pytest.mark.parametrize(
    ("damage", "lost"),
    [("1", 1), ("5", 1), ("6", 2), ("11", 2), ("12", 3), ("99", 3), ("10 magic", 1), ("11 magic", 2)],
)
def test_bands_and_armor_slots(damage, lost):
    dummy = Dummy("armor-slots", hp=9, major=6, severe=12, slots=1, resist=["magic"])
    assert dummy.hit(damage)["hp", "slots"] == (9 - lost, 1)
    assert dummy.hit(damage, spend=True)["hp", "slots"] == (10 - 2 * lost, 0)
    assert dummy.hit(damage, spend=True)["hp"] == 10 - 3 * lost


def test_a_statblock_with_no_thresholds_does_not_lose_3_hp_to_every_scratch():
    assert Dummy("armor-slots", hp=6).hit(1)["hp"] == 5


def test_ablating_armor():
    dummy = Dummy("ablating-armor", hp=30, armor=7)
    assert dummy.hit(7, head=True)["hp", "armor"] == (30, 7)
    assert dummy.hit(10)["hp", "armor"] == (27, 6)
    assert dummy.hit(10, head=True)["hp", "armor"] == (19, 5)


def test_structure():
    dummy = Dummy("structure", hp=10, armor=1, resist=["energy"])
    assert dummy.hit("6 energy")["hp", "structure"] == (7, 4)
    assert dummy.hit(20)["hp", "structure", "down"] == (8, 2, False)
    assert dummy.hit(19)["hp", "structure", "dead"] == (0, 0, True)


def test_recharging_shields():
    dummy = Dummy("hull-and-shield", shield=5, plating=2, hull=12, resist=["fire"])
    assert dummy.hit("15 fire")["shield", "plating", "hull"] == (0, 2, 12)
    assert dummy.next_turn().hit(4, emp=True)["shield", "plating", "hull"] == (2, 1, 10)
    assert dummy.next_turn().next_turn()["shield"] == 5
