"""A hit's way through Grit, DR and HITS."""

from gritkeeper.domain.damage.arithmetic import FOR_NOTHING, lose
from gritkeeper.domain.damage.hit import Hit, Part, lessened, total
from gritkeeper.domain.damage.receipt import BREAKTHROUGH, ReceiptStep
from gritkeeper.domain.ruleset.actions import Outcome
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets.grit.models import (
    Band,
    GritDamage,
    GritTarget,
    House,
    Pools,
    Stats,
    base_in_force,
    next_ceiling,
)


def hit(house: House, target: GritTarget, damage: GritDamage) -> Outcome[Pools]:
    passage = _Passage(target, damage.hit)
    if not target.stats.is_player:
        passage.through_all_layers()
        passage.erode_grit(damage.explosions)
    elif damage.outcome:
        band: Band = getattr(house, damage.outcome)
        title = " ".join(filter(None, (damage.defence, damage.outcome.capitalize())))
        passage.through_band(title, band, erodes=damage.defence in band.erodes_after)
    else:
        passage.through_dr(erodes=False)
        passage.into_hits()
    return passage.outcome()


def tick(target: GritTarget, parts: Hit) -> Outcome[Pools]:
    passage = _Passage(target, parts)
    if target.stats.is_player:
        passage.steps.append(ReceiptStep(rule="Tick", points=0, text="goes past a player's DR", ruling=True))
        passage.into_hits()
    else:
        passage.steps.append(ReceiptStep(rule="Tick", text="an ordinary hit, after the reset", ruling=True))
        passage.through_all_layers()
    return passage.outcome()


def reach_phase(stats: Stats, pools: Pools) -> Outcome[Pools]:
    if not stats.phases:
        return Outcome(pools)
    phases = stats.phases_in_turn
    reached = sum(pools.hits * 100 < phase.below_percent * stats.hits for phase in phases)
    if reached <= pools.phase:
        return Outcome(pools)
    phase = phases[reached - 1]
    text = f"below {phase.below_percent}%: base Grit {phase.grit} from the next reset"
    pools = copy_with(pools, phase=reached, base_until_reset=base_in_force(stats, pools))
    return Outcome(pools, (ReceiptStep(rule="Phase", layer="guard", text=text, brief=text, ruling=True),))


class _Passage:
    """The pools, what is left of the hit, and the receipt so far."""

    def __init__(self, target: GritTarget, parts: Hit) -> None:
        self.target, self.stats, self.pools = target, target.stats, target.pools
        self.left = tuple(part for part in parts if part.amount)
        self.landed = True
        self.steps = [] if self.left else [FOR_NOTHING]

    def outcome(self) -> Outcome[Pools]:
        return Outcome(self.pools, tuple(self.steps), self.landed)

    def through_all_layers(self) -> None:
        if self.left:
            self.through_grit()
            self.through_dr(erodes=True)
            self.into_hits()

    def through_band(self, title: str, band: Band, erodes: bool) -> None:
        text = {"none": "takes nothing", "meets_dr": "meets DR", "past_dr": "goes past DR"}[band.damage]
        stopped = total(self.left) if band.damage == "none" else 0
        brief = title if band.damage == "meets_dr" else f"{title} {text}"
        self.steps.append(ReceiptStep(rule=title, points=stopped, text=text, brief=brief, ruling=True))
        if band.damage == "none":
            self.left, self.landed = (), False
            return
        if band.damage == "meets_dr":
            self.through_dr(erodes)
        self.into_hits()

    def through_grit(self) -> None:
        before, ceiling = self.pools.filled, self.pools.ceiling
        after = min(ceiling, before + total(self.left))
        breaks = before < after == ceiling
        if before == ceiling:
            text, brief = "already broken" if ceiling else "none to fill", ""
        elif breaks:
            text, brief = f"fills to {ceiling}", f"Grit {after - before}"
        else:
            text, brief = f"fills to {after} of {ceiling}", f"Grit {after} of {ceiling}"
        if after > before:
            self.left, self.pools = lessened(self.left, after - before), copy_with(self.pools, filled=after)
        self.steps.append(
            ReceiptStep(
                rule="Grit",
                layer="guard",
                points=after - before,
                before=before,
                after=after,
                text=text,
                brief=brief,
                call_out=BREAKTHROUGH if breaks else "",
            )
        )

    def through_dr(self, erodes: bool) -> None:
        values = self.pools.dr
        absorbed: dict[int, int] = {}
        passed = []
        for part in self.left:
            pool = self._pool_for(part)
            stopped = 0
            if pool is not None:
                stopped = min(part.amount, self.target.effective("dr", values[pool]) - absorbed.get(pool, 0))
                absorbed[pool] = absorbed.get(pool, 0) + stopped
            passed.append(copy_with(part, amount=part.amount - stopped) if stopped else part)
        if not absorbed:
            why = "not reached" if not self.left else "none against this type" if values else "has none"
            self.steps.append(ReceiptStep(rule="DR", layer="armor", points=0, text=why))
        worn = tuple(max(0, value - 1) if erodes and absorbed.get(pool) else value for pool, value in enumerate(values))
        self.steps += [self._dr_step(pool, points, worn[pool]) for pool, points in absorbed.items()]
        self.left, self.pools = tuple(passed), self.pools if worn == values else copy_with(self.pools, dr=worn)

    def _pool_for(self, part: Part) -> int | None:
        """The highest that fits; a typed pool wins a tie, then the first listed."""
        pools = self.stats.dr
        if len(pools) == 1:
            return 0 if pools[0].type in (None, part.type) else None
        fitting = [at for at, pool in enumerate(pools) if pool.type in (None, part.type)]
        return max(fitting, key=lambda at: (self.pools.dr[at], pools[at].type is not None), default=None)

    def _dr_step(self, pool: int, points: int, after: int) -> ReceiptStep:
        label, before = self.stats.dr_labels[pool], self.pools.dr[pool]
        if not points:
            text, brief = "nothing left to absorb with", ""
        elif after < before:
            text, brief = f"absorbed, erodes {before} → {after}", f"{label} absorbs {points} ({before} → {after})"
        else:
            text, brief = "absorbed, does not erode", f"{label} absorbs {points}"
        ruling = self.stats.is_player or len(self.stats.dr) > 1 or self.stats.dr[pool].type is not None
        return ReceiptStep(
            rule=label, layer="armor", points=points, before=before, after=after, text=text, brief=brief, ruling=ruling
        )

    def into_hits(self) -> None:
        after, lost = lose("HITS", self.pools.hits, total(self.left))
        self.steps += lost
        phased = reach_phase(self.stats, self.pools if after == self.pools.hits else copy_with(self.pools, hits=after))
        self.left, self.pools = (), phased.pools
        self.steps += phased.receipt if after else ()

    def erode_grit(self, explosions: int) -> None:
        if not explosions:
            return
        if self.stats.base_grit <= 1:
            self.steps.append(
                ReceiptStep(rule="Crit", layer="guard", text="Grit 0 or 1 does not erode", brief="no erosion")
            )
            return
        before = next_ceiling(self.stats, self.pools)
        self.pools = copy_with(self.pools, erosion=self.pools.erosion + explosions)
        after = next_ceiling(self.stats, self.pools)
        text = f"Grit {before} → {after} from the next reset"
        brief = f"crit erodes Grit {before} → {after}"
        self.steps.append(ReceiptStep(rule="Crit", layer="guard", before=before, after=after, text=text, brief=brief))
