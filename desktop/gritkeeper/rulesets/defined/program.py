"""A definition, with all that can be worked out from it once, before any hit."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from gritkeeper.definitions.checking import pools_in_order
from gritkeeper.definitions.expressions import Expression, Values
from gritkeeper.definitions.field_types import parse_table
from gritkeeper.definitions.model import DamageLayer, Rule, Stat
from gritkeeper.definitions.names import condition_names, expressions_of, names_at, names_used_in
from gritkeeper.definitions.wording import layer_label
from gritkeeper.domain.effects.modifiers import ActiveModifier, ResistanceKind, StatModifier
from gritkeeper.domain.ruleset.defences import RESISTANCE_KINDS
from gritkeeper.domain.values import MAX_NUMBER, Layer, Refusal
from gritkeeper.rulesets.defined.models import (
    DefinedStats,
    DefinedTarget,
    GameModels,
    column_of,
    input_field_name,
)
from gritkeeper.rulesets.defined.stored import own_stats

_MAX_SHEETS = 2048


class Pool:
    """One pool of the game. `id`, `max`, `before`, `floor` and `bonus` are its keys among a combatant's values."""

    __slots__ = ("before", "bonus", "column", "floor", "id", "label", "limits_others", "max", "stat", "varies")

    def __init__(self, id_: str, stat: Stat, label: str, column: Layer | None) -> None:
        self.id, self.stat, self.label, self.column = id_, stat, label, column
        self.max, self.before = f"{id_}_max", f"{id_}_before"
        self.floor, self.bonus = f"{id_} floor", f"{id_} bonus"  # no formula can name these two
        self.varies = False  # its limits can change while the statblock and its modifiers do not
        self.limits_others = False  # another pool's limits are worked out from what it holds

    def set_limits(self, values: dict[str, int], is_strict: bool) -> None:
        """Work out the maximum and the floor. The bonus is the statblock's number, if any, and the modifiers."""
        own = whole(self.stat.max, values, is_strict) if self.stat.max else 0
        values[self.max] = maximum = max(0, min(MAX_NUMBER, own + values[self.bonus]))
        values[self.floor] = max(-MAX_NUMBER, min(maximum, whole(self.stat.floor, values, is_strict)))

    def shown(self, level: int, values: Values) -> int:
        """Return a level of this pool as the table and receipts show it."""
        return values[self.max] - level if self.stat.shows_taken and self.column else level

    def start(self, values: Values) -> int:
        return values[self.max] if self.stat.start == "full" else max(0, values[self.floor])


def whole(expression: Expression, values: Values, is_strict: bool) -> int:
    """Evaluate a formula. A division by 0 refuses a step, but is 0 to whatever only looks at a combatant."""
    try:
        return expression.whole(values)
    except Refusal:
        if is_strict:
            raise
        return 0


def _length_of(part: object) -> int:
    return sum(len(expression.text) for _, expression in expressions_of(part))


class Sheet(NamedTuple):
    """What one statblock gives the formulas, under one set of modifiers."""

    stats: DefinedStats  # as this version of the game reads them
    values: dict[str, int]  # every name; each pool is at its start
    types: dict[str, frozenset[str]]
    tables: dict[str, dict[str, int]]
    divides_by_zero: bool  # in a maximum or a floor


