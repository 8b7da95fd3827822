"""The steps for abilities, effects, turns, the roster and clocks."""

import json
import re

import pytest

from gritkeeper.bundled import resource
from gritkeeper.campaign.bestiary.starters import starter_statblocks
from gritkeeper.cli.main import main
from gritkeeper.dice.rolling import DEFAULT_RNG
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.scenario.steps.verbs import COMMON_STEPS


def creature(name, hits=20, dr=0, grit=0, **fields):
    stats = {"hits": hits, "grit": grit, "dr": [{"value": dr}] if dr else [], **fields.pop("stats", {})}
    return {"name": name, "ruleset": "grit", "stats": stats, **fields}


def step(do, target=None, **fields):
    return {"do": do, **({"target": target} if target else {}), **fields}


def use(name, target=None, **fields):
    return step("use", target, name=name, **fields)


NEXT, REFUSED = step("next_turn"), {"refused": True}
ANA, BO = creature("Ana", dr=3, side="ally"), creature("Bo", side="ally")
SAINT = creature(
    "Saint",
    stats={"phases": [{"name": "Meltdown", "below_percent": 50}], "items": [{"name": "Censer"}]},
    counters=[{"name": "Heat", "maximum": 3}],
    attacks=[
        {"name": "Lance", "damage": "9 kinetic ap 2", "condition": "Prone", "uses": 1},
        {"name": "Flail", "damage": "2", "times": 2, "then": ["Kick"], "counter": "Heat", "cost": 2},
        {"name": "Kick", "damage": "1"},
        {"name": "Flare", "damage": "3", "recharge": 5, "item": "Censer"},
        {"name": "Wave", "damage": "4", "phase": "Meltdown"},
        {"name": "Backdraft", "damage": "1", "trigger": "hit"},
        {"name": "Ward", "condition": "Warded: DR +2, concentration", "aim": "friend"},
        {"name": "Mend", "damage": "+3", "aim": "self"},
        {"name": "Shell", "damage": "+5 temp", "aim": "self"},
    ],
    traits=[{"name": "Roar", "uses": 2}],
)
CAST = [SAINT, ANA, BO]


def test_an_attack_brings_its_pierce_and_condition_and_is_refused_past_its_limit(play):
    play(
        CAST,
        use("lance", "Ana", expect={"Ana": {"hits": 12, "conditions": ["prone"]}, "Saint": {"uses": {"Lance": 0}}}),
        use("Lance", "Bo", expect=REFUSED),
        use("Lance", "Bo", allow=True, damage="4", expect={"Bo": {"hits": 16}}),
        use("Wave", "Bo", expect=REFUSED),
        use("Kick", expect=REFUSED),
    )


def test_several_attacks_are_paid_for_once_and_are_one_undo_step(play):
    after = {"Bo": {"hits": 17}, "Ana": {"hits": 18}, "Saint": {"counters": {"Heat": 1}}}
    play(
        CAST,
        use("Flail", "Bo", attacks=[{}, {"target": "Ana", "damage": "5"}], expect=after),
        step("undo", expect={"Bo": {"hits": 20}, "Ana": {"hits": 20}, "Saint": {"counters": {"Heat": 3}}}),
        step("redo", expect=after),
        use("Flail", "Bo", expect=REFUSED),
    )


def test_no_attack_of_an_action_lands_if_a_later_one_is_refused(play):
    attacks = [{"target": "Bo"}, {"target": "Ana"}]
    play(CAST, step("remove", "Ana"), use("Flail", attacks=attacks, expect=REFUSED | {"Bo": {"hits": 20}}))


def test_healing_wards_and_traits_are_used(play):
    play(
        CAST,
        step("damage", "Saint", damage="5"),
        use("Mend", expect={"Saint": {"hits": 18}}),
        use("Shell", expect={"Saint": {"temp": 5}}),
        use("Roar", expect={"Saint": {"uses": {"Roar": 1}}}),
        use("Ward", ["Ana", "Bo"]),
        step("damage", "Bo", damage="5 ap 1", expect={"Bo": {"hits": 16}}),
        step("stop_concentrating", "Saint", expect={"Ana": {"conditions": []}}),
    )


