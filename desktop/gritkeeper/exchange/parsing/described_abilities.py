"""Finds what can be played in the names and texts of a d20 creature's actions and traits. The texts are all kept."""

import re
from collections.abc import Iterator
from dataclasses import replace

from gritkeeper.domain.damage.hit import MAGICAL
from gritkeeper.domain.profile import MAX_LIST_LENGTH
from gritkeeper.domain.ruleset.creature import NeutralAttack
from gritkeeper.domain.values import MAX_NAME_LENGTH
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.inflicted import condition_on_failure, condition_on_hit, save_as_attack
from gritkeeper.exchange.parsing.limits import Limits, base_name, split_limits
from gritkeeper.exchange.parsing.multiattack import apply_multiattack, name_pattern
from gritkeeper.exchange.parsing.prose import PHYSICAL_TYPES, add_action, find_save, find_to_hit, without_markup

LEGENDARY, LAIR, REACTION = " (legendary)", " (lair)", " (reaction)"  # a reader adds these to an action's name
_LEGENDARY_COUNTER, _LAIR_COUNTER = "Legendary actions", "Lair action"
_USUAL_LEGENDARY_ACTIONS = 3
_AREA = re.compile(r"(?i)\beach (\S+ ){0,2}?(creature|enemy|humanoid|target)|\b(cone|radius|emanation|foot line)\b")
_REGENERATES = re.compile(r"regains (\d{1,4}) hit points at the start of (?:each of )?its turn", re.IGNORECASE)
_HEALS = re.compile(r"(?:target|creature)(?: magically)? regains \d+ \((\d+d\d+(?: ?\+ ?\d+)?)\) hit points", re.I)
_ON_DEATH = re.compile(r"When [^,.]* dies,|The [^,.]* explodes when it dies")
_ON_HIT = re.compile(r"would hit|is hit|\bhits (?:it|the)|takes damage|is subjected to")
_MAGICAL_WEAPONS = re.compile(r"weapon attacks are magical|attacks count as magical", re.IGNORECASE)
_PHYSICAL_PART = re.compile(rf"\b({'|'.join(sorted(PHYSICAL_TYPES))})\b(?! {MAGICAL})")
_OPTION_HEADING = re.compile(r"\n(?=\W{0,3}[A-Z][\w ]{2,40}\.\W{0,3} )")  # a new line that starts `Sleep Breath. `


def tag_as_magical(attack: NeutralAttack) -> None:
    attack.damage = _PHYSICAL_PART.sub(rf"\1 {MAGICAL}", attack.damage)


def read_described_abilities(creature: ImportedCreature, plays_saves: bool) -> None:
    """Fill in the creature's abilities. Unless the game `plays_saves`, no attack is added that is only a save."""
    suffixes = {"legendary": LEGENDARY, "lair": LAIR, "reaction": REACTION, "bonus_action": " (bonus action)"}
    for entry in creature.entries:
        name = entry.name + suffixes.get(entry.section, " (mythic)" if entry.section == "mythic" else "")
        stated = [replace(attack, name=name) for attack in entry.stated]
        if entry.trusts_stated and stated:
            creature.attacks += stated
            creature.traits += [(name, entry.text)] if entry.text else []
        elif entry.section == "trait":
            creature.traits.append((name, entry.text))
        else:
            add_action(creature, name, entry.text, next(iter(stated), None))
    attacks = creature.attacks[:MAX_LIST_LENGTH]
    traits = creature.traits[:MAX_LIST_LENGTH]
    plain_texts = {name: without_markup(text) for name, text in traits}
    is_magical = any(map(_MAGICAL_WEAPONS.search, plain_texts.values()))
    added: list[NeutralAttack] = []
    for attack in attacks:
        text = plain_texts.get(attack.name, "")
        attack.ranged |= bool(re.search(r"(?<!or )\bRanged (?:\w+ )?Attack", text[:60]))
        if (is_magical and attack.to_hit is not None) or re.search(r"Spell Attack|\+\d\b", attack.name + text[:18]):
            tag_as_magical(attack)
    by_name = {attack.name: attack for attack in reversed(attacks)}
    for name, text in traits:
        if attack_of_text := by_name.get(name):
            added += _complete_attack(attack_of_text, text)
        else:
            added += _attacks_in_trait(name, plain_texts[name], attacks, name in creature.action_names)
    creature.attacks += [attack for attack in added if plays_saves or not _is_only_a_save(attack)]
    _read_limits(creature)
    _read_multiattack(creature)
    thresholds = (re.search(r"damage threshold (?:of )?(\d{1,4})", text, re.I) for text in _all_texts(creature))
    if creature.damage_threshold is None:
        creature.damage_threshold = next((int(match[1]) for match in thresholds if match), None)


def _is_only_a_save(attack: NeutralAttack) -> bool:
    return bool(attack.save) and (attack.damage == "0" or attack.ruleset_fields.get("trigger") == "after_hit")


def _all_texts(creature: ImportedCreature) -> list[str]:
    return [*creature.unmapped_fields.values(), *(text for _, text in creature.traits[:MAX_LIST_LENGTH])]


def _set_area(attack: NeutralAttack, text: str) -> NeutralAttack:
    if attack.save and _AREA.search(text):
        attack.ruleset_fields.setdefault("aim", "area")
    return attack


