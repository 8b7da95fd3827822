"""The campaign that a walk plays, and the files that it can import."""

import shutil
import time
from unittest.mock import patch

from PySide6.QtGui import QColor, QImage

from gritkeeper.campaign.bestiary.starters import starter_statblocks, starters_file
from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.campaign.write_back import carry_over
from tests.table import Table


def make_campaign(home, game, random):
    """Return the path of a new campaign with the game's starters and a fight under way."""
    unsaved = unsaved_campaign(
        "Walk", rules=rules_with_defaults({"ruleset": game}), statblocks=starter_statblocks(game)
    )
    campaign = save_new_in(home, unsaved, "Walk")
    with patch("time.time", return_value=time.time() - 7 * 24 * 60 * 60):
        _play_last_week(campaign)
    start_fight(campaign, game, random)
    campaign.close()
    return campaign.path


def _play_last_week(campaign):
    """Give the Journal a night to split and to merge, and the list of encounters a chapter."""
    table = Table(campaign)
    for name in ("Old fight", "Old <b>fight & more"):
        table.open_new_encounter(name)
        table.begin()
        carry_over.end_fight(table.encounter)
    campaign.encounter_list.add_chapter("Act one", table.encounter.id)


def start_fight(campaign, game, random):
    """Open a new encounter of the party and a few enemies. Starters that the walk has deleted are put back first."""
    table = Table(campaign)
    names = {
        summary.name
        for summaries in (campaign.statblocks.bestiary, campaign.statblocks.party)
        for summary in summaries.values()
    }
    if missing := [each for each in starter_statblocks(game) if each.profile.name not in names]:
        campaign.statblocks.add("the starters", missing)
    table.open_new_encounter(f"Fight {random.randrange(1000)}")
    enemies = [each.profile.name for each in starter_statblocks(game) if not each.in_party]
    for name in random.sample(enemies, 2):
        count = random.choice((1, 1, 3))
        table.add_from_statblock(name, count, grouped=count > 1 and random.random() < 0.5)
    if random.random() < 0.8:
        table.begin()


def write_files_to_import(home, game):
    shutil.copyfile(starters_file(game), home / "starters.json")
    (home / "sheet.csv").write_text("Name,HP,AC,Attack\nRat,4,11,Bite 1d4\n<b>Ox & co,40,x,Gore 2d8+3 fire\n")
    (home / "notes").mkdir()
    (home / "notes" / "Imp.md").write_text("---\nname: Imp\nhp: 10\n---\nIt stings.\n")
    portrait = QImage(40, 60, QImage.Format.Format_RGB32)
    portrait.fill(QColor("teal"))
    portrait.save(str(home / "portrait.png"))
