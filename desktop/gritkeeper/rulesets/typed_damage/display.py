"""How a Typed Damage combatant is shown: its gauges, hints, items and printed sections."""

from dataclasses import replace
from fractions import Fraction

from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.gauges import BarGauge, Gauge, NumberGauge
from gritkeeper.domain.ruleset.granted_ability import DamageModifier
from gritkeeper.domain.ruleset.parts.display import Display, Fact, QuickAction, Section
from gritkeeper.domain.values import Inputs, copy_with
from gritkeeper.rulesets.typed_damage import equipment, models
from gritkeeper.rulesets.typed_damage.equipment import is_in_use, is_set_aside, item_name, removable_names
from gritkeeper.rulesets.typed_damage.interactions import active_abilities, interaction_with, interactions_by_type
from gritkeeper.rulesets.typed_damage.models import DEFLECTION, HP, House, Pools, Stats, TypedAttack, TypedTarget


class TypedDisplay(Display[House, Stats, Pools]):
    columns = {"guard": "Ablative", "armor": DEFLECTION, "health": HP}
    column_shares = (4, 3, 4)
    down_label = "Dead"
    secret_gauges = (DEFLECTION,)

    def next_hit_hint(self, target: TypedTarget) -> Phrase:
        if not target.pools.hp:
            return (Span("Dead.", "strong"), Span(" Hits and healing change nothing."))
        hp, unconscious_at = target.pools.hp, target.effective_stats.unconscious_at
        if models.is_unconscious(target):
            return (Span("Unconscious", "alert"), Span(f" until they are above {unconscious_at} HP."))
        from_dead = (Span(f"{hp} HP", "strong"), Span(" from dead."))
        if not unconscious_at:
            return from_dead
        return (Span(f"{hp - unconscious_at} HP", "strong"), Span(" from unconscious, "), *from_dead)

    def own_gauges(self, target: TypedTarget) -> tuple[Gauge, ...]:
        stats, pools = target.stats, target.pools
        ablative = []
        for id_, pool, value in zip(stats.ablative_ids, stats.ablative, pools.ablative, strict=True):
            is_equipped = is_in_use(self.house, target, pool.name)
            ablative.append(BarGauge("guard", id_, value, pool.value) if is_equipped else BarGauge("guard", id_, 0, 0))
        own, effective = (equipment.deflection(self.house, each) for each in (target.unmodified, target))
        deflected = NumberGauge.of("armor", DEFLECTION, own, "%", effective)
        return (*ablative, deflected, BarGauge("health", HP, pools.hp, target.effective("hp")))

    def health_fraction(self, target: TypedTarget) -> Fraction:
        return Fraction(target.pools.hp, max(1, target.effective("hp")))  # quicker than through the gauges

    def public_gauges(self, target: TypedTarget) -> tuple[Gauge, ...]:
        """An ablative pool's name is secret until the GM shows it."""
        stats = target.stats
        pools = tuple(pool if pool.shown else copy_with(pool, name="") for pool in stats.ablative)
        public_ids = dict(zip(stats.ablative_ids, copy_with(stats, ablative=pools).ablative_ids, strict=True))
        return tuple(replace(gauge, id=public_ids.get(gauge.id, gauge.id)) for gauge in self.gauges(target))

    def extra_stats(self, stats: Stats) -> tuple[str, ...]:
        return (f"defence stat {stats.defence}",)

    def states(self, target: TypedTarget) -> tuple[str, ...]:
        return ("Unconscious",) if models.is_unconscious(target) else ()

    def hidden_losses(self, target: TypedTarget) -> tuple[str, ...]:
        names = removable_names(self.house, target.stats, target.attacks).values()
        return tuple(f"without {name}" for name in names if is_set_aside(target, name))

    def details(self, target: TypedTarget) -> tuple[Section, ...]:
        items, abilities = [], []
        ability_names = {ability.name.lower() for ability in target.stats.abilities}
        for key, name in removable_names(self.house, target.stats, target.attacks).items():
            phrases, is_item = _describe_name(target, name)
            inputs: Inputs = {"name": name}
            if key in ability_names and not is_item:
                if is_set_aside(target, name):
                    abilities.append(Fact(name, "revoked", QuickAction("Restore", "equip", inputs)))
                else:
                    abilities.append(Fact(name, ", ".join(phrases), QuickAction("Revoke", "revoke", inputs)))
            elif is_set_aside(target, name):
                items.append(Fact(name, "unequipped", QuickAction("Equip", "equip", inputs)))
            elif is_item:
                items.append(Fact(name, ", ".join(phrases), QuickAction("Unequip", "revoke", inputs)))
        unnamed = [Fact("More", f"{source.percent}%") for source in target.stats.deflectors if not source.name]
        return (
            _by_type_section(self.house, active_abilities(target)),
            Section("Items", items),
            Section("Abilities", abilities),
            Section("Deflection", unnamed),
        )

    def condition_note(self, target: TypedTarget, condition: Condition) -> str:
        if condition.granted:
            return str(condition.granted)
        type_ = condition.tick.type if condition.tick else None
        interaction = interaction_with(self.house, active_abilities(target), type_)
        if not interaction.harmless:
            return ""
        return "heals" if interaction.absorbs else "muted"

    def attack_note(self, profile: Profile, attack: TypedAttack) -> str:
        return f"d20{attack.stat:+} · {attack.item}" if attack.item else f"d20{attack.stat:+}"

    def statblock_sections(self, target: TypedTarget) -> tuple[Section, ...]:
        """Return what counts now: nothing that is set aside, and every ability that has been granted."""
        stats, abilities = target.stats, active_abilities(target)
        armor = [Fact("Defence stat", str(target.effective("defence")))]
        armor += [
            Fact(source.name or "Deflection", f"deflects {source.percent}%")
            for source in stats.deflectors
            if is_in_use(self.house, target, source.name)
        ]
        armor += [
            Fact(id_, "recharges between scenes" if pool.recharges else "is used up")
            for id_, pool in zip(stats.ablative_ids, stats.ablative, strict=True)
            if is_in_use(self.house, target, pool.name)
        ]
        return (
            Section("Defences", armor),
            Section("Abilities", [Fact(ability.name, _with_source(ability)) for ability in abilities]),
            _by_type_section(self.house, abilities),
        )