def test_reminders_stay_until_they_are_answered_or_the_turn_passes(play):
    open_, closed = {"Saint": {"reminders": ["Backdraft"]}}, {"Saint": {"reminders": []}}
    play(
        CAST,
        use("Flare", "Bo"),
        NEXT,
        step("damage", "Saint", damage="11", expect={"Saint": {"phase": 1, "phase_name": "Meltdown"}}),
        step("note", text="Ouch", expect=open_),
        use("Backdraft", "Ana", by="Saint", expect=closed),
        step("undo", expect=open_),
        NEXT | {"expect": closed},
        NEXT | {"expect": {"Saint": {"reminders": ["Flare"]}}},
        step(
            "recharge_ability", "Saint", name="Flare", roll=5, expect={"Saint": {"reminders": [], "uses": {"Flare": 1}}}
        ),
    )


def test_an_item_takes_its_attack_along(play):
    play(
        CAST,
        step("give", "Saint", name="Censer", to="Ana", expect={"Ana": {"items": {"Censer": True}}}),
        use("Flare", "Bo", expect=REFUSED),
        use("Flare", "Bo", by="Ana", expect={"Bo": {"hits": 17}}),
    )


def test_a_games_own_roll_fields_decide_an_attack(play):
    attacks = [{"name": "Bite", "damage": "6", "to_hit": 3}, {"name": "Breath", "damage": "8", "save": "DEX", "dc": 12}]
    drake, ana, bo = (
        {"name": name, "ruleset": "armor-points", "stats": {"hp": 30, "ac": 14}, "attacks": attacks}
        for name in ("Drake", "Ana", "Bo")
    )
    saves = {"Ana": {"save": {"total": 12}}, "Bo": {"save": {"total": 11}}}
    play(
        [drake, ana, bo],
        use("Bite", "Ana", roll=13, expect={"Ana": {"hp": 30}}),
        use("Bite", "Ana", roll=14, expect={"Ana": {"hp": 24}}),
        use("Breath", ["Ana", "Bo"], each=saves, expect={"Ana": {"hp": 20}, "Bo": {"hp": 22}}),
    )


@pytest.mark.parametrize("ruleset", built_in_rulesets())
def test_every_ability_of_every_starter_can_be_used_with_the_apps_own_dice(play, ruleset):
    DEFAULT_RNG.seed(3)
    profiles = [starter.profile for starter in starter_statblocks(ruleset)]
    first = {side: next(each.name for each in profiles if each.side == side) for side in ("party", "enemy")}
    steps = []
    for profile in profiles:
        target = first["enemy" if profile.side.is_friendly else "party"]
        for ability in profile.abilities:
            steps += [use(ability.name, target, by=profile.name, allow=True), step("undo")]
    play([profile.model_dump(mode="json") for profile in profiles], *steps)


def test_a_condition_is_given_as_text_or_as_fields(play):
    play(
        CAST,
        step("condition", "Bo", text="Hardlight: DR +2, 1 turn"),
        step("damage", "Bo", damage="5", expect={"Bo": {"hits": 17}}),
        step("condition", "Bo", name="Acid", damage="1d6", save=True),
        step("condition", "Ana", name="Linked", healing="2", sustained="standing", source="Bo"),
        NEXT,
        step("next_turn", ticks=[{"target": "Bo", "name": "acid", "amount": 9}], expect={"Bo": {"hits": 10}}),
        NEXT | {"expect": {"Bo": {"conditions": ["acid"], "reminders": ["Acid"]}}},
        step("save", "Bo", name="Acid", expect={"Bo": {"conditions": [], "reminders": []}}),
        step("flee", "Bo", expect={"Bo": {"withdrawn": "fled"}, "Ana": {"conditions": []}}),
        step("condition", "Ana", name="Bleeding"),
        step("change_condition", "Ana", name="bleeding", amount=7),
        NEXT | {"expect": {"Ana": {"hits": 16}}},
    )


