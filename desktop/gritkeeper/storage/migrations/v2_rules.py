"""In format 2 a campaign takes the new rulings, and its old logs keep those that they were played under."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection as Transaction

from gritkeeper.storage.migrations.json_walk import MISSHAPEN, rewrite

_POISON, _WITHERING = "Medicine or rest", "the third rest, or a longer one"
_FORMAT_1_ENDS = {
    "Bleeding": "Medicine or healing magic",
    "Burning": "an Action, or water",
    "Grappled": "a check to break free",
    "Poisoned": _POISON,
    "Sickened": _POISON,
    "Prone": "standing up",
    "Restrained": "tools or strength",
    "Withered": _WITHERING,
}
_CURED = {"ends": "a cure, or rest", "remedy": "Cure", "ends_on_rest": True}
_TREATED = {"ends": "medical care", "remedy": "Treat"}
_COMMON: dict[str, dict[str, Any]] = {
    "Bleeding": {"ends": "first aid", "remedy": "Bandage"},
    "Burning": {"ends": "putting it out", "remedy": "Put out"},
    "Grappled": {"ends": "breaking free", "remedy": "Escape"},
    "Prone": {"ends": "standing up", "remedy": "Stand up"},
    "Restrained": {"ends": "breaking free", "remedy": "Escape"},
}
_AILMENTS = ("Poisoned", "Sickened", "Withered")
_NEW_ENDS = {
    "grit": _COMMON | dict.fromkeys(_AILMENTS, _TREATED),
    "armor-thresholds": _COMMON | dict.fromkeys(_AILMENTS, _CURED),
    "armor-points": _COMMON | dict.fromkeys(_AILMENTS, _CURED),
    "typed-damage": {name: _COMMON[name] for name in ("Bleeding", "Burning", "Grappled", "Prone")}
    | {"Poisoned": {"ends": "a cure", "remedy": "Cure"}},
}
_STRESS_REMEDIES = {name: ends["remedy"] for name, ends in _COMMON.items()} | dict.fromkeys(
    ("Bleeding", "Poisoned", "Sickened"), "Treat"
)
_GUESSED_THREATS = [{"threat": level, "tn": level} for level in range(1, 6)]
_GUESSED_TAGS = [
    {"tag": "blunt", "tier": "critical", "condition": "Stunned"},
    {"tag": "penetrating", "tier": "success", "condition": "Bleeding"},
    {"tag": "fire", "tier": "success", "condition": "Burning"},
]


def upgrade_rules(db: Transaction) -> None:
    """Give the campaign's history a new copy of each revision. The log entries go on naming the old one."""
    rewrite(db, "rules", _state_what_rest_ends)
    last_old = db.exec_driver_sql("SELECT max(id) FROM rules_revision").scalar() or 0
    db.exec_driver_sql(
        "INSERT INTO rules_revision (id, data) SELECT id + ?, data FROM rules_revision "
        "WHERE id IN (SELECT rules_revision FROM amendment)",
        (last_old,),
    )
    db.exec_driver_sql("UPDATE amendment SET rules_revision = rules_revision + ?", (last_old,))
    for id_, text in db.exec_driver_sql("SELECT id, data FROM rules_revision").all():
        if changed := _changed(text, _take_new_rulings if id_ > last_old else _keep_old_rulings):
            db.exec_driver_sql("UPDATE rules_revision SET data = ? WHERE id = ?", (changed, id_))


def _changed(text: str, change: Callable[[Any], None]) -> str | None:
    with suppress(*MISSHAPEN):  # a damaged revision stays as it is, to be flagged when it is met
        change(rules := json.loads(text))
        return json.dumps(rules, separators=(",", ":"), ensure_ascii=False)
    return None


def _state_what_rest_ends(rules: Any) -> None:
    """Format 1 had this rule of Stress & Wounds in the code. It is now in the catalogue."""
    for kind in rules["conditions"]["stress-wounds"]:
        if kind["name"].lower() in ("poisoned", "sickened"):
            kind["ends_on_rest"] = True


def _keep_old_rulings(rules: Any) -> None:
    rules["format_1_rulings"] = True
    rules["house"]["stress-wounds"] |= {"nearest_threat": False, "attack_before_tag": False}
    rules["house"]["typed-damage"]["whole_items"] = False


def _take_new_rulings(rules: Any) -> None:
    for game, new_ends in _NEW_ENDS.items():
        for kind in rules["conditions"][game]:
            usual = "" if game == "typed-damage" else _FORMAT_1_ENDS.get(kind["name"])
            if kind["ends"] == usual:  # else the GM wrote it
                kind |= new_ends.get(kind["name"], {})
    for kind in rules["conditions"]["stress-wounds"]:
        if kind["name"] in _STRESS_REMEDIES:
            kind["remedy"] = _STRESS_REMEDIES[kind["name"]]
    _fill_empty_tables(rules["house"]["stress-wounds"], {kind["name"] for kind in rules["conditions"]["stress-wounds"]})


def _fill_empty_tables(house: Any, catalogue: set[str]) -> None:
    house["threats"] = house["threats"] or _GUESSED_THREATS
    house["tags"] = house["tags"] or [row for row in _GUESSED_TAGS if row["condition"] in catalogue]
