"""Turns what a reader returned into a valid statblock, and records what had to be guessed or kept in the notes."""

import re
from base64 import b64decode
from collections.abc import Collection, Container, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, get_args, get_origin

from pydantic import ValidationError

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.character_level import with_level_of, with_one_level
from gritkeeper.domain.damage.notation import NotationError, parse_formula, pierce_of
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.profile import GUESSED_NOTE_PREFIX, MAX_LIST_LENGTH, MAX_TAGS, Profile
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.creature import DAMAGE_TRAITS, Creature, Draft
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.ruleset.stats import STORED
from gritkeeper.domain.statblock import EXTRA_KEYS, Statblock, describe_state
from gritkeeper.domain.validation_messages import ValidationMessage, validation_messages
from gritkeeper.domain.values import MAX_NAME_LENGTH, MAX_NOTES_LENGTH, copy_with, unwrap_type
from gritkeeper.exchange.importer.abilities import AbilityConverter, drop_unknown_names
from gritkeeper.exchange.importer.completion import complete
from gritkeeper.exchange.importer.damage_types import damage_types_in
from gritkeeper.exchange.parsing.cells import field_label
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature, Unread
from gritkeeper.exchange.parsing.labels import CONDITION_IMMUNITIES
from gritkeeper.exchange.parsing.loose_record import LooseRecord, as_text, merge_fields
from gritkeeper.exchange.parsing.read_result import NativeStatblock, Unreadable
from gritkeeper.exchange.parsing.text import compose_accents, quoted
from gritkeeper.rulesets import built_in_rulesets

# A terminal's colour code (`ESC[1m`), a control character other than tab and newline, or half a surrogate pair.
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_FIELD_LABELS = {"armor_class": "AC", "size": "Size", **DAMAGE_TRAITS}
_FIELD_LABELS |= {"condition_immunities": CONDITION_IMMUNITIES, "damage_threshold": "Damage threshold"}


class Converted(NamedTuple):
    statblock: Statblock
    guesses: list[str]
    noted_fields: list[str]  # the labels of the fields that had no place but the notes
    portrait: bytes = b""
    health_dice: str = ""  # each combatant made from a typed line rolls these; the statblock has their average
    unread: Sequence[Unread] = ()


def _clean(text: str) -> str:
    return compose_accents(_UNPRINTABLE.sub("", text)).strip()


def _clean_and_cut(text: str, max_length: int = MAX_NAME_LENGTH) -> str:
    text = _clean(text)
    return text if len(text) <= max_length else text[: max_length - 1] + "…"


def health_label(ruleset: AnyRuleset) -> str:
    if not ruleset.health_stat:
        return ruleset.conversion.health_headings[-1]
    return field_label(ruleset.health_stat, ruleset.stats_model.model_fields[ruleset.health_stat])


def convert_creature(creature: Creature, ruleset: AnyRuleset, campaign_types: Collection[str] = ()) -> Converted:
    if not (name := _clean(creature.name)):
        raise Unreadable("It has no name.")
    if isinstance(creature, ImportedCreature):
        complete(creature, ruleset, campaign_types)
    if creature.health is not None and creature.health < 1:
        raise Unreadable(f"{health_label(ruleset)} is {creature.health}, and must be at least 1.")
    stats = _convert_stats(creature, ruleset)
    unmapped = _unsupported_fields(creature, ruleset)
    merge_fields(unmapped, fields_for_notes(creature, ruleset))
    attacks, rejected_attacks = _convert_attacks(creature, ruleset, stats.guesses)
    if rejected_attacks:
        unmapped["Attack"] = as_text([unmapped.get("Attack"), *rejected_attacks])
    all_tags = (_clean_and_cut(tag) for text in creature.tags for tag in text.split(","))
    tags = list(dict.fromkeys(filter(None, all_tags)))
    traits = [
        {"name": _clean_and_cut(title) or "Trait", "text": _clean_and_cut(text, MAX_NOTES_LENGTH)}
        for title, text in creature.traits
    ]
    abilities: JsonObject = {"stats": stats.fields, "attacks": attacks, "traits": traits[:MAX_LIST_LENGTH]}
    if isinstance(creature, ImportedCreature):
        for index, fields in creature.trait_fields.items():
            traits[index] |= fields
        abilities |= creature.profile_fields
        stats.guesses += drop_unknown_names(abilities)
    merge_fields(unmapped, {"More tags": as_text(tags[MAX_TAGS:]), "More traits": as_text(traits[MAX_LIST_LENGTH:])})
    noted = {label: f"{label}: {text}" for label, text in unmapped.items() if text}
    guessed = f"{GUESSED_NOTE_PREFIX}{'; '.join(stats.guesses)}." if stats.guesses else ""
    notes = "\n".join(filter(None, (*creature.notes, *noted.values(), guessed)))
    if len(notes) > MAX_NOTES_LENGTH or any(len(text) > MAX_NOTES_LENGTH for _, text in creature.traits):
        stats.note_guess(f"text past {MAX_NOTES_LENGTH:,} characters is cut off")
    data = {
        "ruleset": ruleset.id,
        "name": name,
        "side": creature.side,
        "role": _clean_and_cut(creature.role),
        "initiative_bonus": (creature.ability_modifier("DEX") or 0)
        if creature.initiative is None
        else creature.initiative,
        "tags": tags[:MAX_TAGS],
        **abilities,
        "notes": _clean_and_cut(notes, MAX_NOTES_LENGTH),
    }
    try:
        statblock = Statblock(ruleset.profile_model.model_validate(data))
    except ValidationError as error:
        raise _as_unreadable(error, ruleset) from None
    unread = list(dict.fromkeys(creature.unread)) if isinstance(creature, ImportedCreature) else []
    unread += [Unread("An attack", text) for text in rejected_attacks[:MAX_LIST_LENGTH]]
    return Converted(statblock, stats.guesses, list(noted), unread=unread)


