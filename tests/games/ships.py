"""A small game in several versions, for the tests of changing and sharing one."""

from gritkeeper.definitions.reading import read_game
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer

STATS = {
    "shield": {"label": "Shield", "kind": "pool", "column": "guard", "refill": "turn", "refill_by": "2"},
    "plating": {"label": "Plating", "kind": "pool", "column": "armor"},
    "hull": {"label": "Hull", "kind": "pool", "column": "health"},
    "resist": {"label": "Resists", "kind": "types"},
}
RESIST, SHIELD, PLATING, HULL = LAYERS = [
    {"kind": "scale", "types": "resist", "by": "1/2"},
    {"kind": "pool", "pool": "shield"},
    {"label": "Plating", "kind": "reduce", "by": "plating", "wear": {"pool": "plating", "when": "exceeded"}},
    {"kind": "pool", "pool": "hull"},
]


def stats(**changed):
    """Return the stats with these keys changed or added. None removes a stat."""
    merged = STATS | {id_: keys if keys is None else STATS.get(id_, {}) | keys for id_, keys in changed.items()}
    return {id_: keys for id_, keys in merged.items() if keys is not None}


WITHOUT_PLATING = {"stats": stats(plating=None), "layers": [RESIST, SHIELD, HULL]}


def ship(**changed):
    return read_game({"id": "ships", "name": "Ships", "health": "hull", "stats": STATS, "layers": LAYERS} | changed)


def ship_profile(table, name, side="enemy", attacks=(), **given):
    fields = {"ruleset": "ships", "name": name, "side": side, "attacks": attacks, "stats": given}
    return table.campaign.rulesets["ships"].profile_model.model_validate(fields)


def add_ship(table, name, **fields):
    newcomer = Newcomer(who=table.fight.order.last_id + 1)
    return table.do(AddCombatants(profile=ship_profile(table, name, **fields), newcomers=(newcomer,)))


def levels(table, name):
    return {id_: value for id_, value in table.ruleset(name).report(table.target(name)).items() if id_ != "dead"}


def stat_line(table, name):
    statblocks = table.campaign.statblocks
    return {**statblocks.bestiary, **statblocks.party}[table.key(name)].summary
