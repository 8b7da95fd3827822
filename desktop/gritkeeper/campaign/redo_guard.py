"""A new step drops what could be redone. If that is more than a few steps, the campaign is backed up first."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gritkeeper.campaign.long_work import LongWork
from gritkeeper.domain.values import Refusal

_MAX_WITHOUT_BACKUP = 3


class RedoGuard:
    def __init__(self, notify: Callable[[str], None], long_work: LongWork) -> None:
        self._notify, self._long_work, self._is_backing_up = notify, long_work, False
        self.back_up: Callable[[], bool] | None = None  # set by the window; returns whether a backup was made

    @contextmanager
    def dropping(self, steps: int) -> Iterator[None]:
        """Wrap the saving of a step that drops that many undone steps."""
        self._long_work.check_is_idle()
        if self._is_backing_up:  # the window handles events during a long backup
            raise Refusal("A backup is being made. Try again in a moment.")
        if steps <= _MAX_WITHOUT_BACKUP or self.back_up is None:
            yield
            return
        self._is_backing_up = True
        try:
            is_backed_up = self.back_up()
        finally:
            self._is_backing_up = False
        yield
        if is_backed_up:
            self._notify(f"The {steps:,} undone steps are kept in a backup: see File → Restore a backup.")
        else:
            self._notify(f"The {steps:,} undone steps can no longer be redone, and no backup could be made of them.")
