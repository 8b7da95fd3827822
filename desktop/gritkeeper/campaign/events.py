"""Tells listeners that something has changed. It is what a Qt signal would be, for code that has no Qt."""

from collections.abc import Callable
from functools import partial
from typing import Generic, ParamSpec

Arguments = ParamSpec("Arguments")


class Event(Generic[Arguments]):
    def __init__(self) -> None:
        self._listeners: dict[object, Callable[Arguments, object]] = {}

    def subscribe(self, listener: Callable[Arguments, object]) -> Callable[[], object]:
        """Call the listener on every `emit`, after those that subscribed earlier. Return a function to unsubscribe."""
        token = object()
        self._listeners[token] = listener
        return partial(self._listeners.pop, token, None)

    def emit(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        for token, listener in list(self._listeners.items()):
            if token in self._listeners:  # an earlier listener may have unsubscribed it
                listener(*args, **kwargs)
