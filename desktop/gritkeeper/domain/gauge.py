"""What a ruleset shows of a combatant. The table, the inspector and paper draw these, and know no ruleset."""

from dataclasses import dataclass

from gritkeeper.domain.values import Layer


@dataclass(frozen=True)
class Gauge:
    layer: Layer
    label: str  # unique within a combatant
    value: int
    full: int

    @property
    def reading(self) -> tuple[str, str]:
        """The figure, and the small print after it."""
        return str(self.value), f"of {self.full}"

    def __str__(self) -> str:
        return " ".join((self.label, *self.reading))


@dataclass(frozen=True)
class Pips(Gauge):
    """A meter that fills up to `full` and is then broken."""

    next_full: int  # after the next reset
    unworn: int  # before any erosion

    @property
    def broken(self) -> bool:
        return self.value >= self.full

    @property
    def worn(self) -> str:
        """`8 → 6`, from what it was or is to what it will be. Empty if nothing has changed it."""
        start = self.unworn if self.next_full == self.full else self.full
        return f"{start} → {self.next_full}" if start != self.next_full else ""

    @property
    def reading(self) -> tuple[str, str]:
        return str(self.value), f"of {self.full}" + f" → {self.next_full}" * (self.next_full != self.full)

    def __str__(self) -> str:
        return super().__str__() + ", broken" * self.broken


@dataclass(frozen=True)
class Eroding(Gauge):
    """A value that wears down, shown with its history."""

    tag: str = ""  # tells it from the others in its column


@dataclass(frozen=True)
class Bar(Gauge):
    """A pool that runs out."""


@dataclass(frozen=True)
class Dial:
    """A number that the GM may set by hand."""

    label: str
    value: int
    most: int
    layer: Layer
    help: str = ""
