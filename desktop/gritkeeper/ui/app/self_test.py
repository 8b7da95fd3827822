"""`gritkeeper --self-test`, which checks that a build has all its parts. It uses a temporary folder, and no display."""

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
from gritkeeper.campaign.bestiary.starters import starter_statblocks
from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.files.backups import Backups
from gritkeeper.campaign.files.integrity import find_damage
from gritkeeper.campaign.files.open import open_campaign, save_new_in, unsaved_campaign
from gritkeeper.campaign.files.restore import restore
from gritkeeper.campaign.games.shipped import CAMPAIGN_GAMES, SHIPPED_GAMES
from gritkeeper.campaign.own_games.revising import has_game
from gritkeeper.campaign.search.shared import search_of
from gritkeeper.definitions.reading import read_game_file
from gritkeeper.dice.rolling import roll_total
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.commands.log_only import WriteLogNote
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.exchange.writers.game_file import write_game
from gritkeeper.exchange.writers.spreadsheet import write_xlsx
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.scenario.demo import demo_campaign
from gritkeeper.scenario.reader import read_scenario
from gritkeeper.scenario.runner import set_up_in_memory
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.ui.actions.menu_action import SCREENS
from gritkeeper.ui.app.application import Application
from gritkeeper.ui.app.controller import AppController
from gritkeeper.ui.app.main_window import MainWindow
from gritkeeper.ui.app.single_instance import SingleInstance
from gritkeeper.ui.exchange.import_dialog import ImportDialog
from gritkeeper.ui.exchange.import_options import ImportTask
from gritkeeper.ui.forecast.screen import ForecastScreen
from gritkeeper.ui.help.about import AboutDialog
from gritkeeper.ui.help.manual import ManualDialog
from gritkeeper.ui.printing.print_dialog import LAYOUTS, PrintDialog
from gritkeeper.ui.printing.subjects import print_choices_of
from gritkeeper.ui.widgets.portraits import portrait_from
from gritkeeper.ui.widgets.theme import COLOUR, FAMILY, font, init_theme


class CheckFailed(Exception):
    pass


def _require(condition: object, message: str) -> None:
    if not condition:
        raise CheckFailed(message)


def _wait_while(is_busy: Callable[[], bool]) -> None:
    deadline = monotonic() + 120
    while is_busy() and monotonic() < deadline:
        Application.processEvents()
        QThread.msleep(10)


def _has_colour(image: QImage, colour: str, step: int) -> bool:
    """Return whether one of the theme's colours is in the image, looking at one pixel in every `step` each way."""
    pixels = (image.pixel(x, y) for x in range(0, image.width(), step) for y in range(0, image.height(), step))
    return COLOUR[colour].rgb() in pixels


def _check_hit(ruleset_id: str, app: AppController, folder: Path) -> None:
    with closing(set_up_in_memory(read_scenario(resource("rulesets", ruleset_id, "demo.json")))) as campaign:
        fight = campaign.encounter.fight
        who = next(who for who in fight.lineup if fight.profiles[who].side.is_enemy)
        update = campaign.encounter.execute(DealDamage(targets=(DamageTarget(who=who),), hit=(DamagePart(amount=30),)))
        _require(update.lines[0].receipt and campaign.encounter.fight.pools[who] != fight.pools[who], "30 did nothing")


def _check_defined_games(app: AppController, folder: Path) -> None:
    path = folder / "game.toml"
    for id_ in SHIPPED_GAMES:
        rules = rules_with_defaults({"ruleset": id_})
        with closing(unsaved_campaign(id_, rules=rules, statblocks=starter_statblocks(id_))) as campaign:
            write_game(campaign.games.definition(id_), path)
            _require(has_game(rules, read_game_file(path)), f"{id_} came back changed from its file")
            if id_ in CAMPAIGN_GAMES:
                fight = campaign.encounter.fight
                _require(fight.lineup and campaign.statblocks.bestiary, f"{id_} has no starters")
                campaign.encounter.execute(DealDamage(targets=(DamageTarget(who=1),), hit=(DamagePart(amount=3),)))
                _require(campaign.encounter.fight.pools[1] != fight.pools[1], f"3 did nothing in {id_}")


def _check_dice(app: AppController, folder: Path) -> None:
    rolls = {roll_total("2d6+3") for _ in range(200)}
    _require(len(rolls) > 1 and rolls <= set(range(5, 16)), f"2d6+3 gave {rolls}")


def _check_campaign(app: AppController, folder: Path) -> None:
    with closing(save_new_in(folder, demo_campaign(), "Ærø")) as written:
        path, fight = written.path, written.encounter.fight
    app.show_campaign(open_campaign(path or folder))
    _require(app.campaign.encounter.fight == fight, "the fight came back changed")


def _check_backup(app: AppController, folder: Path) -> None:
    backups = Backups.of(folder / "any", folder)
    backups.take(app.campaign.connection, "opening")
    file = CampaignFile.open(restore(backups.latest_first()[0], folder))
    with closing(file.connection):
        problems = find_damage(file)
    _require(not problems, " ".join(problems))
    encounter = app.campaign.encounter
    replay = Replay(encounter, Correction(1, encounter.log.entry(1).command)).run()
    _require(replay.fight == encounter.fight, "the log plays out differently")


def _check_window(app: AppController, folder: Path) -> None:
    _require(QFontInfo(font()).family() == FAMILY, "the typeface is missing")
    _require(not QIcon(str(resource("icons", "gritkeeper.svg"))).pixmap(32).isNull(), "the icon cannot be drawn")
    for name in reversed(SCREENS):  # so that `picture` ends as that of the Fight screen
        app.show_screen(name)
        Application.processEvents()
        picture = app.window.grab().toImage()
    app.player_display.toggle()
    for image in (picture, app.player_display.display.grab().toImage()):
        _require(_has_colour(image, "guard_fill", step=4), "no meter was painted")
    app.player_display.toggle()
    picture.convertToFormat(QImage.Format.Format_RGB32).save(str(folder / "portrait.jpg"))
    portrait_from(folder / "portrait.jpg")


