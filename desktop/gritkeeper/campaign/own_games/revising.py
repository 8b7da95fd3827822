"""Works out the rules that have a game added, changed or removed. It needs no campaign, so a worker can run it."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count

from gritkeeper.campaign.default_rules import default_conditions
from gritkeeper.campaign.games.shipped import SHIPPED_GAMES
from gritkeeper.definitions.model import MAX_ENTRIES, Game
from gritkeeper.definitions.names import condition_names, names_used_in
from gritkeeper.definitions.reading import GameError, game_from_text, game_text, read_game
from gritkeeper.domain.damage.hit import MAX_TYPES
from gritkeeper.domain.ruleset.campaign_rules import MAX_GAMES, CampaignRules
from gritkeeper.domain.ruleset.conditions import ConditionKind
from gritkeeper.domain.values import MAX_NAME_LENGTH, Refusal, copy_with
from gritkeeper.rulesets import built_in_rulesets

_MAX_ID_STEM, _MAX_NAME_STEM = 50, MAX_NAME_LENGTH - 4  # these leave room for a number


def _stored_game(rules: CampaignRules, id_: str) -> Game:
    return game_from_text(game_text(rules.games[id_]))


def definition_in(rules: CampaignRules, id_: str) -> Game:
    """Return the game with the conditions that the campaign now has for it, and any others that its formulas name."""
    stored = _stored_game(rules, id_)
    game = copy_with(stored, conditions=rules.conditions[id_])
    used = {name.removeprefix("attacker_") for name in names_used_in(stored)} - condition_names(game).keys()
    missing = {name for key, name in condition_names(stored).items() if key in used}
    needed = (kind for kind in stored.conditions or () if (kind.rule or kind.name) in missing)
    return copy_with(game, conditions=(*rules.conditions[id_], *needed))


def catalogue_of(game: Game) -> tuple[ConditionKind, ...]:
    if game.conditions is not None:
        return game.conditions
    return tuple(map(ConditionKind.model_validate, default_conditions(game.id, {game.id: {}})))


def _content(game: Game) -> str:
    """Return all of the game that decides how it plays and reads, but its name."""
    stats = {id_: copy_with(stat, formerly=()) for id_, stat in game.stats.items()}
    bare = copy_with(game, id="", name="", formerly=(), stats=stats, conditions=catalogue_of(game))
    return game_text(bare.to_json())


def has_game(rules: CampaignRules, game: Game) -> bool:
    """Return whether the rules have this very game. Its name may differ, since an import may have had to number it."""
    return game.id in rules.games and _content(definition_in(rules, game.id)) == _content(game)


def _other_names(rules: CampaignRules, id_: str) -> set[str]:
    built_in = (name for ruleset in built_in_rulesets().values() for name in (ruleset.name, ruleset.full_name))
    defined = (str(data.get("name") or other) for other, data in rules.games.items() if other != id_)
    return {name.casefold() for name in (*built_in, *defined)}


def _numbered(text: str, stem: str) -> Iterator[str]:
    yield text
    yield from (f"{stem}{number}" for number in count(2))


def free_id(rules: CampaignRules, name: str) -> str:
    stem = "-".join(re.findall(r"[^\W_]+", name.casefold()))[:_MAX_ID_STEM].rstrip("-") or "game"
    taken = {*built_in_rulesets(), *SHIPPED_GAMES, *rules.games}
    return next(id_ for id_ in _numbered(stem, f"{stem}-") if id_ not in taken)


def free_name(rules: CampaignRules, name: str, except_for: str = "") -> str:
    taken = _other_names(rules, except_for)
    return next(each for each in _numbered(name, f"{name[:_MAX_NAME_STEM]} ") if each.casefold() not in taken)


def with_free_name(rules: CampaignRules, game: Game) -> Game:
    name = free_name(rules, game.title, except_for=game.id)
    return game if name == game.title else copy_with(game, name=name)


def separate_copy(rules: CampaignRules, game: Game) -> Game:
    """Return the game under an id and a name of its own, or the copy of it that the rules have already."""
    content = _content(game)
    for id_ in rules.games:
        if _content(existing := definition_in(rules, id_)) == content:
            return existing
    return copy_with(game, id=free_id(rules, game.id), name=free_name(rules, game.title), formerly=())


def _former_labels(old_label: str, label: str, *earlier: str) -> tuple[str, ...]:
    return tuple(each for each in dict.fromkeys((*earlier, old_label)) if each != label)[-MAX_ENTRIES:]


def _with_former_labels(old: Game, game: Game) -> Game:
    stats = dict(game.stats)
    for id_ in stats.keys() & old.stats.keys():
        earlier = (*old.stats[id_].formerly, *stats[id_].formerly)
        stats[id_] = copy_with(stats[id_], formerly=_former_labels(old.stat_label(id_), game.stat_label(id_), *earlier))
    names = _former_labels(old.title, game.title, *old.formerly, *game.formerly)
    return copy_with(game, stats=stats, formerly=names)


def rules_with_game(rules: CampaignRules, game: Game) -> CampaignRules:
    """Return the rules with this game added or replaced. Raise Refusal if it is not valid, or has no room."""
    id_, catalogue, initiative = game.id, catalogue_of(game), rules.initiative
    if id_ in built_in_rulesets():
        raise Refusal(f"The id {id_} is that of a built-in game.")
    if game.title.casefold() in _other_names(rules, id_):
        raise Refusal(f"The campaign already has a game named {game.title}.", "name")
    if id_ not in rules.games and len(rules.games) >= MAX_GAMES:
        raise Refusal(f"A campaign has {MAX_GAMES} games of its own at most.")
    old = _stored_game(rules, id_) if id_ in rules.games else None
    if old:
        game = _with_former_labels(old, game)
        if catalogue == rules.conditions[id_]:  # so that the catalogue can still be reset to what the game came with
            with suppress(GameError):
                game = read_game(copy_with(game, conditions=old.conditions).to_json())
        if id_ == rules.ruleset and game.initiative != old.initiative:
            initiative = game.initiative or initiative
    data = read_game(game.to_json()).to_json()
    if old and json.dumps(data) == json.dumps(old.to_json()):
        data = rules.games[id_]
    games, conditions = rules.games | {id_: data}, rules.conditions | {id_: catalogue}
    return copy_with(rules, games=games, house=rules.house | {id_: {}}, conditions=conditions, initiative=initiative)


def rules_with_default_game(rules: CampaignRules, id_: str) -> CampaignRules:
    """Return the rules that use a game for new combatants, with its initiative. Its damage types come first."""
    game = _stored_game(rules, id_)
    types = tuple(dict.fromkeys((*game.damage_types, *rules.damage_types)))
    types = types if len(types) <= MAX_TYPES else rules.damage_types
    return copy_with(rules, ruleset=id_, initiative=game.initiative or rules.initiative, damage_types=types)


def rules_without_game(rules: CampaignRules, id_: str) -> CampaignRules:
    parts: dict[str, Mapping[str, object]] = {
        "games": rules.games,
        "house": rules.house,
        "conditions": rules.conditions,
    }
    return copy_with(rules, **{key: {each: part[each] for each in part if each != id_} for key, part in parts.items()})
