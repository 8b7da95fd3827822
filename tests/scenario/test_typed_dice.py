"""A scenario takes the spellings of dice that the window takes."""

import pytest

POST = {"name": "Post", "ruleset": "armor-points", "stats": {"hp": 100}}


def hit(damage, **expected):
    return {"do": "damage", "target": "Post", "damage": damage, "expect": {"Post": expected}}


@pytest.mark.parametrize(
    ("damage", "hp"), [("7 fire and 3 cold", 90), ("2d1kh", 99), ("2d1 x 2", 96), ("9d1 half", 96), ("1d1 adv", 99)]
)
def test_damage(play, damage, hp):
    play([POST], hit(damage, hp=hp))


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ({"do": "heal", "amount": "25%"}, {"hp": 65}),
        ({"do": "heal", "amount": "+2d1 x 2 + 10%"}, {"hp": 54}),
        ({"do": "temp", "amount": "+10% temp", "rounds": 2}, {"hp": 40, "temp": 10}),
        ({"do": "damage", "damage": "+25%"}, {"hp": 65}),
        ({"do": "use", "by": "Post", "name": "Mend"}, {"hp": 91}),
        ({"do": "use", "by": "Post", "name": "Mend", "damage": "4"}, {"hp": 94}),
    ],
)
def test_healing(play, step, expected):
    post = POST | {"attacks": [{"name": "Mend", "damage": "+1d1+50%"}]}
    play([post], hit("60", hp=40), step | {"target": "Post", "expect": {"Post": expected}})


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ({"do": "heal", "amount": "5 fire"}, "leave out “fire”"),
        ({"do": "heal", "amount": "lots"}, "amount cannot be read"),
        ({"do": "damage", "damage": "25%"}, "as in +25%"),
        ({"do": "damage", "damage": "+25%", "half": ["Post"]}, "half does not go with a percentage"),
        ({"do": "attack", "damage": "+25%", "roll": 15}, "do not belong here"),
    ],
)
def test_a_mistake_is_named(play, step, cause):
    assert cause in play([POST], step | {"target": "Post"}, status=2)


def test_aspect_dice_are_not_halved_with_the_damage(play):
    fields = {"ruleset": "armor-thresholds", "stats": {"hp": 9, "light": 2, "heavy": 40}}
    attack = {"name": "Jab", "damage": "8 (8d1) half", "aspect": "6d1"}
    [result] = play(
        [{"name": "Ana", "attacks": [attack], **fields}, {"name": "Bo", **fields}],
        {"do": "use", "by": "Ana", "name": "Jab", "target": "Bo"},
    )
    assert "Jab, 10" in str(result["receipt"])
