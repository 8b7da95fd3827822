import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.domain.commands.codec import COMMAND_CLASSES
from gritkeeper.storage.migrations.runner import latest_format
from tests.storage.formats import held_by
from tests.table import ROOT, integrity_faults_of, query_sql

FORMATS = Path(__file__).with_name("formats")
SCHEMA = "SELECT m.name, c.name, c.type, c.pk FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c ORDER BY 1, 2"


def without_usual_rules(held):
    """Leave out the texts and tables of ours that an upgrade replaces. The tests of the upgrade check those."""
    for kinds in held["rules"]["conditions"].values():
        for kind in kinds:
            del kind["ends"]
    house = held["rules"]["house"]["stress-wounds"]
    for table in ("threats", "tags"):
        if not house[table]:
            del house[table]
    return held


def as_far_as(found, wanted):
    """A later version may add fields."""
    if isinstance(found, dict) and isinstance(wanted, dict):
        return {key: as_far_as(found[key], wanted[key]) for key in wanted if key in found}
    if isinstance(found, list) and isinstance(wanted, list) and len(found) == len(wanted):
        return list(map(as_far_as, found, wanted))
    return found


@pytest.fixture(params=range(1, latest_format() + 1))
def saved(request, tmp_path):
    with closing(open_campaign(shutil.copy(FORMATS / f"{request.param}.gritkeeper", tmp_path / "old"))) as campaign:
        held = json.loads((FORMATS / f"{request.param}.json").read_bytes())
        yield campaign, without_usual_rules(held) if request.param == 1 else held


def test_it_opens_whole_and_with_the_tables_of_a_new_one(saved, table):
    campaign, held = saved
    assert as_far_as(held_by(campaign), held) == held
    assert (campaign.damaged_records.messages, integrity_faults_of(campaign.path)) == ([], [])
    assert query_sql(campaign.path, SCHEMA) == query_sql(table.campaign.path, SCHEMA)


def test_each_history_can_be_replayed_undone_and_redone(saved):
    campaign, _ = saved
    for encounter in map(campaign.get_encounter, campaign.encounter_summaries()):
        fight, done = encounter.fight, encounter.done
        for number, entry in encounter.log.entries(1, limit=1).items():
            replay = Replay(encounter, Correction(number, entry.command)).run()
            assert (replay.fight, replay.cautions) == (encounter.stored, [])
        while encounter.undo_label:
            encounter.undo()
        while encounter.done < done:
            encounter.redo()
        assert encounter.fight == fight


def test_the_latest_has_every_kind_of_command_and_the_manual_has_every_column():
    path, manual = (
        FORMATS / f"{latest_format()}.gritkeeper",
        (ROOT / "resources/manual/file-format.md").read_text("utf-8"),
    )
    commands = query_sql(path, "SELECT key FROM entry, json_each(command) WHERE base IS NULL")
    assert {name for (name,) in commands} == set(COMMAND_CLASSES)
    for table in ("entry", "long_value"):
        assert query_sql(path, f"SELECT 1 FROM {table} WHERE base IS NOT NULL")
    words = {word for table, column, *_ in query_sql(path, SCHEMA) if column for word in (table, column)}
    assert {word for word in (*words, *COMMAND_CLASSES) if f"`{word}`" not in manual} == set()
