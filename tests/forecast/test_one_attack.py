"""The breakdown of one attack agrees with every roll of the dice, played through the ordinary commands."""

from collections import defaultdict
from dataclasses import replace

import pytest

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.games.shipped import shipped_definition
from gritkeeper.domain.commands.damage import SetValues
from gritkeeper.domain.fight import status
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.forecast.attack import rows, sentences
from gritkeeper.forecast.attack.analysis import MAX_COLUMNS, analyse
from gritkeeper.forecast.attack.leads import first_crossing
from gritkeeper.forecast.attack.question import Question
from gritkeeper.forecast.attack.report import Severity
from gritkeeper.forecast.attack.variants import other_attacks
from gritkeeper.rulesets import built_in_rulesets, rulesets_under
from tests.forecasts import (
    every_way,
    final_result,
    gauge_values,
    make_request,
    profile_with,
    roll_checks,
    rolled_attack,
)

STRESS = "stress-wounds"
ILA = {"vitality": 2, "might": 3, "agility": 2, "presence": 1, "dr": 1, "shield": True}
HUSK = {"vitality": 2, "dr": 2, "defense_tn": 2}


def duel(game, attacker, attacks, target, side="party", others=(), **options):
    """Return a request in which Ana, who is on this side, has these attacks, and Bo is on the other side."""
    games = {} if game in built_in_rulesets() else {game: shipped_definition(game)}
    model = rulesets_under(rules_with_defaults({"games": games}))[game].profile_model
    attacks = attacks if isinstance(attacks, list) else [{"name": "Blow", **attacks}]
    foes = {"Bo": target, **dict(others)}
    data = [{"name": "Ana", "side": side, "stats": attacker, "attacks": attacks}]
    data += [{"name": name, "side": "enemy" if side == "party" else "party", "stats": foes[name]} for name in foes]
    return make_request(*(model.model_validate({"ruleset": game, **each}) for each in data), games=games, **options)


def ask(request, baseline=None, **fields):
    return final_result(analyse(request, baseline, Question(1, 0, 2, **fields)))


def every_roll(request, hits=1, approach=None, inputs=(), damage=None, attack=(1, 0)):
    """Return the chance, the transaction and the hits' log lines of each way that the attacks on Bo can go."""
    by, index = attack
    weapon = request.fight.profiles[by].attacks[index]
    weapon = copy_with(weapon, damage=damage) if damage else weapon

    def play(tx, dice):
        def choices(answers, weights):
            if approach:
                return [answer for answer in answers if answer.inputs == {"approach": approach}]
            return [answers[dice._pick({index: weight for index, weight in enumerate(weights) if weight})]]

        dice.choices = choices
        for _ in range(hits):
            first_line, command = len(tx.lines), rolled_attack(tx, request, by, 2, dice, weapon)
            [target] = command.targets
            copy_with(command, targets=(copy_with(target, inputs=target.inputs | dict(inputs)),)).apply(tx)
            roll_checks(tx, dice, first_line)

    ways = every_way(request.fight, request.rulesets(), play)
    return [(chance, tx, [line for line in tx.lines if line.event == "hit"]) for chance, tx in ways]


def chance_that(ways, test):
    return pytest.approx(sum(chance for chance, tx, lines in ways if test(tx, lines)))


def says(text):
    return lambda tx, lines: any(text in each for line in lines for each in line.text_lines())


