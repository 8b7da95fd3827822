"""Tells what a document of Foundry is. An actor of a system that has a reader is read, and the rest is named."""

import re

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.creature import Creature
from gritkeeper.exchange.parsing.read_result import NoStatblocks, Unreadable
from gritkeeper.exchange.parsing.text import quoted
from gritkeeper.exchange.readers.foundry.dnd5e import actor as dnd5e
from gritkeeper.exchange.readers.foundry.fields import Document, get, table, text
from gritkeeper.exchange.readers.foundry.pf2e import actor as pf2e

_READERS = {"dnd5e": dnd5e, "pf2e": pf2e, "sf2e": pf2e}  # Starfinder 2e stores its actors as pf2e does
_SYSTEM_PATHS = ("_stats.systemId", "_stats.exportSource.systemId", "flags.exportSource.system")
_BOOKKEEPING = ("_id", "_stats", "_key", "flags", "prototypeToken", "ownership", "permission")
_KINDS_BY_FIELD = {  # only a document of that kind has the field
    "walls": "a scene",
    "tokens": "a scene",
    "pages": "a journal",
    "content": "a journal",
    "results": "a roll table",
    "command": "a macro",
    "sounds": "a playlist",
    "cards": "a deck of cards",
    "changes": "an active effect",
    "sorting": "a folder",
}
_ACTOR_FIELDS = ("items", "prototypeToken", "token")


def is_document(data: JsonObject) -> bool:
    system = table(data, "system") or table(data, "data")
    if isinstance(system.get("attributes"), dict):
        return True
    if system:
        return "type" in data and any(key in data for key in (*_BOOKKEEPING, "items", "effects", "img"))
    has_bookkeeping = "_stats" in data or "_key" in data or ("flags" in data and ("_id" in data or "folder" in data))
    return has_bookkeeping and any(key in data for key in _KINDS_BY_FIELD)


def describe_non_actor(data: JsonObject) -> str:
    """Return what to tell the GM of a Foundry document that is no actor, and nothing for anything else."""
    if is_document(data) and (kind := _kind_other_than_actor(data)):
        return f"It is {kind} from Foundry, and not an actor. In Foundry, export from the Actors tab."
    return ""


def read(data: JsonObject) -> Creature:
    if message := describe_non_actor(data):
        raise NoStatblocks(message)
    actor = Document.of(data)
    system = next(filter(None, (text(data, path) for path in _SYSTEM_PATHS)), "")
    system = system or next((name for name, reader in _READERS.items() if reader.has_its_shape(actor)), "")
    if system not in _READERS:
        picture = re.match(r"systems/([\w-]+)/", text(data, "img"))
        name = system or (picture[1] if picture and picture[1] not in _READERS else "")
        origin = f"Foundry's system {quoted(name)}" if name else "another system of Foundry"
        raise Unreadable(f"It is an actor of {origin}. Only dnd5e and pf2e are read, so paste its statblock as text.")
    if actor.kind not in _READERS[system].ACTOR_KINDS:
        raise NoStatblocks(f"It is a Foundry actor of the type {quoted(actor.kind)}, which has no statblock to read.")
    creature: Creature = _READERS[system].read(actor)
    return creature


def _kind_other_than_actor(data: JsonObject) -> str:
    if any(key in data for key in _ACTOR_FIELDS) or get(data, "system.attributes") or get(data, "data.attributes"):
        return ""
    if kind := next((kind for key, kind in _KINDS_BY_FIELD.items() if key in data), ""):
        return kind
    return "" if text(data, "type").lower() in ("npc", "character", "monster") else "an item"
