"""Times printing statblocks to a PDF through the window."""

from dataclasses import replace
from itertools import cycle, islice

from PySide6.QtGui import QPdfWriter, QTextDocument

from gritkeeper.campaign.bestiary.starters import starter_statblocks
from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.printing.statblock import statblock_html, stored_sheet
from gritkeeper.rulesets import built_in_rulesets
from tests.benchmarks.measuring import print_row, time_ms, time_with_longest_stall
from tests.driver import Gm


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
    gm.campaign.statblocks.add("statblocks", statblocks)
    html = "".join(statblock_html(gm.campaign, stored_sheet(gm.campaign, each), 12) for each in statblocks)

    def floor():
        """Let Qt print the same rich text, already built, as one document."""
        document = QTextDocument()
        document.setHtml(html)
        document.print_(QPdfWriter(str(folder / "floor.pdf")))

    opening = time_ms(lambda: gm.press("Ctrl+P"))
    for row, layout in enumerate(("statblocks", "cards")):
        gm.dialog.layouts.setCurrentRow(row)
        gm.settle()
        ours, stall = time_with_longest_stall(lambda: gm.dialog.save_pdf(folder / "ours.pdf"))
        print_row(
            f"{count} {layout} to a PDF", ours, time_ms(floor), "ms", f"target 5,000 ms; longest stall {stall:.0f} ms"
        )
    print(f"The preview first opened in {opening:.0f} ms")
    gm.leave()