def test_names_that_earlier_scenarios_could_use_are_still_only_names(play):
    play(
        [creature("clocks", attacks=[{"name": "Mark", "condition": "Marked: by the hunter"}]), creature("order")],
        step("condition", "clocks", name="Shield: DR +2", expect={"clocks": {"conditions": ["shield: dr +2"]}}),
        step("damage", "clocks", damage="5", expect={"clocks": {"hits": 15}, "order": {"hits": 20}}),
    )


def test_next_turn_resumes_an_interrupted_turn(play):
    play(
        CAST,
        step("ready", "Bo", trigger="when it moves", expect={"Bo": {"readied": "when it moves"}}),
        step("interrupt", "Bo", expect={"active": "Bo", "Bo": {"readied": None}}),
        NEXT | {"expect": {"active": "Saint"}},
        NEXT | {"expect": {"active": "Ana"}},
    )


def test_the_order_and_the_round_are_set_by_hand(play):
    vent = {"name": "Vent", "ruleset": "grit", "side": "hazard", "acts_at": "end"}
    play(
        [*CAST, vent],
        step("order", initiatives={"Saint": 5, "Ana": 10, "Bo": 9}, expect={"order": ["Ana", "Bo", "Saint", "Vent"]}),
        step("initiative", "Saint", initiative=[17, 7], expect={"order": ["Saint", "Ana", "Bo", "Saint", "Vent"]}),
        step("move", "Saint", turn=2, before="Bo", expect={"order": ["Saint", "Ana", "Saint", "Bo", "Vent"]}),
        step("companion", "Bo", of="Ana", expect={"order": ["Saint", "Ana", "Bo", "Saint", "Vent"]}),
        step("round", number=7, expect={"round": 7}),
        step("damage", "Vent", damage="1", expect=REFUSED),
        step("end"),
        NEXT | {"expect": REFUSED},
    )


def test_the_other_turn_orders(play):
    picks = [step("next_turn", pick="Bo", expect={"active": "Bo"}), step("next_turn", pick="Saint", expect=REFUSED)]
    play(CAST, *picks, turn_order="picked")
    play([ANA, SAINT, BO], NEXT | {"expect": {"order": ["Ana", "Bo", "Saint"]}}, turn_order="sides")
    reroll = step("next_turn", initiatives={"Ana": -5}, expect={"round": 2, "order": ["Bo", "Saint", "Ana"]})
    play([SAINT, ANA, BO | {"initiative_bonus": 50}], NEXT, NEXT, reroll, turn_order="reroll")


def test_the_roster_and_the_numbers_are_changed(play):
    play(
        CAST,
        step("place", ["Ana", "Bo"], grouped=True),
        step("add", combatant=creature("Imp", hidden=True), expect={"Imp": {"hits": 20, "hidden": True}}),
        step("reveal", "Imp", expect={"Imp": {"hidden": False}}),
        step("side", "Imp", side="ally", expect={"Imp": {"side": "ally"}}),
        step("surrender", "Imp", expect={"Imp": {"withdrawn": "surrendered"}}),
        step("rejoin", "Imp", expect={"Imp": {"withdrawn": None}}),
        step("set", "Saint", values={"hits": 15, "Heat": 1, "Roar uses": 0}),
        step("edit", "Saint", changes={"stats": {"hits": 30}}, expect={"Saint": {"hits": 25, "counters": {"Heat": 1}}}),
        step("set", "Saint", values={"Luck": 1}, expect=REFUSED),
        step("restore", "Saint", expect={"Saint": {"hits": 30, "uses": {"Roar": 2}}}),
    )