def _convert_stats(creature: Creature, ruleset: AnyRuleset) -> Draft:
    stats = Draft(dict(creature.ruleset_fields), list(creature.guesses))
    if not creature.side.is_hazard:
        ruleset.conversion.from_creature(creature, stats)
        if ruleset.conversion.needs_health and ruleset.health_stat not in stats.fields:
            raise Unreadable(f"{health_label(ruleset)} is missing.")
    elif creature.health is not None:
        stats.note_guess(f"a hazard has no health, so {creature.health} is not used")
    return stats


def _unsupported_fields(creature: Creature, ruleset: AnyRuleset) -> dict[str, str]:
    """Return, as text by label, what the ruleset's stats have no place for, and always the abilities."""
    values = {"armor_class": creature.armor_class, "size": creature.size, **creature.damage_traits}
    values |= {"condition_immunities": creature.condition_immunities, "damage_threshold": creature.damage_threshold}
    labels, supported = _FIELD_LABELS, ruleset.conversion.supported_fields
    fields = {labels[name]: as_text(value) for name, value in values.items() if name not in supported}
    fields["Abilities"] = ", ".join(f"{ability} {score}" for ability, score in creature.scores.items())
    if "saves" not in supported:
        fields["Saves"] = ", ".join(f"{ability} {bonus:+}" for ability, bonus in creature.saves.items())
    rolls = ((attack.name, ruleset.conversion.unused_roll(attack)) for attack in creature.attacks[:MAX_LIST_LENGTH])
    return fields | {"Rolls": "; ".join(f"{name} {roll}" for name, roll in rolls if roll)}


def fields_for_notes(creature: Creature, ruleset: AnyRuleset) -> dict[str, str]:
    """Return the unmapped fields, except those that only repeat `qualified_traits` in a game that plays them."""
    supported = ruleset.conversion.supported_fields
    traits = (trait for trait in DAMAGE_TRAITS if {trait, "qualified_traits"} <= set(supported))
    played = {f"{DAMAGE_TRAITS[trait]}, at times" for trait in traits}.intersection(creature.qualified_notes)
    return {label: text for label, text in creature.unmapped_fields.items() if label not in played}


def _convert_attacks(creature: Creature, ruleset: AnyRuleset, guesses: list[str]) -> tuple[list[JsonObject], list[str]]:
    """Return the attacks, and the text of any that are unreadable or past the limit. This adds to `guesses`."""
    attacks: list[JsonObject] = []
    rejected = []
    for attack in creature.attacks:
        try:
            parse_formula(attack.damage)
            fits = len(attacks) < MAX_LIST_LENGTH
        except NotationError:
            fits = False
        if fits:
            name = _clean_and_cut(attack.name) or "Attack"
            draft = Draft({"name": name, "damage": attack.damage, **attack.ruleset_fields}, guesses)
            if not (attack.heals or draft.fields.get("aim") in ("friend", "self")):  # these need no roll, in any game
                ruleset.conversion.from_neutral_attack(creature, attack, draft)
            if (pierce := pierce_of(attack.damage)) and not pierce_of(draft.fields["damage"]):
                draft.fields["damage"] += f" ap {pierce}"
            attacks.append(draft.fields)
        else:
            rejected.append(f"{attack.name} {attack.damage}")
    return attacks, rejected


