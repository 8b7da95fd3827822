"""Statblocks to a PDF, through the window."""

import time
from dataclasses import replace
from itertools import cycle, islice, pairwise

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPdfWriter, QTextDocument

from gritkeeper.campaign.bestiary.starters import starter_statblocks
from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.printing.statblock import statblock_html, stored_sheet
from gritkeeper.rulesets import built_in_rulesets
from tests.benchmarks.measuring import show, timed
from tests.driver import Gm


def measure(folder, count=300):
    gm, beats = Gm(), []
    gm.app.show_campaign(save_new_in(folder, unsaved_campaign("Paper"), "Paper"))
    foes = cycle([each for ruleset in built_in_rulesets() for each in starter_statblocks(ruleset) if not each.in_party])
    stock = [
        replace(each, profile=each.profile.with_name(f"{each.profile.name} {at}"))
        for at, each in enumerate(islice(foes, count))
    ]
    gm.campaign.statblocks.add("stock", stock)
    html = "".join(statblock_html(gm.campaign, stored_sheet(gm.campaign, each), 12) for each in stock)

    def floor():
        """The same rich text, ready made, as one document that Qt prints."""
        document = QTextDocument()
        document.setHtml(html)
        document.print_(QPdfWriter(str(folder / "floor.pdf")))

    opening = timed(lambda: gm.press("Ctrl+P"))
    heart = QTimer(interval=1, timeout=lambda: beats.append(time.perf_counter()))
    for row, layout in enumerate(("statblocks", "cards")):
        gm.dialog.layouts.setCurrentRow(row)
        gm.settle()
        beats[:] = [time.perf_counter()]
        heart.start()
        ours = timed(lambda: gm.dialog.save_pdf(folder / "ours.pdf"))
        heart.stop()
        stall = max(after - before for before, after in pairwise([*beats, time.perf_counter()])) * 1000
        show(f"{count} {layout} to a PDF", ours, timed(floor), "ms", f"target 5,000 ms; longest stall {stall:.0f} ms")
    print(f"The preview first opened in {opening:.0f} ms")
    gm.leave()