def test_clocks_rolls_and_checks(play):
    *_, removed, rolled, checked = play(
        [{"name": "Pell", "ruleset": "armor-points", "stats": {"hp": 9, "ac": 10}}],
        step("clock", name="Reactor", size=6, each_round=True),
        NEXT | {"expect": {"clocks": {"Reactor": 1}}},
        step("advance_clock", name="reactor", amount=2, expect={"clocks": {"Reactor": 3}}),
        step("clock", name="Reactor", filled=7, expect=REFUSED),
        step("clock", name="Alarm", expect=REFUSED),
        step("clock", name="War", size=8, filled=2, of_campaign=True),
        step("remove_clock", name="Reactor"),
        step("roll", dice="1d20+3", total=14, expect={"Pell": {"hp": 9}}),
        step("roll_check", "Pell", name="dex save", total=12, difficulty=13),
    )
    assert (removed["clocks"], rolled["receipt"]) == ({"War": 2}, ["Roll 1d20+3: 14"])
    assert checked["receipt"] == ["Pell · DEX save: 12, failure"]


def with_attack(**fields):
    return [creature("Imp", attacks=[{"name": "Zap", "damage": "1", **fields}])]


@pytest.mark.parametrize(
    ("combatants", "steps", "words"),
    [
        (CAST, [step("condition", "Bo", name="X", modifiers={"ac": 1})], ["step 1", "modifiers", "ac"]),
        (CAST, [step("condition", "Bo", text="X: AC +1")], ["step 1", "text", "AC"]),
        (CAST, [step("condition", "Bo")], ["step 1", "name"]),
        (CAST, [step("condition", "Bo", name="X", damage="lots")], ["step 1", "damage"]),
        (CAST, [step("damage", "Bo", damage="3 ap 1", pierce=2)], ["step 1", "pierce"]),
        (CAST, [use("Nothing", "Bo")], ["step 1", "name", "Nothing"]),
        (CAST, [use("Kick", "Bo", roll=3)], ["step 1", "roll"]),
        (CAST, [use("Kick", "Bo", outcome="great")], ["step 1", "outcome"]),
        (CAST, [use("Kick", "Bo", pierce=-1)], ["step 1", "pierce"]),
        (CAST, [use("Kick", "Bo", each={"Ana": {}})], ["step 1", "each", "Ana"]),
        (CAST, [step("next_turn", initiatives={"Cy": 1})], ["step 1", "initiatives", "Cy"]),
        (CAST, [step("note", text=" ")], ["step 1", "text"]),
        (CAST, [step("edit", "Bo", changes={"stats": {"hits": 0}})], ["step 1", "hits"]),
        (with_attack(condition="Warded: AC +2"), [], ["Imp", "condition", "AC"]),
        (with_attack(uses=-1), [], ["Imp", "uses"]),
        (with_attack(trigger="hit", aim="self"), [], ["Imp", "aim", "Zap"]),
        ([creature("Imp", group="Imps", initiative=[9, 2])], [], ["Imp", "initiative"]),
    ],
)
def test_an_invalid_field_is_named_in_one_line(play, combatants, steps, words):
    [line] = play(combatants, *steps, status=2).splitlines()
    assert [word for word in words if word not in line.partition("fight.json")[2]] == []


def test_a_forecasts_seed_decides_the_dice_of_steps_and_ticks(tmp_path, capsys):
    ana = creature("Ana", side="party", attacks=[{"name": "Axe", "damage": "1d1000"}])
    steps = [use("Axe", "Ogre"), step("condition", "Ogre", text="Acid: 1d1000 each turn, 1 turn"), NEXT, NEXT]
    steps.append(step("edit", "Ana", changes={"attacks": [{"name": "Axe", "damage": "100"}]}))
    path = tmp_path / "fight.json"
    path.write_text(json.dumps({"combatants": [ana, creature("Ogre", hits=2500)], "steps": steps}))

    def forecast(seed):
        assert main(["forecast", str(path), "--target", "Ogre", "--seed", seed, "--json"]) == 0
        return capsys.readouterr().out

    assert forecast("1") == forecast("1") != forecast("2")


def test_the_manual_names_every_step():
    manual = resource("manual", "command-line.md").read_text("utf-8")
    first_cells = " ".join(re.findall(r"^\|[^|]*", manual, re.MULTILINE))
    assert [verb for verb in COMMON_STEPS if f"`{verb}`" not in first_cells] == []
