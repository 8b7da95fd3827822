"""A game's file, statblocks that carry their game, and the command line."""

import csv
import json
from contextlib import closing

import pytest

from gritkeeper.campaign.files.open import read_campaign, unsaved_campaign
from gritkeeper.campaign.games.shipped import SHIPPED_GAMES, shipped_definition
from gritkeeper.cli.main import main
from gritkeeper.definitions.reading import game_from_toml, game_to_toml, read_game, read_game_file
from gritkeeper.domain.ruleset.conditions import ConditionKind
from gritkeeper.exchange.importer.commit import ImportCommit
from gritkeeper.exchange.importer.messages import ImportRequest
from gritkeeper.exchange.importer.read_files import read_sources
from gritkeeper.exchange.writers.game_file import write_game
from gritkeeper.exchange.writers.json_file import write_json
from gritkeeper.exchange.writers.markdown import write_notes
from gritkeeper.exchange.writers.spreadsheet import write_csv, write_xlsx
from tests.games.ships import WITHOUT_PLATING, ship, ship_profile, stat_line, stats
from tests.table import Table, integrity_faults_of, pdf_pages, run_gritkeeper

WRITERS = {".json": write_json, ".csv": write_csv, ".xlsx": write_xlsx}
SLAB = [{"name": "Slab", "modifiers": "Plating +2"}]


@pytest.fixture
def export(tmp_path):
    """A function that exports two ships from another campaign, after changing their game to each version given."""

    def export(suffix=".json", *versions):
        with closing(unsaved_campaign("Theirs")) as campaign:
            theirs, path = Table(campaign), tmp_path / f"fleet{suffix}"
            campaign.games.save(ship())
            keys = theirs.add_statblocks(
                ship_profile(theirs, "Drone", hull=5, plating=1, resist=["fire"], items=SLAB),
                ship_profile(theirs, "Ours", "party", hull=9),
            )
            for version in versions:
                campaign.games.save(version)
            list(WRITERS.get(suffix, write_notes)(campaign, keys, path))
            return path

    return export


@pytest.fixture
def run(capsys):
    def run(*arguments):
        status, output = main(list(map(str, arguments))), capsys.readouterr()
        return status, output.out + output.err

    return run


def bring_in(table, source, game_policy="keep", ruleset="grit"):
    """Import the source, and return the report."""
    batches = list(read_sources(ImportRequest([source], ruleset, table.campaign.rules, game_policy=game_policy)))
    commit = ImportCommit(table.campaign, [row for batch in batches for row in batch.rows], batches[-1])
    report, edit, change = commit.report("skip"), commit.build_edit("skip"), commit.game_change("skip")
    if edit.put:
        table.campaign.history.apply_edit(change.run().joined_with(edit) if change else edit)
    return "\n".join(report)


@pytest.mark.parametrize("id_", SHIPPED_GAMES)
def test_a_shipped_game_is_written_with_a_line_for_each_stat_and_read_back(id_):
    game = read_game(shipped_definition(id_))
    text = game_to_toml(game)
    assert game_from_toml(text.encode()).to_json() == game.to_json()
    assert text.count("\n[[layers]]\n") == len(game.layers)
    assert all(f"\n{stat} = {{" in text for stat in game.stats)


def test_a_file_keeps_awkward_text_and_an_empty_catalogue():
    game = ship(name='"Ærø" \\ 竜 \x7f', states={"On fire = bad": "hull < 2"}, conditions=[], stats=stats(größe={}))
    assert game_from_toml(game_to_toml(game).encode()).to_json() == game.to_json()


def test_a_file_has_the_live_conditions_and_those_that_its_formulas_need(table, tmp_path):
    campaign = table.campaign
    campaign.games.save(ship(conditions=[{"name": "Adrift"}, {"name": "Docked"}], down="hull == 0 or is_adrift"))
    campaign.rulebook.revise("edit", conditions=campaign.rules.conditions | {"ships": (ConditionKind(name="Boarded"),)})
    write_game(campaign.games.definition("ships"), tmp_path / "ships.toml")
    assert [kind.name for kind in read_game_file(tmp_path / "ships.toml").conditions] == ["Boarded", "Adrift"]


