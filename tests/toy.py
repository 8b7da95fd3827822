"""A sixth ruleset that the app has never heard of: shade dims a hit, and each 3 that is left snuffs a candle."""

from typing import Annotated

from gritkeeper.domain.damage.arithmetic import moved, refitted_health, restore
from gritkeeper.domain.damage.hit import total
from gritkeeper.domain.damage.receipt import ReceiptStep
from gritkeeper.domain.profile import ASK_ATTACKS, Attack, Profile
from gritkeeper.domain.ruleset.actions import ActionKind, Damage, Heal, Outcome, SetByHand, Tick
from gritkeeper.domain.ruleset.base import Fact, Ruleset, Section
from gritkeeper.domain.ruleset.gauges import Boxes, EditableValue, Figure
from gritkeeper.domain.values import FormField, Label, NonNegative, Positive, Value


class Stats(Value):
    candles: Annotated[Positive, FormField("Candles", layer="health")]
    shade: Annotated[NonNegative, FormField("Shade", blank="0", layer="armor")] = 0
    motto: Annotated[Label, FormField("Motto")] = ""


class CandleProfile(Profile):
    stats: Annotated[Stats, FormField("Stats")]
    attacks: Annotated[tuple[Attack, ...], ASK_ATTACKS] = ()


class Pools(Value):
    lit: int


class House(Value):
    per_candle: Annotated[Positive, FormField("Points to snuff one")] = 3


class Candles(Ruleset):
    id = "candles"
    name = "Candles"
    columns = {"guard": "Ward", "armor": "Shade", "health": "Candles"}
    profile_model = CandleProfile
    pools_model = Pools
    house_model = House
    actions = {"damage": ActionKind(Damage, "Damage"), "heal": ActionKind(Heal, "Heal")}

    def whole(self, stats):
        return Pools(lit=stats.candles)

    def refit(self, target, stats):
        return Pools(lit=refitted_health(target.pools.lit, target.stats.candles, stats.candles))

    def resolve(self, target, action, other=None):
        lit = target.pools.lit
        if isinstance(action, Damage | Tick):
            dimmed = min(target.stats.shade, total(action.hit))
            left = total(action.hit) - dimmed
            after = max(0, lit - left // self.house.per_candle)
            shade = ReceiptStep(rule="Shade", layer="armor", points=dimmed, text="dims it")
            return Outcome(Pools(lit=after), (shade, moved("Candles", "health", lit, after, left)))
        if isinstance(action, Heal):
            lit, receipt = restore("Candles", lit, action.amount, target.stats.candles)
            return Outcome(Pools(lit=lit), receipt)
        if isinstance(action, SetByHand):
            return Outcome(Pools(lit=action.dials["Candles"]))
        return super().resolve(target, action, other)

    def is_down(self, target):
        return not target.pools.lit

    def report(self, target):
        return {"lit": target.pools.lit}

    def gauges(self, target):
        stats = target.stats
        return Figure.of("armor", "Shade", stats.shade), Boxes("health", "Candles", target.pools.lit, stats.candles)

    def dials(self, target):
        return (EditableValue("Candles", target.pools.lit, target.stats.candles, "health"),)

    def sections(self, stats):
        return (Section("Motto", [Fact("", stats.motto)]),)