def _by_type_section(house: House, abilities: list[DamageModifier]) -> Section:
    by_type = interactions_by_type(house, abilities)
    return Section("By type", [Fact(type_, str(effect), affects_hits=True) for type_, effect in by_type.items()])


def _with_source(ability: DamageModifier) -> str:
    return f"{ability} ({ability.source})"


def _describe_name(target: TypedTarget, name: str) -> tuple[list[str], bool]:
    """Return a phrase for each thing of this name, and whether they make an item. An attack alone may be a claw."""
    stats, key = target.stats, name.lower()
    abilities = [ability for ability in stats.abilities if ability.name.lower() == key]
    armor = [f"ablative {pool.value}" for pool in stats.ablative if pool.name.lower() == key]
    armor += [f"deflects {source.percent}%" for source in stats.deflectors if source.name.lower() == key]
    attacks = [attack for attack in target.attacks if item_name(attack).lower() == key]
    phrases = ["its attack" if attack.name.lower() == key else attack.name for attack in attacks]
    phrases += [*armor, *(str(ability) if ability.source == "item" else _with_source(ability) for ability in abilities)]
    if listed := [item for item in stats.items if item.name.lower() == key]:
        return [*phrases, *(item.modifiers for item in listed if item.modifiers)], True
    if abilities:
        return phrases, any(ability.source == "item" for ability in abilities)
    return phrases, bool(armor) or any(attack.item for attack in attacks)
