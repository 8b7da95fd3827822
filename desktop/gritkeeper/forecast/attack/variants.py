"""Lists the matchups that a question puts side by side."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.names import base_name, name_of_group
from gritkeeper.forecast.attack.matchup import Matchup
from gritkeeper.forecast.attack.question import AttackId, Question, are_foes, attacks_of, possible_targets
from gritkeeper.forecast.dials.applying import tuned_request
from gritkeeper.forecast.dials.combatant_dials import statblock_groups
from gritkeeper.forecast.dials.dial import Dial
from gritkeeper.forecast.dials.rule_dials import rule_dials
from gritkeeper.forecast.request import ForecastRequest

Variant = tuple[str, Matchup, Matchup | None]  # its name, and its matchup in the request and in the baseline


def variants_of(question: Question, matchup: Matchup, baseline: ForecastRequest | None) -> Iterator[Variant]:
    """Yield the variants. Of attacks and of targets, the chosen one is first."""
    if question.comparison == "rules":
        yield from _with_other_rules(matchup, baseline)
        return
    counts = Counter[str]()
    for name, variant in _in_one_request(question, matchup):
        counts[name] += 1  # tables and charts know a column by its name
        unique_name = f"{name} ({counts[name]})" if counts[name] > 1 else name
        yield unique_name, variant, variant.under(baseline) if baseline else None


def _in_one_request(question: Question, matchup: Matchup) -> list[tuple[str, Matchup]]:
    fight = matchup.request.fight
    match question.comparison:
        case "attacks":
            attacks = attacks_of(fight, matchup.attacker)
            indexes = sorted(attacks, key=lambda index: index != matchup.attack_index)
            return [(attacks[index].name, replace(matchup, attack_index=index)) for index in indexes]
        case "attackers" if question.others:
            others = (replace(matchup, attacker=who, attack_index=index) for who, index in question.others)
            return [(each.name, each) for each in (matchup, *others)]
        case "attackers":
            return [
                (f"{fight.profiles[each.attacker].name}: {each.attack.name} ({each.attack.damage})", each)
                for each in (matchup, *_first_attacks_of_side(question, matchup))
            ]
        case "defences" if labels := matchup.defences():
            return [(label, replace(matchup, defence=label)) for label in labels]
        case "targets":
            return [
                (name_of_group([fight.profiles[who].name for who in group]), replace(matchup, target=group[0]))
                for group in _unlike_targets(matchup)
            ]
        case "hits":
            big, small = replace(matchup, scale=question.hits), replace(matchup, hits=question.hits)
            return [("One big hit", big), (f"{question.hits} small hits", small)]
    return [(matchup.attack.name, matchup)]


def other_attacks(fight: Fight, question: Question) -> dict[AttackId, Attack]:
    """Return the other attacks that could be made on the target: the attacker's own, its side's, and then the rest.

    Of combatants that share a statblock, only one is listed.
    """
    attacker, target = question.attacker, question.target
    groups = (members for members in statblock_groups(fight) if attacker not in members)
    others = [who for members in groups for who in [each for each in members if each != target][:1]]
    others.sort(key=lambda who: are_foes(fight, attacker, who))
    attacks = {(who, index): each for who in (attacker, *others) for index, each in attacks_of(fight, who).items()}
    return {id_: attack for id_, attack in attacks.items() if id_ != (attacker, question.attack)}


def _first_attacks_of_side(question: Question, matchup: Matchup) -> Iterator[Matchup]:
    """Yield the first attack of each other statblock on the attacker's side."""
    fight, listed = matchup.request.fight, {matchup.attacker}
    for who, index in other_attacks(fight, question):
        if who not in listed and not are_foes(fight, who, matchup.attacker):
            listed.add(who)
            yield replace(matchup, attacker=who, attack_index=index)


def _unlike_targets(matchup: Matchup) -> list[list[int]]:
    """Return all on the target's side, in groups that have the same stats and are in the same state."""
    fight, groups = matchup.request.fight, dict[object, list[int]]()
    for who in sorted(possible_targets(fight, matchup.attacker), key=lambda who: who != matchup.target):
        if not are_foes(fight, who, matchup.target):
            profile = fight.profiles[who]
            key = base_name(profile.name), profile.stats, fight.pools[who], fight.conditions[who]
            groups.setdefault(key, []).append(who)
    return list(groups.values())


def _with_other_rules(matchup: Matchup, baseline: ForecastRequest | None) -> Iterator[Variant]:
    """Yield the rules as they are, and then each other option of each house rule of the target's game."""

    def with_option(original: Matchup | None, dial: Dial, option: int) -> Matchup | None:
        request = tuned_request(original.request, {dial: option}) if original else None
        return replace(original, request=request) if original and request else None

    before = matchup.under(baseline) if baseline else None
    yield "The rules as they are", matchup, before
    for dial in rule_dials(matchup.request, matchup.request.fight.profiles[matchup.target].ruleset):
        for option in range(len(dial.choices) if dial.is_main else 0):
            if option != dial.value and (changed := with_option(matchup, dial, option)):
                yield f"{dial.label}: {dial.text_of(option)}", changed, with_option(before, dial, option)
