"""Starting the app while it is already running."""

import subprocess
import time

from tests.table import GRITKEEPER_COMMAND


def test_a_second_start_opens_its_campaign_in_the_first_once_no_dialog_is_open(app, table, tmp_path):
    table.add("Ogre")
    other = tmp_path / "Ærø 竜.gritkeeper"
    table.campaign.save_copy(other)
    table.add("Imp")
    table.campaign.close()

    def start_again(*arguments):
        assert subprocess.run([*GRITKEEPER_COMMAND, *arguments], env=app.env, cwd=tmp_path, timeout=60).returncode == 0

    for _ in range(2):  # the second time, the killed app has left its lock and its socket behind
        with app.started(table.campaign.path):
            start_again()
            app.press("F2")
            app.wait_for(lambda state: state.active_title.startswith("Rename"))
            start_again(other.name)
            time.sleep(0.5)  # the other campaign would have opened by now, if the dialog did not hold it up
            assert app.state().order == ["Ogre", "Imp"]
            app.press("Escape")
            app.wait_for(lambda state: state.order == ["Ogre"])
