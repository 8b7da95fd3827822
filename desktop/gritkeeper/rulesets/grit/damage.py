"""How a hit goes through Grit, DR and HITS."""

from gritkeeper.domain.damage.arithmetic import ZERO_HIT_STEP, lose_health
from gritkeeper.domain.damage.hit import DamagePart, Hit, hit_total, subtract_points
from gritkeeper.domain.ruleset import phases
from gritkeeper.domain.ruleset.actions import Outcome
from gritkeeper.domain.ruleset.defences import apply_resistances, spend_temp
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets.grit import models, steps
from gritkeeper.rulesets.grit.models import HITS, Band, GritDamage, GritTarget, House, Pools


def hit(house: House, target: GritTarget, action: GritDamage) -> Outcome[Pools]:
    resolver = _HitResolver(target, action.hit, action.pierce)
    if not target.stats.is_player:
        resolver.apply_all_layers()
        if action.explosions:
            resolver.erode_grit(action.explosions)
    elif action.outcome:
        resolver.apply_band(action, getattr(house, action.outcome))
    else:
        resolver.reduce_hits(resolver.apply_dr(resolver.parts, erodes=False))
    return resolver.outcome()


def tick(target: GritTarget, parts: Hit) -> Outcome[Pools]:
    resolver = _HitResolver(target, parts)
    if target.needs_receipt:
        resolver.steps.append(steps.PLAYER_TICK if target.stats.is_player else steps.CREATURE_TICK)
    if target.stats.is_player:
        resolver.reduce_hits(hit_total(resolver.parts))
    else:
        resolver.apply_all_layers()
    return resolver.outcome()


def advance_phase(target: GritTarget) -> Outcome[Pools]:
    """Enter the phases that its HITS have reached. `resolve` would do it later, but a crit erodes the new base."""
    stats, pools = target.stats, target.pools
    reached = phases.count_reached(stats, pools.hits, target.effective("hits"))
    if reached <= pools.phase:
        return Outcome(pools)
    pools = copy_with(pools, phase=reached, base_until_reset=models.present_base_grit(target))
    phase = stats.ordered_phases[reached - 1]
    if phase.grit is None or not target.needs_receipt:
        return Outcome(pools)
    return Outcome(pools, (steps.phase_step(phase.below_percent, phase.grit),))


class _HitResolver:
    """Takes one hit through the layers. Each adds to `steps`, and returns what gets past it.

    Their changes gather in `changed`, and the last layer makes the new `pools`, since each copy is costly.
    """

    __slots__ = ("changed", "landed", "parts", "pierce", "pools", "stats", "steps", "target")

    def __init__(self, target: GritTarget, parts: Hit, pierce: int = 0) -> None:
        self.target, self.stats, self.pools, self.pierce = target, target.stats, target.pools, pierce
        parts, resisted = apply_resistances(target, parts)
        self.parts = parts if len(parts) == 1 and parts[0].amount else tuple(part for part in parts if part.amount)
        self.changed: dict[str, object] = {}
        self.landed = True
        self.steps = list(resisted) if self.parts or resisted or not target.needs_receipt else [ZERO_HIT_STEP]

    def outcome(self) -> Outcome[Pools]:
        return Outcome(self.pools, tuple(self.steps), self.landed)

    def apply_all_layers(self) -> None:
        if self.parts:
            past_grit = self.fill_grit(self.parts)
            meets_dr = past_grit or self.target.needs_receipt  # the receipt says so even if nothing reaches the DR
            self.reduce_hits(self.apply_dr(past_grit, erodes=True) if meets_dr else 0)

    def apply_band(self, action: GritDamage, band: Band) -> None:
        if self.target.needs_receipt:
            self.steps.append(steps.band_step(action, band, hit_total(self.parts)))
        if band.damage == "none":
            self.landed = False
        elif band.damage == "meets_dr":
            self.reduce_hits(self.apply_dr(self.parts, erodes=action.defence in band.erodes_after))
        else:
            self.reduce_hits(hit_total(self.parts))

    def fill_grit(self, parts: Hit) -> Hit:
        before, ceiling = self.pools.filled, self.pools.ceiling
        after = min(ceiling, before + hit_total(parts))
        is_breakthrough = after == ceiling != before
        if self.target.needs_receipt:
            self.steps.append(steps.fill_step(before, after, ceiling, is_breakthrough))
        elif is_breakthrough:
            self.steps.append(steps.BARE_BREAKTHROUGH)
        if after <= before:
            return parts
        self.changed["filled"] = after
        return subtract_points(parts, after - before)

    def apply_dr(self, parts: Hit, erodes: bool) -> int:
        """Let each part meet its best DR pool. Parts that meet the same pool share it, and it erodes only by 1.

        The parts that fit no pool share the modifiers alone, which is the index None below.
        """
        before, change = self.pools.dr, self.target.modifier_to("dr") - self.pierce
        absorbed: dict[int | None, int] = {}  # points, by the index of each pool that the hit reached
        after, passed = before, 0
        for part in parts:
            index = self._best_dr_pool(part)
            strength = change if index is None else before[index] + change
            amount, so_far = part.amount, absorbed.get(index, 0)
            stopped = min(amount, strength - so_far) if strength > 0 else 0
            if index is not None or stopped:
                absorbed[index] = so_far + stopped
            passed += amount - stopped
        for index in absorbed if erodes else ():
            if index is not None and before[index]:
                self.changed["dr"] = after = (*after[:index], before[index] - 1, *after[index + 1 :])
        if self.target.needs_receipt:
            met = [steps.dr_step(self.stats, index, points, before, after) for index, points in absorbed.items()]
            self.steps += met or [steps.no_dr_step(self.stats, is_reached=bool(parts))]
        return passed

    def _best_dr_pool(self, part: DamagePart) -> int | None:
        """Return the index of the highest pool that applies. A typed pool wins a tie, and then the first listed."""
        pools = self.stats.dr
        if len(pools) == 1:  # the common case, kept quick for the forecast
            return 0 if pools[0].type in (None, part.type) else None
        best, best_rank, left = None, (-1, False), self.pools.dr
        for index, pool in enumerate(pools):
            if pool.type in (None, part.type) and (rank := (left[index], pool.type is not None)) > best_rank:
                best, best_rank = index, rank
        return best

    def reduce_hits(self, damage: int) -> None:
        pools = self.pools
        if pools.temp:
            pools, damage, temp_steps = spend_temp(pools, damage)
            self.steps += temp_steps
        before = pools.hits
        hits, lost_steps = lose_health(HITS, before, damage, "down", self.target.needs_receipt)
        self.steps += lost_steps
        if hits != before:
            self.changed["hits"] = hits
        self.pools = copy_with(pools, **self.changed) if self.changed else pools
        if pools.phase < len(self.stats.phases):
            phase_change = advance_phase(self.target.with_pools(self.pools))
            self.pools = phase_change.pools
            self.steps += phase_change.receipt if hits else ()

    def erode_grit(self, explosions: int) -> None:
        if self.stats.is_mook:
            self.steps += [steps.NO_EROSION] if self.target.needs_receipt else []
            return
        before, self.pools = self.pools, copy_with(self.pools, erosion=self.pools.erosion + explosions)
        if self.target.needs_receipt:
            ceilings = (models.next_ceiling(self.target.with_pools(pools)) for pools in (before, self.pools))
            self.steps.append(steps.erosion_step(*ceilings))
