"""Splits a formula that is true or false into its clauses, and offers common clauses and amounts in plain words."""

import re
from collections.abc import Iterable

from gritkeeper.definitions.model import Game, label_of
from gritkeeper.definitions.names import (
    ATTACKER_PREFIX,
    IS_DOWN,
    MARGIN,
    RANGED,
    ROLL,
    Path,
    amount_label,
    condition_names,
    expressions_of,
    names_at,
)
from gritkeeper.definitions.wording import layer_label

_BRACKET_OR_KEYWORD = re.compile(r"[()]|\b(?:and|or|if)\b")
_COMPARISON = re.compile(r"(\w+) *([<>]=?) *(.*)")
COMPARISONS = {">=": "reaches", ">": "is above", "<": "is under", "<=": "is at most"}
Offers = dict[str, str]  # the words for each formula


def _outer_keywords(text: str) -> list[re.Match[str]]:
    depth, found = 0, []
    for token in _BRACKET_OR_KEYWORD.finditer(text):
        depth += (token[0] == "(") - (token[0] == ")")
        if depth == 0 and token[0].isalpha():
            found.append(token)
    return found


def _without_outer_brackets(text: str) -> str:
    depth = 0
    for character in text[:-1]:
        depth += (character == "(") - (character == ")")
        if depth <= 0:
            return text
    return text[1:-1].strip() if len(text) > 1 and text.endswith(")") else text


def split_clauses(text: str | None, joiner: str = "") -> tuple[str, list[str]]:
    """Return "and" or "or", and the clauses that it joins. Given a joiner, split at that one only."""
    text = (text or "").strip()
    keywords = _outer_keywords(text)
    words = {token[0] for token in keywords}
    joiner = joiner or ("or" if "or" in words else "and")
    if "if" in words or (joiner == "and" and "or" in words):
        return joiner, [text]
    cuts = [0, *(edge for token in keywords if token[0] == joiner for edge in token.span()), len(text)]
    parts = (text[start:end].strip() for start, end in zip(cuts[::2], cuts[1::2], strict=True))
    return joiner, [_without_outer_brackets(part) for part in parts if part]


def join_clauses(joiner: str, clauses: Iterable[str]) -> str | None:
    given = [clause.strip() for clause in clauses if clause.strip()]
    return f" {joiner} ".join(f"({each})" if given[1:] and _outer_keywords(each) else each for each in given) or None


def runs_out(pool: str) -> str:
    return f"{pool} <= 0 and {pool}_before > 0"


def _input_clauses(game: Game) -> Offers:
    offers: Offers = {}
    for id_, each in game.inputs.items():
        label = label_of(id_, each)
        if each.kind == "switch":
            offers |= {f"not {id_}": f"the hit is not marked {label}", id_: f"the hit is marked {label}"}
        offers |= {f"{id_} == {number}": f"{label} is {choice}" for choice, number in each.choices.items()}
    return offers


def _hit_clauses(game: Game, is_layer: bool) -> Offers:
    offers = {"not tick": "it is not a tick, such as Burning", "tick": "it is a tick, such as Burning"}
    offers["pierce == 0"] = "the hit has no pierce"
    if not is_layer:
        offers["damage > 0"] = "some damage is left past the last layer"
    if game.attack and MARGIN not in game.stats:
        offers |= {f"{MARGIN} >= {by}": f"the roll to hit succeeds by {by} or more" for by in (4, 5, 10)}
    return offers


def damage_subjects(game: Game, path: Path, moment: str = "") -> dict[str | int, str]:
    """Return the amounts of damage that a clause here may compare, each by its name or by the layer that it is past."""
    if path[0] == "layers":
        return {"damage": "the damage here…", "dealt": "the damage dealt, before any layer…"}
    if moment != "hit":
        return {}
    subjects: dict[str | int, str] = {"dealt": "the damage dealt, before any layer…"}
    for index, layer in enumerate(game.layers[:-1]):
        subjects[index] = f"the damage that gets past {layer_label(game, layer)}…"
    return subjects


def number_met_after(game: Game, subject: str | int) -> str:
    """Return what an amount of damage is most likely to be compared with: the next layer's number, or else 1."""
    following = game.layers[subject + 1 : subject + 2] if isinstance(subject, int) else ()
    names = (name for _, expression in expressions_of(following) for name in expression.names)
    return next((name for name in names if name in stat_amounts(game)), "1")


