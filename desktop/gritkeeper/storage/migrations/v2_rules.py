"""Gives a campaign format 2's rulings, while its old log entries keep the rulings that they were played under."""

import json
from typing import Any

from sqlalchemy import Connection as Transaction

from gritkeeper.storage.errors import MALFORMED_DATA_ERRORS
from gritkeeper.storage.migrations.json_walk import compact_json, rewrite

# A condition's `ends` is the text that tells the GM how it ends.
_FORMAT_1_ENDS = {
    "Bleeding": "Medicine or healing magic",
    "Burning": "an Action, or water",
    "Grappled": "a check to break free",
    "Poisoned": "Medicine or rest",
    "Sickened": "Medicine or rest",
    "Prone": "standing up",
    "Restrained": "tools or strength",
    "Withered": "the third rest, or a longer one",
}
_ENDS_WITH_CURE = {"ends": "a cure, or rest", "remedy": "Cure", "ends_on_rest": True}
_ENDS_WITH_TREATMENT = {"ends": "medical care", "remedy": "Treat"}
_COMMON_ENDS: dict[str, dict[str, Any]] = {
    "Bleeding": {"ends": "first aid", "remedy": "Bandage"},
    "Burning": {"ends": "putting it out", "remedy": "Put out", "action_ends": True},
    "Grappled": {"ends": "breaking free", "remedy": "Escape"},
    "Prone": {"ends": "standing up", "remedy": "Stand up"},
    "Restrained": {"ends": "breaking free", "remedy": "Escape"},
}
_AILMENTS = ("Poisoned", "Sickened", "Withered")
_NEW_ENDS = {
    "grit": _COMMON_ENDS | dict.fromkeys(_AILMENTS, _ENDS_WITH_TREATMENT),
    "armor-thresholds": _COMMON_ENDS | dict.fromkeys(_AILMENTS, _ENDS_WITH_CURE),
    "armor-points": _COMMON_ENDS | dict.fromkeys(_AILMENTS, _ENDS_WITH_CURE),
    "typed-damage": {name: _COMMON_ENDS[name] for name in ("Bleeding", "Burning", "Grappled", "Prone")}
    | {"Poisoned": {"ends": "a cure", "remedy": "Cure"}},
}
_STRESS_REMEDIES = {name: ends["remedy"] for name, ends in _COMMON_ENDS.items()} | dict.fromkeys(
    ("Bleeding", "Poisoned", "Sickened"), "Treat"
)
_DEFAULT_THREATS = [{"threat": level, "tn": level} for level in range(1, 6)]
_DEFAULT_TAGS = [
    {"tag": "blunt", "tier": "critical", "condition": "Stunned"},
    {"tag": "penetrating", "tier": "success", "condition": "Bleeding"},
    {"tag": "fire", "tier": "success", "condition": "Burning"},
]


def upgrade_rules(db: Transaction) -> None:
    """Give the campaign's history a new copy of each revision. The log entries go on naming the old one."""
    rewrite(db, "rules", _add_ends_on_rest)
    last_old_id = db.exec_driver_sql("SELECT max(id) FROM rules_revision").scalar() or 0
    db.exec_driver_sql(
        "INSERT INTO rules_revision (id, data) SELECT id + ?, data FROM rules_revision "
        "WHERE id IN (SELECT rules_revision FROM amendment)",
        (last_old_id,),
    )
    db.exec_driver_sql("UPDATE amendment SET rules_revision = rules_revision + ?", (last_old_id,))
    for id_, text in db.exec_driver_sql("SELECT id, data FROM rules_revision").all():
        upgrade = _take_new_rulings if id_ > last_old_id else _keep_old_rulings
        try:
            rules = json.loads(text)
            upgrade(rules)
        except MALFORMED_DATA_ERRORS:
            continue  # a damaged revision stays as it is, to be flagged when it is read
        db.exec_driver_sql("UPDATE rules_revision SET data = ? WHERE id = ?", (compact_json(rules), id_))


def _add_ends_on_rest(rules: Any) -> None:
    """Put into the catalogue a rule of Stress & Wounds that format 1 had in its code."""
    for condition in rules["conditions"]["stress-wounds"]:
        if condition["name"].lower() in ("poisoned", "sickened"):
            condition["ends_on_rest"] = True


def _keep_old_rulings(rules: Any) -> None:
    rules["format_1_rulings"] = True
    rules["house"]["stress-wounds"] |= {"nearest_threat": False, "attack_before_tag": False}
    rules["house"]["typed-damage"]["whole_items"] = False


def _take_new_rulings(rules: Any) -> None:
    for ruleset, new_ends in _NEW_ENDS.items():
        for condition in rules["conditions"][ruleset]:
            default_text = "" if ruleset == "typed-damage" else _FORMAT_1_ENDS.get(condition["name"])
            if condition["ends"] == default_text:  # else the GM wrote it
                condition |= new_ends.get(condition["name"], {})
    for condition in rules["conditions"]["stress-wounds"]:
        if condition["name"] in _STRESS_REMEDIES:
            condition["remedy"] = _STRESS_REMEDIES[condition["name"]]
        if condition["name"] == "Burning" and condition["ends"] == _FORMAT_1_ENDS["Burning"]:
            condition["action_ends"] = True
    house = rules["house"]["stress-wounds"]
    catalogue = {condition["name"] for condition in rules["conditions"]["stress-wounds"]}
    house["threats"] = house["threats"] or _DEFAULT_THREATS
    house["tags"] = house["tags"] or [row for row in _DEFAULT_TAGS if row["condition"] in catalogue]
