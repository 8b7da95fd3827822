"""Lists the dials of one game's rules: its house rules, or the numbers of its definition, and its conditions."""

from collections.abc import Iterator
from typing import Any

from gritkeeper.definitions.editing.references import formula_places, places
from gritkeeper.definitions.names import Path
from gritkeeper.forecast.dials.dial import Dial
from gritkeeper.forecast.dials.finding import dials_in, dice_in, numbers_in, within
from gritkeeper.forecast.request import ForecastRequest

_MAX_MAIN_DIALS = 5  # a definition with more numbers shows none of them until the GM asks
_DICE = ("attack.dice", "saves.dice", "checks.*.dice", "inputs.*.dice", "stats.*.default")
_NUMBERS = (
    *(f"attack.{key}" for key in ("critical_from", "miss_up_to", "critical_up_to", "miss_from")),
    *("stats.*.default", "inputs.*.default", "inputs.*.choices.*"),
)
_PART_NAMES = {"attack": "Roll to hit", "saves": "Saves", "layers": "Layer", "rules": "Rule"}
_NOT_IN_A_FIGHT = ("rests", "states")


def games_in_play(request: ForecastRequest) -> list[str]:
    return list(dict.fromkeys(profile.ruleset for profile in request.fight.profiles.values()))


def rule_dials(request: ForecastRequest, game_id: str) -> list[Dial]:
    ruleset = request.rulesets()[game_id]
    house = dials_in(ruleset.house, ruleset.house, with_choices=True)
    dials = [within(("house", game_id), "", dial._replace(is_main=len(dial.path) == 1)) for dial in house]
    if definition := request.rules.games.get(game_id):
        found = [within(("games", game_id), "", dial) for dial in _definition_dials(with_usual_dice(definition))]
        dials += (dial._replace(is_main=len(found) <= _MAX_MAIN_DIALS) for dial in found)
    for index, kind in enumerate(request.rules.conditions.get(game_id, ())):
        if kind.tick:
            path = ("conditions", game_id, index, "tick")
            dials.append(Dial((), "", f"{kind.name}, damage", path, kind.tick, minimum=0))
    return [dial._replace(group_name=ruleset.name) for dial in sorted(dials, key=lambda dial: not dial.is_main)]


def with_usual_dice(definition: dict[str, Any]) -> dict[str, Any]:
    """Return a definition's JSON with the dice that its rolls leave unsaid, so that a dial has a text to change."""
    rolls = {key: {"dice": "1d20"} | definition[key] for key in ("attack", "saves") if definition.get(key)}
    checks = {id_: {"dice": "1d20"} | check for id_, check in definition.get("checks", {}).items()}
    return definition | rolls | ({"checks": checks} if checks else {})


def _definition_dials(data: dict[str, Any]) -> Iterator[Dial]:
    for path, holder in formula_places(data):
        if path[0] not in _NOT_IN_A_FIGHT and path[-1] != "shown_if":
            yield from (within(path, _place_name(data, path), dial) for dial in numbers_in(str(holder[path[-1]])))
    for path, holder in places(data, *_DICE):
        if isinstance(text := holder[path[-1]], str) and not holder.get("stat"):
            yield from (within(path, _place_name(data, path[:-1]), dial) for dial in dice_in(text))
    for path, holder in places(data, *_NUMBERS):
        if type(value := holder[path[-1]]) is int:
            yield Dial((), "", _place_name(data, path), path, value)


def _place_name(data: dict[str, Any], path: Path) -> str:
    """Return words such as "Death save, against"."""
    table, *keys = path
    name = _PART_NAMES.get(str(table), str(table).capitalize())
    if keys and isinstance(entry := data[str(table)][keys[0]] if table not in ("attack", "saves") else None, dict):
        key, *keys = keys
        name = entry.get("label") or (f"{name} {key + 1}" if isinstance(key, int) else key.capitalize())
    words = " ".join(str(key + 1) if isinstance(key, int) else key.replace("_", " ") for key in keys)
    return f"{name}, {words}" if words else name
