"""The test bench's fight, which has one combatant and is saved nowhere. This module has no Qt."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.definitions.model import Game
from gritkeeper.definitions.names import names_used_in
from gritkeeper.dice.rolling import roll_from_notation
from gritkeeper.domain.commands.base import Command, build_fight
from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.domain.damage.hit import hit_total
from gritkeeper.domain.damage.receipt import Offer
from gritkeeper.domain.fight.state import EncounterInfo, Fight
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import MAX_NUMBER, Inputs, Refusal, copy_with
from gritkeeper.pending.action_builder import ActionBuilder
from gritkeeper.pending.entry_parser import parse_action
from gritkeeper.pending.pending_action import PendingCondition, PendingHit
from gritkeeper.rulesets import rulesets_under

WHO, _GAME_ID = 1, "test-bench"
_CHART_STEPS, _SMALL_HITS = 48, 25  # the chart also has a point for each hit that is smaller than the second


def sample_stats(game: Game) -> dict[str, Any]:
    """Return a value for each stat that a statblock gives, chosen so that every layer has something to do."""
    types = [*game.damage_types[:3], "fire", "cold", "poison"]
    samples: dict[str, Any] = {game.health: 20}
    for layer in game.layers:
        if listed := layer.types or layer.table:
            types.append(type_ := types.pop(0))
            samples.setdefault(listed, [type_] if layer.types else f"{type_} 3")
        for number, name in enumerate(
            (name for band in layer.bands or () for name in band.names if name in game.stats), 1
        ):
            samples.setdefault(name, 5 * number)
        samples |= {name: 3 for name in (layer.lives, *names_used_in(layer.by)) if name and name not in samples}
        samples |= {name: 5 for name in (layer.pool, *names_used_in(layer)) if name and name not in samples}
    used = names_used_in((game.attack, tuple(stat.max for stat in game.stats.values())))
    values = {}
    for id_, stat in game.stats.items():
        usual = 10 if id_ in used or stat.is_pool else 0
        fallbacks = {"number": usual, "pool": usual, "switch": False, "types": [], "table": "", "die": "d6"}
        sample = fallbacks["switch"] if stat.kind == "switch" else samples.get(id_, fallbacks[stat.kind])
        if not stat.max:
            values[id_] = sample if stat.default is None else stat.default
    return values


def playable_part(game: Game) -> Inputs:
    """Return the definition without its name and description, which change nothing on the bench."""
    return game.to_json() | {"id": _GAME_ID, "name": "This game", "description": ""}


class Dummy(Scene):
    """Raises ValidationError for stats that no statblock could have, and Refusal if the fight cannot begin."""

    id = done = 0

    def __init__(self, campaign: BaseCampaign, game: Game, stats: Mapping[str, Any], is_party: bool) -> None:
        super().__init__(campaign)
        self.game = game
        self._rules = rules_with_defaults({"ruleset": _GAME_ID, "games": {_GAME_ID: playable_part(game)}, "house": {}})
        self._rulesets = rulesets_under(self._rules)
        fields = {"ruleset": _GAME_ID, "name": "Dummy", "side": "party" if is_party else "enemy", "stats": dict(stats)}
        profile = self.ruleset.profile_model.model_validate(fields)
        tables = (getattr(profile.stats, id_).split(",") for id_, stat in game.stats.items() if stat.kind == "table")
        lists = (getattr(profile.stats, id_) for id_, stat in game.stats.items() if stat.kind == "types")
        self._own_types = [entry.split()[0] for entries in (*tables, *lists) for entry in entries if entry]
        setup = AddCombatants(profile=profile, newcomers=(Newcomer(who=WHO),)), SetTurnOrder(begin=True)
        self.fight = build_fight(EncounterInfo(name="Test bench"), setup, self._rulesets)

    @property
    def rules(self) -> CampaignRules:
        return self._rules

    @property
    def rulesets(self) -> RulesetRegistry:
        return self._rulesets

    @property
    def ruleset(self) -> AnyRuleset:
        return self._rulesets[_GAME_ID]

    def damage_types(self, *extra: AnyRuleset) -> list[str]:
        return list(dict.fromkeys((*super().damage_types(), *self.campaign.rules.damage_types, *self._own_types)))

    def execute(self, command: Command) -> Update:
        tx, label = self._apply(command)
        self.fight = tx.fight
        return Update("done", label, lines=tx.lines)

    def parse(
        self, text: str, seed: int, inputs: Inputs, attack_total: int | None = None, needs: int | None = None
    ) -> PendingHit | PendingCondition:
        """Read an entry as the tray does. `inputs` has the game's inputs by their ids.

        `needs` is the attack's number, in a game that rolls under it.
        """
        builder = ActionBuilder(self)
        builder.marks.seed, builder.marks.overrides["by"] = seed, None
        given = {self.ruleset.input_field_name(id_): (self.game.inputs[id_], value) for id_, value in inputs.items()}
        builder.marks.inputs = {field: value for field, (each, value) in given.items() if value and not each.is_asked}
        builder.amounts_are_attacks = attack_total is not None
        pending = parse_action(builder, text)
        if isinstance(pending, PendingCondition):
            return pending
        if not isinstance(pending, PendingHit):
            raise Refusal("Type an amount, such as 7 fire.")
        asked = (field.path[0] for field in pending.plan_for(self, WHO).fields)
        answers: Inputs = {"roll": attack_total, "needs": needs} | {field: value for field, (_, value) in given.items()}
        return pending.with_answer(WHO, {field: answers[field] for field in asked if field in answers})

    def rolled(self, offer: Offer) -> Command:
        """Return the command that rolls the check that this offer calls for."""
        total, faces = roll_from_notation(offer.dice)
        return RunAction(action=offer.action, targets=(WHO,), inputs={**offer.inputs, "roll": total}, rolled=faces)

    def _health(self, fight: Fight) -> int:
        """Return all that the health column can still take, with each wound that is left as a full pool."""
        game, target = self.game, fight.target(WHO)
        pools = {value.id: value for value in self.ruleset.editable_values(target)}
        lives = {layer.pool: layer.lives for layer in game.layers if layer.pool}
        total = 0
        for id_ in {game.health, *(id_ for id_ in lives if game.stats[id_].column == "health")}:
            refills = max(0, pools[life].value - 1) if (life := lives.get(id_)) else 0
            total += pools[id_].value + refills * (pools[id_].maximum)
        return total

    def losses(self, like: PendingHit) -> Iterator[tuple[int, int]]:
        """Yield amounts of damage from 0 up, each with the health that it would cost as a hit like this one."""
        assert like.roll is not None
        before, part = self._health(self.fight), like.roll.hit[0]
        gauges = self.ruleset.display.gauges(self.fight.target(WHO))
        enough = before + sum(max(0, gauge.value) for gauge in gauges if gauge.layer != "health")
        most = min(MAX_NUMBER, max(10, enough + enough // 8 + 1, hit_total(like.roll.hit)))
        spread = (most * step // _CHART_STEPS for step in range(_CHART_STEPS + 1))
        for amount in sorted({*spread, *range(min(most, _SMALL_HITS)), min(most, hit_total(like.roll.hit))}):
            hit = replace(like, roll=replace(like.roll, hit=(copy_with(part, amount=amount),)))
            yield amount, before - self._health(self.preview(hit.to_command(self, [WHO])).fight)
