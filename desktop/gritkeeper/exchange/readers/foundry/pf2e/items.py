"""Turns an actor's items into entries: its strikes, its actions, and the spells that deal damage."""

import re

from gritkeeper.domain.abilities import MAX_USES
from gritkeeper.domain.ruleset.creature import NeutralAttack
from gritkeeper.exchange.parsing.imported_creature import Entry, ImportedCreature, Section
from gritkeeper.exchange.parsing.limits import split_limits
from gritkeeper.exchange.readers.foundry.fields import (
    Document,
    is_set,
    members,
    slug,
    spaced,
    text,
    whole,
    words,
)
from gritkeeper.exchange.readers.foundry.formulas import FormulaError, Roll, evaluate
from gritkeeper.exchange.readers.foundry.notes import add_guess, note_carried, report
from gritkeeper.exchange.readers.foundry.pf2e.damage import DamagePart, adjusted, as_attack
from gritkeeper.exchange.readers.foundry.pf2e.macros import Adjustment, Describer
from gritkeeper.exchange.readers.foundry.pf2e.rules import Rules
from gritkeeper.exchange.readers.foundry.pf2e.spells import SpellReader

_COSTS = {"1": "One action", "2": "Two actions", "3": "Three actions", "reaction": "Reaction", "free": "Free action"}
_PERIODS = {"turn": "Turn", "round": "Round", "PT1M": "Fight", "PT10M": "Fight", "PT1H": "Fight"}  # the rest are a Day
_LABELS = {kind: kind.capitalize() for kind in ("ancestry", "heritage", "background", "class", "deity")}
_LABELS |= {"feat": "Feats"}
_SECTIONS: dict[str, Section] = {"action": "action", "free": "action", "reaction": "reaction"}
_RECHARGES = re.compile(r"(?i)(?:again for|recharges? (?:in|after)) (?:\[\[/\w+ )?1d[46]\b|1d[46] ?#Recharge")


