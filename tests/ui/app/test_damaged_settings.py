"""A damaged settings.ini or running.lock never stops or delays the start."""

import random
from pathlib import Path

import pytest
from PySide6.QtCore import QObject

from gritkeeper.ui.app import single_instance
from gritkeeper.ui.app.single_instance import SingleInstance
from gritkeeper.ui.settings.preferences import Preferences, _Preference
from gritkeeper.ui.settings.user_dirs import UserDirs

PREFERENCE_NAMES = [name for name, value in vars(Preferences).items() if isinstance(value, _Preference)]
NON_TEXT_VALUES = ["@ByteArray(\\xff\\0)", "@Invalid()", "@Rect(1 2 3 4)", "@Variant(\\0\\0\\0\\x7f)", "a, b", "a\\0b"]


def user_dirs_with_settings(tmp_path, content):
    (tmp_path / "settings.ini").write_bytes(content)
    return UserDirs(tmp_path / "campaigns", tmp_path / "settings.ini")


def settings_with_every_key_set_to(value):
    lines = (f"{name}={value}" for name in (*PREFERENCE_NAMES, "geometry", "recent", "archived"))
    return "\n".join(("[General]", *lines, "")).encode()


@pytest.mark.no_qt_log
@pytest.mark.parametrize("value", [*NON_TEXT_VALUES, "", "maybe", "9" * 5000, "\\xd800"], ids=lambda value: value[:12])
def test_a_bad_value_of_any_key_takes_its_default_and_the_app_starts(start, tmp_path, value):
    user_dirs, defaults = user_dirs_with_settings(tmp_path, settings_with_every_key_set_to(value)), Preferences()
    lists = {"keys", "titled_campaigns", "pack_encounters"}  # any text is a list of entries that match nothing
    for name in set(PREFERENCE_NAMES) - lists:
        found, default = getattr(user_dirs.preferences, name), getattr(defaults, name)
        assert type(found) is type(default), name
        if value in NON_TEXT_VALUES or not isinstance(default, str):
            assert found == default, name
    assert (user_dirs.recent(), user_dirs.archived()) == ([], [])
    gm = start()
    gm.app.restore_layout()
    gm.press("Ctrl+3")
    assert (gm.dialog, gm.campaign.is_demo, gm.app.current_screen.name) == (None, True, "bestiary")


@pytest.mark.no_qt_log
def test_a_truncated_or_garbled_file_is_read_and_can_be_written_again(start, tmp_path):
    gm = start()
    gm.window.preferences.theme, gm.window.preferences.text_size = "dark", 110
    gm.window.preferences.keys = ["undo=Ctrl+U"]
    gm.window.close()
    intact, rng = (tmp_path / "settings.ini").read_bytes(), random.Random(1)
    garbled = [bytes(rng.randrange(256) if rng.random() < 0.03 else byte for byte in intact) for _ in range(30)]
    truncated = [intact[:length] for length in range(0, len(intact), 5)]
    for number, content in enumerate(truncated + garbled):
        folder = tmp_path / str(number)
        folder.mkdir()
        user_dirs = user_dirs_with_settings(folder, content)
        gm.window.restoreGeometry(user_dirs.geometry())
        assert all(
            type(getattr(user_dirs.preferences, name)) is type(getattr(Preferences(), name))
            for name in PREFERENCE_NAMES
        )
        assert all(isinstance(path, Path) for path in user_dirs.known(".gritkeeper"))
        user_dirs.preferences.theme = "dark"
        assert b"theme=dark" in (folder / "settings.ini").read_bytes()


def test_an_unreadable_shortcut_takes_its_default_and_the_other_shortcuts_are_kept(start, tmp_path):
    user_dirs_with_settings(tmp_path, b"[General]\nkeys=undo=Ctrl+Nonsense, redo=Ctrl+U, print=, next_turn\n")
    gm = start()
    keys = [gm.menu_action(id_).shortcut().toString() for id_ in ("undo", "redo", "print", "next_turn")]
    assert keys == ["Ctrl+Z", "Ctrl+U", "", "N"]


@pytest.mark.parametrize("content", [b"", b"\0" * 64, b"1\ngritkeeper\nanother-name\n", None])
def test_a_lock_that_nobody_holds_is_not_waited_for(qapp, tmp_path, monkeypatch, content):
    monkeypatch.setattr(single_instance, "sleep", lambda seconds: pytest.fail("It waited."))
    if content is None:
        (tmp_path / "running.lock").mkdir()
    else:
        (tmp_path / "running.lock").write_bytes(content)
    parent = QObject()
    instance = SingleInstance(tmp_path, parent)
    assert not instance.forward_to_running(None)
    instance.release()


def test_a_second_instance_does_not_remove_the_lock_of_the_first(qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(single_instance, "_TIMEOUT_SECONDS", 0)
    parent = QObject()
    first, second = SingleInstance(tmp_path, parent), SingleInstance(tmp_path, parent)
    first.forward_to_running(None)
    second.forward_to_running(None)
    second.release()
    assert (tmp_path / "running.lock").exists()
    first.release()
