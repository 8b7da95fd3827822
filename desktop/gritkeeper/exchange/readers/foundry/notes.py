"""What the readers of all systems put in a creature's notes, and tell the GM."""

from collections.abc import Container, Mapping

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.exchange.parsing.html_text import has_html, html_to_text
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.readers.foundry.fields import Document, other_fields, spaced, whole

SIZES = {"tiny": "Tiny", "sm": "Small", "med": "Medium", "lg": "Large", "huge": "Huge", "grg": "Gargantuan"}
_GROUPS = ("attributes", "details", "traits", "resources", "value")  # these words of a path tell a GM nothing


def report(creature: ImportedCreature, what: str, source: str) -> None:
    """Tell the GM that this was not read, and keep it in the notes."""
    what, source = what[:200], source[:500]
    creature.report_unread(what, source)
    creature.add_unmapped_field("Not read", f"{what}: {source}" if source else what, "; ")


def add_guess(creature: ImportedCreature, guess: str) -> None:
    if guess not in creature.guesses[-50:]:  # a search of them all would take quadratic time
        creature.guesses.append(guess)


def note_other_fields(creature: ImportedCreature, system: JsonObject, known: Container[str]) -> None:
    """Keep each field that is set and not `known`: `details.habitat.custom` gives `Habitat: custom caves`."""
    for path, value in other_fields(system, known):
        label, *rest = [spaced(key) for key in path.split(".") if key not in _GROUPS] or [path]
        value = html_to_text(value) if has_html(value) else value
        creature.add_unmapped_field(label.capitalize(), " ".join((*rest, value)))


def note_carried(creature: ImportedCreature, item: Document) -> None:
    quantity = whole(item.system, "quantity") or 1
    creature.add_unmapped_field("Carries", f"{item.name} ({quantity})" if quantity > 1 else item.name)


def set_flat_amounts(creature: ImportedCreature, label: str, amounts: Mapping[str, int]) -> None:
    """Offer numbers by damage type to a game that has a table with this label. They are never read as a halving."""
    if amounts:
        creature.labelled_stats[label.lower()] = ", ".join(f"{type_} {amount}" for type_, amount in amounts.items())


def add_counter(creature: ImportedCreature, name: str, maximum: int) -> dict[str, str]:
    """Give the creature a counter that a long rest fills, and return the fields of an attack that it pays for."""
    counters = creature.profile_fields.setdefault("counters", [])
    if all(counter["name"] != name for counter in counters):
        counters.append({"name": name, "maximum": min(maximum, 99), "resets": "long_rest"})
    return {"counter": name}
