"""Typed Damage in gauges and words."""

from dataclasses import replace

from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.domain.ruleset.base import Fact, QuickAction, Section
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.gauges import Bar, Figure, Gauge
from gritkeeper.domain.values import Inputs, copy_with
from gritkeeper.rulesets.typed_damage.equipment import deflection, is_aside, is_in_use, item_of, part_names
from gritkeeper.rulesets.typed_damage.interactions import granted, in_force, interaction, interactions
from gritkeeper.rulesets.typed_damage.models import Ability, House, Stats, TypedAttack, TypedTarget, is_unconscious


def gauges(house: House, target: TypedTarget) -> tuple[Gauge, ...]:
    stats, pools = target.stats, target.pools
    ablative = zip(stats.ablative_labels, stats.ablative, pools.ablative, strict=True)
    return (
        *(
            Bar("guard", label, value, pool.value) if is_in_use(house, target, pool.name) else Bar("guard", label, 0, 0)
            for label, pool, value in ablative
        ),
        Figure.of("armor", "Deflection", deflection(house, target), "%"),
        Bar("health", "HP", pools.hp, stats.hp),
    )


def public_gauges(house: House, target: TypedTarget) -> tuple[Gauge, ...]:
    """A pool's name is the GM's until the GM shows it."""
    pools = tuple(pool if pool.shown else copy_with(pool, name="") for pool in target.stats.ablative)
    public = dict(
        zip(target.stats.ablative_labels, copy_with(target.stats, ablative=pools).ablative_labels, strict=True)
    )
    return tuple(replace(gauge, label=public.get(gauge.label, gauge.label)) for gauge in gauges(house, target))


def outlook(target: TypedTarget) -> Phrase:
    if not target.pools.hp:
        return (Span("Dead.", "strong"), Span(" Hits and healing change nothing."))
    faints_at = target.stats.faints_at
    if is_unconscious(target):
        return (Span("Unconscious", "alert"), Span(f" until they are above {faints_at} HP."))
    fainting = (Span(f"{target.pools.hp - faints_at} HP", "strong"), Span(" from unconscious, ")) if faints_at else ()
    return (*fainting, Span(f"{target.pools.hp} HP", "strong"), Span(" from dead."))


def condition_note(house: House, target: TypedTarget, condition: Condition) -> str:
    if condition.payload:
        return str(granted(condition.payload))
    meets = interaction(house, in_force(target), condition.tick.type if condition.tick else None)
    return "" if not meets.harmless else "heals" if meets.absorbs else "muted"


def advice(house: House, stats: Stats) -> tuple[str, ...]:
    notes = [f"CON {stats.con} suggests {5 * stats.con} HP."] if stats.con and 5 * stats.con != stats.hp else []
    if stats.all_deflection > house.cap:
        notes.append(f"Deflection is capped at {house.cap}%.")
    for type_, meets in interactions(house, stats.abilities).items():
        # At full HP the healing is lost, so only the harming share counts.
        if meets.absorbs is not None and not meets.immune and meets.absorbs < -meets.net:
            notes.append(
                f"Absorption overrides resistance: {100 - meets.absorbs}% of {type_} will harm, "
                f"where {100 + meets.net}% would without it."
            )
    notes += [
        f"{ability.name} has no percent, so it does nothing."
        for ability in stats.abilities
        if ability.effect in ("resist", "vulnerable") and not ability.percent
    ]
    return tuple(notes)


def _by_type(house: House, abilities: list[Ability]) -> Section:
    return Section(
        "By type",
        [Fact(type_, str(meets), bears_on_hits=True) for type_, meets in interactions(house, abilities).items()],
    )


def _fact(ability: Ability) -> Fact:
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


def details(house: House, target: TypedTarget) -> tuple[Section, ...]:
    items, abilities = [], []
    ability_names = {ability.name.lower() for ability in target.stats.abilities}
    for key, name in part_names(house, target.stats, target.attacks).items():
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
        _by_type(house, in_force(target)),
        Section("Items", items),
        Section("Abilities", abilities),
        Section("Deflection", unnamed),
    )


def sections(house: House, target: TypedTarget) -> tuple[Section, ...]:
    """Return what counts now: nothing that is set aside, and every ability that has been granted."""
    stats, abilities = target.stats, in_force(target)
    armor = [Fact("Defence stat", str(stats.defence))]
    armor += [
        Fact(source.name or "Deflection", f"deflects {source.percent}%")
        for source in stats.deflectors
        if is_in_use(house, target, source.name)
    ]
    armor += [
        Fact(label, "recharges between scenes" if pool.recharges else "is used up")
        for label, pool in zip(stats.ablative_labels, stats.ablative, strict=True)
        if is_in_use(house, target, pool.name)
    ]
    return (Section("Defences", armor), Section("Abilities", list(map(_fact, abilities))), _by_type(house, abilities))