def assert_agrees(breakdown, request, ways, health):
    """`health` has the ids of the gauges that damage comes off. What goes past them is read from the receipts."""
    start, through, stopped, conditions = request.fight, defaultdict(float), defaultdict(float), defaultdict(float)
    gauges = request.rulesets()[start.profiles[2].ruleset].display.gauges(start.target(2))
    before = sum(gauge.value for gauge in gauges if gauge.id in health)
    for chance, tx, lines in ways:
        steps = [step for line in lines for step in line.receipt]
        beyond = sum(step.points for step in steps if step.rule in ("Overkill", "Wound"))
        through[before - sum(gauge_values(tx, 2)[id_] for id_ in health) + beyond] += chance
        for step in steps:
            stopped[step.rule] += chance * (step.points or 0)
        for who, text in ((2, "Inflicts {}"), (1, "The attacker is {}")):
            for name in {condition.name for condition in tx.conditions(who)}:
                conditions[text.format(name)] += chance
    assert breakdown.through == pytest.approx(through)
    layers = {name: points for name, points in breakdown.layers.items() if name != "Thresholds"}
    assert layers == pytest.approx({name: stopped[name] for name in layers})
    inflicted = {name: chance for name, chance in breakdown.effects.items() if name.startswith(("Inflicts", "The a"))}
    assert inflicted == pytest.approx(conditions)
    assert breakdown.effects["Goes down"] == chance_that(
        ways, lambda tx, _: not status.is_standing(tx.rulesets, tx.fight, 2)
    )
    assert breakdown.rolled + breakdown.roll_adds - breakdown.roll_stops == pytest.approx(breakdown.mean_dealt)
    assert breakdown.mean_dealt - sum(breakdown.layers.values()) == pytest.approx(breakdown.mean_through)