def _complete_attack(attack: NeutralAttack, full_text: str) -> Iterator[NeutralAttack]:
    """Give the attack its condition and its aim. Yield any save that follows its hit, and its other options."""
    text = without_markup(full_text)
    if attack.to_hit is not None:
        attack.ruleset_fields.setdefault("condition", condition_on_hit(text))
        name, _ = split_limits(attack.name)
        if follow_up := save_as_attack(f"{name[: MAX_NAME_LENGTH - 20].removesuffix(LEGENDARY)}: save", text):
            follow_up.ruleset_fields["trigger"] = "after_hit"
            yield follow_up
        return
    options = [each for each in map(without_markup, _OPTION_HEADING.split(full_text)[:6]) if find_save(each)] or [text]
    own = next((each for each in options if (save := find_save(each)) and save.ability == attack.save), options[0])
    attack.ruleset_fields.setdefault("condition", condition_on_failure(own))
    _set_area(attack, own)
    for option in options:  # they have the attack's name, and so share its uses
        if option is not own and (other := save_as_attack(attack.name, option)):
            yield _set_area(other, option)


def _attacks_in_trait(name: str, text: str, attacks: list[NeutralAttack], is_action: bool) -> Iterator[NeutralAttack]:
    """Yield the attack that a text with no damage of its own describes, if it describes one."""
    if match := _REGENERATES.search(text):
        yield NeutralAttack(name, f"+{match[1]}", ruleset_fields={"aim": "self", "trigger": "turn_start"})
    elif _ON_DEATH.match(text) and (burst := save_as_attack(name, text)):
        burst.ruleset_fields["trigger"] = "down"
        yield _set_area(burst, text)
    elif not is_action:
        return
    elif (bonus := find_to_hit(text)) is not None:
        if condition := condition_on_hit(text):
            yield NeutralAttack(name, "0", bonus, ruleset_fields={"condition": condition}, ranged="Ranged" in text[:30])
    elif save := save_as_attack(name, text):
        yield _set_area(save, text)
    elif match := _HEALS.search(text):
        yield NeutralAttack(name, "+" + match[1].replace(" ", ""), ruleset_fields={"aim": "friend"})
    elif name.endswith(LEGENDARY) and (used := _attack_used_in(text, attacks)):
        yield replace(used, name=name, ruleset_fields=dict(used.ruleset_fields))


def _attack_used_in(text: str, attacks: list[NeutralAttack]) -> NeutralAttack | None:
    """Return the first attack that a text such as `It makes a tail attack` names."""
    if not (verb := re.search(r"\b(?:makes (?:an?|one)|uses) [^.]*", text.lower())):
        return None
    own = (attack for attack in attacks if not attack.name.endswith(LEGENDARY))
    found = [(match.start(), attack) for attack in own if (match := re.search(name_pattern(attack), verb[0]))]
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _limits_of(name: str, text: str) -> tuple[str, Limits]:
    new_name, limits = split_limits(name)
    if name.endswith(LEGENDARY):
        limits |= {"counter": _LEGENDARY_COUNTER, "trigger": "other_turn_end"}
    elif name.endswith(LAIR):
        limits |= {"counter": _LAIR_COUNTER, "trigger": "round_start"}
    elif name.endswith(REACTION):
        limits = limits or {"uses": 1, "per": "turn"}
        limits |= {"trigger": "hit"} if _ON_HIT.search(text[:500]) else {}
    elif base_name(name) == "legendary resistance":
        limits["trigger"] = "failed_save"
    if "cost" in limits and "counter" not in limits:
        return name, {key: value for key, value in limits.items() if key != "cost"}
    return new_name, limits


def _read_limits(creature: ImportedCreature) -> None:
    """Move the limits out of the names. A trait that only has the text of an attack gets none."""
    texts, attack_names, counters = dict(creature.traits), {attack.name for attack in creature.attacks}, set()
    for attack in creature.attacks:
        attack.name, limits = _limits_of(attack.name, texts.get(attack.name, ""))
        attack.ruleset_fields = limits | attack.ruleset_fields
        counters.add(limits.get("counter"))
    for index, (name, text) in enumerate(creature.traits):
        new_name, limits = _limits_of(name, text)
        creature.traits[index] = new_name, text
        if name not in attack_names:
            creature.trait_fields[index] = limits | creature.trait_fields.get(index, {})
            counters.add(limits.get("counter"))
    rows = creature.profile_fields.get("counters", [])
    counters -= {row.get("name") for row in rows if isinstance(row, dict)}
    if _LEGENDARY_COUNTER in counters:
        rows = [*rows, {"name": _LEGENDARY_COUNTER, "maximum": _legendary_actions(creature), "resets": "turn"}]
    if _LAIR_COUNTER in counters:
        rows = [*rows, {"name": _LAIR_COUNTER, "maximum": 1, "resets": "round"}]
    creature.profile_fields |= {"counters": rows} if rows else {}


def _legendary_actions(creature: ImportedCreature) -> int:
    pattern = r"take ([1-9]) legendary action|legendary action uses: ([1-9])"
    stated = (int(match[1] or match[2]) for text in _all_texts(creature) if (match := re.search(pattern, text, re.I)))
    return creature.legendary_actions or next(stated, _USUAL_LEGENDARY_ACTIONS)


def _read_multiattack(creature: ImportedCreature) -> None:
    limiting = {"uses", "recharge", "counter", "trigger", "times", "then"}
    free = [
        attack
        for attack in creature.attacks[:MAX_LIST_LENGTH]
        if attack.to_hit is not None and limiting.isdisjoint(attack.ruleset_fields)
    ]
    free = [attack for attack in free if 0 < len(attack.name) < MAX_NAME_LENGTH]  # a name that is cut is not found
    text = next((text for name, text in creature.traits if base_name(name) == "multiattack"), "")
    if text and not apply_multiattack(without_markup(text), free):
        creature.guesses.append("its Multiattack is only text, so each attack is made once")
