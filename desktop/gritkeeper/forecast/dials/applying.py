"""Sets dials: it makes the command that changes the combatants, and the rules that have the other values."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from itertools import count, cycle, islice, product

from pydantic import ValidationError

from gritkeeper.definitions.reading import read_game
from gritkeeper.domain.commands.roster import AddCombatants, ApplyTuning, EditCombatant, Newcomer
from gritkeeper.domain.fight.state import Fight, Participant, Placement
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.names import base_name
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.reloading import fight_under
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.ruleset.stats import STORED
from gritkeeper.domain.values import MAX_NAME_LENGTH, Refusal
from gritkeeper.forecast.dials.combatant_dials import combatant_dials
from gritkeeper.forecast.dials.dial import HEAD_COUNT, Dial, DialValues
from gritkeeper.forecast.dials.rule_dials import with_usual_dice
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.rulesets import rulesets_under

NOT_ALLOWED = (ValidationError, Refusal)  # what the functions here raise for values that the game does not allow


def tuning_command(fight: Fight, values: DialValues) -> ApplyTuning:
    """Return the command that sets the combatants' dials. A side's dial adds to what any other dial has set."""
    changes = defaultdict[int, dict[object, tuple[Dial, int]]](dict)  # by combatant and path
    sizes = {dial: size for dial, size in values.items() if dial.path == HEAD_COUNT}
    for dial, value in sorted(values.items(), key=lambda item: bool(item[0].shifts)):
        for part in () if dial in sizes else dial.shifts or (dial,):
            for who in part.members:
                _, so_far = changes[who].get(part.path, (part, part.value))
                changes[who][part.path] = part, part.within_limits(so_far + value) if dial.shifts else value
    edited = {who: _changed_profile(fight.profiles[who], list(changes[who].values())) for who in changes}
    removed = dict.fromkeys(who for dial, size in sizes.items() for who in dial.members[size:])
    copied = [who for dial, size in sizes.items() for who in islice(cycle(dial.members), max(0, size - dial.value))]
    return ApplyTuning(
        edits=tuple(EditCombatant(who=who, profile=new) for who, new in edited.items() if new != fight.profiles[who]),
        added=tuple(_copies(fight, fight.profiles | edited, copied)),
        removed=tuple(removed),
    )


def _changed_profile(profile: Profile, changes: list[tuple[Dial, int]]) -> Profile:
    """Make all the changes and only then validate, since a higher Light may be legal only with a higher Heavy."""
    fields = profile.model_dump(mode="json")
    for dial, value in changes:
        dial.write(fields, value)
    return type(profile).model_validate(fields, context=STORED)


def _copies(fight: Fight, profiles: dict[int, Profile], originals: list[int]) -> Iterator[AddCombatants]:
    """Yield the commands that add an unhurt copy of each, which has its original's place in the turn order."""
    taken = {profile.name for profile in profiles.values()}
    for new_id, who in enumerate(originals, fight.order.last_id + 1):
        stem = base_name(profiles[who].name)[: MAX_NAME_LENGTH - 4]
        taken.add(name := next(name for number in count(2) if (name := f"{stem} {number}") not in taken))
        yield _addition(new_id, profiles[who].with_name(name), fight.participants[who])


def _addition(who: int, profile: Profile, participant: Participant) -> AddCombatants:
    return AddCombatants(
        profile=profile,
        newcomers=(Newcomer(who=who, initiative=participant.initiative),),
        number_namesakes=False,
        placement=Placement(**{field: getattr(participant, field) for field in Placement.model_fields}),
    )


def command_between(saved: ForecastRequest, tuned: ForecastRequest) -> ApplyTuning:
    """Return the command that gives the saved fight the tuned one's combatants, once it has the tuned one's rules."""
    before, after = under_rules(saved, tuned.rules).fight.profiles, tuned.fight.profiles
    new_ids = sorted(after.keys() - before.keys())
    edited = (who for who in after if who in before and after[who] != before[who])
    return ApplyTuning(
        edits=tuple(EditCombatant(who=who, profile=after[who]) for who in edited),
        added=tuple(_addition(who, after[who], tuned.fight.participants[who]) for who in new_ids),
        removed=tuple(who for who in before if who not in after),
    )


def _tuned_rules(request: ForecastRequest, values: DialValues) -> CampaignRules:
    """Return the request's rules, with those of the values that belong to them."""
    rules, changes = request.rules, {dial: value for dial, value in values.items() if not dial.members}
    if not changes:
        return rules
    data, rulesets = rules.model_dump(mode="json"), request.rulesets()
    parts = {(str(dial.path[0]), str(dial.path[1])) for dial in changes}
    for part, id_ in parts:  # with what they leave to their defaults, which a dial's path may lead through
        if part == "house":
            data[part][id_] = rulesets[id_].house.model_dump(mode="json")
        elif part == "games":
            data[part][id_] = deepcopy(with_usual_dice(rules.games[id_]))
    for dial, value in changes.items():
        dial.write(data, value)
    for part, id_ in parts:
        if part == "house":
            rulesets[id_].house_model.model_validate(data[part][id_])
        elif part == "games":
            data[part][id_] = read_game(data[part][id_]).to_json()
    return CampaignRules.model_validate(data)


def under_rules(request: ForecastRequest, rules: CampaignRules) -> ForecastRequest:
    if rules is request.rules:
        return request
    return replace(request, rules=rules, fight=fight_under(request.fight, rulesets_under(rules)))


def with_values(request: ForecastRequest, values: DialValues) -> ForecastRequest:
    """Return the request with these values set."""
    request = under_rules(request, _tuned_rules(request, values))
    command = tuning_command(request.fight, values)
    if command.is_empty:
        return request
    tx = FightTransaction(request.fight, request.rulesets())
    command.apply(tx)
    profiles, chosen = tx.fight.profiles, dict(request.chosen_attacks)
    by_attacks = {profiles[who].attacks: index for who, index in chosen.items() if who in profiles}
    for who in profiles.keys() - request.fight.profiles.keys():  # a copy prefers the attack that its original does
        if profiles[who].attacks in by_attacks:
            chosen[who] = by_attacks[profiles[who].attacks]
    return replace(request, fight=tx.fight, chosen_attacks=chosen)


def tuned_request(request: ForecastRequest, values: DialValues) -> ForecastRequest | None:
    """Return the request with these values set, or None if the game does not allow them."""
    with suppress(*NOT_ALLOWED):
        return with_values(request, values)
    return None


def derived_changes(request: ForecastRequest, values: DialValues) -> DialValues:
    """Return the other stats that change with these values, such as a Grit that is worked out from HITS."""
    edits = {dial: value for dial, value in values.items() if dial.path[0] == "stats"}
    if not (edits and (after := tuned_request(request, edits))):
        return {}
    return {
        old: new.value
        for members in dict.fromkeys(dial.members for dial in edits)
        for old, new in product(*(_defences(each, members) for each in (request, after)))
        if new.path == old.path and old not in values and new.value != old.value
    }


def _defences(request: ForecastRequest, members: tuple[int, ...]) -> list[Dial]:
    return [dial for dial in combatant_dials(request, members) if dial.layer]
