"""What a ruleset shows of a combatant. The table, the inspector and paper draw these, and know no ruleset."""

from dataclasses import dataclass, field

from gritkeeper.domain.values import Layer


@dataclass(frozen=True)
class Gauge:
    layer: Layer
    id: str  # unique within a combatant; stored receipts and the forecast's JSON hold it, so it never changes
    value: int
    full: int
    display_name: str = field(default="", kw_only=True)  # where it is not shown under its id

    @property
    def label(self) -> str:
        return self.display_name or self.id

    @property
    def reading(self) -> tuple[str, str]:
        """The figure, and the small print after it."""
        return str(self.value), f"of {self.full}"

    @property
    def written(self) -> str:
        """As a statblock has it."""
        return str(self.full)

    def __str__(self) -> str:
        return " ".join((self.label, *self.reading)).strip()


@dataclass(frozen=True)
class Pips(Gauge):
    """A meter that fills up to `full` and is then broken."""

    next_full: int  # after the next reset
    uneroded: int  # before any erosion

    @property
    def broken(self) -> bool:
        return self.value >= self.full

    @property
    def erosion_text(self) -> str:
        """`8 → 6`, from what it was or is to what it will be. Empty if nothing has changed it."""
        start = self.uneroded if self.next_full == self.full else self.full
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

    notch: int | None = None  # a figure that matters, marked on it
    notch_label: str = ""

    def __str__(self) -> str:
        return super().__str__() + f", {self.notch_label} {self.notch}" * (self.notch is not None)


@dataclass(frozen=True)
class Boxes(Gauge):
    """A small pool, a box for each point."""

    harm: bool = False  # the boxes fill as things get worse

    @property
    def written(self) -> str:
        return f"up to {self.full}" if self.harm else str(self.full)


@dataclass(frozen=True)
class Figure(Gauge):
    """A number with no maximum to show."""

    unit: str = ""

    @classmethod
    def of(cls, layer: Layer, id_: str, value: int, unit: str = "") -> "Figure":
        return cls(layer, id_, value, value, unit)

    @property
    def reading(self) -> tuple[str, str]:
        return self.written, ""

    @property
    def written(self) -> str:
        return f"{self.value}{self.unit}"


@dataclass(frozen=True)
class Bands(Gauge):
    """Ranges that a hit lands in. The first starts at 0 and costs nothing; each later one costs a point more."""

    starts: tuple[int, ...]
    landed: int | None = None  # the hit in hand

    @property
    def reading(self) -> tuple[str, str]:
        return self.written, ""

    @property
    def written(self) -> str:
        return " / ".join(map(str, self.starts))


@dataclass(frozen=True)
class EditableValue:
    """A number that the GM may set by hand."""

    id: str  # stored commands hold it, so it never changes
    value: int
    maximum: int
    layer: Layer
    help: str = ""
    is_checkbox: bool = False  # 1 or 0, asked for as a box to tick
    display_name: str = ""  # where it is not shown under its id

    @property
    def label(self) -> str:
        return self.display_name or self.id

    @classmethod
    def checkbox(cls, id_: str, on: bool) -> "EditableValue":
        return cls(id_, int(on), 1, "health", is_checkbox=True)
