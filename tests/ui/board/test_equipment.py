"""Unequipping an item of Typed Damage in the window."""

from PySide6.QtWidgets import QPushButton

from tests.rulesets.test_typed_damage_items import KIRA, RULESET_ID


def click(gm, name):
    gm.settle()
    buttons = gm.screen.inspector.findChildren(QPushButton)
    gm.click(next(each for each in buttons if each.accessibleName() == name and each.isVisible()))


def test_an_item_has_one_button_and_its_attack_leaves_the_tray_and_the_inspector(gm):
    gm.add_in_game(RULESET_ID, "Kira", side="party", **KIRA)
    gm.begin()
    gm.select("Kira")
    inspector = gm.screen.inspector
    assert gm.sentences(inspector.details)[2:] == [
        "Dragon mail  ablative 10, deflects 40%, resist fire 50%",
        "Flame sword  its attack, resist cold 25%",
        "Ward  ablative 2",
    ]
    click(gm, "Unequip Flame sword")
    assert (len(gm.tray.attacks.chips), len(inspector.attacks.chips)) == (1, 1)
    click(gm, "Equip Flame sword")
    assert (len(gm.tray.attacks.chips), len(inspector.attacks.chips)) == (2, 2)