class Program:
    def __init__(self, models: GameModels) -> None:
        self.models = models
        self.game = game = models.game
        self.pools = {
            id_: Pool(id_, game.stats[id_], game.stat_label(id_), column_of(game, id_)) for id_ in pools_in_order(game)
        }
        self.health, self.sorted_pool_ids = self.pools[game.health], sorted(self.pools)
        self.game_names = {*game.stats, *game.inputs, *game.rests, *(layer.as_name for layer in game.layers)}
        self.used_names = names_used_in(game)
        self.conditions = {name: each for name, each in condition_names(game).items() if name in self.used_names}
        self.input_fields = {input_field_name(game, id_): id_ for id_ in game.inputs}
        self.down = game.down
        self.layers = [(layer, layer_label(game, layer)) for layer in self._layers_with_temp()]
        self.pools_with_conditions = [pool for pool in self.pools.values() if pool.stat.at_zero]
        self.rules: dict[str, list[Rule]] = {}  # by their time
        for rule in game.rules:
            self.rules.setdefault(rule.on, []).append(rule)
        self.refills: dict[str, list[Pool]] = {}  # by their time
        for id_, stat in game.pools.items():
            if stat.refill:
                self.refills.setdefault(stat.refill, []).append(self.pools[id_])
        # The stats to which a modifier such as "resist fire" adds its type. Other kinds are applied before any layer.
        self.resistance_stats = {kind: found for kind in RESISTANCE_KINDS if (found := game.stat_meaning(kind))}
        self.other_resistances: list[ResistanceKind] = [k for k in RESISTANCE_KINDS if k not in self.resistance_stats]
        in_limits = names_used_in(tuple((pool.stat.max, pool.stat.floor) for pool in self.pools.values()))
        self._mark_pools(in_limits)
        self.varying_pools = [pool for pool in self.pools.values() if pool.varies]
        # About how many characters of formulas one hit may evaluate. Varying limits are redone after each change.
        limits = _length_of(tuple((pool.stat.max, pool.stat.floor) for pool in self.varying_pools))
        changes = (*game.layers, *self.rules.get("hit", ()))
        self.work_of_hit = _length_of(changes) + limits * (len(changes) + 2)
        self.limits_read_conditions = not in_limits.isdisjoint(self.conditions)
        # A hit's own names are 0 again once it is over, which may change a limit, or who is down or dead.
        self.lasting_names = {"is_party", *game.stats, *self.conditions, *(pool.max for pool in self.pools.values())}
        self.changes_after_hit = not in_limits | names_used_in((game.down, game.dead)) <= self.lasting_names
        places = (("rules",), ("checks", "", "pass"), ("attack", "advantage_if"))
        self.zeros = dict.fromkeys(self.used_names & {name for path in places for name in names_at(game, path)}, 0)
        self.zeros |= {"damage": 0, "dealt": 0, "pierce": 0, "tick": 0}
        self._sheets: dict[tuple[object, ...], tuple[object, Sheet]] = {}

    def _layers_with_temp(self) -> list[DamageLayer]:
        layers = list(self.game.layers)
        if all(layer.kind != "temp" for layer in layers):
            index = next((index for index, layer in enumerate(layers) if layer.pool == self.game.health), len(layers))
            layers.insert(index, DamageLayer(kind="temp"))
        return layers

    def _mark_pools(self, names_in_limits: set[str]) -> None:
        fixed = {"is_party", *(id_ for id_, stat in self.game.stats.items() if not stat.is_pool)}
        for id_, pool in self.pools.items():
            pool.varies = not names_used_in((pool.stat.max, pool.stat.floor)) <= fixed | {pool.max}
            pool.limits_others = id_ in names_in_limits
            if not pool.varies:
                fixed.add(pool.max)

    def sheets(self, target: DefinedTarget) -> tuple[Sheet, Sheet]:
        """Return the combatant's sheet as it would start a campaign, and its sheet under its present modifiers."""
        unhurt = self._sheet(target.stats, target.side.is_party, None)
        if not (target.conditions or target.pools.set_aside or target.pools.phase):
            return unhurt, unhurt
        key = id(unhurt), id(target.conditions), target.pools.set_aside, target.pools.phase  # modifiers hash slowly
        if cached := self._sheets.get(key):
            return unhurt, cached[1]
        own = target if unhurt.stats is target.stats else replace(target, stats=unhurt.stats)
        sheet = self._sheet(target.stats, target.side.is_party, tuple(own.modifiers))
        return unhurt, self._keep(key, (unhurt, target.conditions), sheet)

    def _sheet(self, stats: DefinedStats, is_party: bool, modifiers: tuple[ActiveModifier, ...] | None) -> Sheet:
        """With no modifiers given, those of all the items apply."""
        key = id(stats), is_party, modifiers  # to hash the stats would take as long as the rest of a hit
        if cached := self._sheets.get(key):
            return cached[1]
        own = own_stats(self.models, stats)
        sheet = self._make_sheet(own, is_party, own.standing_modifiers() if modifiers is None else list(modifiers))
        return self._keep(key, stats, sheet)

    def _keep(self, key: tuple[object, ...], owners: object, sheet: Sheet) -> Sheet:
        """Cache the sheet. Holding the objects whose ids are in the key keeps those ids from being reused."""
        if len(self._sheets) >= _MAX_SHEETS:
            self._sheets.clear()
        self._sheets[key] = owners, sheet
        return sheet

    def _make_sheet(self, stats: DefinedStats, is_party: bool, modifiers: list[ActiveModifier]) -> Sheet:
        given, changes = vars(stats), Counter[str]()
        values = self.zeros | {"is_party": int(is_party)}
        kinds = {id_: stat.kind for id_, stat in self.game.stats.items()}
        types = {id_: frozenset(given[id_]) for id_ in kinds if kinds[id_] == "types"}
        tables = {id_: parse_table(given[id_]) for id_ in kinds if kinds[id_] == "table"}
        for _, modifier in modifiers:
            if isinstance(modifier, StatModifier):
                changes[modifier.stat] += modifier.amount
            elif modifier.kind in self.resistance_stats:
                types[self.resistance_stats[modifier.kind]] |= {modifier.type}
        values |= {id_: given[id_] + changes[id_] for id_ in kinds if kinds[id_] == "number"}
        values |= {id_: int(given[id_] + changes[id_] > 0) for id_ in kinds if kinds[id_] == "switch"}
        values |= {id_: changes[id_] for id_ in kinds if kinds[id_] == "die"}  # what is added to a roll of it
        values |= {pool.bonus: given.get(id_, 0) + changes[id_] for id_, pool in self.pools.items()}
        divides_by_zero = False
        for pool in self.pools.values():
            try:
                pool.set_limits(values, is_strict=True)
            except Refusal:
                divides_by_zero = True
                pool.set_limits(values, is_strict=False)
            values[pool.id] = values[pool.before] = pool.start(values)
        return Sheet(stats, values, types, tables, divides_by_zero)