GRIT_PLAYER, SAVE = {"hits": 5, "kind": "player", "dr": [{"value": 2}]}, {"dc": 12, "condition": "Prone"}
CASES = {
    "grit": (
        ("grit", GRIT_PLAYER, {"damage": "1d6+1"}, {"hits": 4, "grit": 4, "dr": [{"value": 2}]}),
        ["HITS"],
        {"Breakthrough": "breakthrough", "DR erodes": "erodes"},
    ),
    "bands": (
        ("grit", {"hits": 9}, {"damage": "1d4", "condition": "Prone"}, GRIT_PLAYER, "enemy"),
        ["HITS"],
        {"Deflect": "Deflect", "Solid": "Solid", "Clean": "Clean", "Punishing": "Punishing"},
    ),
    "thresholds": (
        (
            "armor-thresholds",
            {"light": 1, "heavy": 2},
            {"damage": "1d8", "condition": "Prone"},
            {"hp": 7, "evasion": 1, "light": 2, "heavy": 3},
        ),
        ["HP"],
        {"Evaded": "evaded", "Under Light": "under Light", "Heavy": ": Heavy:", "Over twice Heavy": "twice"},
    ),
    "a save": (
        (
            "armor-points",
            {"hp": 9},
            {"damage": "1d3+4 fire", "save": "DEX", **SAVE},
            {"hp": 3, "ap": 2, "dr": 1, "dex_save": 2},
        ),
        ["HP"],
        {"Successful save": "saves for half", "Failed save": "fails", "AP runs out": "armor spent"},
    ),
    "typed": (
        (
            "typed-damage",
            {"hp": 9},
            {"damage": "1d2+3 fire + 2", "stat": 2},
            {"hp": 30, "deflection": 30, "ablative": [{"name": "Shield", "value": 3}]},
        ),
        ["HP"],
        {"Miss": "misses", "Hit": "hits"},
    ),
    "tiers": (
        (STRESS, ILA | {"might": 4}, {"damage": "7 fire + 1 magical", "on_critical": "Stunned"}, HUSK),
        ["Stress"],
        {
            "Failure": "a Failure",
            "Partial": "a Partial",
            "Success": "a Success",
            "Critical": "a Critical",
            "A Wound, over the Threshold": "exceeds",
            "A Wound, past 0 Stress": "carries over",
        },
    ),
    "5e": (
        ("5e", {"hp": 9}, {"damage": "1d2+2 slashing", "to_hit": 4, "condition": "Prone"}, {"hp": 40, "ac": 14}),
        ["hp"],
        {"Miss": "misses", "Critical hit": "critical hit"},
    ),
    "a save in 5e": (
        (
            "5e",
            {"hp": 9},
            {"damage": "1d3+4 fire", "save": "dex_save", **SAVE},
            {"hp": 40, "ac": 14, "resist": ["fire"]},
        ),
        ["hp"],
        {"Successful save": "saves for half"},
    ),
    "a check": (("hp-then-strength", {"hp": 3}, {"damage": "1d4+1"}, {"hp": 2, "armor": 1}), ["hp", "str"], {}),
    "a later check": (("hp-then-strength", {"hp": 3}, {"damage": "1d2+2"}, {"hp": 4, "armor": 1}), ["hp", "str"], {}),
    "flat 5e": (
        ("5e", {"hp": 9}, {"damage": "4 slashing", "to_hit": 4, "condition": "Prone"}, {"hp": 40, "ac": 14}),
        ["hp"],
        {},
    ),
    "flat typed": (
        ("typed-damage", {"hp": 9}, {"damage": "4 fire + 2"}, {"hp": 30, "ablative": [{"name": "Shield", "value": 8}]}),
        ["HP"],
        {},
    ),
    "slots": (
        ("armor-slots", {"hp": 3, "slots": 0}, {"damage": "1d4*4"}, {"hp": 6, "slots": 1}),
        ["hp"],
        {"Armor slots down": "wears"},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_one_hit_agrees_with_every_roll(case):
    arguments, health, texts = CASES[case]
    request = duel(*arguments)
    breakdown, ways = ask(request).columns[0].present, every_roll(request)
    assert_agrees(breakdown, request, ways, health)
    chances = {outcome.name: chance for outcome, chance in breakdown.outcomes.items()}
    assert sum(chances.values()) == pytest.approx(1)
    assert {name: (chances | breakdown.effects)[name] for name in texts} == {
        name: chance_that(ways, says(text)) for name, text in texts.items()
    }


@pytest.mark.parametrize(
    ("case", "hits", "big_damage"),
    [
        ("grit", 3, "3d6+3"),
        ("bands", 2, "2d4"),
        ("thresholds", 2, "2d8"),
        ("flat typed", 2, "8 fire + 4"),
        ("tiers", 3, "21 fire + 3 magical"),
        ("flat 5e", 2, "8 slashing"),
        ("a later check", 2, "2d2+4"),
        ("slots", 2, "1d4*4+1d4*4"),
    ],
)
def test_one_big_hit_and_several_small_ones_agree_with_every_roll(case, hits, big_damage):
    arguments, health, texts = CASES[case]
    request = duel(*arguments)
    big, small = (column.present for column in ask(request, comparison="hits", hits=hits).columns)
    assert_agrees(big, request, every_roll(request, damage=big_damage), health)
    assert_agrees(small, request, ways := every_roll(request, hits), health)
    for name in texts.keys() & small.effects.keys():
        assert small.effects[name] == chance_that(ways, says(texts[name]))


@pytest.mark.parametrize("approach", ["dodge", "parry", "block", "tank"])
def test_each_defence_agrees_with_every_roll_and_its_consequences_change_the_next_hit(approach):
    request = duel(STRESS, HUSK, {"damage": "7", "tn": 1}, ILA | {"agility": 3}, "enemy")
    columns = {column.name.lower(): column.present for column in ask(request, comparison="defences").columns}
    assert_agrees(columns[approach], request, every_roll(request, 1, approach), ["Stress"])
    several = ask(request, comparison="hits", defence=approach.capitalize()).columns[1].present
    assert_agrees(several, request, every_roll(request, 2, approach), ["Stress"])


@pytest.mark.parametrize(
    ("case", "labels", "inputs"),
    [
        ("a save", ["To AP: all it can", "To AP: 0"], {"to_ap": 0}),
        ("slots", ["Spend a slot: yes", "Spend a slot: no"], {"armor-slots:spend": False}),
    ],
)
def test_a_field_that_the_target_chooses_is_a_defence(case, labels, inputs):
    arguments, health, _ = CASES[case]
    request = duel(*arguments)
    usual, other = ask(request, comparison="defences").columns
    assert [usual.name, other.name] == labels
    assert usual.present.mean_through < other.present.mean_through
    assert_agrees(other.present, request, every_roll(request, inputs=inputs), health)


def test_the_damage_dealt_is_split_into_base_and_margin():
    request = duel(STRESS, ILA, {"damage": "4"}, HUSK)  # of 27 rolls, 8 have no success, and 1 has three
    breakdown = ask(request).columns[0].present
    assert breakdown.dealt == pytest.approx({0: 8 / 27, 4: 18 / 27, 5: 1 / 27})
    assert breakdown.bonus_share == pytest.approx(1 / 77)
    assert list(breakdown.through_by_outcome.values()) == pytest.approx([0, 2, 15 / 7])
    assert sentences.equation(breakdown) == "4.00 damage + 0.04 Margin − 1.19 Misses − 1.41 DR = 1.44 gets through"


def test_the_point_at_which_armor_cancels_a_weapon_is_exact_though_the_chart_takes_large_steps():
    report = ask(duel("grit", GRIT_PLAYER, {"damage": "1d10+93"}, {"hits": 500, "grit": 0}), axis="suggested")
    assert report.values.step > 1
    stages = [(stage.first, stage.severity) for stage in report.stages]
    assert stages == [(0, Severity.NONE), (94, Severity.SOME), (99, Severity.MOST), (103, Severity.ALL)]
    assert sentences.describe(report)[0] == "From DR 99, most hits of Blow do nothing, and DR 103 cancels it."


@pytest.mark.parametrize(
    ("axis", "value", "changes"),
    [
        ("target dr", 4, {"target": HUSK | {"dr": 4}}),
        ("attacker dice", 5, {"attacker": ILA | {"might": 5}}),
        ("attack base damage", 9, {"attacks": {"damage": "9"}}),
        ("rules wound threshold per vitality", 1, {"house": {STRESS: {"threshold_multiplier": 1}}}),
        ("target stress now", 2, {"then": [SetValues(who=2, values={"Stress": 2})]}),
    ],
)
def test_a_point_on_an_axis_is_the_fight_with_that_value(axis, value, changes):
    usual = {"attacker": ILA, "attacks": {"damage": "5"}, "target": HUSK}
    [column] = ask(duel(STRESS, **usual), axis=axis).columns
    assert column.curve[value] == ask(duel(STRESS, **usual | changes)).columns[0].present != column.present


def maul_and_spell(dr, maul="6", spell="3 magical"):
    """Return a request in which Ana has a maul, and Cy, on her side, a spell."""
    ana = profile_with(STRESS, "Ana", ILA, side="party", attacks=[{"name": "Maul", "damage": maul}])
    cy = profile_with(STRESS, "Cy", ILA | {"might": 4}, side="party", attacks=[{"name": "Spell", "damage": spell}])
    return make_request(ana, profile_with(STRESS, "Bo", HUSK | {"dr": dr}), cy)


def test_the_curves_of_two_attackers_and_who_leads_agree_with_every_roll():
    report = ask(maul_and_spell(2), comparison="attackers", others=((3, 0),), axis="target dr")
    leaders = {value: lead.columns for lead in report.leads for value in range(lead.first, lead.last + 1)}
    assert list(leaders) == list(report.values)
    for dr in report.values:
        request, means = maul_and_spell(dr), []
        for column, by in zip(report.columns, (1, 3), strict=True):
            assert_agrees(column.curve[dr], request, every_roll(request, attack=(by, 0)), ["Stress"])
            means.append(column.curve[dr].mean_through)
        assert leaders[dr] == (means.index(max(means)),)
    assert sentences.describe(report)[0] == "Ana's Maul does the most at DR 0 to 2, and Cy's Spell at 3 to 8."
    maul, spell = ([column.curve[dr].mean_through for dr in (2, 3)] for column in report.columns)
    assert maul[0] + (first_crossing(report) - 2) * (maul[1] - maul[0]) == pytest.approx(spell[0])


def test_a_tie_is_exact_though_the_chart_takes_large_steps_and_the_axis_suits_the_strongest_attack():
    attacks = [{"name": "Dart", "damage": "30 ap 40"}, *({"name": "Club", "damage": each} for each in ("43", "93"))]
    report = ask(duel("grit", GRIT_PLAYER, attacks[:2], {"hits": 500, "grit": 0}), comparison="attacks", axis="")
    assert report.values.step > 1
    assert sentences.describe(report)[0] == (
        "Club does the most at DR 0 to 12, they tie at 13, Dart does the most at 14 to 69, "
        "and nothing gets through at 70 to 75."
    )
    assert first_crossing(report) == 13
    report = ask(duel("grit", GRIT_PLAYER, attacks, {"hits": 500, "grit": 0}), comparison="attacks", axis="")
    assert report.leads[-2:] == [(0, 92, (2,)), (93, 95, ())]
    assert [column.name for column in report.columns] == ["Dart", "Club", "Club (2)"]


def test_a_number_of_the_picked_attack_leaves_the_others_alone_in_a_as_in_b():
    fields = {"comparison": "attackers", "others": ((3, 0),), "axis": "attack base damage"}
    _, spell = ask(maul_and_spell(2, spell="4 magical"), maul_and_spell(2), **fields).columns
    assert list(spell.curve.values()) == [spell.present] * len(spell.curve)
    assert list(spell.baseline_curve.values()) == [spell.baseline] * len(spell.curve)


def test_the_other_attacks_are_those_of_anyone_but_the_target():
    request = duel(STRESS, ILA, [{"name": name, "damage": "4"} for name in ("Maul", "Kick")], HUSK)
    assert list(other_attacks(request.fight, Question(1, 1, 2))) == [(1, 0)]
    assert list(other_attacks(maul_and_spell(0).fight, Question(1, 0, 2))) == [(3, 0)]
    assert list(other_attacks(maul_and_spell(0).fight, Question(1, 0, 3))) == []


def test_magic_is_said_to_pass_armor():
    request = duel(STRESS, ILA, {"damage": "4 magical"}, HUSK)
    assert "DR stops none of it." in " ".join(sentences.describe(ask(request))[1])
    assert sentences.describe(ask(request, axis="target dr"))[0].startswith("Bo's DR does not change the damage")


def test_a_baseline_is_given_beside_each_figure():
    before = duel(STRESS, ILA, {"damage": "4"}, HUSK | {"defense_tn": 3})
    now = replace(before, rules=rules_with_defaults({"house": {STRESS: {"partial": "one-short"}}}))
    report = ask(now, before, axis="target dr")
    assert ["Partial", round(18 / 27, 6), round(6 / 27, 6)] in rows.figures_table(report).rows
    assert report.columns[0].baseline_curve == ask(before, axis="target dr").columns[0].curve
    assert report.baseline_stages == ask(before, axis="target dr").stages != []
    as_rules = ask(before, comparison="rules").columns[1]
    assert (as_rules.name, as_rules.present) == ("Partial: Only one short of the TN", report.columns[0].present)


def test_alike_targets_share_a_column_and_too_many_are_cut_short():
    others = {"Bo 2": HUSK} | {f"Foe {chr(65 + dr)}": HUSK | {"dr": dr} for dr in range(MAX_COLUMNS)}
    report = ask(duel(STRESS, ILA, {"damage": "4"}, HUSK, others=others), comparison="targets")
    assert (report.columns[0].name, len(report.columns)) == ("Bo × 2", MAX_COLUMNS)
    assert report.warnings == [f"Only the first {MAX_COLUMNS} are compared."]


def test_what_is_too_large_is_refused_by_name():
    attacks = [{"name": "Blow", "damage": "60d12"}, {"name": "Storm", "damage": "900d100"}]
    request = duel("grit", GRIT_PLAYER, attacks, {"hits": 100_000})
    report = ask(request, comparison="attacks")
    assert report.warnings == ["Storm is left out. Ana's Storm cannot be worked out: its dice have too many results."]
    assert sentences.describe(report)[0].startswith("Ana's Blow hurts Bo")
    with pytest.raises(Refusal, match="Ana's Blow cannot be worked out"):
        ask(request, comparison="hits", hits=10)
    with pytest.raises(Refusal, match="too many ways: the limit is 100,000"):
        ask(duel("grit", GRIT_PLAYER, {"damage": "40d12"}, {"hits": 100_000}), comparison="hits")
    with pytest.raises(Refusal, match="No DR from -9 to -5"):
        ask(request, axis="target dr", span=(-9, -5))
