"""How a hit goes through Grit, DR and HITS."""

from dataclasses import replace
from fractions import Fraction

from gritkeeper.domain.damage.arithmetic import ZERO_HIT_STEP, lose_health
from gritkeeper.domain.damage.hit import DamagePart, Hit, hit_total, subtract_points
from gritkeeper.domain.damage.receipt import BREAKTHROUGH, ReceiptStep
from gritkeeper.domain.ruleset import phases
from gritkeeper.domain.ruleset.actions import Outcome
from gritkeeper.domain.ruleset.defences import apply_resistances, spend_temp
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets.grit import models
from gritkeeper.rulesets.grit.models import DR, GRIT, HITS, Band, GritDamage, GritTarget, House, Pools

_BAND_TEXTS = {"none": "takes nothing", "meets_dr": "meets DR", "past_dr": "goes past DR"}


def hit(house: House, target: GritTarget, action: GritDamage) -> Outcome[Pools]:
    resolver = _HitResolver(target, action.hit, action.pierce)
    if not target.stats.is_player:
        resolver.apply_all_layers()
        resolver.erode_grit(action.explosions)
    elif action.outcome:
        band: Band = getattr(house, action.outcome)
        title = " ".join(filter(None, (action.defence, action.outcome.capitalize())))
        resolver.apply_band(title, band, erodes=action.defence in band.erodes_after)
    else:
        resolver.apply_dr(erodes=False)
        resolver.reduce_hits()
    return resolver.outcome()


def tick(target: GritTarget, parts: Hit) -> Outcome[Pools]:
    resolver = _HitResolver(target, parts)
    if target.stats.is_player:
        resolver.steps.append(ReceiptStep(rule="Tick", points=0, text="goes past a player's DR", ruling=True))
        resolver.reduce_hits()
    else:
        resolver.steps.append(ReceiptStep(rule="Tick", text="an ordinary hit, after the reset", ruling=True))
        resolver.apply_all_layers()
    return resolver.outcome()


def advance_phase(target: GritTarget) -> Outcome[Pools]:
    """Enter the phases that its HITS have reached. `resolve` would do it later, but a crit erodes the new base."""
    stats, pools = target.stats, target.pools
    reached = phases.count_reached(stats, Fraction(pools.hits, target.effective("hits"))) if stats.phases else 0
    if reached <= pools.phase:
        return Outcome(pools)
    pools = copy_with(pools, phase=reached, base_until_reset=models.present_base_grit(target))
    phase = stats.ordered_phases[reached - 1]
    if phase.grit is None:
        return Outcome(pools)
    text = f"below {phase.below_percent}%: base Grit {phase.grit} from the next reset"
    return Outcome(pools, (ReceiptStep(rule="Phase", layer="guard", text=text, brief=text, ruling=True),))


