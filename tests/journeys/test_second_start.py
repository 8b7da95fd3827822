import subprocess

from tests.table import GRITKEEPER_COMMAND


def test_a_second_start_opens_its_campaign_in_the_first_once_no_dialog_is_open(app, table, tmp_path):
    table.add("Ogre")
    table.campaign.save_copy(other := tmp_path / "Ærø 竜.gritkeeper")
    table.add("Imp")
    table.campaign.close()

    def start_again(*arguments):
        assert subprocess.run([*GRITKEEPER_COMMAND, *arguments], env=app.env, cwd=tmp_path, timeout=60).returncode == 0

    for _ in range(2):  # the first is killed, and leaves its lock and its socket behind
        with app.started(table.campaign.path):
            start_again()
            app.xdotool("key F2")
            app.shows(lambda seen: seen["front"].startswith("Rename"))
            start_again(other.name)
            app.xdotool("sleep 0.5")
            assert app.shows(bool)["order"] == ["Ogre", "Imp"]
            app.xdotool("key Escape")
            app.shows(lambda seen: seen["order"] == ["Ogre"])
