"""Makes a creature's attacks and traits from its entries. A text is kept, unless its attack says it all."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from gritkeeper.domain.damage.hit import MAGICAL
from gritkeeper.domain.damage.notation import pierce_of
from gritkeeper.domain.profile import MAX_LIST_LENGTH
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.creature import NeutralAttack
from gritkeeper.domain.values import MAX_NAME_LENGTH
from gritkeeper.exchange.actions.entries import prepared_entries
from gritkeeper.exchange.actions.grammar import Action, read_action
from gritkeeper.exchange.actions.multiattack import apply_multiattack, name_pattern
from gritkeeper.exchange.actions.tokens import MAX_LENGTH, plain
from gritkeeper.exchange.actions.usage import add_counters, name_and_limits, section_title, shared_by_options
from gritkeeper.exchange.parsing.columns import attack_model, split_own_fields
from gritkeeper.exchange.parsing.game_terms import PHYSICAL_TYPES
from gritkeeper.exchange.parsing.imported_creature import Entry, ImportedCreature
from gritkeeper.exchange.parsing.limits import base_name, split_limits
from gritkeeper.exchange.parsing.text import sentences_of

_MULTIATTACK = ("multiattack", "multi-attack", "attaques multiples", "mehrfachangriff", "ataque múltiple")
_REGENERATES = re.compile(r"regains (\d{1,4}) hit points at the start of (?:each of )?its turn", re.IGNORECASE)
_HEALS = re.compile(r"(?:target|creature)(?: magically)? regains \d+ \((\d+d\d+(?: ?\+ ?\d+)?)\) hit points", re.I)
_ON_DEATH = re.compile(r"When [^,.]* dies,|The [^,.]* explodes when it dies")
_IS_SET_OFF = re.compile(r"(?:If|When|Whenever|While|At the|Any)\b|An? \w+ (?:that|who|hit)|The [^,.]* explodes when")
_MAGICAL_WEAPONS = re.compile(r"weapon attacks are magical|attacks count as magical", re.IGNORECASE)
_IS_MAGICAL = re.compile(r"Spell Attack|(?:^|\w )\+\d(?: |$)(?!to|\()")  # `Longsword +1`
_PHYSICAL_PART = re.compile(rf"\b({'|'.join(sorted(PHYSICAL_TYPES))})\b(?! {MAGICAL})")
# The words of `Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit:`, which say nothing that an attack lacks.
_ORDINARY_WORDS = re.compile(
    r"(?i)melee|weapon|attack|roll|reach 5 ?f(?:ee)?t|one (?:target|creature)|hit|plus|damage|\W"
)


def read_abilities(creature: ImportedCreature, ruleset: AnyRuleset, own_types: Container[str]) -> None:
    """In a game whose attacks have no saves, no attack is added that is only a save."""
    for attack in creature.attacks:  # those of a table's cells
        attack.name, limits = split_limits(attack.name)
        attack.ruleset_fields = {key: value for key, value in limits.items() if key != "cost"} | attack.ruleset_fields
    if creature.entries:
        _AbilityReader(creature, ruleset, own_types).read()


class _AbilityReader:
    def __init__(self, creature: ImportedCreature, ruleset: AnyRuleset, own_types: Container[str]) -> None:
        self._creature, self._ruleset, self._own_types = creature, ruleset, own_types
        self._plays_saves = "save" in attack_model(ruleset).model_fields
        self._listed_names = creature.unmapped_fields.get("Attack", "").lower().split("; ")  # `1 fire breath`
        self._entries = prepared_entries(creature.entries[: 2 * MAX_LIST_LENGTH])
        self._is_magical = any(_MAGICAL_WEAPONS.search(entry.text) for entry in self._entries)

    def read(self) -> None:
        creature, entries, later = self._creature, self._entries, list[NeutralAttack]()
        for entry in entries:
            name, limits = name_and_limits(entry)
            action = read_action(entry.text, self._own_types)
            attacks = self._attacks_of(entry, action)
            others = [] if attacks else list(self._other_abilities(entry, action))
            if not (attacks or others):
                self._report_unplayed_damage(name, action)
            if len(attacks) > 1 and not entry.stated:
                limits = shared_by_options(creature, name, limits)
            elif not (entry.name or attacks or others):  # it introduces its section
                name, limits = section_title(entry.section), {}
            for number, attack in enumerate((*attacks, *others), 1):
                attack.name = _attack_name(entry, attack, name, number)
                attack.ruleset_fields = limits | dict(entry.fields) | attack.ruleset_fields
            creature.attacks += attacks[:1] if attacks and attacks[0].damage != "0" else []
            later += [*attacks[attacks[0].damage != "0" :], *self._follow_up(entry, action)] if attacks else others
            creature.understood += [entry.name] if attacks or others or limits else []
            is_played = any(self._is_playable(attack) for attack in (*attacks, *others))
            if not attacks or not is_played or not _says_it_all(entry.text, action):
                creature.trait_fields[len(creature.traits)] = {} if is_played else limits | dict(entry.trait_fields)
                creature.traits.append((name, entry.text))
        creature.traits += [(entry.name, entry.text) for entry in creature.entries[2 * MAX_LIST_LENGTH :]]
        creature.attacks += filter(self._is_playable, later)
        self._read_multiattack()
        texts = [*creature.unmapped_fields.values(), *creature.notes, *(entry.text for entry in entries)]
        add_counters(creature, texts)
        thresholds = (re.search(r"damage threshold (?:of )?(\d{1,4})", text, re.IGNORECASE) for text in texts)
        if creature.damage_threshold is None:
            creature.damage_threshold = next((int(match[1]) for match in thresholds if match), None)

    def _report_unplayed_damage(self, name: str, action: Action) -> None:
        """A trait that has a roll and damage looks like an attack, though it is kept only as text."""
        if any(attack.damage != "0" for attack in action.attacks):
            self._creature.report_unread(f"The damage of the trait {name}".strip(), action.understood[-1])

    def _is_playable(self, attack: NeutralAttack) -> bool:
        is_only_a_save = attack.save and (attack.damage == "0" or attack.ruleset_fields.get("trigger") == "after_hit")
        return self._plays_saves or not is_only_a_save

    def _is_an_action(self, entry: Entry, action: Action) -> bool:
        """With no heading for its actions, a statblock's traits count as actions, unless something sets them off."""
        if entry.section != "trait" or action.starts_with_roll:
            return True
        if entry.name and base_name(entry.name) in self._listed_names:
            return True
        may_be_one = self._creature.has_unsorted_entries and bool(action.attacks or action.unread)
        return may_be_one and not _IS_SET_OFF.match(plain(entry.text[:200]))

    def _attacks_of(self, entry: Entry, action: Action) -> list[NeutralAttack]:
        """Return the attacks that are used as actions, and report what the text leaves in doubt."""
        creature, name = self._creature, split_limits(entry.name)[0] or "An action"
        is_action = self._is_an_action(entry, action)
        found = action.attacks if is_action else []
        text_lacks_damage = not action.mentions_damage and all(attack.damage == "0" for attack in found)
        has_roll = any(each.to_hit or each.save for each in entry.stated)
        if entry.stated and (entry.trusts_stated or text_lacks_damage or (has_roll and not found)):
            attacks = [self._completed(replace(stated), name, action) for stated in entry.stated]
            if _ON_DEATH.match(plain(entry.text)):
                attacks[0].ruleset_fields = {"trigger": "down"} | attacks[0].ruleset_fields
            if entry.trusts_stated:  # the text may offer a choice of saves, of which the fields have only one
                attacks += [each for each in found if each.save not in {None, *(attack.save for attack in attacks)}]
        else:
            attacks = found
            creature.guesses += [f"{name}: {guess}" for guess in action.guesses] if is_action else []
            for words in action.unread if is_action else ():
                creature.report_unread(f"Some of {name}" if attacks else f"The attack {name}", words)
        creature.understood += action.understood if attacks else []
        if len(entry.text) > MAX_LENGTH and is_action:
            creature.report_unread(f"The text of {name} after its first {MAX_LENGTH:,} characters")
        for attack in attacks:
            self._add_details(attack, entry, name, action)
        return attacks

    def _add_details(self, attack: NeutralAttack, entry: Entry, name: str, action: Action) -> None:
        """Add what the entry says of the attack outside its roll and its damage."""
        if attack.to_hit is None and not attack.save:
            attack.to_hit = entry.to_hit
        attack.ranged |= entry.is_ranged
        if action.starts_with_roll:
            attack.ruleset_fields = (
                split_own_fields(entry.text[:200].rstrip("."), self._ruleset)[1] | attack.ruleset_fields
            )
            if (pierce := pierce_of(entry.text[:200])) and not pierce_of(attack.damage):
                attack.damage += f" ap {pierce}"
        if attack.to_hit is not None and (self._is_magical or _IS_MAGICAL.search(f"{name} | {entry.text[:32]}")):
            attack.damage = _PHYSICAL_PART.sub(rf"\1 {MAGICAL}", attack.damage)

    def _completed(self, stated: NeutralAttack, name: str, action: Action) -> NeutralAttack:
        """Fill in from the text what the source's fields lack. Those often say "half" of a save only by default."""
        described = (*action.attacks, *filter(None, [action.follow_up]))
        same = [each for each in described if each.save == stated.save or not (stated.save or stated.to_hit)]
        if same and not stated.heals:
            found = min(same, key=lambda each: len(list(_disagreements(stated, each))))
            stated.ruleset_fields = found.ruleset_fields | stated.ruleset_fields
            stated.ranged |= found.ranged
            if stated.to_hit is None and not stated.save:
                stated.to_hit, stated.save = found.to_hit, found.save
            stated.dc = stated.dc or found.dc
            if found.save and found.damage != "0":
                stated.half_on_save = found.half_on_save
            if stated.damage in ("", "0") or found.damage.startswith(f"{stated.damage} "):
                stated.damage = found.damage
            if others := ", ".join(_disagreements(stated, found)):
                self._creature.guesses.append(f"{name} is as the file's fields give it, though its text says {others}")
        stated.damage = stated.damage or "0"
        stated.half_on_save &= not stated.save or stated.damage != "0"
        if stated.save and stated.dc is None:
            self._creature.report_unread(f"The DC of {name}")
        return stated

    def _follow_up(self, entry: Entry, action: Action) -> Iterator[NeutralAttack]:
        if (save := action.follow_up) and not any(
            each.save == save.save for each in entry.stated if entry.trusts_stated
        ):
            save.name = _save_name(entry)
            save.ruleset_fields["trigger"] = "after_hit"
            yield save

    def _other_abilities(self, entry: Entry, action: Action) -> Iterator[NeutralAttack]:
        """Yield the healing, the burst on dying or the use of another attack that the text describes."""
        text = plain(entry.text)
        if match := _REGENERATES.search(text):
            yield NeutralAttack("", f"+{match[1]}", ruleset_fields={"aim": "self", "trigger": "turn_start"})
        elif _ON_DEATH.match(text) and action.attacks:
            action.attacks[0].ruleset_fields["trigger"] = "down"
            yield action.attacks[0]
        elif entry.section != "trait" and (match := _HEALS.search(text)):
            yield NeutralAttack("", "+" + match[1].replace(" ", ""), ruleset_fields={"aim": "friend"})
        elif entry.section == "legendary" and (used := _attack_used_in(text, self._creature.attacks)):
            yield replace(used, name="", ruleset_fields=dict(used.ruleset_fields))

    def _read_multiattack(self) -> None:
        creature, limiting = self._creature, {"uses", "recharge", "counter", "trigger", "times", "then"}
        free = [
            attack
            for attack in creature.attacks[:MAX_LIST_LENGTH]
            if attack.to_hit is not None and limiting.isdisjoint(attack.ruleset_fields)
        ]
        free = [attack for attack in free if 0 < len(attack.name) < MAX_NAME_LENGTH]  # a name that is cut is not found
        text = next((entry.text for entry in self._entries if base_name(entry.name) in _MULTIATTACK), "")
        if text and apply_multiattack(plain(text), free):
            creature.understood.append(sentences_of(plain(text))[-1][:200])
        elif text:
            creature.guesses.append("its Multiattack is only text, so each attack is made once")


