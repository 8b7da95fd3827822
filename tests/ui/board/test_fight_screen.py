"""The Fight screen as a whole: its models, inspector, log, layout, keys and manual."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QLabel

from gritkeeper.scenario.demo import demo_campaign
from gritkeeper.ui.actions.menu_action import SCREENS
from gritkeeper.ui.board.table.model import GUARD, NAME
from gritkeeper.ui.widgets.item_models import ROOT_INDEX


def test_the_models_keep_qts_contract_through_a_fight(demo, qtmodeltester):
    for model in (
        demo.combatant_table.model(),
        demo.widget("Log").model(),
        demo.widget("Conditions", demo.inspector).model(),
    ):
        qtmodeltester.check(model)
        demo.add("Latecomer")
        demo.hit("Hive Queen", 3)
        demo.next_turns(2)
        demo.remove("Latecomer")
        demo.encounter.undo()
        demo.encounter.redo()


def test_the_inspector_shows_the_outlook_and_the_erosion_chart(demo):
    chart = demo.widget("Erosion chart")
    assert demo.inspector.next_hit_hint.accessibleName().startswith("2 more breaks Grit.")
    assert chart.accessibleDescription().splitlines() == [
        "Round 1 · Orla: DR 6 → 5",
        "Round 2 · Vex: DR 5 → 4",
        "Round 2 · Orla: DR 4 → 3",
    ]
    demo.select("Vent Stalker")
    assert [pool.label for pool in chart.pools] == ["DR", "plasma DR"]


def test_erosion_shows_as_soon_as_it_is_due(gm):
    gm.add("Boss", grit=8)
    gm.hit("Boss", 1, explosions=2)
    assert gm.row_names()[0] == "Boss, Enemy · Grit 8 → 6"
    assert gm.combatant_table.model().index(0, GUARD).data(Qt.ItemDataRole.AccessibleTextRole) == "Grit 1 of 8 → 6"


def test_twelve_rows_fit_at_1280_by_720_with_the_log_collapsed(demo):
    demo.add(*["Grub"] * 4)
    demo.window.resize(1280, 720)
    demo.settle()
    table = demo.combatant_table
    assert demo.screen.log.folded
    assert all(table.viewport().rect().contains(table.row_rect(who)) for who in demo.fight.lineup)
    demo.window.resize(demo.window.minimumSize())
    demo.settle()
    assert demo.screen.layout().minimumSize().width() <= demo.window.minimumWidth()


def test_the_log_reads_older_pages_on_demand_and_follows_undo_past_them(gm):
    gm.add("Wall", hits=9999, grit=0)
    for amount in range(1, 101):
        gm.hit("Wall", amount)
    gm.encounter.switch_to(gm.encounter.id)
    assert len(gm.log()) == 40
    for _ in range(45):
        gm.encounter.undo()
    log_model = gm.widget("Log").model()
    while log_model.canFetchMore(ROOT_INDEX):
        log_model.fetchMore(ROOT_INDEX)
    assert [line.split(" · ")[1].split(":")[0] for line in gm.log()] == [*map(str, range(55, 0, -1)), "joins the fight"]


def test_markup_in_a_name_is_shown_as_plain_text(gm):
    name = '<b>Ogre</b> & "Co"'
    gm.add(name, notes=name, attacks=[{"name": name, "damage": "1"}])
    gm.begin()
    gm.select(name)
    gm.hit(name, 1)
    gm.press("F2")
    labels = [label for label in gm.window.findChildren(QLabel) if name in label.text()]
    assert len(labels) >= 3
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)
    undo = gm.app.actions.by_id["undo"]
    assert undo.text() == 'Undo 1 to <b>Ogre</b> && "Co"'
    cells = (gm.combatant_table.model().index(0, NAME), gm.widget("Log", gm.window).model().index(0))
    tips = [undo.toolTip(), gm.tray_attacks()[0].toolTip()]
    tips += [cell.data(Qt.ItemDataRole.ToolTipRole) for cell in cells]
    for tip in tips:
        document = QTextDocument()
        document.setHtml(tip)
        assert name in document.toPlainText()


def test_no_two_actions_of_a_screen_share_a_key(gm):
    for screen in SCREENS:
        actions = [action for action in gm.app.actions.declared if screen in action.screens and action.keys]
        keys = {key.toString() for action in actions for key in gm.app.actions.by_id[action.id].shortcuts()}
        assert len(keys - {""}) == sum(len(action.keys.split("; ")) for action in actions)


def test_the_manual_opens_with_every_page(gm):
    gm.press("F1")
    manual = gm.dialog
    for row in range(manual.contents.count()):
        manual.contents.setCurrentRow(row)
        assert manual.page.toPlainText().startswith(manual.contents.item(row).text())


def test_any_strip_of_the_table_is_painted_as_it_is_in_the_whole(gm):
    gm.app.show_campaign(demo_campaign())
    gm.settle()
    viewport = gm.combatant_table.viewport()
    whole = viewport.grab().toImage()
    for left in range(0, viewport.width() - 12, 12):
        strip = QRect(left, 0, 12, viewport.height())
        images = viewport.grab(strip).toImage(), whole.copy(strip)
        differences = (abs(a - b) for a, b in zip(*(bytes(image.constBits()) for image in images), strict=True))
        assert sum(each > 16 for each in differences) < 60, left  # a few pixels are antialiased differently in a clip