class _HitResolver:
    """Takes one hit through the layers. Each layer updates `pools`, takes from `remaining` and adds to `steps`."""

    def __init__(self, target: GritTarget, parts: Hit, pierce: int = 0) -> None:
        self.target, self.stats, self.pools, self.pierce = target, target.stats, target.pools, pierce
        parts, resisted = apply_resistances(target, parts)
        self.remaining = tuple(part for part in parts if part.amount)
        self.landed = True
        self.steps = list(resisted) if self.remaining or resisted else [ZERO_HIT_STEP]

    def outcome(self) -> Outcome[Pools]:
        return Outcome(self.pools, tuple(self.steps), self.landed)

    def apply_all_layers(self) -> None:
        if self.remaining:
            self.fill_grit()
            self.apply_dr(erodes=True)
            self.reduce_hits()

    def apply_band(self, title: str, band: Band, erodes: bool) -> None:
        text = _BAND_TEXTS[band.damage]
        stopped = hit_total(self.remaining) if band.damage == "none" else 0
        brief = title if band.damage == "meets_dr" else f"{title} {text}"
        self.steps.append(ReceiptStep(rule=title, points=stopped, text=text, brief=brief, ruling=True))
        if band.damage == "none":
            self.remaining, self.landed = (), False
            return
        if band.damage == "meets_dr":
            self.apply_dr(erodes)
        self.reduce_hits()

    def fill_grit(self) -> None:
        before, ceiling = self.pools.filled, self.pools.ceiling
        after = min(ceiling, before + hit_total(self.remaining))
        points, call_out = after - before, ""
        if before == ceiling:
            text, brief = "already broken" if ceiling else "none to fill", ""
        elif after == ceiling:
            text, brief, call_out = f"fills to {ceiling}", f"Grit {points}", BREAKTHROUGH
        else:
            text, brief = f"fills to {after} of {ceiling}", f"Grit {after} of {ceiling}"
        if points > 0:
            self.remaining, self.pools = subtract_points(self.remaining, points), copy_with(self.pools, filled=after)
        step = ReceiptStep(GRIT, text, brief, points, "guard", before=before, after=after, call_out=call_out)
        self.steps.append(step)

    def apply_dr(self, erodes: bool) -> None:
        """Let each part meet its best DR pool. Parts that meet the same pool share it, and it erodes only by 1.

        The parts that fit no pool share the modifiers alone, which is the index None below.
        """
        before, change = self.pools.dr, self.target.modifier_to("dr") - self.pierce
        absorbed: dict[int | None, int] = {}  # points, by the index of each pool that the hit reached
        passed = []
        for part in self.remaining:
            index = self._best_dr_pool(part)
            strength = max(0, change if index is None else before[index] + change)
            stopped = min(part.amount, strength - absorbed.get(index, 0))
            if index is not None or stopped:
                absorbed[index] = absorbed.get(index, 0) + stopped
            passed.append(copy_with(part, amount=part.amount - stopped) if stopped else part)
        if not absorbed:
            text = "none against this type" if before else "has none"
            self.steps.append(ReceiptStep(DR, text if self.remaining else "not reached", layer="armor", points=0))
        after = tuple(max(0, dr - 1) if erodes and index in absorbed else dr for index, dr in enumerate(before))
        self.steps += [self._dr_step(index, points, after) for index, points in absorbed.items()]
        self.remaining = tuple(passed)
        if after != before:
            self.pools = copy_with(self.pools, dr=after)

    def _best_dr_pool(self, part: DamagePart) -> int | None:
        """Return the index of the highest pool that applies. A typed pool wins a tie, and then the first listed."""
        pools = self.stats.dr
        if len(pools) == 1:  # the common case, kept quick for the forecast
            return 0 if pools[0].type in (None, part.type) else None
        matching = [index for index, pool in enumerate(pools) if pool.type in (None, part.type)]
        return max(matching, key=lambda index: (self.pools.dr[index], pools[index].type is not None), default=None)

    def _dr_step(self, index: int | None, points: int, dr_after: tuple[int, ...]) -> ReceiptStep:
        if index is None:
            return ReceiptStep(DR, "absorbed by its modifiers", f"{DR} absorbs {points}", points, "armor")
        id_, before, after = self.stats.dr_ids[index], self.pools.dr[index], dr_after[index]
        if not points and after < before:
            text, brief = f"absorbs nothing, but erodes {before} → {after}", f"{id_} erodes ({before} → {after})"
        elif not points:
            text, brief = "nothing left to absorb with", ""
        elif after < before:
            text, brief = f"absorbed, erodes {before} → {after}", f"{id_} absorbs {points} ({before} → {after})"
        else:
            text, brief = "absorbed, does not erode", f"{id_} absorbs {points}"
        ruling = self.stats.is_player or len(self.stats.dr) > 1 or self.stats.dr[index].type is not None
        return ReceiptStep(id_, text, brief, points=points, layer="armor", before=before, after=after, ruling=ruling)

    def reduce_hits(self) -> None:
        self.pools, damage, temp_steps = spend_temp(self.pools, hit_total(self.remaining))
        hits, steps = lose_health(HITS, self.pools.hits, damage)
        self.steps += temp_steps + steps
        if hits != self.pools.hits:
            self.pools = copy_with(self.pools, hits=hits)
        self.remaining = ()
        if self.stats.phases:
            phase_change = advance_phase(replace(self.target, pools=self.pools))
            self.pools = phase_change.pools
            self.steps += phase_change.receipt if hits else ()

    def erode_grit(self, explosions: int) -> None:
        if not explosions:
            return
        if self.stats.is_mook:
            self.steps.append(ReceiptStep("Crit", "Grit 0 or 1 does not erode", brief="no erosion", layer="guard"))
            return
        before = models.next_ceiling(replace(self.target, pools=self.pools))
        self.pools = copy_with(self.pools, erosion=self.pools.erosion + explosions)
        after = models.next_ceiling(replace(self.target, pools=self.pools))
        text = f"Grit {before} → {after} from the next reset"
        brief = f"crit erodes Grit {before} → {after}"
        self.steps.append(ReceiptStep(rule="Crit", layer="guard", before=before, after=after, text=text, brief=brief))
