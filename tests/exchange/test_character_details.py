"""A character's player, level and balances in files, on paper, and when their game changes."""

import pytest

from gritkeeper.cli.main import main
from gritkeeper.domain.character_level import level_of, with_level
from gritkeeper.domain.characters.details import CharacterDetails
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import copy_with
from gritkeeper.exchange.writers.json_file import write_json
from gritkeeper.exchange.writers.spreadsheet import write_csv, write_xlsx
from gritkeeper.printing.combatant_rows import sheet_rows
from gritkeeper.printing.statblock import combatant_sheet, statblock_html, stored_sheet
from tests.games.ships import ship, ship_profile, stats
from tests.table import grit_profile

PLAIN = CharacterDetails(player="Sam", level=3, balances=[{"name": "XP", "amount": 1200}, {"name": "Gold"}])
AWKWARD = CharacterDetails(player="=1+1 <b>", level=0, balances=[{"name": "5; fire, 竜", "amount": -7}])
WITH_LEVEL = {"stats": stats(rank={"label": "Level", "default": 1})}


def import_file(table, path, *options):
    table.campaign.close()
    assert main(["import", str(path), "--campaign", str(table.campaign.path), *options]) == 0
    table.reopen()


def add_member(table, profile, details):
    return table.campaign.statblocks.add("add", [Statblock(profile, character=details)])[0]


@pytest.mark.parametrize("details", [PLAIN, AWKWARD])
@pytest.mark.parametrize(("write", "suffix"), [(write_json, "json"), (write_csv, "csv"), (write_xlsx, "xlsx")])
def test_an_export_is_imported_whole(table, tmp_path, details, write, suffix):
    key, path = add_member(table, grit_profile("Ana", side="party"), details), tmp_path / f"party.{suffix}"
    before = table.statblock("Ana")
    list(write(table.campaign, [key], path))
    table.campaign.history.undo()
    import_file(table, path)
    assert table.statblock("Ana") == before


@pytest.mark.parametrize("side", ["party", "ally"])
@pytest.mark.parametrize(("write", "suffix"), [(write_json, "json"), (write_csv, "csv")])
@pytest.mark.parametrize("in_file", [{}, {"player": "Kim"}])
def test_an_import_that_replaces_a_character_keeps_the_details_that_it_lacks(
    table, tmp_path, side, write, suffix, in_file
):
    key = add_member(table, grit_profile("Ana", side=side, hits=30), CharacterDetails(**in_file) if in_file else None)
    path = tmp_path / f"party.{suffix}"
    list(write(table.campaign, [key], path))
    table.campaign.statblocks.write("edit", {key: Statblock(grit_profile("Ana", side=side), character=PLAIN)})
    import_file(table, path, "--existing", "replace")
    ana = table.statblock("Ana")
    assert (ana.profile.stats.hits, ana.details) == (30, copy_with(PLAIN, **in_file))


def test_the_level_moves_into_a_stat_that_the_game_gains_and_out_again(table):
    table.campaign.games.save(ship())
    key = add_member(table, ship_profile(table, "Ana", side="party", hull=9), PLAIN)
    table.campaign.games.save(ship(**WITH_LEVEL))
    ana = table.statblock("Ana")
    assert (ana.profile.stats.rank, ana.details.level, ana.details.balances) == (3, None, PLAIN.balances)
    table.campaign.statblocks.write("level", {key: with_level(table.campaign.rulesets["ships"], ana, 4)})
    assert table.statblock("Ana").profile.stats.rank == 4
    table.campaign.games.save(ship())
    assert table.statblock("Ana").details.level == 4
    for level in (4, 3, 3):
        table.campaign.history.undo()
        assert level_of(table.statblock("Ana")) == level
    assert table.statblock("Ana").details == PLAIN


def test_conversion_to_another_game_keeps_them_with_one_level(table, tmp_path):
    table.campaign.games.save(ship(**WITH_LEVEL))
    key, path = add_member(table, grit_profile("Ana", side="party"), PLAIN), tmp_path / "party.json"
    list(write_json(table.campaign, [key], path))
    table.campaign.history.undo()
    import_file(table, path, "--ruleset", "ships", "--convert")
    ana = table.statblock("Ana")
    assert (ana.profile.stats.rank, ana.details.level, ana.details.player) == (3, None, "Sam")


def test_they_are_on_the_printed_sheet(table, themed_app):
    key, campaign = add_member(table, grit_profile("Ana", side="party"), PLAIN), table.campaign
    sheets = stored_sheet(campaign, table.statblock("Ana")), combatant_sheet(campaign.party, key)
    for sheet in (*sheets, combatant_sheet(table.encounter, table.who("Ana"))):
        html = statblock_html(campaign, sheet, 12)
        assert all(text in html for text in ("Played by Sam", "Level 3", "XP 1,200 · Gold 0"))
    assert "Played by Sam · XP 1,200" in "".join(sheet_rows(campaign.party, False, {}))
