"""Turns what a reader found into a statblock of the campaign's, and says what that took."""

import re
from base64 import b64decode
from dataclasses import replace
from typing import Any, NamedTuple, get_args, get_origin

from pydantic import ValidationError

from gritkeeper.domain.damage.notation import NotationError, parse
from gritkeeper.domain.fight.records import Json
from gritkeeper.domain.profile import GUESSED, MAX_LISTED, MAX_TAGS, Attack
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.creature import DAMAGE_TRAITS, Creature, Draft
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.validation_messages import ValidationMessage, validation_messages
from gritkeeper.domain.values import MAX_NAME_LENGTH, MAX_NOTES_LENGTH, copy_with, unwrap_type
from gritkeeper.exchange.parsing.cells import label_of
from gritkeeper.exchange.parsing.loose_record import LooseRecord, in_words
from gritkeeper.exchange.parsing.read_result import Ours, Unreadable, composed, quoted
from gritkeeper.rulesets import built_in_rulesets

_UNPRINTABLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")


class Adopted(NamedTuple):
    statblock: Statblock
    guesses: list[str]
    noted: list[str]  # the fields that are kept in its notes
    portrait: bytes = b""


def _clean(text: str) -> str:
    return composed(_UNPRINTABLE.sub("", text)).strip()


def _cut(text: str, most: int) -> str:
    return text if len(text := _clean(text)) <= most else text[: most - 1] + "…"


def adopt(creature: Creature, ruleset: AnyRuleset) -> Adopted:
    if not (name := _clean(creature.name)):
        raise Unreadable("It has no name.")
    if creature.health is not None and creature.health < 1:
        raise Unreadable(f"{health_label(ruleset)} is {creature.health}, and must be at least 1.")
    stats = Draft(dict(creature.own), list(creature.guesses))
    ruleset.conversion.from_creature(creature, stats)
    if ruleset.health_stat not in stats.fields:
        raise Unreadable(f"{health_label(ruleset)} is missing.")
    strays = _without_a_place(creature, ruleset) | creature.unmapped_fields
    attacks = _attacks(creature, ruleset, stats.guesses, strays)
    tags = list(dict.fromkeys(_cut(tag, MAX_NAME_LENGTH) for each in creature.tags for tag in each.split(",")))
    tags = list(filter(None, tags))
    traits = [
        {"name": _cut(n, MAX_NAME_LENGTH) or "Trait", "text": _cut(t, MAX_NOTES_LENGTH)} for n, t in creature.traits
    ]
    strays["More tags"], strays["More traits"] = in_words(tags[MAX_TAGS:]), in_words(traits[MAX_LISTED:])
    strays = {label: text for label, text in strays.items() if text}
    guessed = [f"{GUESSED}{'; '.join(stats.guesses)}."] * bool(stats.guesses)
    notes = "\n".join(
        filter(None, (*creature.notes, *(f"{label}: {text}" for label, text in strays.items()), *guessed))
    )
    if len(notes) > MAX_NOTES_LENGTH or any(len(text) > MAX_NOTES_LENGTH for _, text in creature.traits):
        stats.admit(f"text past {MAX_NOTES_LENGTH:,} characters is cut off")
    data = {
        "ruleset": ruleset.id,
        "name": name,
        "side": creature.side,
        "role": _cut(creature.role, MAX_NAME_LENGTH),
        "stats": stats.fields,
        "initiative_bonus": (creature.modifier("DEX") or 0) if creature.initiative is None else creature.initiative,
        "tags": tags[:MAX_TAGS],
        "attacks": attacks,
        "traits": traits[:MAX_LISTED],
        "notes": _cut(notes, MAX_NOTES_LENGTH),
    }
    return Adopted(_validated(data), stats.guesses, list(strays))


def health_label(ruleset: AnyRuleset) -> str:
    name = ruleset.health_stat
    return label_of(name, ruleset.stats_model.model_fields[name])


def _without_a_place(creature: Creature, ruleset: AnyRuleset) -> dict[str, str]:
    facts = {"armor_class": ("AC", creature.armor_class), "size": ("Size", creature.size)}
    facts |= {leaning: (DAMAGE_TRAITS[leaning], in_words(types)) for leaning, types in creature.damage_traits.items()}
    strays = {
        label: in_words(fact)
        for name, (label, fact) in facts.items()
        if name not in ruleset.conversion.supported_fields
    }
    strays["Abilities"] = ", ".join(f"{ability} {score}" for ability, score in creature.scores.items())
    strays["Saves"] = ", ".join(f"{ability} {bonus:+}" for ability, bonus in creature.saves.items())
    return strays