@pytest.mark.parametrize("suffix", WRITERS)
def test_statblocks_bring_their_game_in_one_step(table, export, suffix):
    path = export(suffix)
    assert "Games added to the campaign: Ships." in bring_in(table, path)
    drone = table.statblock("Drone").profile
    assert (drone, table.names) == (
        ship_profile(table, "Drone", hull=5, plating=1, resist=["fire"], items=SLAB),
        ["Ours"],
    )
    assert "another version" not in bring_in(table, path)
    table.add("Rat")  # which stores the party in the encounter
    table.campaign.history.undo()
    assert ("ships" in table.campaign.rulesets, table.bestiary, table.names) == (False, [], ["Rat"])
    assert integrity_faults_of(table.campaign.path) == []
    table.campaign.history.redo()
    assert (table.statblock("Drone").profile, sorted(table.names)) == (drone, ["Ours", "Rat"])


def test_notes_come_with_the_file_of_their_game(export):
    assert read_game_file(export("") / "Ships.toml").stats == ship().stats


@pytest.mark.parametrize("suffix", WRITERS)
def test_an_export_keeps_what_its_game_has_set_aside(table, export, suffix):
    bring_in(table, export(suffix, ship(**WITHOUT_PLATING)))
    assert stat_line(table, "Drone") == "Hull 5"
    table.campaign.games.save(ship())
    assert stat_line(table, "Drone") == "Plating 3 · Hull 5"


@pytest.mark.parametrize("suffix", [".json", ".csv"])
@pytest.mark.parametrize(
    ("policy", "games", "drone", "tug"),
    [
        ("keep", ["Ships"], "Hull 5", "Shield 4 · Hull 7"),
        ("replace", ["Ships"], "Plating 3 · Hull 5", "Hull 7"),
        ("both", ["Ships", "Ships 2"], "Plating 3 · Hull 5", "Shield 4 · Hull 7"),
    ],
)
def test_another_version_is_kept_replaced_or_joined(table, export, suffix, policy, games, drone, tug):
    campaign, path = table.campaign, export(suffix)
    campaign.games.save(ship(**WITHOUT_PLATING | {"stats": stats(plating=None, shield={"default": 4})}))
    table.add_statblocks(ship_profile(table, "Tug", hull=7))
    report = bring_in(table, path, policy)
    assert [campaign.rulesets[id_].name for id_ in campaign.rules.games] == games
    assert (stat_line(table, "Drone").removeprefix("Shield 4 · "), stat_line(table, "Tug")) == (drone, tug)
    assert ("what it gives for Plating no longer counts" in report) == (policy == "keep")
    assert "Nothing was imported" in bring_in(table, path, policy)
    campaign.history.undo()
    assert (table.bestiary, stat_line(table, "Tug"), len(campaign.rules.games)) == (["Tug"], "Shield 4 · Hull 7", 1)


def test_a_sheet_may_use_names_that_the_game_and_its_stats_no_longer_have(table):
    for name, armor, resists in (
        ("Ships", "Plating", "Resists"),
        ("Boats", "Scales", "Wards"),
        ("Rafts", "Bark", "Dry"),
    ):
        table.campaign.games.save(ship(name=name, stats=stats(plating={"label": armor}, resist={"label": resists})))
    bring_in(table, "Name,Ruleset,Hull,Scales,Wards\nDrone,Boats,5,2,fire\n")
    assert table.statblock("Drone").profile == ship_profile(table, "Drone", hull=5, plating=2, resist=["fire"])


def test_a_sheet_that_only_says_5e_is_converted_to_the_chosen_game(table):
    bring_in(table, "Name,Ruleset,HP\nOgre,5e,30\n")
    assert (table.statblock("Ogre").profile.ruleset, table.campaign.rules.games) == ("grit", {})


