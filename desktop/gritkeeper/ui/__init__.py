"""The window and all its widgets. Nothing here names a ruleset. `pyproject.toml` gives the order of the folders."""

import builtins

# PySide6 hooks `import` for its snake_case feature, which we do not use. The hook reads the source of every module
# imported after it, a tenth of the time to start.
_plain_import = builtins.__import__
import PySide6.QtCore  # noqa: E402, F401

builtins.__import__ = _plain_import

from gritkeeper.ui.override_guard import guard_overrides  # noqa: E402

guard_overrides()
