"""A change after many undos discards the undone steps, so the window backs them up first."""

from tests.table import grit_profile, query_sql


def hit_and_undo(gm, count):
    gm.add("Warden", hits=100, grit=0)
    gm.begin()
    for _ in range(count):
        gm.hit("Warden", 1)
    for _ in range(count):
        gm.encounter.undo()


def test_fifty_undone_steps_can_be_restored_from_a_backup_and_the_notice_says_so(gm):
    hit_and_undo(gm, 50)
    gm.press("N")
    assert gm.notice == "The 50 undone steps are kept in a backup: see File → Restore a backup."
    assert (gm.round, gm.encounter.redo_label) == (2, None)
    assert gm.open_restore_dialog()[0][1] == "With undone steps"
    gm.press("Return")
    for _ in range(50):
        gm.encounter.redo()
    assert gm.pools("Warden").hits == 50


def test_a_few_undone_steps_are_discarded_with_no_backup_and_no_notice(gm):
    hit_and_undo(gm, 3)
    gm.press("N")
    assert gm.notice == ""
    assert "redo" not in [backup.occasion for backup in gm.backups()]


def test_if_the_backup_fails_the_change_is_made_and_the_notice_says_so(gm):
    gm.make_backups_fail()
    hit_and_undo(gm, 4)
    gm.press("N")
    assert gm.round == 2
    assert gm.notice.endswith("no backup could be made of them.")


def test_undone_bestiary_steps_survive_the_end_of_a_fight_and_are_backed_up_before_an_edit(gm):
    gm.add_statblocks(grit_profile("Juno", side="party"))
    for number in range(5):
        gm.add_statblocks(grit_profile(f"Rat {number}"))
    gm.begin()
    gm.hit("Juno", 9)
    for _ in range(5):
        gm.campaign.history.undo()
    gm.press("Shift+E", "Return")
    assert (gm.fight.turn.ended, gm.campaign.history.redo_label) == (True, "stock")
    gm.add_statblocks(grit_profile("Bat"))
    assert gm.notice.startswith("The 5 undone steps are kept in a backup")
    assert query_sql(gm.backups()[0].path, "SELECT count(*) FROM statblock WHERE name LIKE 'Rat%'") == [(5,)]


def test_an_import_says_where_the_undone_steps_are_kept(gm, tmp_path):
    for number in range(5):
        gm.add_statblocks(grit_profile(f"Rat {number}"))
    for _ in range(5):
        gm.campaign.history.undo()
    (tmp_path / "bats.csv").write_text("Name,HITS\nBat,3\n")
    gm.drop_files(tmp_path / "bats.csv")
    gm.preview()
    gm.press("Return")
    assert gm.bestiary == ["Bat"]
    assert gm.notice.startswith("The 5 undone steps are kept in a backup")
    assert query_sql(gm.backups()[0].path, "SELECT count(*) FROM statblock WHERE name LIKE 'Rat%'") == [(5,)]