def _attacks(creature: Creature, ruleset: AnyRuleset, guesses: list[str], strays: dict[str, str]) -> list[Json]:
    attacks: list[Json] = []
    unfit = []
    for assault in creature.attacks:
        try:
            parse(assault.damage)
            fits = len(attacks) < MAX_LISTED
        except NotationError:
            fits = False
        if fits:
            name = _cut(assault.name, MAX_NAME_LENGTH) or "Attack"
            attack = Draft({"name": name, "damage": assault.damage, **assault.own}, guesses)
            if not assault.heals:  # healing has no roll to hit, in any game
                ruleset.conversion.from_neutral_attack(creature, assault, attack)
            attacks.append(attack.fields)
        else:
            unfit.append(f"{assault.name} {assault.damage}")
    if unfit:
        strays["Attack"] = in_words([strays.get("Attack"), *unfit])
    return attacks


def take_over(ours: Ours, rulesets: RulesetRegistry, into: str | None) -> Adopted:
    """It keeps its ruleset, unless it is to go `into` another."""
    data = dict(ours.data)
    if not isinstance(id_ := data["ruleset"], str) or id_ not in built_in_rulesets():
        raise Unreadable(f"Its ruleset is {quoted(str(id_))}, and must be one of {', '.join(built_in_rulesets())}.")
    ruleset = rulesets[id_]
    known = {*ruleset.profile_model.model_fields, "state", "absent"}
    strays = ours.strays | LooseRecord({key: data.pop(key) for key in list(data) if key not in known}).rest()
    if strays:
        lines = (in_words(data.get("notes")), *(f"{label}: {text}" for label, text in strays.items()))
        data["notes"] = _cut("\n".join(lines), MAX_NOTES_LENGTH)
    try:
        portrait = b64decode(data.pop("portrait", "") or "", validate=True)
    except (ValueError, TypeError):
        raise Unreadable("Its portrait is not a picture in base64.") from None
    statblock = _validated(data)
    _must_fit(statblock, ruleset)
    if into in (None, id_):
        return Adopted(statblock, [], list(strays), portrait)
    converted = adopt(_neutral(statblock, ruleset), rulesets[into or id_])
    profile = copy_with(converted.statblock.profile, rolls_own=statblock.profile.rolls_own)
    return converted._replace(statblock=Statblock(profile, absent=statblock.absent), portrait=portrait)


def _must_fit(statblock: Statblock, ruleset: AnyRuleset) -> None:
    if statblock.state is not None:
        try:
            target = statblock.target(ruleset)
            ruleset.display.gauges(target)
            for condition in target.conditions:  # one may carry JSON that only its ruleset reads
                ruleset.display.condition_note(target, condition)
            fits = all(0 <= dial.value <= dial.maximum for dial in ruleset.editable_values(target))
        except (ValueError, IndexError):
            fits = False
        if not fits:
            raise Unreadable("Its state does not fit its stats.")


def _neutral(statblock: Statblock, ruleset: AnyRuleset) -> Creature:
    profile = statblock.profile
    stats = in_words(profile.stats.model_dump(mode="json", exclude_defaults=True))
    shared = set(Attack.model_fields)
    attacks = [
        (each.name, in_words(each.model_dump(mode="json", exclude=shared, exclude_defaults=True)))
        for each in profile.attacks
    ]
    return replace(
        ruleset.conversion.to_creature(profile.stats),
        name=profile.name,
        side=profile.side,
        role=profile.role,
        initiative=profile.initiative_bonus,
        tags=list(profile.tags),
        attacks=[
            replace(ruleset.conversion.to_neutral_attack(each), own={"condition": each.condition})
            for each in profile.attacks
        ],
        traits=[(trait.name, trait.text) for trait in profile.traits],
        notes=[profile.notes],
        unmapped_fields={f"In {ruleset.name}": "; ".join((stats, *(f"{name}: {own}" for name, own in attacks if own)))},
    )


def _validated(data: Json) -> Statblock:
    try:
        return Statblock.from_json(data, built_in_rulesets())
    except ValidationError as error:
        model = built_in_rulesets()[data["ruleset"]].profile_model
        raise Unreadable(
            " ".join(f"{_in_our_words(each, model)}." for each in validation_messages(error)[:3])
        ) from None


def _in_our_words(complaint: ValidationMessage, kind: Any) -> str:
    words = []
    for step in complaint.path:
        if isinstance(step, int):
            words.append(str(step + 1))
            kind = unwrap_type(get_args(kind)[0]) if get_origin(kind) is tuple else None
        elif field := getattr(kind, "model_fields", {}).get(step):
            words += [label_of(step, field)] * (step != "stats" or len(complaint.path) == 1)
            kind = unwrap_type(field.annotation)
        else:
            words.append(step)
    return f"{' '.join(words)} {complaint.text}".rstrip(".")