def _check_pdf(app: AppController, folder: Path) -> None:
    dialog = PrintDialog(app.window, print_choices_of(app.current_screen), app.window.preferences)
    for row, layout in enumerate(LAYOUTS):
        dialog.layouts.setCurrentRow(row)
        path = folder / f"{layout}.pdf"
        dialog.save_pdf(path)
        _require(FAMILY.encode() in path.read_bytes(), f"{path.name} has no text")


def _check_import(app: AppController, folder: Path) -> None:
    bestiary = app.campaign.statblocks.bestiary
    list(write_xlsx(app.campaign, [min(bestiary)], folder / "sheet.xlsx"))
    app.campaign.statblocks.write("delete", {min(bestiary): None})
    (folder / "sheet.csv").write_text("Name;HP\nGöblin;7\n", encoding="cp1252")
    texts = {
        "note.md": "```statblock\nname: Wisp\nhp: 3\n```\n",
        "book.md": "## Newt\n\n**Hit Points** 3\n",
        "page.html": "<h2>Toad</h2><p>Hit Points 3</p>",
        "compendium.xml": "<compendium><monster><name>Moth</name><hp>3</hp></monster></compendium>",
        "defined.json": '{"name": "Imp", "ruleset": "5e", "stats": {"hp": 3}}',
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    sources, count_before = [*folder.glob("sheet.*"), *(folder / name for name in texts)], len(bestiary)
    dialog = ImportDialog(app.window, app.campaign, ImportTask(sources, "Import"))
    dialog.open()
    _wait_while(lambda: dialog.reader.task.is_busy)
    status = dialog.footer.status.text()
    dialog.confirm.click()
    names = {card.name for card in bestiary.values()}
    _require(len(bestiary) == count_before + len(sources) and "Göblin" in names, status)


def _check_forecast(app: AppController, folder: Path) -> None:
    app.show_screen("forecast")
    screen = app.current_screen
    assert isinstance(screen, ForecastScreen)
    page = screen.simulation_page
    _wait_while(lambda: page.is_busy and not page.result)
    _require(page.result and "The party wins" in page.sentence.text(), page.sentence.text())
    _require(_has_colour(page.chart.grab().toImage(), "health_fill", step=2), "no bar was painted")
    for other in (screen.attack_page, screen.evening_page):
        screen.show_page(other)
        _wait_while(lambda: screen.page.is_busy and not screen.page.export_tables)
        _require(other.export_tables, f"{other.name}: {other.sentence.text()}")
    app.show_screen("fight")


def _check_search(app: AppController, folder: Path) -> None:
    """SQLite can be built without FTS5."""
    app.campaign.encounter.execute(WriteLogNote(text="Ærø 港口"))
    search = search_of(app.campaign)
    search.catch_up()
    lines = [result for group in search.find("aero 口") for result in group.results]
    _require([line.title.text for line in lines] == ["Note · Ærø 港口"], "the note was not found")
    app.open_place(lines[0].place)
    viewer = Application.activeModalWidget()
    _require(viewer and viewer.close(), "its log did not open")


def _check_manual(app: AppController, folder: Path) -> None:
    manual = ManualDialog(app.window, "fight")
    for row in range(manual.contents.count()):
        manual.contents.setCurrentRow(row)
        _require(len(manual.page.toPlainText()) > 200, f"page {row + 1} is empty")
    _require("LGPL" in AboutDialog(app.window, folder).text.toPlainText(), "the licences are missing")


def _check_single_instance(app: AppController, folder: Path) -> None:
    instance = SingleInstance(folder, app.window)
    _require(not instance.forward_to_running(None), "another answered")
    instance.listen()
    instance.release()


def self_test() -> int:
    """Run the checks, each on what the earlier ones left open, and return the exit status."""
    checks: dict[str, Callable[[AppController, Path], None]] = {
        **{f"{id_} resolves a hit": partial(_check_hit, id_) for id_ in built_in_rulesets()},
        "the games that are data are read, written and played": _check_defined_games,
        "dice are rolled": _check_dice,
        "a campaign is written and reopened": _check_campaign,
        "a backup is restored, checked and replayed": _check_backup,
        "the window and the player display paint": _check_window,
        "a PDF is printed": _check_pdf,
        "a spreadsheet is imported, by a worker process": _check_import,
        "a fight is forecast, by a worker process, and charted": _check_forecast,
        "the campaign is searched, with FTS5": _check_search,
        "the manual opens": _check_manual,
        "a second start can be heard": _check_single_instance,
    }
    init_theme(Application(["-platform", "offscreen"]), "dark")
    qInstallMessageHandler(lambda *_: None)  # with no screen, Qt remarks on every window
    errors: list[BaseException] = []
    sys.excepthook = lambda kind, error, trace: errors.append(error)  # an error in a slot would only be printed
    app, failed = AppController(MainWindow(None), None), 0
    app.is_interactive = False
    app.window.show()
    with TemporaryDirectory() as folder, closing(app):
        for name, check in checks.items():
            try:
                check(app, Path(folder))
            except Exception as error:
                errors.append(error)
            print("FAIL" if errors else "ok  ", name, flush=True)
            failed += bool(errors)
            while errors:
                traceback.print_exception(errors.pop())
    print(f"{failed} of {len(checks)} failed." if failed else f"All {len(checks)} passed.")
    return int(failed > 0)
