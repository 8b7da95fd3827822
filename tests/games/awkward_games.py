"""Definitions that strain the window and paper, and helpers that put any game into a campaign and its fight."""

from gritkeeper.campaign.games.shipped import shipped_definition
from gritkeeper.definitions.reading import read_game
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer

LONG = "<b>Bold</b> & " + "very long " * 8 + "label"
HP_LAYER = {"kind": "pool", "pool": "hp"}


def pool(label, column=None, **options):
    return {"label": label, "kind": "pool", **({"column": column} if column else {}), **options}


def game(id_, stats, layers=(), **parts):
    stats = {"hp": pool("HP", "health")} | stats
    return {"id": id_, "name": id_.title(), "health": "hp", "stats": stats, "layers": [*layers, HP_LAYER], **parts}


INPUTS = game(
    "inputs",
    {"def": {"label": "Def"}, "slots": pool("Slots", "guard", boxes=True, default=2)},
    [
        {"kind": "add", "label": "Extras", "by": "range + luck + where + (5 if emp else 0)"},
        {"kind": "reduce", "by": "def"},
        {"kind": "reduce", "label": "Slot", "by": "1", "when": "spend and slots > 0", "wear": {"pool": "slots"}},
    ],
    inputs={
        "emp": {"label": "EMP", "kind": "switch"},
        "range": {"label": "Range"},
        "luck": {"label": "Luck", "kind": "die", "dice": "1d6"},
        "where": {"label": "Where", "kind": "choice", "choices": {"Body": 0, "Head": 10}},
        "spend": {"label": "Spend a slot", "kind": "switch", "asked": "target", "when": "slots > 0", "default": True},
    },
)
DEPTHS = game(  # a negative floor, pools that count up, counters and secrets
    "depths",
    {
        "hp": pool("HP", "health", floor="-10"),
        "wounds": pool("Wounds", "health", max="3", start="empty"),
        "ward": pool("Ward", "guard", secret=True, default=2),
        "plate": pool("Plate", "armor", floor="-2", default=1),
        "heat": pool("Heat", max="6", start="empty", secret=True),
        "ammo": pool("Ammo", default=4),
        "tough": {"label": "Tough", "kind": "switch", "default": True},
        "resist": {"label": "Resists", "kind": "types", "default": ["fire"]},
        "weak": {"label": "Weak to", "kind": "table"},
    },
    [
        {"kind": "scale", "types": "resist", "by": "1/2"},
        {"kind": "add", "table": "weak"},
        {"kind": "pool", "pool": "ward"},
        {"kind": "reduce", "by": "plate", "wear": {"pool": "plate"}},
    ],
    down="hp <= -10",
    states={"Overheated": "heat >= 2", "Reeling": "hp <= 0"},
    rules=[{"on": "hit", "if": "hp < hp_before", "set": {"heat": "heat + 1", "wounds": "wounds + (hp < 0)"}}],
)
CROWDED = game(  # every limit at once, with labels that are long, look like HTML, or are in another script
    "crowded",
    {f"shield{n}": pool(LONG if n == 0 else f"護盾 {n}", "guard", default=n + 1) for n in range(6)}
    | {f"plate{n}": pool(LONG if n == 0 else f"Броня {n}", "armor", default=n + 1) for n in range(3)}
    | {"vast": pool("Vast", "health", default=1_000_000), "none": pool("None", "health", max="0")}
    | {"count": pool(LONG, max="30", start="empty"), "flag": {"label": LONG, "kind": "switch"}}
    | {f"n{n}": {"label": LONG if n == 0 else f"Number {n}", "default": n} for n in range(26)},
    [{"kind": "pool", "pool": f"shield{n}"} for n in range(6)]
    + [{"kind": "reduce", "by": "plate0", "wear": {"pool": "plate0"}}],
    inputs={f"m{n}": {"label": LONG, "kind": "switch"} for n in range(2)}
    | {f"a{n}": {"label": LONG, "asked": "target" if n % 2 else "attacker"} for n in range(8)},
    states={LONG: "count > 0"},
    rules=[
        {"on": "hit", "label": f"Rule {n}", "if": f"dealt > {n * 9}", "set": {"count": "count + 1"}} for n in range(40)
    ],
)
FIXED = game("fixed", {"hp": pool("HP", "health", max="3")})  # no stat decides its health


def add_games(table, *definitions):
    """Put each game, given as its JSON or as the id of a shipped one, into the campaign."""
    for definition in definitions:
        table.campaign.games.save(
            read_game(shipped_definition(definition) if isinstance(definition, str) else definition)
        )


def profile_in(table, game_id, name, side="enemy", attacks=(), fields=None, **stats):
    data = {"ruleset": game_id, "name": name, "side": side, "attacks": attacks, "stats": stats, **(fields or {})}
    return table.campaign.rulesets[game_id].profile_model.model_validate(data)


def join(table, game_id, name, *arguments, **stats):
    """Add a combatant to the fight. The arguments are those of `profile_in`."""
    newcomer = Newcomer(who=table.fight.order.last_id + 1, initiative=30 - table.fight.order.last_id)
    return table.do(AddCombatants(profile=profile_in(table, game_id, name, *arguments, **stats), newcomers=(newcomer,)))


def levels(table, name):
    return table.ruleset(name).report(table.target(name))
