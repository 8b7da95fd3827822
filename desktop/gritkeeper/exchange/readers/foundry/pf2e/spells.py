"""Lists the spells of an actor in its notes, and makes attacks of those that deal damage."""

from collections import Counter

from gritkeeper.domain.abilities import MAX_USES
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.exchange.parsing.imported_creature import Entry, ImportedCreature
from gritkeeper.exchange.readers.foundry.fields import (
    Document,
    is_set,
    members,
    table,
    text,
    whole,
    words,
)
from gritkeeper.exchange.readers.foundry.formulas import FormulaError, evaluate
from gritkeeper.exchange.readers.foundry.notes import add_counter, add_guess, report
from gritkeeper.exchange.readers.foundry.pf2e.damage import DamagePart, adjusted, as_attack
from gritkeeper.exchange.readers.foundry.pf2e.macros import SAVES, Adjustment, Describer
from gritkeeper.exchange.readers.foundry.pf2e.rules import Rules


class SpellReader:
    def __init__(self, actor: Document, creature: ImportedCreature, rules: Rules, adjustment: int) -> None:
        self._actor, self._creature, self._rules, self._adjustment = actor, creature, rules, adjustment
        self._casting = {item.id: item.system for item in actor.items_of("spellcastingEntry")}
        self._prepared = Counter(
            (text(spell, "id"), rank)
            for system in self._casting.values()
            for rank in range(11)
            for spell in members(system, f"slots.slot{rank}.prepared")
        )

    def dc_and_bonus(self, casting: JsonObject) -> tuple[int | None, int | None]:
        """Return the DC and the bonus to hit of a list of spells. Those of a character are not stored."""
        dc, attack = whole(casting, "spelldc.dc"), whole(casting, "spelldc.value")
        if not dc or self._actor.kind == "character":
            return None, None
        return dc + self._adjustment, attack + self._adjustment if attack else None

    def _rank_of(self, spell: Document, is_automatic: bool) -> int:
        system = spell.system
        rank = whole(system, "location.heightenedLevel") or whole(system, "level.value") or 1
        if is_automatic:
            casting = self._casting.get(text(system, "location.value"), {})
            given = whole(system, "location.autoHeightenLevel") or whole(casting, "autoHeightenLevel.value")
            rank = given or ((whole(self._actor.system, "details.level.value") or 1) + 1) // 2
        elif ranks := [each for each in range(1, 11) if self._prepared[spell.id, each]]:
            rank = ranks[-1]
        return min(10, max(1, rank))

    def _damage(self, spell: Document, rank: int) -> list[DamagePart]:
        """Return the damage at this rank, or nothing for a spell that can also heal."""
        system, look_up = spell.system, self._rules.look_up_for(spell, rank)
        fixed = (table(system, f"heightening.levels.{each}.damage") for each in range(rank, 0, -1))
        steps = max(0, rank - (whole(system, "level.value") or 1)) // max(1, whole(system, "heightening.interval") or 1)
        parts = []
        for id_, stored in (next(filter(None, fixed), None) or table(system, "damage")).items():
            if "healing" in words(stored, "kinds"):
                return []
            if formula := text(stored, "formula"):
                roll = evaluate(formula, look_up)
                for _ in range(min(steps, 10)):
                    roll += evaluate(text(system, f"heightening.damage.{id_}"), look_up)
                parts.append(DamagePart.of(roll.merged(), [text(stored, "type"), text(stored, "category")]))
        return parts

    def read(self, spell: Document) -> None:
        """Name the spell in the notes. If it deals damage with a roll to hit or a basic save, add an attack."""
        creature, system, traits = self._creature, spell.system, words(spell.system, "traits.value")
        casting = self._casting.get(text(system, "location.value"), {})
        method = "cantrip" if "cantrip" in traits else text(casting, "prepared.value")
        rank, (dc, to_hit) = self._rank_of(spell, method in ("cantrip", "focus")), self.dc_and_bonus(casting)
        creature.add_unmapped_field("Spells", f"{spell.name} ({'cantrip' if method == 'cantrip' else f'rank {rank}'})")
        save = SAVES.get(text(system, "defense.save.statistic")) if is_set(system, "defense.save.basic") else None
        if not dc or not (save or "attack" in traits):
            return
        try:
            parts = self._damage(spell, rank)
        except FormulaError:
            report(creature, f"The damage of {spell.name}", "")
            return
        is_at_will = method == "cantrip" or "at will" in spell.name.lower()
        parts = adjusted(parts, self._adjustment * (1 if is_at_will else 2))
        if not parts or not (attack := as_attack(creature, spell.name, parts, is_magical=True)):
            return
        if "attack" in traits:
            attack.to_hit = dc - 8 if to_hit is None else to_hit
            attack.ranged = text(system, "range.value") != "touch"
            if to_hit is None:
                add_guess(creature, f"{attack.to_hit:+} to hit with spells, from their DC")
        else:
            attack.save, attack.dc = save, dc
            attack.ruleset_fields |= {"aim": "area"} if text(system, "area.type") else {}
        attack.ruleset_fields |= {} if is_at_will else self._limits(spell, method, rank, casting)
        creature.entries.append(Entry("action", spell.name, "", [attack], trusts_stated=True))
        adjustment = Adjustment(self._adjustment, self._adjustment * (1 if is_at_will else 2))
        describer = Describer(creature, spell.name, self._rules.look_up_for(spell, rank), adjustment)
        description = describer.plain_text(text(system, "description.value"))
        creature.add_unmapped_field(spell.name[:100], description * (spell.name[:100] not in creature.unmapped_fields))
        add_guess(creature, "each spell's attack is its first roll of damage, and the notes have the rest")

    def _limits(self, spell: Document, method: str, rank: int, casting: JsonObject) -> JsonObject:
        if method == "focus":
            points = whole(self._actor.system, "resources.focus.max") or 1
            return add_counter(self._creature, "Focus points", max(1, points))
        if method == "spontaneous":
            slots = whole(casting, f"slots.slot{rank}.max") or 1
            return add_counter(self._creature, f"Rank {rank} slots", max(1, slots))
        uses = self._prepared[spell.id, rank] or whole(spell.system, "location.uses.max") or 1
        return {"uses": min(max(1, uses), MAX_USES), "per": "long_rest"}