def convert_native(
    native: NativeStatblock, rulesets: RulesetRegistry, convert_to: str | None, carried: Container[str] = ()
) -> Converted:
    """Validate a statblock in a ruleset's own terms. If `convert_to` names another, its state becomes a note.

    `carried` has the ids of the games that came with it. A campaign exported such a one, so it may have what that
    campaign had kept: a modifier to a stat that the game has lost, say.
    """
    if not isinstance(id_ := native.data["ruleset"], str) or id_ not in rulesets:
        raise Unreadable(f"Its ruleset is {quoted(str(id_))}, and must be one of {', '.join(rulesets)}.")
    ruleset, data = rulesets[id_], dict(native.data)
    known = {*ruleset.profile_model.model_fields, *EXTRA_KEYS}
    unknown = {key: data.pop(key) for key in native.data if key not in known}
    if unmapped := native.unmapped_fields | LooseRecord(unknown).remaining_fields():
        lines = (as_text(data.get("notes")), *(f"{label}: {text}" for label, text in unmapped.items()))
        data["notes"] = _clean_and_cut("\n".join(lines), MAX_NOTES_LENGTH)
    try:
        portrait = b64decode(data.pop("portrait", "") or "", validate=True)
    except (ValueError, TypeError):
        raise Unreadable("Its portrait is not a picture in base64.") from None
    try:
        if id_ not in built_in_rulesets():  # a defined game would set aside a wrong value, and say nothing
            fields = {key: value for key, value in data.items() if key not in EXTRA_KEYS}
            ruleset.profile_model.model_validate(fields, context=STORED if id_ in carried else None)
        statblock = with_one_level(ruleset, Statblock.from_json(data, rulesets))
    except ValidationError as error:
        raise _as_unreadable(error, ruleset) from None
    if statblock.state is not None and not _state_fits_stats(statblock, ruleset):
        raise Unreadable("Its state does not fit its stats.")
    if convert_to is None or convert_to == id_:
        checker = AbilityConverter(statblock.profile, ruleset)
        for attack in statblock.profile.attacks:  # the text is kept, since it may be only a condition's name
            checker.condition_of(attack)
        return Converted(statblock, checker.guesses, list(unmapped), portrait)
    creature = _to_creature(statblock.profile, ruleset)
    AbilityConverter(statblock.profile, rulesets[convert_to]).add_to(creature)
    if statblock.state is not None:
        creature.unmapped_fields["As it was left"] = describe_state(ruleset, statblock.target(ruleset))
        creature.guesses.append("it is unhurt, since damage and conditions are not converted")
    converted = convert_creature(creature, rulesets[convert_to], damage_types_in(statblock))
    profile = copy_with(converted.statblock.profile, rolls_own=statblock.profile.rolls_own)
    result = with_level_of(rulesets[convert_to], replace(statblock, profile=profile, state=None), statblock)
    return converted._replace(statblock=result, portrait=portrait)


def _state_fits_stats(statblock: Statblock, ruleset: AnyRuleset) -> bool:
    """Return whether the ruleset can display the saved state, and all of its values are in range."""
    try:
        target = statblock.target(ruleset)
        ruleset.display.gauges(target)
        for condition in target.conditions:  # one may carry JSON that only its ruleset reads
            ruleset.display.condition_note(target, condition)
        return all(0 <= editable.value <= editable.maximum for editable in ruleset.editable_values(target))
    except (ValueError, IndexError):
        return False


def _to_creature(profile: Profile, ruleset: AnyRuleset) -> ImportedCreature:
    """Return the profile in no game's terms. Its original stats are kept for the notes."""
    creature, original = ImportedCreature(""), []
    if not profile.side.is_hazard:
        creature = ImportedCreature(**vars(ruleset.conversion.to_creature(profile.stats)))
        original.append(as_text(profile.stats.model_dump(mode="json", exclude_defaults=True)))
    for attack in profile.attacks:
        if own := as_text(attack.model_dump(mode="json", exclude=set(Attack.model_fields), exclude_defaults=True)):
            original.append(f"{attack.name}: {own}")
    return replace(
        creature,
        name=profile.name,
        has_own_types=True,
        side=profile.side,
        role=profile.role,
        initiative=profile.initiative_bonus,
        tags=list(profile.tags),
        attacks=[ruleset.conversion.to_neutral_attack(attack) for attack in profile.attacks],
        traits=[(trait.name, trait.text) for trait in profile.traits],
        notes=[profile.notes],
        unmapped_fields=creature.unmapped_fields | {f"In {ruleset.name}": "; ".join(original)},
    )


def _as_unreadable(error: ValidationError, ruleset: AnyRuleset) -> Unreadable:
    messages = validation_messages(error)[:3]
    return Unreadable(" ".join(_with_form_labels(message, ruleset.profile_model) for message in messages))


def _with_form_labels(message: ValidationMessage, type_: Any) -> str:
    """Return the message as a sentence that names its field as the form does: `HITS`, and not `stats.hits`."""
    words = []
    for step in message.path:
        if isinstance(step, int):
            words.append(str(step + 1))
            type_ = unwrap_type(get_args(type_)[0]) if get_origin(type_) is tuple else None
        elif field := getattr(type_, "model_fields", {}).get(step):
            if step != "stats" or len(message.path) == 1:
                words.append(field_label(step, field))
            type_ = unwrap_type(field.annotation)
        else:
            words.append(step)
    return f"{' '.join(words)} {message.text}".rstrip(".") + "."
