"""The colours of a statblock. Those for paper differ in darkness too, so that they are clear in black and white."""

from collections.abc import Mapping
from typing import NamedTuple

from gritkeeper.domain.profile import Side
from gritkeeper.domain.values import Layer


class ColourPair(NamedTuple):
    text: str
    fill: str


class SheetColours(NamedTuple):
    muted: str
    line: str
    stripe: str  # behind a row of scores, and every other row of boxes
    layers: Mapping[Layer, ColourPair]
    bands: Mapping[Side, ColourPair]  # the band that holds the name
    accents: Mapping[Side, str]  # headings and rules


PAPER_COLOURS = SheetColours(
    muted="#4a4f59",
    line="#d3d6dc",
    stripe="#f0f1f3",
    layers={
        "guard": ColourPair("#7a4d00", "#fdf3dc"),
        "armor": ColourPair("#14509e", "#e6effb"),
        "health": ColourPair("#0d6039", "#e4f5eb"),
    },
    bands={  # a foe's band is dark, and a friend's is light
        Side.ENEMY: ColourPair("#ffffff", "#7c1c28"),
        Side.HAZARD: ColourPair("#ffffff", "#4a3580"),
        Side.PARTY: ColourPair("#063f44", "#d3ecee"),
        Side.ALLY: ColourPair("#0b4429", "#d9efe1"),
    },
    accents={Side.ENEMY: "#7c1c28", Side.HAZARD: "#4a3580", Side.PARTY: "#08595f", Side.ALLY: "#0d6039"},
)
