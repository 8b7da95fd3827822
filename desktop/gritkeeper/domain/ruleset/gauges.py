"""Gauges: the numbers that a ruleset shows of a combatant. Screens and printouts draw them without knowing the game."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from gritkeeper.domain.effects.modifiers import signed
from gritkeeper.domain.values import Layer


@dataclass(frozen=True)
class Gauge:
    """One number of a combatant, such as its HP. The subclass decides how it is drawn."""

    layer: Layer
    id: str  # unique within a combatant; stored receipts and the forecast's JSON hold it, so it never changes
    value: int
    full: int  # the value of a full gauge
    display_name: str = field(default="", kw_only=True)  # the label, if that is not the id
    modifier: int = field(default=0, kw_only=True)  # what modifiers add to the value of a number or of eroding armor
    temp: int = field(default=0, kw_only=True)  # the temporary health, on the first gauge of the health layer

    @property
    def effective(self) -> int:
        return max(min(0, self.value), self.value + self.modifier)

    @property
    def label(self) -> str:
        return self.display_name or self.id

    @property
    def value_and_suffix(self) -> tuple[str, str]:
        """The large text and the small text after it: ("3", "of 9")."""
        if self.modifier:
            own = f"{self.value} of {self.full}, " if self.full else ""
            return str(self.effective), f"({own}{signed(self.modifier)})"
        return str(self.value), f"of {self.full}, +{self.temp} temp" if self.temp else f"of {self.full}"

    @property
    def statblock_text(self) -> str:
        """The stat as a statblock prints it, which for a pool is its maximum."""
        return str(self.full)

    def __str__(self) -> str:
        return " ".join((self.label, *self.value_and_suffix)).strip()


@dataclass(frozen=True)
class PipsGauge(Gauge):
    """A row of pips that hits fill. It is broken once all are filled."""

    next_full: int  # what `full` will be after the next reset
    uneroded: int  # what `next_full` would be without erosion

    @property
    def broken(self) -> bool:
        return self.value >= self.full

    @property
    def erosion_text(self) -> str:
        """The coming change to `full`, or else the erosion so far: "8 → 6". It is empty if there is neither."""
        start = self.uneroded if self.next_full == self.full else self.full
        return f"{start} → {self.next_full}" if start != self.next_full else ""

    @property
    def value_and_suffix(self) -> tuple[str, str]:
        suffix = f"of {self.full}" if self.next_full == self.full else f"of {self.full} → {self.next_full}"
        return str(self.value), suffix

    def __str__(self) -> str:
        return f"{super().__str__()}, broken" if self.broken else super().__str__()


@dataclass(frozen=True)
class ErodingGauge(Gauge):
    """A value that hits erode, such as armor. It is drawn with its history."""

    short_label: str = ""  # tells it apart from the others in its column


@dataclass(frozen=True)
class BarGauge(Gauge):
    notch: int | None = None  # a threshold to mark on the bar
    notch_label: str = ""

    def __str__(self) -> str:
        return super().__str__() if self.notch is None else f"{super().__str__()}, {self.notch_label} {self.notch}"


@dataclass(frozen=True)
class BoxesGauge(Gauge):
    """A small pool that is drawn as a box for each point."""

    counts_harm: bool = False  # more filled boxes are worse, as with wounds

    @property
    def statblock_text(self) -> str:
        return f"up to {self.full}" if self.counts_harm else str(self.full)


@dataclass(frozen=True)
class CounterGauge(Gauge):
    """A pool that has no column, such as failed death saves."""

    start: int
    minimum: int = 0
    help: str = ""
    is_idle: bool = False  # it cannot matter as things stand, so the inspector leaves it out

    @property
    def chip_text(self) -> str:
        """The text for its row: "Failures 2". One that can only be set or not needs no number."""
        return self.label if (self.start, self.value, self.full) == (0, 1, 1) else f"{self.label} {self.value}"


@dataclass(frozen=True)
class NumberGauge(Gauge):
    """A number with no maximum to show."""

    unit: str = ""

    @classmethod
    def of(cls, layer: Layer, id_: str, value: int, unit: str = "", effective: int | None = None) -> "NumberGauge":
        return cls(layer, id_, value, value, unit, modifier=0 if effective is None else effective - value)

    @property
    def value_and_suffix(self) -> tuple[str, str]:
        if self.modifier:
            return f"{self.effective}{self.unit}", f"({self.value} {signed(self.modifier)})"
        return self.statblock_text, ""

    @property
    def statblock_text(self) -> str:
        return f"{self.value}{self.unit}"


@dataclass(frozen=True)
class BandsGauge(Gauge):
    """Ranges of damage. A hit in the first, which starts at 0, costs nothing. Each later range costs a point more."""

    starts: tuple[int, ...]  # where each range after the first starts
    previewed_hit: int | None = None  # the size of the hit that is being previewed, to mark on the ranges

    @property
    def value_and_suffix(self) -> tuple[str, str]:
        return self.statblock_text, ""

    @property
    def statblock_text(self) -> str:
        return " / ".join(map(str, self.starts))


def paired_gauges(gauges: Iterable[Gauge], others: Iterable[Gauge]) -> list[tuple[Gauge, Gauge]]:
    """Pair each gauge with the other one of its id. One that only a modifier brings is paired with itself."""
    by_id = {other.id: other for other in others}
    return [(gauge, by_id.get(gauge.id) or replace(gauge, modifier=0)) for gauge in gauges]


@dataclass(frozen=True)
class EditableValue:
    """A number that the GM may set by hand."""

    id: str  # stored commands hold it, so it never changes
    value: int
    maximum: int
    layer: Layer
    help: str = ""
    is_checkbox: bool = False  # the value is 1 or 0
    display_name: str = ""  # the label, if that is not the id
    minimum: int = 0
    shows_taken: bool = False  # the GM sees and types the maximum less the value

    @property
    def label(self) -> str:
        return self.display_name or self.id

    def shown(self, value: int) -> int:
        """Return a value as the GM sees it. The same call turns what the GM typed back into a value."""
        return self.maximum - value if self.shows_taken else value

    @classmethod
    def checkbox(cls, id_: str, is_checked: bool) -> "EditableValue":
        return cls(id_, int(is_checked), 1, "health", is_checkbox=True)
