"""What changes the pools between hits: the Grit meter's reset, healing and repairs."""

from gritkeeper.domain.damage.arithmetic import restore_pool
from gritkeeper.domain.ruleset.actions import Outcome
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets.grit.models import HITS, GritTarget, Pools, Repair, with_next_ceiling
from gritkeeper.rulesets.grit.steps import reset_step


def reset_grit(target: GritTarget) -> Outcome[Pools]:
    if target.stats.is_player:
        return Outcome(target.pools)
    after = with_next_ceiling(target, filled=0)
    return Outcome(after, (reset_step(target.pools, after.ceiling),) if target.needs_receipt else ())


def heal(target: GritTarget, amount: int) -> Outcome[Pools]:
    hits, receipt = restore_pool(HITS, target.pools.hits, amount, target.effective("hits"))
    return Outcome(copy_with(target.pools, hits=hits), receipt)


def repair(target: GritTarget, action: Repair) -> Outcome[Pools]:
    dr, steps = [], []
    for id_, pool, value in zip(target.stats.dr_ids, target.stats.dr, target.pools.dr, strict=True):
        amount = pool.value - value if action.amount is None else action.amount
        repaired, (step, *_surplus) = restore_pool(id_, value, amount, pool.value, "armor")
        dr.append(repaired)
        steps.append(step)
    healed = heal(target, action.hits) if action.hits else Outcome(target.pools)
    return Outcome(copy_with(healed.pools, dr=tuple(dr)), (*steps, *healed.receipt))
