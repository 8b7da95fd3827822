"""What changes the pools between hits: healing, wounds, death saves, rests, repairs and new armor."""

from gritkeeper.domain.damage.arithmetic import gauge_step, note_step, restore_pool
from gritkeeper.domain.damage.receipt import DEAD_RULE, Offer, ReceiptStep
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.ruleset.actions import Outcome, ReplaceStats
from gritkeeper.domain.values import MAX_NUMBER, Refusal, copy_with
from gritkeeper.rulesets.armor_points import models
from gritkeeper.rulesets.armor_points.models import AP, HP, SIZES, WOUNDS, PointsTarget, Pools

# By size: the AP that is added to a piece of armor, and the percentage that is added to its cost.
_SIZE_TABLE = dict(zip(SIZES, [(0, -25), (0, -15), (0, 0), (4, 15), (8, 25), (12, 100), (24, 500)], strict=True))
_SMITH_HOURS = 2


def death_save_offer(pools: Pools) -> Offer | None:
    if not pools.death_saves_due:
        return None
    return Offer(text="is at 0 HP and wounded: death saves are due.", label="Death save", action="death_save")


def with_hp(pools: Pools, hp: int) -> Pools:
    """Return the pools at this HP. Above 0, nobody is stable or dead, and past death saves are forgotten."""
    return copy_with(pools, hp=hp, fate="unsettled", death_rolls=()) if hp else copy_with(pools, hp=0)


def heal(target: PointsTarget, amount: int) -> Outcome[Pools]:
    if target.pools.fate == "dead":
        step = ReceiptStep(DEAD_RULE, "healing does nothing", brief="dead: no effect", points=amount, ruling=True)
        return Outcome(target.pools, (step,))
    hp, receipt = restore_pool(HP, target.pools.hp, amount, target.effective("hp"))
    return Outcome(with_hp(target.pools, hp), receipt)


def add_wounds(target: PointsTarget, amount: int) -> Outcome[Pools]:
    before = target.pools
    after = copy_with(before, wounds=max(0, before.wounds + amount))
    step = gauge_step(WOUNDS, "health", before.wounds, after.wounds, None)
    return Outcome(after, (step,), offer=None if before.death_saves_due else death_save_offer(after))


def death_save(target: PointsTarget, action: models.DeathSave) -> Outcome[Pools]:
    pools = target.pools
    if pools.hp:
        raise Refusal("Only one at 0 HP makes death saves, or is stable or dead.")
    steps = []
    if action.roll is not None:
        if not copy_with(pools, fate="unsettled").death_saves_due:
            raise Refusal("No death save is due without a wound.", "roll")
        pools = copy_with(pools, death_rolls=(*pools.death_rolls, action.roll))
        steps.append(note_step("Death save", f"rolled {action.roll}"))
    if action.fate == "unsettled":
        steps.append(note_step("Fate", "still in danger"))
    else:
        steps.append(ReceiptStep(rule="Fate", text="the GM's call", call_out=action.fate))
    return Outcome(copy_with(pools, fate=action.fate), tuple(steps))


def hourly_rate(modifier: int) -> int:
    return max(0, 1 + modifier)


def _rate_step(rule: str, modifier: int, unit: str, hours: int) -> ReceiptStep:
    text = f"{pluralize(hours, 'hour')} at {hourly_rate(modifier)} {unit} an hour"
    return note_step(rule, text, ruling=modifier < -1)


def rest(target: PointsTarget, hours: int) -> Outcome[Pools]:
    if target.pools.death_saves_due:
        raise Refusal("Nobody can rest while their death saves are due.")
    healed = heal(target, hourly_rate(target.effective("con")) * hours)
    return Outcome(healed.pools, (_rate_step("Rest", target.effective("con"), HP, hours), *healed.receipt))


def repair(target: PointsTarget, action: models.Repair) -> Outcome[Pools]:
    stats, hours = target.effective_stats, action.hours
    if action.fine_motor is None and target.pools.fate == "dead":
        raise Refusal("The dead mend nothing. Give the Fine Motor of whoever does.", "fine_motor")
    skill = stats.fine_motor if action.fine_motor is None else action.fine_motor
    ap, receipt = restore_pool(AP, target.pools.ap, hourly_rate(skill) * hours, stats.total_ap, "armor")
    return Outcome(copy_with(target.pools, ap=ap), (_rate_step("Repair", skill, AP, hours), *receipt))


def smith_quote(target: PointsTarget) -> str:
    return f"about {pluralize(target.effective_stats.total_ap - target.pools.ap, 'coin')} and {_SMITH_HOURS} hours"


def pay_smith(target: PointsTarget) -> Outcome[Pools]:
    full, left = target.effective_stats.total_ap, target.pools.ap
    if left == full:
        raise Refusal("There is no AP to mend.")
    steps = (note_step("Smith", smith_quote(target)), gauge_step(AP, "armor", left, full, None))
    return Outcome(copy_with(target.pools, ap=full), steps)


def equip(target: PointsTarget, action: models.NewArmor) -> Outcome[Pools]:
    stats = target.stats
    extra_ap, percent = _SIZE_TABLE[action.size]
    ap, cost = action.ap + extra_ap, action.cost * (100 + percent) // 100
    description = f"{action.size.capitalize()} {action.piece}: {ap} AP, {pluralize(cost, 'coin')}"
    fitting = SIZES[SIZES.index(stats.size) :][:2]  # its own size, and the next one up
    if action.size not in fitting:
        sizes = " or ".join(size.capitalize() for size in fitting)
        raise Refusal(f"{description}. It does not fit: a {stats.size.capitalize()} creature wears {sizes}.")
    if ap > MAX_NUMBER:
        raise Refusal(f"{description}. AP must be at most {MAX_NUMBER:,}.")
    field, other_piece_ap = ("ap", stats.shield_ap) if action.piece == "armor" else ("shield_ap", stats.ap)
    # The piece that is thrown away takes the damage with it.
    after = min(target.pools.ap, other_piece_ap) + ap
    steps = (
        ReceiptStep(rule="Size", text=f"AP {extra_ap:+}, cost {percent:+}%".replace("-", "−")),
        note_step("It fits", description),
        gauge_step(AP, "armor", target.pools.ap, after, None),
    )
    return Outcome(
        copy_with(target.pools, ap=after), steps, consequences=(ReplaceStats(copy_with(stats, **{field: ap})),)
    )
