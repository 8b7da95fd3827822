"""`gritkeeper --self-test`: whether this build has all its parts. It works in a temporary folder, and shows nothing."""

import sys
import traceback
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from PySide6.QtCore import QThread, qInstallMessageHandler
from PySide6.QtGui import QFontInfo, QIcon, QImage

from gritkeeper.bundled import resource
from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.files.backups import Backups
from gritkeeper.campaign.files.integrity import faults
from gritkeeper.campaign.files.open import open_campaign, save_new_in
from gritkeeper.campaign.files.restore import restore
from gritkeeper.dice.rolling import roll_total
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.damage.hit import Part
from gritkeeper.exchange.writers.spreadsheet import write_xlsx
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.scenario.demo import demo_campaign
from gritkeeper.scenario.reader import read_scenario
from gritkeeper.scenario.runner import staged
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.ui.app.application import Application
from gritkeeper.ui.app.controller import AppController
from gritkeeper.ui.app.main_window import MainWindow
from gritkeeper.ui.app.single_instance import SingleInstance
from gritkeeper.ui.exchange.import_dialog import ImportDialog
from gritkeeper.ui.help.about import AboutDialog
from gritkeeper.ui.help.manual import ManualDialog
from gritkeeper.ui.printing.print_dialog import LAYOUTS, PrintDialog
from gritkeeper.ui.printing.subjects import subjects_of
from gritkeeper.ui.widgets.portraits import portrait_from
from gritkeeper.ui.widgets.tabs import SCREENS
from gritkeeper.ui.widgets.theme import COLOUR, FAMILY, font, init_theme


class Failed(Exception):
    pass


