"""An evening of 5E in the real window, from an imported bestiary to the last death save."""

import json

from gritkeeper.bundled import resource
from gritkeeper.dice.rolling import DEFAULT_RNG
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from tests.fifth_edition import CLAY_HOUND, KILN_DRAKE, play_5e, state

PARTY = ("Brannoch", "Sister Maud", "Pike", "Ilvane")


def offered(gm):
    return [line.offer.ability for line in gm.turn_bar.offers]


def use(gm, attacker, name, target):
    gm.select(attacker)
    attacks = gm.fight.profiles[gm.who(attacker)].attacks
    gm.drag(gm.inspector_attacks()[[attack.name for attack in attacks].index(name)], target)


def answer(gm, **texts):
    """Type into the prompt's fields, each found by the start of its label."""
    for start, text in texts.items():
        field = next(field for field in gm.prompt.fields if field.spec.label.startswith(start))
        field.widget.setFocus()
        gm.press("Ctrl+A")
        gm.type(str(text))


def apply(gm):
    gm.click_button("Apply", gm.prompt)


def go_to(gm, name):
    gm.press("N")
    while gm.active != name:
        gm.press("N")


def set_up(gm, bestiary_file):
    play_5e(gm)
    starters = json.loads(resource("rulesets", "5e", "bestiary.json").read_bytes())["statblocks"]
    model = gm.campaign.rulesets["5e"].profile_model
    gm.add_statblocks(*(model.model_validate(each) for each in starters if each["name"] in PARTY))
    gm.drop_files(bestiary_file)
    gm.preview()


def begin(gm, name, typed):
    gm.open_new_encounter(name)
    gm.press("Ctrl+1")
    for member in (member for member in PARTY if member not in gm.names):
        gm.add_from_statblock(member)
    gm.press("B")
    gm.type(typed)
    gm.press("Return", "Esc")
    gm.do(SetTurnOrder(begin=True))


def end(gm):
    gm.press("Shift+E", "Return")


def play_ambush(gm, hound, look):
    begin(gm, "Ambush", hound.lower())
    use(gm, hound, "Bite", "Brannoch")
    answer(gm, Attack=24)
    apply(gm)
    assert any("a natural 20 is a critical hit" in line and "critical dice +" in line for line in gm.log())
    gm.press("O")  # the save that follows the bite
    answer(gm, Total=3)
    apply(gm)
    assert gm.conditions("Brannoch") == ["Prone"]
    use(gm, "Brannoch", "Anchor", hound)
    assert gm.prompt_field("Roll").value == "disadvantage"
    answer(gm, Attack=26)
    assert "The damage dice are rolled twice" in gm.shown_text(gm.prompt)
    look()
    answer(gm, Damage=20)
    apply(gm)
    assert state(gm, hound, "dead")
    end(gm)


def take_short_rest(gm, look):
    gm.press("Ctrl+4")
    party, screen = gm.campaign.party, gm.app.current_screen
    who = next(who for who, profile in party.fight.profiles.items() if profile.name == "Brannoch")
    assert party.fight.pools[who].levels
    gm.click_button("Rest")
    look()
    gm.press("Return")
    assert party.fight.pools[who].levels  # a short rest heals only by Hit Dice
    screen.table.select([who])
    gm.click(screen.inspector.attacks.chips[3])
    look()
    gm.press("Return")
    gm.enter("30")
    assert (party.fight.pools[who].levels, party.fight.pools[who].counters) == ((), (("hit dice", 3),))


def play_lair(gm, drake, look):
    begin(gm, "Lair", drake.lower())
    go_to(gm, "Ilvane")
    use(gm, "Ilvane", "Knotted reeds", drake)
    answer(gm, Total=2)
    gm.prompt_field("If it fails").widget.setCurrentText("Legendary Resistance, 3 left")
    look()
    apply(gm)
    assert (gm.conditions(drake), gm.pools(drake).uses_spent) == ([], (("legendary resistance", 1),))
    use(gm, "Sister Maud", "Safe harbor", "Pike")
    gm.hit("Sister Maud", 3)
    gm.hit("Sister Maud", 22)
    assert offered(gm)[:2] == ["Concentration save: DC 10", "Concentration save: DC 11"]
    look()
    for total in ("10", "10"):
        assert gm.conditions("Pike") == ["Harbored"]
        gm.press("O")
        gm.enter(total)
    assert gm.conditions("Pike") == []

    go_to(gm, drake)
    use(gm, drake, "Fire Breath", "Brannoch")
    answer(gm, Total=21)
    apply(gm)
    assert 0 < state(gm, "Brannoch", "hp") < 20
    gm.press("N", "N")
    assert offered(gm) == ["Legendary actions"]
    look()
    gm.click_button("Tail Attack")
    gm.enter(" @brannoch")
    answer(gm, Attack=25)
    apply(gm)
    gm.hit("Brannoch", state(gm, "Brannoch", "hp"))
    assert gm.pools(drake).counters == (("legendary actions", 2),)
    go_to(gm, drake)
    assert (offered(gm), gm.pools(drake).counters) == (["Fire Breath"], ())
    gm.click_button("It does")

    for roll, expected in ((12, (1, 0)), (1, (1, 2)), (9, (1, 3))):
        go_to(gm, "Brannoch")
        gm.press("O")
        look()
        gm.enter(str(roll))
        assert state(gm, "Brannoch", "successes", "failures") == expected
    assert state(gm, "Brannoch", "dead")
    look()


def play_evening(gm, bestiary_file, hound, drake, look=lambda: None):
    set_up(gm, bestiary_file)
    look()
    gm.press("Return")
    gm.wait_until(lambda: drake in gm.bestiary)
    DEFAULT_RNG.seed(1)
    play_ambush(gm, hound, look)
    take_short_rest(gm, look)
    play_lair(gm, drake, look)


def test_an_evening(gm, tmp_path):
    (tmp_path / "monsters.json").write_text(json.dumps([CLAY_HOUND, KILN_DRAKE]))
    play_evening(gm, tmp_path / "monsters.json", "Clay Hound", "Kiln Drake")
    dead = gm.pools("Brannoch")
    gm.restart()
    assert gm.pools("Brannoch") == dead
    gm.press("Ctrl+Z")
    assert offered(gm)[0] == "Death save: DC 10"


def test_goblins_are_typed_in_one_line(gm):
    play_5e(gm)
    gm.press("B")
    gm.enter("4 goblins 7 hp ac 15")
    assert [(profile.stats.hp, profile.stats.ac) for profile in gm.fight.profiles.values()] == [(7, 15)] * 4
