"""What follows from an edit without being asked for: the list of conditions, and the order of the stats."""

from collections.abc import Iterator

from gritkeeper.definitions.checking import Problem
from gritkeeper.definitions.editing.references import Json, all_uses, given_conditions
from gritkeeper.definitions.model import MAX_CONDITIONS, Game
from gritkeeper.definitions.names import ATTACKER_PREFIX, Path, condition_key, names_given_by, order_met
from gritkeeper.domain.values import MAX_NAME_LENGTH


def _given_names(data: Json) -> dict[Path, str]:
    """Return the name of each condition that the game gives, by the path of its text."""
    known = {kind.get("name", "").lower(): kind for kind in data.get("conditions", ())}
    names = {}
    for path, text in given_conditions(data):
        candidates = names_given_by(text)
        tagged = candidates[0].rpartition(" ")[0]
        candidates += (tagged,) if known.get(tagged.lower(), {}).get("needs") == "tag" else ()
        names[path] = next((name for name in (text, *candidates) if name.lower() in known), candidates[-1])
    return {path: name for path, name in names.items() if 0 < len(name) <= MAX_NAME_LENGTH}


def _is_listed(data: Json, name: str) -> bool:
    return any(kind.get("name", "").lower() == name.lower() for kind in data["conditions"])


def advice_on_unlisted(data: Json) -> Iterator[Problem]:
    for path, name in _given_names(data).items() if "conditions" in data else ():
        if not _is_listed(data, name):
            field = path[:-1] if isinstance(path[-1], int) else path
            yield Problem(field, f"{name} is not under Conditions, so the players will not see it.")


def list_given_conditions(before: Json, data: Json, added: set[str]) -> None:
    """List each condition that has just come to be given. Unlist those so `added` that nothing needs any more.

    A name is typed a letter at a time, and only its last spelling is to stay.
    """
    texts_before, texts = ([text for _, text in given_conditions(each)] for each in (before, data))
    if "conditions" not in data or texts == texts_before:
        return
    used = {name.removeprefix(ATTACKER_PREFIX) for _, names in all_uses(data) for name in names}
    given, given_before = _given_names(data).values(), _given_names(before).values()
    needed = {name.lower() for name in given}
    unneeded = [{"name": name} for name in added if name.lower() not in needed and condition_key(name) not in used]
    added -= {kind["name"] for kind in unneeded if kind in data["conditions"]}
    kinds = data["conditions"] = [kind for kind in data["conditions"] if kind not in unneeded]
    for name in given:
        if not (_is_listed(data, name) or name in given_before) and len(kinds) < MAX_CONDITIONS:
            kinds.append({"name": name})
            added.add(name)


def _in_order_met(game: Game) -> list[str]:
    """Return the ids of the stats, with those that a hit meets sorted among their own places."""
    met = order_met(game, [id_ for id_, stat in game.stats.items() if stat.kind in ("number", "pool")])
    next_met = iter(met)
    return [next(next_met) if id_ in met else id_ for id_ in game.stats]


def stats_in_step(old: Game, new: Game) -> list[str]:
    """Return the order for the new game's stats. It follows a change to the stack, unless the GM has chosen another."""
    follows = (old.layers, old.attack) != (new.layers, new.attack) and _in_order_met(old) == list(old.stats)
    return _in_order_met(new) if follows else list(new.stats)