def _must(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failed(otherwise)


def _hit(ruleset: str, desk: AppController, folder: Path) -> None:
    with closing(staged(read_scenario(resource("rulesets", ruleset, "demo.json")))) as campaign:
        fight = campaign.encounter.fight
        who = next(who for who in fight.lineup if fight.profiles[who].side.is_enemy)
        update = campaign.encounter.execute(DealDamage(targets=(DamageTarget(who=who),), hit=(Part(amount=30),)))
        _must(update.lines[0].receipt and campaign.encounter.fight.pools[who] != fight.pools[who], "30 did nothing")


def _dice(desk: AppController, folder: Path) -> None:
    rolls = {roll_total("2d6+3") for _ in range(200)}
    _must(len(rolls) > 1 and rolls <= set(range(5, 16)), f"2d6+3 gave {rolls}")


def _campaign(desk: AppController, folder: Path) -> None:
    with closing(save_new_in(folder, demo_campaign(), "Ærø")) as written:
        path, fight = written.path, written.encounter.fight
    desk.show(open_campaign(path or folder))
    _must(desk.campaign.encounter.fight == fight, "the fight came back changed")


def _backup(desk: AppController, folder: Path) -> None:
    (backups := Backups.of(folder / "any", folder)).take(desk.campaign.connection, "opening")
    with closing((file := CampaignFile.open(restore(backups.listed()[0], folder))).connection):
        _must(not (found := faults(file)), " ".join(found))
    encounter = desk.campaign.encounter
    replay = Replay(encounter, Correction(1, encounter.log.entry(1).command)).run()
    _must(replay.fight == encounter.fight, "the log plays out differently")


def _window(desk: AppController, folder: Path) -> None:
    _must(QFontInfo(font()).family() == FAMILY, "the typeface is missing")
    _must(not QIcon(str(resource("icons", "gritkeeper.svg"))).pixmap(32).isNull(), "the icon cannot be drawn")
    for name in reversed(SCREENS):
        desk.turn_to(name)
        Application.processEvents()
        picture = desk.window.grab().toImage()
    desk.showing.toggle()
    for shown in (picture, desk.showing.display.grab().toImage()):
        colours = {shown.pixel(x, y) for x in range(0, shown.width(), 4) for y in range(0, shown.height(), 4)}
        _must(COLOUR["guard_fill"].rgb() in colours, "no meter was painted")
    desk.showing.toggle()
    picture.convertToFormat(QImage.Format.Format_RGB32).save(str(folder / "portrait.jpg"))
    portrait_from(folder / "portrait.jpg")


def _pdf(desk: AppController, folder: Path) -> None:
    dialog = PrintDialog(desk.window, subjects_of(desk), desk.window.preferences)
    for row, layout in enumerate(LAYOUTS):
        dialog.layouts.setCurrentRow(row)
        dialog.save_pdf(path := folder / f"{layout}.pdf")
        _must(FAMILY.encode() in path.read_bytes(), f"{path.name} has no text")


def _import(desk: AppController, folder: Path) -> None:
    bestiary = desk.campaign.statblocks.bestiary
    list(write_xlsx(desk.campaign, [min(bestiary)], folder / "sheet.xlsx"))
    desk.campaign.statblocks.write("delete", {min(bestiary): None})
    (folder / "sheet.csv").write_text("Name;HP\nGöblin;7\n", encoding="cp1252")
    (folder / "note.md").write_text("```statblock\nname: Wisp\nhp: 3\n```\n", encoding="utf-8")
    before, deadline = len(bestiary), monotonic() + 120
    dialog = ImportDialog(desk.window, desk.campaign, [*folder.glob("sheet.*"), folder / "note.md"], "Import", None)
    while dialog.worker.is_busy and monotonic() < deadline:
        Application.processEvents()
        QThread.msleep(10)
    said = dialog.status.text()
    dialog.confirm.click()
    _must(len(bestiary) == before + 3 and "Göblin" in {card.name for card in bestiary.values()}, said)


def _forecast(desk: AppController, folder: Path) -> None:
    desk.turn_to("forecast")
    page, deadline = desk.forecast.whole, monotonic() + 120
    while page.is_busy and not page.outlook and monotonic() < deadline:
        Application.processEvents()
        QThread.msleep(10)
    _must(page.outlook and "The party wins" in page.sentence.text(), page.sentence.text())
    picture = page.chart.grab().toImage()
    colours = {picture.pixel(x, y) for x in range(0, picture.width(), 2) for y in range(0, picture.height(), 2)}
    _must(COLOUR["health_fill"].rgb() in colours, "no bar was painted")
    desk.turn_to("fight")


def _manual(desk: AppController, folder: Path) -> None:
    manual = ManualDialog(desk.window, "fight")
    for row in range(manual.contents.count()):
        manual.contents.setCurrentRow(row)
        _must(len(manual.page.toPlainText()) > 200, f"page {row + 1} is empty")
    _must("LGPL" in AboutDialog(desk.window, folder).text.toPlainText(), "the licences are missing")


def _doorbell(desk: AppController, folder: Path) -> None:
    bell = SingleInstance(folder, desk.window)
    _must(not bell.forward_to_running(None), "another answered")
    bell.listen()
    bell.leave()


def self_test() -> int:
    checks: dict[str, Callable[[AppController, Path], None]] = {
        **{f"{id_} resolves a hit": partial(_hit, id_) for id_ in built_in_rulesets()},
        "dice are rolled": _dice,
        "a campaign is written and reopened": _campaign,
        "a backup is restored, checked and replayed": _backup,
        "the window and the player display paint": _window,
        "a PDF is printed": _pdf,
        "a spreadsheet is imported, by a worker process": _import,
        "a fight is forecast, by a worker process, and charted": _forecast,
        "the manual opens": _manual,
        "a second start can be heard": _doorbell,
    }
    init_theme(Application(["-platform", "offscreen"]), "dark")
    qInstallMessageHandler(lambda *_: None)  # with no screen, Qt remarks on every window
    errors: list[BaseException] = []
    sys.excepthook = lambda kind, error, trace: errors.append(error)  # one in a slot would only be printed
    desk, failed = AppController(MainWindow(None), None), 0
    desk.is_attended = False
    desk.window.show()
    with TemporaryDirectory() as folder, closing(desk):
        for name, check in checks.items():
            try:
                check(desk, Path(folder))
            except Exception as error:
                errors.append(error)
            print("FAIL" if errors else "ok  ", name, flush=True)
            failed += bool(errors)
            while errors:
                traceback.print_exception(errors.pop())
    print(f"{failed} of {len(checks)} failed." if failed else f"All {len(checks)} passed.")
    return int(failed > 0)
