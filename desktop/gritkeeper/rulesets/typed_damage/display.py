"""Typed Damage in gauges and words."""

from dataclasses import replace

from gritkeeper.domain.conditions import Condition
from gritkeeper.domain.gauge import Bar, Figure, Gauge
from gritkeeper.domain.receipt import Phrase, Span
from gritkeeper.domain.ruleset import Deed, Fact, Section
from gritkeeper.domain.values import but
from gritkeeper.rulesets.typed_damage.interactions import granted, in_force, interaction, interactions
from gritkeeper.rulesets.typed_damage.models import Ability, House, Stats, TypedTarget, is_unconscious


def gauges(house: House, target: TypedTarget) -> tuple[Gauge, ...]:
    stats, pools = target.stats, target.pools
    ablative = zip(stats.ablative_labels, stats.ablative, pools.ablative, strict=True)
    return (
        *(Bar("guard", label, value, pool.value) for label, pool, value in ablative),
        Figure.of("armor", "Deflection", min(house.cap, stats.all_deflection), "%"),
        Bar("health", "HP", pools.hp, stats.hp),
    )


def public_gauges(house: House, target: TypedTarget) -> tuple[Gauge, ...]:
    """A pool's name is the GM's until the GM shows it."""
    pools = tuple(pool if pool.shown else but(pool, name="") for pool in target.stats.ablative)
    public = dict(zip(target.stats.ablative_labels, but(target.stats, ablative=pools).ablative_labels, strict=True))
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


def details(house: House, target: TypedTarget) -> tuple[Section, ...]:
    facts = []
    for ability in target.stats.abilities:
        is_item = ability.source == "item"
        if ability.name.lower() in target.pools.set_aside:
            deed = Deed("Equip" if is_item else "Restore", "equip", {"name": ability.name})
            facts.append(Fact(ability.name, "unequipped" if is_item else "revoked", deed))
        else:
            facts.append(
                _fact(ability)._replace(deed=Deed("Unequip" if is_item else "Revoke", "revoke", {"name": ability.name}))
            )
    sources = [Fact(source.name or "More", f"{source.percent}%") for source in target.stats.deflectors]
    return (_by_type(house, in_force(target)), Section("Abilities", facts), Section("Deflection", sources))


def sections(house: House, stats: Stats) -> tuple[Section, ...]:
    armor = [Fact("Defence stat", str(stats.defence))]
    armor += [Fact(source.name or "Deflection", f"deflects {source.percent}%") for source in stats.deflectors]
    armor += [
        Fact(label, "recharges between scenes" if pool.recharges else "is used up")
        for label, pool in zip(stats.ablative_labels, stats.ablative, strict=True)
    ]
    abilities = Section("Abilities", [_fact(ability) for ability in stats.abilities])
    return (Section("Defences", armor), abilities, _by_type(house, list(stats.abilities)))
