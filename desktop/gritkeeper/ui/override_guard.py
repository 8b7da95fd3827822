"""Makes sure that an exception in a Python override of a Qt method is reported. PySide would crash or lose it.

When an exception leaves an override such as `paintEvent` or `data`, and Qt was itself called from Python, PySide keeps
it to raise later (`storePythonOverrideErrorOrPrint`). That goes wrong in two ways:

- Before Python 3.12, an error raised by C code (`1 / 0`, `[][0]`, `math.sqrt(-1)`) is only a type and a message until
  an `except` catches it. PySide takes the message for an exception object, and writes through a field that it lacks.
- A kept exception may be dropped before anything raises it.
"""

import inspect
import sys
from collections.abc import Callable
from functools import partial, wraps
from types import FunctionType, TracebackType
from typing import Any

from PySide6.QtCore import QCoreApplication, QTimer  # noqa: TID251
from shiboken6 import Shiboken


def guard_overrides() -> None:
    """Guard every subclass of a Qt class that is defined from now on, including those of pyqtgraph."""
    Shiboken.Object.__init_subclass__ = classmethod(_guard_class)  # type: ignore[method-assign, assignment]


def _guard_class(cls: type, /, **options: Any) -> None:
    """Wrap each override in the new class, and in any plain Python mixin of it."""
    super(Shiboken.Object, cls).__init_subclass__(**options)  # type: ignore[misc]
    qt_members = [vars(base) for base in cls.__mro__ if base.__module__.startswith("PySide6")]
    mixins = [base for base in cls.__mro__ if not issubclass(base, Shiboken.Object)]
    for owner in (cls, *mixins):
        for name, method in list(vars(owner).items()):
            if not isinstance(method, FunctionType) or name.startswith("_") or hasattr(method, "is_guarded"):
                continue
            if any(name in members for members in qt_members):
                setattr(owner, name, _guarded(method))


def _guarded(method: FunctionType) -> Callable[..., object]:
    """Return a wrapper that catches and raises again, which turns a bare error of C code into a real exception."""
    # PySide gives a slot only as many of a signal's arguments as it takes, and cannot see through this wrapper.
    max_arguments = None if method.__code__.co_flags & inspect.CO_VARARGS else method.__code__.co_argcount

    @wraps(method)
    def guarded(*arguments: object, **keywords: object) -> object:
        try:
            return method(*arguments[:max_arguments], **keywords)
        except BaseException as error:
            if application := QCoreApplication.instance():
                QTimer.singleShot(0, application, partial(_report_if_lost, error, error.__traceback__))
            raise

    guarded.is_guarded = True  # type: ignore[attr-defined]
    return guarded


def _report_if_lost(error: BaseException, trace: TracebackType | None) -> None:
    """Report the error unless it has reached Python code since it left the override, which lengthens its traceback."""
    if error.__traceback__ is trace:
        sys.excepthook(type(error), error, trace)
