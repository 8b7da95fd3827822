"""Times printing statblocks and a game-night pack to a PDF through the window."""

import re
import subprocess
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import Qt
from PySide6.QtGui import QPdfWriter, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gritkeeper.campaign.bestiary.starters import starter_statblocks
from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.statblock import Origin
from gritkeeper.printing import layout
from gritkeeper.printing.pages import page_size
from gritkeeper.printing.statblock import statblock_html, stored_sheet
from gritkeeper.rulesets import built_in_rulesets
from tests.benchmarks.measuring import print_row, time_ms, time_with_longest_stall
from tests.driver import Gm
from tests.table import GRITKEEPER_COMMAND, child_environment


def add_encounters(campaign, keys, count):
    """Each has three statblocks, two combatants of each, and shares one of those statblocks with the next."""
    for number in range(count):
        setup = []
        for index in range(3):
            key = keys[(2 * number + index) % len(keys)]
            statblock, newcomers = (
                campaign.statblocks.get(key),
                (Newcomer(who=2 * index + 1), Newcomer(who=2 * index + 2)),
            )
            setup.append(
                AddCombatants(profile=statblock.profile, newcomers=newcomers, origin=Origin.of(key, statblock))
            )
        campaign.new_encounter(f"Room {number}", setup)


def time_floor_of_pack(gm, folder):
    """Let Qt print the same rich text, already built, as one document."""
    with patch.object(layout, "typeset", wraps=layout.typeset) as typeset:
        for _ in gm.dialog.printout.pages(page_size("A4")):
            pass
    html = "".join(call.args[0] for call in typeset.call_args_list)
    return time_ms(lambda: print_as_one_document(html, folder))


def peak_memory_of_pack(folder, campaign_path, count):
    """Return the peak memory, in MiB, of `gritkeeper print` for a pack of so many encounters."""
    command = [*GRITKEEPER_COMMAND, "print", "--campaign", campaign_path, "--pdf", folder / "pack.pdf", "--layout=pack"]
    command += [f"--encounter=Room {number}" for number in range(count)]
    peak = 0
    with subprocess.Popen(command, env=child_environment(), stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:  # getrusage would count this process's memory too, from before the exec
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
            time.sleep(0.02)
    assert process.returncode == 0
    return peak / 1024


def measure_pack(gm, folder, keys, encounters=500, printed=50):
    add_encounters(gm.campaign, keys, encounters)
    opening, stall = time_with_longest_stall(lambda: gm.press("Ctrl+Shift+P"))
    print(f"With {encounters} encounters, the pack's dialog opened in {opening:.0f} ms; longest stall {stall:.0f} ms")
    dialog = gm.dialog
    gm.click_button("Clear")

    def choose(rows):
        for row in rows:
            dialog.chooser.listed.select([row])
            QTest.keyClick(dialog.chooser.search, Qt.Key.Key_Return)

    def preview():
        choose(range(1, 5))
        while not dialog.preview.is_ready:
            QApplication.processEvents()

    waited, stall = time_with_longest_stall(preview)
    print(f"A pack of 4 was previewed in {waited:.0f} ms; longest stall {stall:.0f} ms")
    choose(range(5, printed + 1))
    ours, stall = time_with_longest_stall(lambda: dialog.save_pdf(folder / "ours.pdf"))
    what = f"A pack of {printed} encounters to a PDF"
    print_row(what, ours, time_floor_of_pack(gm, folder), "ms", f"longest stall {stall:.0f} ms")
    gm.press("Escape")
    gm.campaign.save_copy(copy := folder / "copy.gritkeeper")
    long, short = (peak_memory_of_pack(folder, copy, count) for count in (encounters, printed))
    print_row(f"Peak memory of a pack of {encounters}, against {printed}", long, short, "MiB")


def print_as_one_document(html, folder):
    document = QTextDocument()
    document.setHtml(html)
    document.print_(QPdfWriter(str(folder / "floor.pdf")))


def measure(folder, count=300):
    gm = Gm()
    gm.app.show_campaign(save_new_in(folder, unsaved_campaign("Paper"), "Paper"))
    enemies = cycle(
        [each for ruleset in built_in_rulesets() for each in starter_statblocks(ruleset) if not each.in_party]
    )
    statblocks = [
        replace(each, profile=each.profile.with_name(f"{each.profile.name} {number}"))
        for number, each in enumerate(islice(enemies, count))
    ]
    keys = gm.campaign.statblocks.add("statblocks", statblocks)
    html = "".join(statblock_html(gm.campaign, stored_sheet(gm.campaign, each), 12) for each in statblocks)

    def floor():
        """Let Qt print the same rich text, already built, as one document."""
        print_as_one_document(html, folder)

    opening = time_ms(lambda: gm.press("Ctrl+P"))
    for row, name in enumerate(("statblocks", "cards")):
        gm.dialog.layouts.setCurrentRow(row)
        gm.settle()
        ours, stall = time_with_longest_stall(lambda: gm.dialog.save_pdf(folder / "ours.pdf"))
        print_row(
            f"{count} {name} to a PDF", ours, time_ms(floor), "ms", f"target 5,000 ms; longest stall {stall:.0f} ms"
        )
    print(f"The preview first opened in {opening:.0f} ms")
    gm.press("Escape")
    measure_pack(gm, folder, keys)
    gm.leave()
