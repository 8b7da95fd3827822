"""Finds the keys of the number row by their place. On AZERTY and other layouts, they type a digit only with Shift."""

import sys

from PySide6.QtGui import QKeyEvent

_DIGITS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 0)
_MAC_KEY_CODES = (18, 19, 20, 21, 23, 22, 26, 28, 25, 29)
_WINDOWS_SCAN_CODES, _XKB_KEY_CODES = range(2, 12), range(10, 20)


def digit_on_key(event: QKeyEvent) -> int | None:
    """Return the digit that is printed on the pressed key, or None if it is not in the number row."""
    if sys.platform == "darwin":
        return dict(zip(_MAC_KEY_CODES, _DIGITS, strict=True)).get(event.nativeVirtualKey())
    codes = _WINDOWS_SCAN_CODES if sys.platform == "win32" else _XKB_KEY_CODES
    return dict(zip(codes, _DIGITS, strict=True)).get(event.nativeScanCode())
