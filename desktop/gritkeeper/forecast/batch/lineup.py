"""The rows of a batch's arrays: the party, then the enemies, then the hazards, each in the turn order."""

from gritkeeper.forecast.engine.model import ForecastModel

PARTY, ENEMIES = 0, 1  # index whatever is kept for each side


class Lineup:
    def __init__(self, model: ForecastModel) -> None:
        self.who = [*model.party, *model.enemies, *model.hazards]  # by row
        self.row_of = {who: row for row, who in enumerate(self.who)}
        self.tables = [model.tables[who] for who in self.who]
        self.sides = range(len(model.party)), range(len(model.party), len(model.party) + len(model.enemies))

    def side_of(self, row: int) -> int:
        """A hazard is with the enemies, though it is not among their rows."""
        return PARTY if row in self.sides[PARTY] else ENEMIES

    def foes_of(self, row: int) -> int:
        return ENEMIES if row in self.sides[PARTY] else PARTY
