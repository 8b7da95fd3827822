"""What each target starts from, and what must hold for any input."""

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

import xlsxwriter

from gritkeeper.campaign.bestiary.starters import starters
from gritkeeper.campaign.bestiary.statblocks import filed
from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.dice.rolling import roll
from gritkeeper.domain.damage.hit import Part
from gritkeeper.domain.damage.notation import NotationError, average, parse, without_types
from gritkeeper.domain.ruleset.campaign_rules import Rules
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.statblock import Statblock, State, describe_state
from gritkeeper.domain.values import Refusal
from gritkeeper.exchange.importer.commit import ImportCommit
from gritkeeper.exchange.importer.messages import Request
from gritkeeper.exchange.importer.read_files import intake
from gritkeeper.exchange.importer.typed_line import described
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.exchange.writers.spreadsheet import write_csv
from gritkeeper.pending.action_builder import ActionBuilder
from gritkeeper.pending.entry_parser import cargo_of, split, targets_of
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.scenario.demo import demo_campaign
from tests.exchange.test_other_tools import FILES
from tests.exchange.test_spreadsheets import AS_SAVED
from tests.fuzz import mutators

AMOUNTS = ["7", "2d6+3 fire + 4", "4d6!kh3 cold, d% acid", "1d6e6 − 1", "+5", "7 fire @que", "all @s1, s2", "bleed 3"]
LINES = ["Cultist, 9 HITS", "Cultist 9 hp", "Ogre, 30, DR 2, AC 12, STR 18, 1d6 fire, Club 2d8+4"]
SHEET = """Name,HP,AC,Size,STR,DEX,CON,Resistances,Immunities,Attack,Damage,Damage type,To hit,Trait,Side,Init,DR,Light
Hag,45 (7d10+7),14,Large,16,14,12,"cold; fire",poison,Hook; Spray,1d8+3; 2d6,cold,+5,Slippery,ally,1d20+2,3; 2 fire,3
Rat,3d8,10,Tiny,9,9,9,,,Bite (1d4 piercing),,,,,,,,
"""


def _damage(folder):
    def check(data):
        without_types(text := data.decode(errors="replace"))
        try:
            formula = parse(text)
        except NotationError:
            return
        assert parse(text.strip()) == formula
        assert all(part.amount >= 0 for part in roll(formula, random.Random(0)).hit)
        assert all(average(part) >= 0 for part in formula)

    return check


def _tray(folder):
    hand = ActionBuilder(encounter := demo_campaign().encounter)

    def check(data):
        what, whom = split(hand, data.decode(errors="replace"))
        with suppress(Refusal):
            cargo_of(hand, what)
        with suppress(Refusal):
            targets_of(encounter.fight, whom or "", {})

    return check


def _line(folder):
    rulesets = unsaved_campaign("Fuzz").rulesets

    def check(data):
        for id_ in built_in_rulesets():
            with suppress(Unreadable):
                if adopted := described(data.decode(errors="replace"), rulesets[id_]):
                    _must_be_sound(filed(0, adopted.statblock, rulesets), rulesets)

    return check


def _must_be_sound(row, rulesets):
    statblock = Statblock.from_json(data := json.loads(row.data.encode()), built_in_rulesets())
    assert statblock.as_json() == data
    ruleset = rulesets[statblock.profile.ruleset]
    describe_state(ruleset, target := statblock.target(ruleset))
    ruleset.display.details(target)
    for condition in target.conditions:
        ruleset.display.condition_note(target, condition)
    for attack in statblock.profile.attacks:
        parse(attack.formula)