def test_a_bad_game_or_a_wrong_value_in_an_export_is_named(table, export):
    path = export()
    document = json.loads(path.read_text("utf-8"))
    document["statblocks"][0]["stats"]["hull"] = "five"
    document["statblocks"][1]["stats"]["retired"] = "[1]"
    report = bring_in(table, json.dumps(document))
    assert "(Drone): Hull must be a whole number" in report
    assert "Nothing was imported" in report
    document["games"][0]["layers"][2]["by"] = "armour"
    assert "game 1 (Its game): In layer 3 (Plating), by" in bring_in(table, json.dumps(document))
    rows = list(csv.reader(export(".csv").read_text("utf-8-sig").splitlines()))
    rows[1][-1] = rows[1][-1][:-40]
    assert "Its Game file cell has been changed" in bring_in(table, "\n".join("\t".join(row) for row in rows))


def test_the_ruleset_option_takes_a_file_a_shipped_id_or_the_campaigns_own(run, tmp_path):
    game, sheet, campaign = tmp_path / "ships.toml", tmp_path / "fleet.csv", tmp_path / "c.gritkeeper"
    write_game(ship(), game)
    sheet.write_text("Name,HP,Plating\nDrone,5,2\n")
    statuses = [run("import", sheet, "--campaign", campaign, "--ruleset", each)[0] for each in (game, "5e", "ships")]
    with closing(read_campaign(campaign)) as opened:
        assert [each.ruleset for each in opened.statblocks.bestiary.values()] in (["ships", "5e"], ["5e", "ships"])
        assert (statuses, opened.rules.ruleset) == ([0, 0, 2], "ships")  # the last finds its statblock there already
    status, output = run("import", sheet, "--campaign", campaign, "--ruleset", "chess")
    assert (status, "“chess”" in output, "ships" in output) == (2, True, True)
    write_game(ship(id="rafts", name="Rafts"), game)
    for option, title in ((game, "Rafts"), ("structure", shipped_definition("structure")["name"])):
        run_gritkeeper(
            "print", "--campaign", campaign, "--pdf", tmp_path / "r.pdf", "--layout", "reference", "--ruleset", option
        )
        assert pdf_pages(tmp_path / "r.pdf")[0].startswith(title)


def test_check_takes_a_games_file(run, tmp_path):
    path = tmp_path / "ships.TOML"
    assert run("check", path)[0] == 2
    write_game(ship(), path)
    assert run("check", path) == (0, f"{path} is sound: Ships (ships), with 4 stats, 4 layers and 0 rules.\n")
    path.write_text(path.read_text("utf-8").replace('by = "plating"', 'by = "armour"'), "utf-8")
    status, output = run("check", path)
    assert (status, output.startswith(f"{path}: In layer 3 (Plating), by"), "armour" in output) == (1, True, True)


@pytest.mark.parametrize("campaign_has", ["no file", "no game", "another version"])
def test_a_scenario_with_games_leaves_a_campaign_that_opens_whole(table, run, tmp_path, campaign_has):
    path = tmp_path / "new.gritkeeper" if campaign_has == "no file" else table.campaign.path
    if campaign_has == "another version":
        table.campaign.games.save(ship(**WITHOUT_PLATING))
    table.campaign.close()
    combatants = [
        {"name": "Drone", "ruleset": "ships", "side": "enemy", "stats": {"hull": 9, "plating": 2}},
        {"name": "Ogre", "ruleset": "5e", "side": "enemy", "stats": {"hp": 9}},
    ]
    steps = [{"do": "damage", "target": "Drone", "damage": "5", "expect": {"Drone": {"hull": 6}}}]
    (tmp_path / "s.json").write_text(
        json.dumps({"games": [ship().to_json()], "combatants": combatants, "steps": steps})
    )
    status, output = run("resolve", tmp_path / "s.json", "--campaign", path)
    assert (status, "keeps its own version of Ships" in output) == (0, campaign_has == "another version"), output
    with closing(read_campaign(path)) as opened:
        assert (Table(opened).names, set(opened.rules.games)) == (["Drone", "Ogre"], {"ships", "5e"})
    assert integrity_faults_of(path) == []
