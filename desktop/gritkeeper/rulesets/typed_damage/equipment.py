"""Which items are equipped. The attacks, ablative pools, deflectors and abilities that share a name are one item."""

from gritkeeper.domain.abilities import Attack
from gritkeeper.rulesets.typed_damage.models import House, Stats, TypedTarget


def is_set_aside(target: TypedTarget, name: str) -> bool:
    return name.lower() in target.pools.set_aside


def item_name(attack: Attack) -> str:
    return attack.item or attack.name


def removable_names(house: House, stats: Stats, attacks: tuple[Attack, ...]) -> dict[str, str]:
    """Return every name that can be set aside, as it is first written, keyed by its lower case."""
    written = [ability.name for ability in stats.abilities]
    if house.whole_items:
        written += [pool.name for pool in stats.ablative]
        written += [source.name for source in stats.deflectors]
        written += map(item_name, attacks)
        written += [item.name for item in stats.items]
    names: dict[str, str] = {}
    for name in filter(None, written):
        names.setdefault(name.lower(), name)
    return names


def is_in_use(house: House, target: TypedTarget, item: str) -> bool:
    """Return whether the attacks, pools and deflection of this item count."""
    return not (house.whole_items and is_set_aside(target, item))


def deflection(house: House, target: TypedTarget) -> int:
    """Return the percent that is deflected now, under the cap."""
    equipped = sum(source.percent for source in target.stats.deflectors if is_in_use(house, target, source.name))
    return min(house.cap, target.effective("deflection", target.stats.deflection + equipped))