def _importer(name, folder):
    campaign, path = save_new_in(folder, unsaved_campaign("Fuzz"), "Fuzz"), folder / name

    def check(data):
        path.write_bytes(data)
        convert, at = divmod(
            crc32(data) % (2 * len(built_in_rulesets())), len(built_in_rulesets())
        )  # so that what failed fails again
        request = Request([path], list(built_in_rulesets())[at], campaign.rules, bool(convert))
        batches = pickle.loads(pickle.dumps(list(intake(request))))
        arrivals = [arrival for batch in batches for arrival in batch.arrivals]
        assert arrivals or batches[-1].refusal
        assert all(bool(arrival.filed) != bool(arrival.fault) for arrival in arrivals)
        # Any ValueError is given this cause, so it must be the true one.
        assert re.search(rb"\d{4000}", data) or not any("thousands of digits" in each.fault for each in arrivals)
        admission = ImportCommit(campaign, arrivals)
        "".join(admission.report("both")).encode()
        for _, row in admission.read:
            _must_be_sound(row, campaign.rulesets)
        with suppress(Refusal):  # too large a party
            if admission.read and crc32(data) % 7 == 0:  # the file takes longer than all the rest
                campaign.history.amend(amending := admission.amending("both"))
                assert len(campaign.statblocks.read([row.card.key for row in amending.put])) == len(admission.read)
                Rules.model_validate(campaign.rules.model_dump(mode="json"))
                campaign.history.undo()

    return check


def _ours():
    """Three of each ruleset, the last as a fight left it."""
    rulesets = unsaved_campaign("Seeds").rulesets
    conditions = (
        Condition(name="Burning", tick=Part(amount=2, type="fire"), amount=1, modifier_json="", last_round=2),
    )
    for id_ in built_in_rulesets():
        *whole, last = starters(id_)[-3:]
        pools = last.target(rulesets[id_]).pools.model_dump(mode="json")
        yield from (*whole, Statblock(last.profile, State(pools=pools, conditions=conditions)))


def _our_documents(folder):
    for statblock in _ours():
        state = statblock.state and statblock.state.model_dump(mode="json")
        yield json.dumps([statblock.as_json() | {"state": state, "portrait": "aGk="}]).encode()


def _sheets(folder):
    yield from _seeds([SHEET, *(each for name, each in AS_SAVED.items() if not name.startswith("book"))], folder)
    for statblock in _ours():
        with closing(unsaved_campaign("Seed", statblocks=[statblock])) as campaign:
            list(write_csv(campaign, [1], folder / "seed.csv"))
        yield (folder / "seed.csv").read_bytes()
        yield (folder / "seed.csv").read_bytes().replace(b"Ruleset", b"Game")


def _seeds(contents, folder):
    texts = (each if isinstance(each, str | bytes) else json.dumps(each) for each in contents)
    return [text.encode() if isinstance(text, str) else text for text in texts]


def _named(files, *suffixes):
    return partial(_seeds, [each for name, each in files.items() if name.endswith(suffixes)])


def _workbooks(folder):
    with xlsxwriter.Workbook(folder / "seed.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate((["Name", "HP", "DR"], ["Rat", "=1+1", True], ["Cat", 4], ["Bat"])):
            sheet.write_row(at, 0, row)
        sheet.merge_range("B3:B4", 4)
        for at, shown in enumerate(("yyyy-mm-dd hh:mm", "[h]:mm"), 2):
            sheet.write(at, 2, 45000.5, book.add_format({"num_format": shown}))
    repeats = b'<table:table-row table:number-rows-repeated="2"><table:table-cell table:number-columns-repeated="2" '
    with ZipFile(io.BytesIO(AS_SAVED["book.ods"])) as old, ZipFile(folder / "seed.ods", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<table:table-row><table:table-cell ", repeats))
    return [AS_SAVED["book.xlsx"], AS_SAVED["book.ods"], *(path.read_bytes() for path in folder.glob("seed.*"))]


class Target(NamedTuple):
    check: Callable  # given a folder to work in, gives what takes each input
    seeds: Callable
    mutate: Callable


TARGETS = {
    "damage": Target(_damage, partial(_seeds, AMOUNTS), mutators.of_text),
    "tray": Target(_tray, partial(_seeds, AMOUNTS), mutators.of_text),
    "line": Target(_line, partial(_seeds, LINES), mutators.of_text),
    "rows": Target(partial(_importer, "a.csv"), _sheets, mutators.of_rows),
    "workbook": Target(partial(_importer, "a.xlsx"), _workbooks, mutators.of_workbook),
    "ours": Target(partial(_importer, "a.json"), _our_documents, mutators.of_json),
    "tools": Target(partial(_importer, "a.json"), _named(FILES, ".json"), mutators.of_json),
    "notes": Target(partial(_importer, "a.md"), _named(FILES, ".md"), mutators.of_note),
}
