"""How each part of a hit goes through ablative armor, deflection and abilities, and how the sum comes off HP."""

from dataclasses import replace

from gritkeeper.domain.damage.arithmetic import ZERO_HIT_STEP, gauge_step, lose_health
from gritkeeper.domain.damage.hit import DamagePart, Hit, hit_total
from gritkeeper.domain.damage.receipt import ATTACK_RULE, DEAD_RULE, ReceiptStep
from gritkeeper.domain.ruleset.actions import Outcome
from gritkeeper.domain.ruleset.defences import spend_temp
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets.typed_damage.equipment import deflection, is_in_use
from gritkeeper.rulesets.typed_damage.interactions import Interaction, active_abilities, interaction_with
from gritkeeper.rulesets.typed_damage.models import DEFLECTION, HP, AttackRoll, House, Pools, TypedTarget

NEEDED_TO_HIT = 11  # the result that an attack needs


def attack(house: House, target: TypedTarget, roll: AttackRoll) -> Outcome[Pools]:
    defence = target.effective("defence") if roll.defence is None else roll.defence
    result = roll.d20 + roll.stat - defence + roll.modifier
    is_natural = roll.d20 in (1, 20)
    hits = roll.d20 == 20 if is_natural else result >= NEEDED_TO_HIT
    outcome = hit(house, target, roll.hit, roll.pierce) if hits else Outcome(target.pools, landed=False)
    if not target.needs_receipt:
        return outcome
    return replace(outcome, receipt=(_attack_step(roll, defence, result, is_natural, hits), *outcome.receipt))


def _attack_step(roll: AttackRoll, defence: int, result: int, is_natural: bool, hits: bool) -> ReceiptStep:
    verdict = "hits" if hits else "misses"
    terms = "".join(f" {'−' if term < 0 else '+'} {abs(term)}" for term in (roll.stat, -defence, roll.modifier) if term)
    if is_natural:
        text = brief = f"a natural {roll.d20} {verdict}"
    elif terms:
        sum_text = f"{roll.d20}{terms} = {result}"
        text, brief = f"{sum_text} against {NEEDED_TO_HIT}: {verdict}", f"{sum_text}, which {verdict}"
    else:
        text, brief = f"{result} against {NEEDED_TO_HIT}: {verdict}", f"a roll of {result} {verdict}"
    return ReceiptStep(
        rule=ATTACK_RULE, layer="guard", points=0 if hits else hit_total(roll.hit), text=text, brief=brief
    )


def hit(house: House, target: TypedTarget, parts: Hit, pierce: int = 0, is_tick: bool = False) -> Outcome[Pools]:
    if not target.pools.hp:
        return no_effect_on_dead(target, hit_total(parts))
    if not hit_total(parts):
        return Outcome(target.pools, (ZERO_HIT_STEP,))
    resolver = _HitResolver(
        house, target, pierce, is_tick, has_several_parts=sum(part.amount > 0 for part in parts) > 1
    )
    for part in parts:
        if part.amount:
            resolver.add_part(part)
    return resolver.outcome()


def no_effect_on_dead(target: TypedTarget, points: int) -> Outcome[Pools]:
    step = ReceiptStep(rule=DEAD_RULE, text="nothing changes", brief="dead: no effect", points=points)
    return Outcome(target.pools, (step,))


