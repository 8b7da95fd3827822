"""Grit's defaults and advice for forms, and its hints for forecasts."""

from collections.abc import Hashable
from typing import get_args

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.hit import Hit
from gritkeeper.domain.effects.modifiers import Resistance
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.actions import Outcome
from gritkeeper.domain.ruleset.parts.forecast_hints import ForecastHints, RollOutcome
from gritkeeper.domain.ruleset.parts.form_hints import FormHints
from gritkeeper.domain.values import Inputs, Value, copy_with
from gritkeeper.rulesets.grit.models import AUTO_GRIT_CAP, BandName, GritDamage, GritTarget, House, Pools, Stats


class GritFormHints(FormHints[House, Stats, Pools]):
    def stat_advice(self, stats: Stats) -> tuple[str, ...]:
        if stats.is_player:
            return ()
        notes = [f"{stats.hits} HITS gives Grit {stats.base_grit}."] if stats.grit is None else []
        if stats.base_grit > AUTO_GRIT_CAP:
            notes.append(
                f"Grit above {AUTO_GRIT_CAP} is allowed, but toughness belongs in DR and HITS. Add no further layers."
            )
        if stats.is_mook:
            notes.append("Grit 0 or 1 is a mook: crits do not erode it. Add no further layers.")
        return tuple(notes)

    def unused_hit_inputs(self, target: GritTarget) -> tuple[str, ...]:
        return ("explosions",) if target.stats.is_player else ("defence", "outcome")

    def default_stats(self, side: Side) -> Inputs:
        return {"kind": "player" if side.is_party else "creature"}

    def default_inputs(self, target: GritTarget, action: str) -> Inputs:
        lost = target.effective("hits") - target.pools.hits
        return {"hits": lost} if action == "repair" and lost and target.stats.is_player else {}


class GritForecastHints(ForecastHints[Stats, Pools]):
    guessed_odds_field = "odds"
    conditions_reacted_to = ()

    def __init__(self, house: House) -> None:
        super().__init__(house)
        bands = {name: getattr(house, name) for name in get_args(BandName)}
        self._first_alike = {name: next(each for each in bands if bands[each] == bands[name]) for name in bands}

    def simplest_inputs(self, inputs: Inputs) -> Inputs:
        """Of the bands that the house rules treat alike, the first stands for all."""
        band = self._first_alike.get(str(inputs.get("outcome")))
        return inputs | {"outcome": band} if band else inputs

    def reads_attacker(self, target: GritTarget) -> bool:
        return False

    def roll_stats_key(self, target: GritTarget, attack: Attack) -> Hashable:
        return target.stats.is_player, frozenset(pool.type for pool in target.stats.dr if pool.type)

    def pools_key(self, pools: Pools) -> Pools:
        """Until its next reset, only the room that is left in the meter matters."""
        if not (pools.filled or pools.base_until_reset is not None):
            return pools
        return copy_with(pools, filled=0, ceiling=pools.ceiling - pools.filled, base_until_reset=None)

    def roll_state_key(self, target: GritTarget) -> Hashable:
        return tuple(modifier for _, modifier in target.modifiers) or None

    def reads_only_total(self, target: GritTarget, parts: Hit) -> bool:
        """Parts of types that nothing names all meet the same DR pool, and share it."""
        named = {each.type for _, each in target.modifiers if isinstance(each, Resistance)}
        named |= {pool.type for pool in target.stats.dr if pool.type}
        return named.isdisjoint(part.type for part in parts)

    def tuning_ranges(self, stats: Stats) -> dict[str, range]:
        """Keep a mook a mook, and any other creature within the game's cap."""
        return {"grit": range(2) if stats.is_mook else range(2, AUTO_GRIT_CAP + 1)}

    def roll_outcome(self, target: GritTarget, action: Value, outcome: Outcome[Pools]) -> RollOutcome:
        if isinstance(action, GritDamage) and action.outcome:
            bands = [band for band, _ in self.house.odds]
            return RollOutcome(bands.index(action.outcome), action.outcome.capitalize())
        return super().roll_outcome(target, action, outcome)

    def hit_effects(self, outcome: Outcome[Pools]) -> list[str]:
        changed = [step for step in outcome.receipt if step.before != step.after]
        erosions = [f"{step.rule} erodes" for step in changed if step.layer == "armor"]
        return erosions + ["Grit erodes" for step in changed if step.rule == "Crit"]