class ItemReader:
    def __init__(self, actor: Document, creature: ImportedCreature, rules: Rules, adjustment: int) -> None:
        """`adjustment` is 2 for an elite creature, and -2 for a weak one."""
        self._actor, self._creature, self._rules, self._adjustment = actor, creature, rules, adjustment
        self._spells = SpellReader(actor, creature, rules, adjustment)
        self._healing = {id(rule.item): rule for rule in rules.of_kind("FastHealing")}

    def describe(self, html: str) -> str:
        return self._describer(self._actor).plain_text(html)

    def _describer(self, item: Document, is_limited: bool = False) -> Describer:
        adjustment = Adjustment(self._adjustment, self._adjustment * (2 if is_limited else 1))
        return Describer(self._creature, item.name, self._rules.look_up_for(item), adjustment)

    def read_all(self) -> None:
        for item in self._actor.items:
            if item.kind == "melee":
                self._read_strike(item)
            elif item.kind == "action" or (item.kind == "feat" and text(item.system, "actionType.value") in _SECTIONS):
                self._read_action(item)
            elif item.kind != "spell":
                self._note(item)
        for spell in self._actor.items_of("spell"):
            self._spells.read(spell)
        for rule in self._rules.of_kind("Strike"):
            report(self._creature, f"The strike that {rule.item.name} gives", text(rule.data, "label"))

    def _note(self, item: Document) -> None:
        add = self._creature.add_unmapped_field
        if item.kind == "lore":
            bonus = whole(item.system, "mod.value")
            add("Skills", f"{item.name} {bonus + self._adjustment:+}" if bonus else item.name)
        elif item.kind in ("condition", "effect", "affliction"):
            add("Effects", f"{item.name} {text(item.system, 'value.value')}".strip())
            if item.kind == "condition":
                add_guess(self._creature, "its conditions are in the notes, and do not change its numbers")
        elif item.kind in _LABELS:
            add(_LABELS[item.kind], item.name)
        elif item.kind == "spellcastingEntry":
            dc, attack = self._spells.dc_and_bonus(item.system)
            add(
                "Spellcasting",
                item.name + (f" DC {dc}" if dc else "") + (f", attack {attack:+}" if attack else ""),
                "; ",
            )
        else:
            note_carried(self._creature, item)

    def _read_strike(self, item: Document) -> None:
        system, traits, bonus = item.system, words(item.system, "traits.value"), whole(item.system, "bonus.value")
        distance = text(system, "range.increment") or text(system, "range.max")
        is_ranged = bool(distance) or text(system, "weaponType.value") == "ranged"
        is_ranged |= any(re.match(r"range-|thrown-\d", trait) for trait in traits)
        parts, written = [], []
        for stored in members(system, "damageRolls"):
            labels = [text(stored, "damageType"), text(stored, "category")]
            if formula := text(stored, "damage"):
                written.append(f"{formula} {labels[0]}")
                self._creature.understood += [f"damage {formula}", f"damageType {labels[0]}"]
                try:
                    parts.append(DamagePart.of(evaluate(formula, self._rules.look_up_for(item)), labels))
                except FormulaError:
                    continue
        if len(parts) < len(written) or (bonus is None and text(system, "action") in ("", "strike")):
            source = f"{text(system, 'bonus.value')} {' plus '.join(written)}"
            report(self._creature, f"The strike {item.name}", source.strip())
            return
        self._creature.understood += [f"name {item.name}", f"bonus value {bonus}"]
        effects = [*map(spaced, words(system, "attackEffects.value")), text(system, "attackEffects.custom")]
        details = [*map(spaced, traits), f"range {distance} feet" if distance else ""]
        if text(system, "action") in ("area-fire", "auto-fire"):
            details.append(f"{text(system, 'area.value')}-foot {text(system, 'area.type')}")
        self.add_strike(item, bonus or 0, parts, is_ranged, details, effects)

    def add_strike(
        self,
        item: Document,
        bonus: int,
        parts: list[DamagePart],
        is_ranged: bool,
        details: list[str],
        effects: list[str],
    ) -> None:
        """Add a strike whose own numbers are known. Rule elements and the adjustment are added here."""
        reach, names = "ranged" if is_ranged else "melee", (item.id, text(item.system, "slug") or slug(item.name))
        selectors = ("attack", "attack-roll", "strike-attack-roll", f"{reach}-strike-attack-roll", "all")
        bonus += self._adjustment + self._rules.modifier(*selectors, *(f"{name}-attack" for name in names))
        if parts:
            sources = ("damage", "strike-damage", f"{reach}-strike-damage", *(f"{name}-damage" for name in names))
            parts = adjusted(parts, self._adjustment) + self._extra_damage(sources, parts[0].type)
        is_magical = "magical" in details
        attack = as_attack(self._creature, item.name, parts, is_magical)
        effects = [effect.title() for effect in effects if effect]
        lines = [", ".join(filter(None, details)).capitalize(), f"Plus {', '.join(effects)}" if effects else ""]
        description = self._describer(item).plain_text(text(item.system, "description.value")) * (item.kind == "melee")
        if attack and text(item.system, "action") in ("area-fire", "auto-fire"):  # in Starfinder 2e
            attack.save, attack.dc, attack.ruleset_fields["aim"] = "DEX", bonus + 10, "area"
            add_guess(self._creature, f"DC {attack.dc} for {item.name}: 10 plus its bonus")
        elif attack:
            attack.to_hit, attack.ranged = bonus, is_ranged
        body = "\n".join(filter(None, (*(f"{line}." for line in lines if line), description)))
        self._creature.entries.append(Entry("action", item.name, body, [attack] if attack else [], trusts_stated=True))

    def _extra_damage(self, selectors: tuple[str, ...], usual_type: str) -> list[DamagePart]:
        parts = []
        for rule in (
            *self._rules.matching("DamageDice", *selectors),
            *self._rules.matching("FlatModifier", *selectors),
        ):
            type_, die = text(rule.data, "damageType") or usual_type, text(rule.data, "dieSize")
            is_dice = text(rule.data, "key") == "DamageDice"
            if "{" in type_ or (is_dice and not re.fullmatch(r"d\d{1,3}", die)):
                report(self._creature, f"The damage that {rule.item.name} adds to a strike", "")
            elif (amount := self._rules.number(rule, "diceNumber" if is_dice else "value")) and amount > 0:
                roll = Roll((f"+{amount}{die}",)) if is_dice else Roll((), amount)
                parts.append(
                    DamagePart.of(roll, [type_, text(rule.data, "category"), text(rule.data, "damageCategory")])
                )
                self._rules.note_as_counted(rule, f"{parts[-1]} damage")
        return parts

    def _read_action(self, item: Document) -> None:
        system, kind, html = item.system, text(item.system, "actionType.value"), text(item.system, "description.value")
        name, count, recharges = item.name, whole(system, "frequency.max"), _RECHARGES.search(html)
        period = _PERIODS.get(text(system, "frequency.per"), "Day")
        if count and 0 < count <= MAX_USES and not split_limits(name)[1]:
            name += f" ({count}/{period})"
        is_limited = bool(recharges or (count and period in ("Fight", "Day")))
        describer = self._describer(item, is_limited)
        description = describer.plain_text(html)
        cost = _COSTS.get(text(system, "actions.value") if kind == "action" else kind, "")
        traits = ", ".join(map(spaced, words(system, "traits.value")))
        heading = f"{cost} ({traits})." if cost and traits else f"{cost or traits.capitalize()}." * bool(cost or traits)
        attack = self._basic_save(item, describer, html) or self._fast_healing(item)
        if not attack and kind not in _SECTIONS and describer.basic_saves and describer.damages:
            self._creature.report_unread(f"The attack {item.name}", description)  # a trait is not read as prose
        if recharges and not count and kind == "action":
            name += " (Recharge 5)"
            add_guess(self._creature, f"{item.name} recharges on a 5 or 6, in place of its wait of some rounds")
        if attack and is_set(system, "deathNote"):
            attack.ruleset_fields["trigger"] = "down"
        body = "\n".join(filter(None, (heading, description)))
        stated = [attack] if attack else []
        self._creature.entries.append(Entry(_SECTIONS.get(kind, "trait"), name, body, stated, trusts_stated=True))
        self._creature.understood.append(f"name {item.name}")

    def _basic_save(self, item: Document, describer: Describer, html: str) -> NeutralAttack | None:
        """Return the attack of a text that has one roll of damage and one basic save. Others are read as prose."""
        damages = [parts for parts in describer.damages if all(part.category != "healing" for part in parts)]
        if len(damages) != 1 or len(set(describer.basic_saves)) != 1:
            return None
        if attack := as_attack(self._creature, item.name, damages[0]):
            attack.save, attack.dc = describer.basic_saves[0]
            if "@Template[" in html or "area-" in html:
                attack.ruleset_fields["aim"] = "area"
        return attack

    def _fast_healing(self, item: Document) -> NeutralAttack | None:
        if (rule := self._healing.get(id(item))) and (amount := self._rules.number(rule)) and amount > 0:
            return NeutralAttack(item.name, f"+{amount}", ruleset_fields={"aim": "self", "trigger": "turn_start"})
        return None
