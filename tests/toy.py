"""A small but whole ruleset that is not built in. Shade comes off a hit, and each 3 points left put out a candle."""

from typing import Annotated

from gritkeeper.domain.damage.arithmetic import gauge_step, resized_health, restore_pool
from gritkeeper.domain.damage.hit import hit_total
from gritkeeper.domain.damage.receipt import ReceiptStep
from gritkeeper.domain.profile import ATTACKS_FORM_FIELD, Attack, Profile
from gritkeeper.domain.ruleset.actions import DamageAction, HealAction, Outcome, SetByHand, Tick
from gritkeeper.domain.ruleset.base import ActionKind, Ruleset
from gritkeeper.domain.ruleset.display import Display, Fact, Section
from gritkeeper.domain.ruleset.gauges import BoxesGauge, EditableValue, NumberGauge
from gritkeeper.domain.values import FormField, Label, NonNegative, Positive, Value

SHADE, CANDLES = "Shade", "Candles"  # the ids of the gauges


class Stats(Value):
    candles: Annotated[Positive, FormField("Candles", layer="health")]
    shade: Annotated[NonNegative, FormField("Shade", placeholder="0", layer="armor")] = 0
    motto: Annotated[Label, FormField("Motto")] = ""


class CandleProfile(Profile):
    stats: Annotated[Stats, FormField("Stats")]
    attacks: Annotated[tuple[Attack, ...], ATTACKS_FORM_FIELD] = ()


class Pools(Value):
    lit: int


class House(Value):
    per_candle: Annotated[Positive, FormField("Points to snuff one")] = 3


class CandlesDisplay(Display):
    columns = {"guard": "Ward", "armor": "Shade", "health": "Candles"}

    def gauges(self, target):
        shade = NumberGauge.of("armor", SHADE, target.effective("shade"))
        return shade, BoxesGauge("health", CANDLES, target.pools.lit, target.stats.candles)

    def statblock_sections(self, target):
        return (Section("Motto", [Fact("", target.stats.motto)]),)


class Candles(Ruleset):
    id = "candles"
    name = "Candles"
    display_class = CandlesDisplay
    profile_model = CandleProfile
    pools_model = Pools
    house_model = House
    actions = {"damage": ActionKind(DamageAction, "Damage"), "heal": ActionKind(HealAction, "Heal")}

    def initial_pools(self, stats):
        return Pools(lit=stats.candles)

    def pools_after_edit(self, target, stats):
        return Pools(lit=resized_health(target.pools.lit, target.stats.candles, stats.candles))

    def resolve(self, target, action, attacker=None):
        lit = target.pools.lit
        if isinstance(action, DamageAction | Tick):
            dimmed = min(target.effective("shade"), hit_total(action.hit))
            left = hit_total(action.hit) - dimmed
            after = max(0, lit - left // self.house.per_candle)
            shade = ReceiptStep(rule=SHADE, layer="armor", points=dimmed, text="dims it")
            return Outcome(Pools(lit=after), (shade, gauge_step(CANDLES, "health", lit, after, left)))
        if isinstance(action, HealAction):
            lit, receipt = restore_pool(CANDLES, lit, action.amount, target.stats.candles)
            return Outcome(Pools(lit=lit), receipt)
        if isinstance(action, SetByHand):
            return Outcome(Pools(lit=action.values[CANDLES]))
        return super().resolve(target, action, attacker)

    def is_down(self, target):
        return not target.pools.lit

    def report(self, target):
        return {"lit": target.pools.lit}

    def editable_values(self, target):
        return (EditableValue(CANDLES, target.pools.lit, target.stats.candles, "health"),)