def split_comparison(clause: str) -> tuple[str, str, str] | None:
    """Return the name, the sign and the value of a clause such as `dealt >= toughness`."""
    match = _COMPARISON.fullmatch(clause)
    return (match[1], match[2], match[3]) if match else None


def clauses_at(game: Game, path: Path, moment: str = "") -> dict[str, Offers]:
    """Return the clauses that suit the formula at this path, by their headings. For a rule, `moment` is its `on`."""
    known, is_layer = names_at(game, path), path[0] == "layers"
    of_hit = _input_clauses(game) if is_layer or moment == "hit" or path[0] == "attack" else {}
    if is_layer or moment == "hit":
        of_hit |= _hit_clauses(game, is_layer)
    groups = {"The hit": of_hit, "The rest": {id_: known[id_] for id_ in game.rests if moment == "rest"}}
    if path[0] == "checks" and ROLL in known:
        groups["The roll"] = {f"{ROLL} == {face}": f"the dice show {face}" for face in (1, 20)}
    for id_, stat in game.pools.items():
        offers = _pool_clauses(id_, amount_label(game, id_), stat.floor.text != "0", moment == "hit")
        groups.setdefault(game.stat_label(id_), {}).update(offers)
    own = groups.setdefault("The combatant", {})
    for id_ in (id_ for id_, stat in game.stats.items() if stat.kind == "switch"):
        own |= {id_: f"it has {game.stat_label(id_)}", f"not {id_}": f"it does not have {game.stat_label(id_)}"}
    own |= {"is_party": "it is in the party", "not is_party": "it is not in the party"}
    conditions = condition_names(game)
    for name, words in sorted(known.items()):
        if name in conditions:
            headings = "Conditions that it has", "Conditions that it lacks"
        elif name.removeprefix(ATTACKER_PREFIX) in conditions:
            headings = "Conditions that the attacker has", "Conditions that the attacker lacks"
        elif name in (RANGED, IS_DOWN) and name not in game.stats | game.inputs:
            headings = ("The hit", "The hit") if name == RANGED else ("The combatant", "The combatant")
        else:
            continue
        groups.setdefault(headings[0], {})[name] = words
        groups.setdefault(headings[1], {})[f"not {name}"] = words.replace(" is ", " is not ", 1)
    return {heading: offers for heading, offers in groups.items() if offers}


def _pool_clauses(pool: str, label: str, goes_below_0: bool, is_after_hit: bool) -> Offers:
    offers = {f"{pool} <= 0": f"{label} is at 0", f"{pool} > 0": f"{label} is above 0"}
    offers |= {f"2 * {pool} <= {pool}_max": f"{label} is at half or less", f"{pool} >= {pool}_max": f"{label} is full"}
    if goes_below_0:
        offers[f"{pool} <= floor(-{pool}_max / 2)"] = f"{label} is at minus half its maximum"
        offers[f"{pool} <= -{pool}_max"] = f"{label} is at minus its maximum"
    if is_after_hit:
        offers[f"{pool} < {pool}_before"] = f"the hit lowers {label}"
        offers[f"2 * ({pool}_before - {pool}) >= {pool}_max"] = f"the hit takes half of the maximum {label}"
        offers[f"{pool}_before > 0"] = f"{label} was above 0 before the hit"
        offers[f"{pool}_before <= 0"] = f"{label} was at 0 before the hit"
    return offers


def stat_amounts(game: Game) -> Offers:
    return {id_: game.stat_label(id_) for id_, stat in game.stats.items() if stat.kind in ("number", "pool")}


def new_levels(game: Game, pool: str, is_after_hit: bool) -> Offers:
    """Return what a rule commonly sets a pool to."""
    offers = {f"{pool} + 1": "goes up by 1", f"{pool} - 1": "goes down by 1"}
    offers |= {f"{pool}_max": "is full", "0": "is 0", "1": "is 1"}
    stat = game.stats.get(pool)
    if stat and stat.shows_taken:
        taken = {f"{pool} - 1": "1 more is taken", f"{pool} + 1": "1 is healed"}
        return taken | {f"{pool}_max": "all are healed", "0": "all are taken", "1": "1 is left"}
    if is_after_hit:
        offers[f"{pool} + dealt"] = "goes up by the damage dealt"
        offers[f"{pool} + damage"] = "goes up by what is left past the last layer"
    for id_, stat in game.stats.items():
        if stat.kind == "number":
            offers[f"{pool} + {id_}"] = f"goes up by {game.stat_label(id_)}"
    return offers
