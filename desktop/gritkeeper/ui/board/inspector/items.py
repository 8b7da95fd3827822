"""A combatant's items, as a section of the inspector."""

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.ruleset.parts.display import Fact, QuickAction, Section
from gritkeeper.domain.views.ability_text import describe_item

ITEMS_TITLE = "Items"


def sections_with_items(scene: Scene, who: int) -> list[Section]:
    """Return the game's own sections, with every item in one of them. A game may already list some or all."""
    fight = scene.fight
    profile, target = fight.profiles[who], fight.target(who)
    sections = scene.ruleset_of(who).display.details_for(target, fight.has_begun)
    names = [item.name for item in profile.stats.items] + [each.item for each in profile.abilities if each.item]
    listed, facts = {fact.name.lower() for section in sections for fact in section.facts if fact.action}, []
    for name in names:
        if name.lower() not in listed:
            listed.add(name.lower())
            is_off = name.lower() in target.pools.set_aside
            toggle = QuickAction("Equip" if is_off else "Unequip", "item", {"name": name, "equipped": is_off})
            facts.append(Fact(name, "unequipped" if is_off else describe_item(profile, name), toggle))
    if all(section.title != ITEMS_TITLE for section in sections):
        return [Section(ITEMS_TITLE, facts), *sections]
    return [Section(title, [*own, *facts] if title == ITEMS_TITLE else own) for title, own in sections]
