import pytest

from gritkeeper.campaign.games.shipped import SHIPPED_GAMES
from gritkeeper.definitions.editing.draft import GameDraft
from gritkeeper.definitions.editing.pieces import add_piece, blank_game
from gritkeeper.definitions.reading import GameError, read_game
from gritkeeper.domain.commands.damage import SetValues
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.values import copy_with
from tests.games.dummy import HP, Dummy, game, pool
from tests.games.test_editing import new_draft, shipped_draft

SHAKEN = {"at": "5", "give": "Shaken", "again": True}
TOUGHNESS = {"kind": "convert", "to": "(damage - 5) / 4", "reach": SHAKEN}


def held(dummy):
    return [condition.name for condition in dummy.target.conditions]


def test_a_condition_at_0_follows_the_pool_however_it_changes():
    stats = {"hp": pool(default=4, at_zero="Out"), "ward": pool(default=2, refill="turn", at_zero="Exposed 2")}
    conditions = [{"name": "Exposed", "needs": "amount"}]
    dummy = Dummy(game({"kind": "pool", "pool": "ward"}, HP, stats=stats, conditions=conditions))
    assert held(dummy.hit(2)) == ["Exposed"]
    assert held(dummy.next_turn()) == []
    assert held(dummy.do(SetValues(who=1, values={"hp": 0}))) == ["Out"]
    assert held(dummy.do(SetValues(who=1, values={"hp": 1}))) == []


def test_a_rule_of_the_same_hit_sees_the_conditions_from_before_it_and_is_named_in_the_log():
    rule = {"on": "hit", "label": "Rattled", "if": "is_shaken", "set": {"hp": "hp - 10"}}
    dummy = Dummy(game(TOUGHNESS, HP, rules=[rule], conditions=[{"name": "Shaken"}]))
    assert dummy.hit(5)["hp"] == 20
    assert dummy.hit(5)["hp"] == 9
    assert dummy.lines[0].receipt[-1].brief == "Rattled: Hp 19 → 9"
    assert sum(step.points or 0 for step in dummy.lines[0].receipt) == 5


def test_a_layer_that_is_passed_by_gives_nothing():
    assert held(Dummy(game(TOUGHNESS | {"when": "tick"}, HP)).hit(9)) == []


def test_a_forecast_keeps_track_of_a_condition_that_makes_a_hit_cost_more():
    once = TOUGHNESS | {"reach": SHAKEN | {"again": False}}
    keys = [
        Dummy(game(each, HP)).ruleset.forecast.condition_key(Condition(name="Shaken")) for each in (TOUGHNESS, once)
    ]
    assert [key is not None for key in keys] == [True, False]


def test_a_condition_with_no_name_is_refused():
    with pytest.raises(GameError, match="condition's name"):
        read_game(game(TOUGHNESS | {"reach": {"at": "5", "give": ""}}, HP))


def test_a_pool_that_shows_what_is_taken_keeps_its_true_numbers_and_its_health():
    dummy = Dummy(game(stats={"hp": pool(default=4, shows_taken=True)})).hit(1)
    [step] = dummy.lines[0].receipt
    assert (step.text, step.before, step.after) == ("0 → 1", 4, 3)
    assert dummy.ruleset.display.health_fraction(dummy.target) == 0.75
    assert "1 → 3" in dummy.do(SetValues(who=1, values={"hp": 1})).log


def test_only_the_last_spelling_of_a_typed_condition_is_listed_and_one_of_the_gms_stays():
    draft = GameDraft(copy_with(blank_game("Mine"), conditions=()), is_saved=False)
    with draft.edit():
        draft.insert(("conditions",), {"name": "Sh"})
    for text in ("S", "Sh", "Sha", "Shaken", "Shaken, 1", "Shaken, 1 turn"):
        with draft.edit("typing"):
            draft.put(("stats", "hp", "at_zero"), text)
    assert [kind.name for kind in draft.game.conditions] == ["Sh", "Shaken"]
    with draft.edit():
        draft.remove(("conditions", 1))
    assert "players will not see it" in draft.advice[0].text


def test_one_layer_takes_pierce_and_a_second_gets_advice():
    draft = new_draft("steps", "armor", "ablating")
    assert ["pierce" in str(layer) for layer in draft.data["layers"]] == [True, False, False, False]
    with draft.edit():
        draft.put(("layers", 1, "by"), "armor_2 - pierce")
    assert [(each.path, "twice" in each.text) for each in draft.advice] == [(("layers", 1), True)]


def test_a_rule_that_asks_about_a_condition_just_given_gets_advice():
    draft = GameDraft(copy_with(blank_game("Mine"), conditions=()), is_saved=False)
    with draft.edit():
        draft.put(("rules",), [{"on": "hit", "give": ["Shaken"]}, {"on": "hit", "if": "is_shaken"}])
    assert [each.path for each in draft.advice] == [("rules", 1, "if")]
    with draft.edit():
        draft.move(("rules",), 1, 0)
    assert draft.advice == []


def test_stats_follow_the_stack_until_the_gm_orders_them_and_a_move_drops_own_wording():
    draft = new_draft("armor", "shield")
    assert list(draft.game.stats) == ["shield", "armor", "hp"]
    with draft.edit():
        for index in range(3):
            draft.put(("layers", index, "text"), "Mine.")
        draft.move(("layers",), 0, 1)
    assert list(draft.game.stats) == ["armor", "shield", "hp"]
    assert [layer.text for layer in draft.game.layers] == ["", "", "Mine."]
    with draft.edit():
        draft.move(("stats",), 2, 0)
    with draft.edit():
        add_piece(draft, "steps")
    assert list(draft.game.stats) == ["hp", "armor", "shield", "toughness"]


@pytest.mark.parametrize("id_", SHIPPED_GAMES)
def test_a_shipped_game_gets_no_advice_on_its_stack_or_its_rules(id_):
    assert [each for each in shipped_draft(id_).advice if each.path[0] != "checks"] == []
