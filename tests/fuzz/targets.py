"""The fuzz targets: the inputs that each starts from, and what must hold for any input."""

import io
import json
import pickle
import random
import re
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from typing import NamedTuple
from zipfile import ZipFile
from zlib import crc32

import tomli_w
import xlsxwriter

from gritkeeper.campaign.bestiary.starters import starter_statblocks
from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.campaign.statblock_records import to_record
from gritkeeper.dice.rolling import roll
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.damage.notation import NotationError, average_amount, parse_formula, without_types
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.statblock import SavedState, Statblock, describe_state
from gritkeeper.domain.values import Refusal
from gritkeeper.exchange.importer.commit import ImportCommit
from gritkeeper.exchange.importer.messages import ImportRequest
from gritkeeper.exchange.importer.read_files import read_sources
from gritkeeper.exchange.importer.typed_line import parse_typed_line
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.exchange.writers.spreadsheet import write_csv
from gritkeeper.pending.action_builder import ActionBuilder
from gritkeeper.pending.entry_parser import parse_action, parse_targets, split_entry
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.scenario.demo import demo_campaign
from tests.exchange.reading.rows import SAMPLES
from tests.exchange.reading.sample_texts import LAYOUTS
from tests.exchange.sample_sheets import SAVED_SHEETS
from tests.exchange.sample_tool_files import TOOL_FILES
from tests.fuzz import games, mutators
from tests.games.data_games import data_games

AMOUNTS = ["7", "2d6+3 fire + 4", "4d6!kh3 cold, d% acid", "1d6e6 − 1", "+5", "7 fire @que", "all @s1, s2", "bleed 3"]
LINES = ["Cultist, 9 HITS", "Cultist 9 hp", "Ogre, 30, DR 2, AC 12, STR 18, 1d6 fire, Club 2d8+4"]
SHEET = """Name,HP,AC,Size,STR,DEX,CON,Resistances,Immunities,Attack,Damage,Damage type,To hit,Trait,Side,Init,DR,Light
Hag,45 (7d10+7),14,Large,16,14,12,"cold; fire",poison,Hook; Spray,1d8+3; 2d6,cold,+5,Slippery,ally,1d20+2,3; 2 fire,3
Rat,3d8,10,Tiny,9,9,9,,,Bite (1d4 piercing),,,,,,,,
"""


def _damage_check(folder):
    def check(data):
        text = data.decode(errors="replace")
        try:
            formula = parse_formula(text)
        except NotationError:
            return
        without_types(text)
        assert parse_formula(text.strip()) == formula
        assert all(part.amount >= 0 for part in roll(formula, random.Random(0)).hit)
        assert all(average_amount(part) >= 0 for part in formula)

    return check


def _tray_check(folder):
    encounter = demo_campaign().encounter
    builder = ActionBuilder(encounter)

    def check(data):
        action_text, target_text = split_entry(builder, data.decode(errors="replace"))
        with suppress(Refusal):
            parse_action(builder, action_text)
        with suppress(Refusal):
            parse_targets(encounter.fight, target_text or "", {})

    return check


def _line_check(folder):
    rulesets = unsaved_campaign("Fuzz").rulesets

    def check(data):
        for ruleset in rulesets.values():
            with suppress(Unreadable):
                if converted := parse_typed_line(data.decode(errors="replace"), ruleset):
                    _check_record(to_record(0, converted.statblock, rulesets), rulesets)

    return check


def _check_record(record, rulesets):
    data = json.loads(record.data.encode())
    statblock = Statblock.from_json(data, rulesets)
    assert statblock.to_json() == data
    ruleset = rulesets[statblock.profile.ruleset]
    target = statblock.target(ruleset)
    describe_state(ruleset, target)
    ruleset.display.details(target)
    for condition in target.conditions:
        ruleset.display.condition_note(target, condition)
    for attack in statblock.profile.attacks:
        parse_formula(attack.formula)


def _import_check(name, folder):
    campaign, path = save_new_in(folder, unsaved_campaign("Fuzz"), "Fuzz"), folder / name
    options = [(ruleset, convert) for convert in (False, True) for ruleset in campaign.rulesets]

    def check(data):
        path.write_bytes(data)
        # The options depend only on the input, so that a failure can be reproduced.
        ruleset, convert = options[crc32(data) % len(options)]
        request = ImportRequest([path], ruleset, campaign.rules, convert)
        batches = pickle.loads(pickle.dumps(list(read_sources(request))))
        rows = [row for batch in batches for row in batch.rows]
        assert rows or batches[-1].refusal
        assert all(bool(row.record) != bool(row.error) for row in rows)
        assert not any("unexpected error" in row.error for row in rows)
        assert re.search(rb"\d{4000}", data) or not any("thousands of digits" in row.error for row in rows)
        commit = ImportCommit(campaign, rows)
        "".join(commit.report("both")).encode()
        records = [row.record for row in rows if row.record]
        for record in records:
            _check_record(record, campaign.rulesets)
        with suppress(Refusal):  # too large a party
            if records and crc32(data) % 7 == 0:  # only now and then, since saving is slow
                edit = commit.build_edit("both")
                campaign.history.apply_edit(edit)
                saved = campaign.statblocks.read([record.summary.key for record in edit.put])
                assert len(saved) == len(records)
                CampaignRules.model_validate(campaign.rules.model_dump(mode="json"))
                campaign.history.undo()

    return check


