"""Typed Damage in gauges and words."""

from dataclasses import replace

from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.display import Display, Fact, QuickAction, Section
from gritkeeper.domain.ruleset.gauges import Bar, Figure, Gauge
from gritkeeper.domain.ruleset.modifiers import DamageModifier
from gritkeeper.domain.values import Inputs, copy_with
from gritkeeper.rulesets.typed_damage.equipment import deflection, is_aside, is_in_use, item_of, part_names
from gritkeeper.rulesets.typed_damage.interactions import in_force, interaction, interactions
from gritkeeper.rulesets.typed_damage.models import House, Pools, Stats, TypedAttack, TypedTarget, is_unconscious


class TypedDisplay(Display[House, Stats, Pools]):
    columns = {"guard": "Ablative", "armor": "Deflection", "health": "HP"}
    column_shares = (4, 3, 4)
    down_label = "Dead"
    secret_gauges = ("Deflection",)

    def next_hit_hint(self, target: TypedTarget) -> Phrase:
        if not target.pools.hp:
            return (Span("Dead.", "strong"), Span(" Hits and healing change nothing."))
        faints_at = target.stats.faints_at
        if is_unconscious(target):
            return (Span("Unconscious", "alert"), Span(f" until they are above {faints_at} HP."))
        fainting = (
            (Span(f"{target.pools.hp - faints_at} HP", "strong"), Span(" from unconscious, ")) if faints_at else ()
        )
        return (*fainting, Span(f"{target.pools.hp} HP", "strong"), Span(" from dead."))

    def gauges(self, target: TypedTarget) -> tuple[Gauge, ...]:
        stats, pools = target.stats, target.pools
        ablative = zip(stats.ablative_labels, stats.ablative, pools.ablative, strict=True)
        return (
            *(
                Bar("guard", label, value, pool.value)
                if is_in_use(self.house, target, pool.name)
                else Bar("guard", label, 0, 0)
                for label, pool, value in ablative
            ),
            Figure.of("armor", "Deflection", deflection(self.house, target), "%"),
            Bar("health", "HP", pools.hp, stats.hp),
        )

    def public_gauges(self, target: TypedTarget) -> tuple[Gauge, ...]:
        """A pool's name is the GM's until the GM shows it."""
        pools = tuple(pool if pool.shown else copy_with(pool, name="") for pool in target.stats.ablative)
        public = dict(
            zip(target.stats.ablative_labels, copy_with(target.stats, ablative=pools).ablative_labels, strict=True)
        )
        return tuple(replace(gauge, id=public.get(gauge.id, gauge.id)) for gauge in self.gauges(target))

    def extra_stats(self, stats: Stats) -> tuple[str, ...]:
        return (f"defence stat {stats.defence}",)

    def states(self, target: TypedTarget) -> tuple[str, ...]:
        return ("Unconscious",) if is_unconscious(target) else ()

    def hidden_losses(self, target: TypedTarget) -> tuple[str, ...]:
        names = part_names(self.house, target.stats, target.attacks).values()
        return tuple(f"without {name}" for name in names if is_aside(target, name))

    def details(self, target: TypedTarget) -> tuple[Section, ...]:
        items, abilities = [], []
        ability_names = {ability.name.lower() for ability in target.stats.abilities}
        for key, name in part_names(self.house, target.stats, target.attacks).items():
            words, is_item = _parts(target, name)
            inputs: Inputs = {"name": name}
            if key in ability_names and not is_item:
                if is_aside(target, name):
                    abilities.append(Fact(name, "revoked", QuickAction("Restore", "equip", inputs)))
                else:
                    abilities.append(Fact(name, ", ".join(words), QuickAction("Revoke", "revoke", inputs)))
            elif is_aside(target, name):
                items.append(Fact(name, "unequipped", QuickAction("Equip", "equip", inputs)))
            elif is_item:
                items.append(Fact(name, ", ".join(words), QuickAction("Unequip", "revoke", inputs)))
        unnamed = [Fact("More", f"{source.percent}%") for source in target.stats.deflectors if not source.name]
        return (
            _by_type(self.house, in_force(target)),
            Section("Items", items),
            Section("Abilities", abilities),
            Section("Deflection", unnamed),
        )

    def condition_note(self, target: TypedTarget, condition: Condition) -> str:
        if condition.modifier:
            return str(condition.modifier)
        meets = interaction(self.house, in_force(target), condition.tick.type if condition.tick else None)
        return "" if not meets.harmless else "heals" if meets.absorbs else "muted"

    def attack_note(self, profile: Profile, attack: TypedAttack) -> str:
        return f"d20{attack.stat:+} · {attack.item}" if attack.item else f"d20{attack.stat:+}"

    def statblock_sections(self, target: TypedTarget) -> tuple[Section, ...]:
        """Return what counts now: nothing that is set aside, and every ability that has been granted."""
        stats, abilities = target.stats, in_force(target)
        armor = [Fact("Defence stat", str(stats.defence))]
        armor += [
            Fact(source.name or "Deflection", f"deflects {source.percent}%")
            for source in stats.deflectors
            if is_in_use(self.house, target, source.name)
        ]
        armor += [
            Fact(label, "recharges between scenes" if pool.recharges else "is used up")
            for label, pool in zip(stats.ablative_labels, stats.ablative, strict=True)
            if is_in_use(self.house, target, pool.name)
        ]
        return (
            Section("Defences", armor),
            Section("Abilities", list(map(_fact, abilities))),
            _by_type(self.house, abilities),
        )


def _by_type(house: House, abilities: list[DamageModifier]) -> Section:
    return Section(
        "By type",
        [Fact(type_, str(meets), affects_hits=True) for type_, meets in interactions(house, abilities).items()],
    )


def _fact(ability: DamageModifier) -> Fact:
    return Fact(ability.name, f"{ability} ({ability.source})")


def _parts(target: TypedTarget, name: str) -> tuple[list[str], bool]:
    """Return the parts of this name in words, and whether they make an item. An attack alone may be a claw."""
    stats, key = target.stats, name.lower()
    abilities = [ability for ability in stats.abilities if ability.name.lower() == key]
    armor = [f"ablative {pool.value}" for pool in stats.ablative if pool.name.lower() == key]
    armor += [f"deflects {source.percent}%" for source in stats.deflectors if source.name.lower() == key]
    attacks = [attack for attack in target.attacks if item_of(attack).lower() == key]
    words = ["its attack" if attack.name.lower() == key else attack.name for attack in attacks]
    words += [*armor, *(str(each) if each.source == "item" else _fact(each).text for each in abilities)]
    if abilities:
        return words, any(ability.source == "item" for ability in abilities)
    return words, bool(armor) or any(isinstance(attack, TypedAttack) and attack.item for attack in attacks)