class _HitResolver:
    """Adds up the damage and the healing of a hit's parts. `outcome` then applies both to HP."""

    def __init__(self, house: House, target: TypedTarget, pierce: int, is_tick: bool, has_several_parts: bool) -> None:
        self.house, self.target, self.is_tick = house, target, is_tick
        self.has_several_parts = has_several_parts  # if so, each step of the receipt names its part's type
        self.abilities = active_abilities(target)
        self.ablative = list(target.pools.ablative)
        self.skips_armor = is_tick and not house.ticks_meet_armor
        self.deflection = 0 if self.skips_armor else max(0, deflection(house, target) - pierce)
        self.damage = self.healing = 0
        self.deals_at_least_1 = False
        self.steps: list[ReceiptStep] = []
        if self.skips_armor:
            self.steps.append(ReceiptStep(rule="Tick", text="skips ablative and deflection", ruling=True))

    def add_part(self, part: DamagePart) -> None:
        left = part.amount if self.skips_armor else self._apply_ablative(part)
        interaction = interaction_with(self.house, self.abilities, part.type)
        self.deals_at_least_1 |= not interaction.harmless and (left > 0 or not self.house.ablative_stops_all)
        if not left:
            return
        # Each part is rounded down only once, after its abilities, although the receipt shows whole points on the way.
        hundredths = left * (100 - self.deflection)
        if self.deflection and self.target.needs_receipt:
            deflected = DamagePart(amount=left - hundredths // 100, type=part.type if self.has_several_parts else None)
            text = f"{self.deflection}% of {DamagePart(amount=left, type=part.type)} leaves {hundredths / 100:.10g}"
            brief = f"deflects {deflected}" if deflected.amount else ""
            step = ReceiptStep(rule=DEFLECTION, text=text, brief=brief, points=deflected.amount, layer="armor")
            self.steps.append(step)
        self._apply_interaction(interaction, part.type or "", hundredths)

    def _apply_ablative(self, part: DamagePart) -> int:
        """Spend the equipped pools in order, and return what is left of the part."""
        left, stats = part.amount, self.target.stats
        for index, before in enumerate(self.ablative):
            soaked = min(left, before)
            if soaked and is_in_use(self.house, self.target, stats.ablative[index].name):
                left, self.ablative[index] = left - soaked, before - soaked
                if self.target.needs_receipt:
                    self.steps.append(self._ablative_step(stats.ablative_ids[index], before, soaked, part))
        return left

    def _ablative_step(self, id_: str, before: int, soaked: int, part: DamagePart) -> ReceiptStep:
        step = gauge_step(id_, "guard", before, before - soaked, soaked)
        return replace(step, text=f"soaks {part.type or 'untyped'}, {step.text}") if self.has_several_parts else step

    def _apply_interaction(self, interaction: Interaction, type_: str, hundredths: int) -> None:
        if not interaction.abilities:
            self.damage += hundredths // 100
            return
        healing = 0 if interaction.absorbs is None else hundredths * interaction.absorbs // 10_000
        if interaction.immune:
            damage = 0
        elif interaction.absorbs is not None:
            damage = hundredths * (100 - interaction.absorbs) // 10_000
        else:
            damage = hundredths * (100 + interaction.net) // 10_000
        self.damage += damage
        self.healing += healing
        if self.target.needs_receipt:
            self.steps.append(self._interaction_step(interaction, type_, hundredths // 100 - damage, healing))

    def _interaction_step(self, interaction: Interaction, type_: str, points: int, healing: int) -> ReceiptStep:
        if interaction.absorbs is not None:
            rule, names, brief = "Absorbs", interaction.names("absorb", "immune"), f"absorbs {healing} {type_}"
        elif interaction.immune:
            rule, names = "Immune", interaction.names("immune")
            brief = f"muted, immune to {type_}" if self.is_tick else f"immune to {type_}"
        else:
            rule = "Vulnerable" if interaction.net > 0 else "Resistant"
            names = interaction.names("resist", "vulnerable")
            brief = f"{type_} {interaction.net:+}%".replace("-", "−") if interaction.net else ""
        return ReceiptStep(rule=rule, points=points, text=f"{type_}: {interaction}, by {names}", brief=brief)

    def outcome(self) -> Outcome[Pools]:
        stats, before = self.target.effective_stats, self.target.pools.hp
        if self.deals_at_least_1 and not self.damage:
            self.damage = 1
            step = ReceiptStep(rule="Minimum", text="every hit deals 1", brief="the minimum of 1", points=-1)
            self.steps.append(step)
        healed = min(stats.hp, before + self.healing)
        if self.healing:
            step = gauge_step(HP, "health", before, healed, None)
            self.steps.append(replace(step, text=f"heals {self.healing} first, {step.text}", ruling=self.damage > 0))
        pools, damage, temp_steps = spend_temp(self.target.pools, self.damage)
        self.steps += temp_steps
        hp, hp_steps = lose_health(HP, healed, damage, "dead", self.target.needs_receipt)
        if 0 < hp <= stats.unconscious_at < before:
            hp_steps = tuple(replace(step, call_out="unconscious") for step in hp_steps)
        if self.damage or not self.healing:
            self.steps += hp_steps
        return Outcome(copy_with(pools, hp=hp, ablative=tuple(self.ablative)), tuple(self.steps))
