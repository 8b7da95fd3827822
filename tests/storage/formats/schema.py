"""Describes all that a campaign file can hold, one line for each stored name.

The lines have no Python name in them, so renaming a class changes none, and adding a field adds one.
"""

import json
from contextlib import closing

from pydantic.json_schema import GenerateJsonSchema

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.campaign.journal.records import RECORD_MODELS
from gritkeeper.campaign.log.entries import StatblockSync, WriteBack
from gritkeeper.definitions.expressions import Expression
from gritkeeper.definitions.model import Game
from gritkeeper.domain.commands.codec import COMMAND_CLASSES
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight.records import COMBATANT_RECORDS, FIGHT_RECORDS, RecordChange
from gritkeeper.domain.fight.saved_volley import SavedVolley
from gritkeeper.domain.fight.transaction import TurnChange
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.statblock import _StatblockExtras
from gritkeeper.rulesets import rulesets_under

_PROSE = ("title", "description")
# A game that uses every part which a generated model stores. A shipped one would not do, since it may be edited freely.
EVERY_PART = {
    "id": "any",
    "health": "pool",
    "stats": {kind: {"kind": kind} for kind in ("pool", "number", "switch", "types", "table")},
    "inputs": {
        "count": {},
        "mark": {"kind": "switch"},
        "choice": {"kind": "choice", "choices": {"One": 1, "Two": 2}},
        "die": {"kind": "die", "dice": "1d6"},
    },
    "attack": {"against": "number + ranged", "advantage": True, "critical_from": 20, "critical_doubles_dice": True},
    "saves": {"stats": ["number"]},
    "layers": [{"kind": "pool", "pool": "pool"}],
    "checks": {"nerve": {"against": "10"}},
    "rests": {"short": {"long": False, "inputs": {"spent": {}}}, "long": {}},
}


class _Generator(GenerateJsonSchema):
    ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}

    def encode_default(self, default):
        return default.text if isinstance(default, Expression) else super().encode_default(default)


def stored_models():
    """Return the models that are written to a file, by the place where each is found."""
    models = {"rules": CampaignRules, "line": LogLine, "statblock": _StatblockExtras, "volley": SavedVolley}
    models |= {f"record {name}": kind.model for name, kind in (FIGHT_RECORDS | COMBATANT_RECORDS).items() if kind.model}
    models |= {f"command {name}": command for name, command in COMMAND_CLASSES.items()}
    models["game"] = Game
    models |= {f"journal {model.kind}": model for model in RECORD_MODELS}
    for id_, ruleset in rulesets_under(rules_with_defaults({"games": {"any": EVERY_PART}})).items():
        models |= {
            f"{id_} profile": ruleset.profile_model,
            f"{id_} pools": ruleset.pools_model,
            f"{id_} house": ruleset.house_model,
        }
        models |= {f"{id_} action {name}": action.model for name, action in ruleset.actions.items()}
    return models


def schema_lines():
    lines = list(_table_lines())
    lists = {"changes": RecordChange, "handover": TurnChange, "followed": StatblockSync, "handed": WriteBack}
    lines += [f"entry {column}: {len(layout._fields)} values" for column, layout in lists.items()]
    lines += [f"record {name}: by ruleset" for name, kind in COMBATANT_RECORDS.items() if not kind.model]
    for place, model in stored_models().items():
        lines += model_lines(place, model)
    return sorted(set(lines))


def model_lines(place, model):
    schema = model.model_json_schema(schema_generator=_Generator)
    return list(_lines(place, schema, schema.pop("$defs", {})))


def _lines(path, node, definitions):
    node = {key: value for key, value in node.items() if key not in _PROSE}
    if reference := node.pop("$ref", None):
        yield from _lines(path, definitions[reference.rpartition("/")[2]] | node, definitions)
        return
    required = node.pop("required", ())
    for name, field in node.pop("properties", {}).items():
        yield from _lines(f"{path}.{name}", field | ({"needed": True} if name in required else {}), definitions)
    for choice in (*node.pop("anyOf", ()), *node.pop("oneOf", ())):
        yield from _lines(path, choice, definitions)
    for at, item in enumerate(node.pop("prefixItems", ())):
        yield from _lines(f"{path}[{at}]", item, definitions)
    for key, mark in (("items", "[]"), ("additionalProperties", "{}")):
        if isinstance(inner := node.pop(key, None), dict):
            yield from _lines(path + mark, inner, definitions)
    if node:
        said = (f"{key}={json.dumps(value, sort_keys=True, ensure_ascii=False)}" for key, value in sorted(node.items()))
        yield f"{path}: {' '.join(said)}"


def _table_lines():
    with closing(unsaved_campaign("Empty")) as campaign, campaign.connection.reading() as session:
        db = session.connection()
        columns = (
            "SELECT m.name, c.name, c.type, c.[notnull], c.pk FROM sqlite_master m, pragma_table_info(m.name) c "
            "WHERE m.type = 'table'"
        )
        for table, column, type_, not_null, key in db.exec_driver_sql(columns):
            yield f"table {table}.{column}: {type_} not_null={not_null} key={key}"
        indexes = "SELECT m.name, group_concat(i.name) FROM sqlite_master m, pragma_index_info(m.name) i GROUP BY 1"
        for index, indexed in db.exec_driver_sql(indexes):
            if not index.startswith("sqlite_"):
                yield f"index {index}: {indexed}"