def _save_name(entry: Entry) -> str:
    return f"{split_limits(entry.name)[0][: MAX_NAME_LENGTH - 20]}: save"


def _disagreements(stated: NeutralAttack, described: NeutralAttack) -> Iterator[str]:
    """Yield what the text says, where the source's fields say something else."""
    if None not in (stated.to_hit, described.to_hit) and stated.to_hit != described.to_hit:
        yield f"{described.to_hit:+} to hit"
    if described.dc and stated.dc != described.dc:
        yield f"DC {described.dc}"
    terms = [sorted(re.findall(r"-?\d[\dd]*", each.damage)) for each in (stated, described)]
    if described.damage != "0" and terms[0] != terms[1]:
        yield described.damage


def _attack_name(entry: Entry, attack: NeutralAttack, name: str, number: int) -> str:
    """An option is named for its heading, or else for its `number` among the options."""
    if attack.ruleset_fields.get("trigger") == "after_hit":
        return _save_name(entry)
    option = attack.name if attack.name != name else ""
    option = "" if entry.stated else option or (f"option {number}" if number > 1 else "")
    return f"{name or 'Attack'}: {option}" if option else name


def _says_it_all(text: str, action: Action) -> bool:
    rest = plain(text)
    for words in action.understood:
        rest = rest.replace(words, "", 1)
    has_a_choice = any(re.search(r"[a-z] ?/ ?[a-z]| or ", words) for words in action.understood)
    return not (has_a_choice or _ORDINARY_WORDS.sub("", rest))


def _attack_used_in(text: str, attacks: Sequence[NeutralAttack]) -> NeutralAttack | None:
    """Return the first attack that a text such as `It makes a tail attack` names."""
    if not (verb := re.search(r"\b(?:makes (?:an?|one)|uses) [^.]*", text.lower())):
        return None
    own = (attack for attack in attacks[:MAX_LIST_LENGTH] if "counter" not in attack.ruleset_fields)
    found = [(match.start(), attack) for attack in own if (match := re.search(name_pattern(attack), verb[0]))]
    return min(found, key=lambda pair: pair[0])[1] if found else None
