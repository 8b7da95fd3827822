"""A small but whole ruleset that is not built in. Shade comes off a hit, and each 3 points left put out a candle."""

from typing import Annotated

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.arithmetic import gauge_step, resized_health, restore_pool
from gritkeeper.domain.damage.hit import hit_total
from gritkeeper.domain.damage.receipt import ReceiptStep
from gritkeeper.domain.profile import ATTACKS_FORM_FIELD, STATS_FORM_FIELD, Profile
from gritkeeper.domain.ruleset.actions import ActionKind, DamageAction, HealAction, Outcome, SetByHand, Tick
from gritkeeper.domain.ruleset.base import Ruleset
from gritkeeper.domain.ruleset.defences import spend_temp
from gritkeeper.domain.ruleset.gauges import BoxesGauge, EditableValue, NumberGauge
from gritkeeper.domain.ruleset.parts.display import Display, Fact, Section
from gritkeeper.domain.ruleset.stats import BasePools, BaseStats
from gritkeeper.domain.values import FormField, Label, NonNegative, Positive, Value, copy_with

SHADE, CANDLES = "Shade", "Candles"  # the ids of the gauges


class Stats(BaseStats):
    candles: Annotated[Positive, FormField("Candles", layer="health")]
    shade: Annotated[NonNegative, FormField("Shade", placeholder="0", layer="armor")] = 0
    motto: Annotated[Label, FormField("Motto")] = ""


class CandleProfile(Profile):
    stats: Annotated[Stats, STATS_FORM_FIELD]
    attacks: Annotated[tuple[Attack, ...], ATTACKS_FORM_FIELD] = ()


class Pools(BasePools):
    lit: int


class House(Value):
    per_candle: Annotated[Positive, FormField("Points to snuff one")] = 3


class CandlesDisplay(Display):
    columns = {"guard": "Ward", "armor": "Shade", "health": "Candles"}

    def own_gauges(self, target):
        shade = NumberGauge.of("armor", SHADE, target.stats.shade, effective=target.effective("shade"))
        return shade, BoxesGauge("health", CANDLES, target.pools.lit, target.effective("candles"))

    def statblock_sections(self, target):
        return (Section("Motto", [Fact("", target.stats.motto)]),)


class Candles(Ruleset):
    id = "candles"
    name = "Candles"
    display_class = CandlesDisplay
    profile_model = CandleProfile
    pools_model = Pools
    house_model = House
    own_actions = {"damage": ActionKind(DamageAction, "Damage"), "heal": ActionKind(HealAction, "Heal")}

    def initial_pools(self, stats):
        return Pools(lit=stats.equipped.candles)

    def own_pools_after_edit(self, target, stats):
        lit = resized_health(
            target.pools.lit, target.effective("candles"), target.with_stats(stats).effective("candles")
        )
        return copy_with(target.pools, lit=lit)

    def own_resolve(self, target, action, attacker=None):
        lit = target.pools.lit
        if isinstance(action, DamageAction | Tick):
            dimmed = min(max(0, target.effective("shade") - getattr(action, "pierce", 0)), hit_total(action.hit))
            left = hit_total(action.hit) - dimmed
            pools, snuffed, temp = spend_temp(target.pools, left // self.house.per_candle, counts_points=False)
            after = max(0, lit - snuffed)
            shade = ReceiptStep(rule=SHADE, layer="armor", points=dimmed, text="dims it")
            return Outcome(copy_with(pools, lit=after), (shade, *temp, gauge_step(CANDLES, "health", lit, after, left)))
        if isinstance(action, HealAction):
            lit, receipt = restore_pool(CANDLES, lit, action.amount, target.effective("candles"))
            return Outcome(copy_with(target.pools, lit=lit), receipt)
        if isinstance(action, SetByHand):
            return Outcome(copy_with(target.pools, lit=action.values[CANDLES]))
        return super().own_resolve(target, action, attacker)

    def is_down(self, target):
        return not target.pools.lit

    def report(self, target):
        return {"lit": target.pools.lit}

    def own_editable_values(self, target):
        return (EditableValue(CANDLES, target.pools.lit, target.effective("candles"), "health"),)
