"""Unequipping an item of Typed Damage in the window."""

KIRA = {
    "hp": 100,
    "deflection": 10,
    "ablative": [{"name": "Dragon mail", "value": 10}, {"name": "Ward", "value": 2}],
    "deflectors": [{"name": "dragon MAIL", "percent": 40}],
    "abilities": [
        {"name": "Dragon mail", "source": "item", "effect": "resist", "type": "fire", "percent": 50},
        {"name": "Flame sword", "source": "item", "effect": "resist", "type": "cold", "percent": 25},
    ],
    "attacks": [{"name": "Flame sword", "damage": "1d8 fire"}, {"name": "Fist", "damage": "1d2"}],
}


def test_an_item_has_one_button_and_its_attack_leaves_the_tray_and_the_inspector(gm):
    gm.add_in_game("typed-damage", "Kira", side="party", **KIRA)
    gm.begin()
    gm.select("Kira")
    assert gm.sentences(gm.inspector.details)[2:] == [
        "Dragon mail  ablative 10, deflects 40%, resist fire 50%",
        "Flame sword  its attack, resist cold 25%",
        "Ward  ablative 2",
    ]
    gm.click(gm.widget("Unequip Flame sword"))
    assert (len(gm.tray_attacks()), len(gm.inspector_attacks())) == (1, 1)
    gm.click(gm.widget("Equip Flame sword"))
    assert (len(gm.tray_attacks()), len(gm.inspector_attacks())) == (2, 2)
