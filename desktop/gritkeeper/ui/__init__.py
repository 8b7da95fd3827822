"""The only home of widgets. Nothing here names a ruleset."""

import builtins

# PySide6 hooks `import` for its snake_case feature, which we do not use. The hook reads the source of every module
# imported after it, a tenth of the time to start.
_plain_import = builtins.__import__
import PySide6.QtCore  # noqa: E402, F401

builtins.__import__ = _plain_import

from gritkeeper.ui.override_guard import guard_overrides  # noqa: E402

guard_overrides()
