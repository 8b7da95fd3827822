"""Each campaign has its own rulesets, and rules refer to gauges by id."""

from dataclasses import replace

import pytest

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.domain.commands.damage import SetValues
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Refusal
from gritkeeper.domain.views.player_view import Disclosure, PlayerPerspective
from gritkeeper.rulesets import built_in_rulesets, rulesets_under
from tests.toy import Candles, CandlesDisplay


def test_two_campaigns_have_their_own_house_rules_and_their_own_games():
    capped = rulesets_under(rules_with_defaults({"house": {"typed-damage": {"cap": 40}}}))
    assert (capped["typed-damage"].house.cap, built_in_rulesets()["typed-damage"].house.cap) == (40, 75)
    assert list(RulesetRegistry({"candles": Candles})) == ["candles"]
    assert "candles" not in capped


def test_a_ruleset_may_work_out_its_name_from_the_campaigns_rules(candles):
    class Named(Candles):
        def __init__(self, house, catalogue):
            super().__init__(house, catalogue)
            self.name = f"Candles of {self.house.per_candle}"

    rules = rules_with_defaults({"house": {"candles": {"per_candle": 7}}})
    assert RulesetRegistry({"candles": Named}, rules)["candles"].name == "Candles of 7"


def test_a_new_label_breaks_no_rule_that_goes_by_id(candles, table, monkeypatch):
    def relabel(owner, method):
        original = getattr(owner, method)

        def in_capitals(*args):
            return tuple(replace(item, display_name=item.id.upper()) for item in original(*args))

        monkeypatch.setattr(owner, method, in_capitals)

    relabel(CandlesDisplay, "gauges")
    relabel(Candles, "editable_values")
    monkeypatch.setattr(CandlesDisplay, "secret_gauges", ("Shade",))
    table.add_in_game("candles", "Wisp", candles=5, shade=1)
    table.do(SetValues(who=1, values={"Candles": 2}))
    with pytest.raises(Refusal, match="CANDLES must be from 0 to 5"):
        table.do(SetValues(who=1, values={"Candles": 6}))
    visible = PlayerPerspective(table.fight, table.encounter.rulesets, Disclosure(health="numbers")).combatant(1)
    assert [str(gauge) for gauge in visible.gauges] == ["CANDLES 2 of 5"]