def _native_statblocks():
    """Yield three starters of each ruleset. The last of the three has a saved state."""
    rulesets = unsaved_campaign("Seeds").rulesets
    conditions = (
        Condition(name="Burning", tick=DamagePart(amount=2, type="fire"), amount=1, granted_json="", last_round=2),
    )
    for id_ in built_in_rulesets():
        *undamaged, last = starter_statblocks(id_)[-3:]
        pools = last.target(rulesets[id_]).pools.model_dump(mode="json")
        yield from (*undamaged, Statblock(last.profile, SavedState(pools=pools, conditions=conditions)))


def _native_json_seeds(folder):
    for statblock in _native_statblocks():
        state = statblock.state and statblock.state.model_dump(mode="json")
        yield json.dumps([statblock.to_json() | {"state": state, "portrait": "aGk="}]).encode()


def _csv_seeds(folder):
    yield from _as_seeds(
        [SHEET, *(content for name, content in SAVED_SHEETS.items() if not name.startswith("book"))], folder
    )
    for statblock in _native_statblocks():
        with closing(unsaved_campaign("Seed", statblocks=[statblock])) as campaign:
            list(write_csv(campaign, [1], folder / "seed.csv"))
        yield (folder / "seed.csv").read_bytes()
        yield (folder / "seed.csv").read_bytes().replace(b"Ruleset", b"Game")


def _as_seeds(contents, folder):
    texts = (item if isinstance(item, str | bytes) else json.dumps(item) for item in contents)
    return [text.encode() if isinstance(text, str) else text for text in texts]


def _seeds_with_suffix(files, *suffixes):
    return partial(_as_seeds, [content for name, content in files.items() if name.endswith(suffixes)])


def _workbook_seeds(folder):
    with xlsxwriter.Workbook(folder / "seed.xlsx") as book:
        sheet = book.add_worksheet()
        for index, row in enumerate((["Name", "HP", "DR"], ["Rat", "=1+1", True], ["Cat", 4], ["Bat"])):
            sheet.write_row(index, 0, row)
        sheet.merge_range("B3:B4", 4)
        for index, number_format in enumerate(("yyyy-mm-dd hh:mm", "[h]:mm"), 2):
            sheet.write(index, 2, 45000.5, book.add_format({"num_format": number_format}))
    repeats = b'<table:table-row table:number-rows-repeated="2"><table:table-cell table:number-columns-repeated="2" '
    with ZipFile(io.BytesIO(SAVED_SHEETS["book.ods"])) as old, ZipFile(folder / "seed.ods", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<table:table-row><table:table-cell ", repeats))
    return [SAVED_SHEETS["book.xlsx"], SAVED_SHEETS["book.ods"], *(path.read_bytes() for path in folder.glob("seed.*"))]


def _game_seeds(dumps, folder):
    return [dumps(definition).encode() for definition in data_games().values()]


def _samples(*suffixes):
    return [path.read_bytes() for path in sorted(SAMPLES.iterdir()) if path.suffix in suffixes]


TEXTS = [*_samples(".txt"), *(text for name, text in LAYOUTS.items() if not name.startswith("wrapped"))]


class Target(NamedTuple):
    make_check: Callable  # takes a folder to work in, and returns the function that checks one input
    seeds: Callable  # takes a folder to work in, and returns the first inputs
    mutate: Callable  # takes an input and a random.Random


TARGETS = {
    "damage": Target(_damage_check, partial(_as_seeds, AMOUNTS), mutators.mutate_text),
    "tray": Target(_tray_check, partial(_as_seeds, AMOUNTS), mutators.mutate_text),
    "line": Target(_line_check, partial(_as_seeds, LINES), mutators.mutate_text),
    "rows": Target(partial(_import_check, "a.csv"), _csv_seeds, mutators.mutate_rows),
    "workbook": Target(partial(_import_check, "a.xlsx"), _workbook_seeds, mutators.mutate_workbook),
    "ours": Target(partial(_import_check, "a.json"), _native_json_seeds, mutators.mutate_json),
    "tools": Target(partial(_import_check, "a.json"), _seeds_with_suffix(TOOL_FILES, ".json"), mutators.mutate_json),
    "notes": Target(partial(_import_check, "a.md"), _seeds_with_suffix(TOOL_FILES, ".md"), mutators.mutate_note),
    "text": Target(partial(_import_check, "a.txt"), partial(_as_seeds, TEXTS), mutators.mutate_text),
    "markdown": Target(
        partial(_import_check, "a.md"), partial(_as_seeds, TEXTS + _samples(".md")), mutators.mutate_text
    ),
    "apps": Target(
        partial(_import_check, "a.json"), partial(_as_seeds, _samples(".json", ".monster")), mutators.mutate_json
    ),
    "xml": Target(partial(_import_check, "a.xml"), partial(_as_seeds, _samples(".xml")), mutators.mutate_text),
    "formula": Target(lambda _: games.check_formula, partial(_as_seeds, games.FORMULAS), mutators.mutate_text),
    "game": Target(lambda _: games.check_game_file, partial(_game_seeds, tomli_w.dumps), mutators.mutate_game_file),
    "game-json": Target(lambda _: games.check_game_json, partial(_game_seeds, json.dumps), mutators.mutate_game_json),
}
