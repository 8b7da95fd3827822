"""How a combatant of a defined game is shown, and the game's printed reference."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from gritkeeper.definitions.model import label_of
from gritkeeper.definitions.names import IS_DOWN
from gritkeeper.definitions.wording import Wording
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.gauges import BarGauge, BoxesGauge, ErodingGauge, Gauge, NumberGauge
from gritkeeper.domain.ruleset.parts.display import Display, Fact, Section
from gritkeeper.domain.values import Layer, Value
from gritkeeper.rulesets.defined.models import DefinedStats, DefinedTarget, Pools, column_of, given_stats
from gritkeeper.rulesets.defined.program import Pool, Program
from gritkeeper.rulesets.defined.rules import set_own_name
from gritkeeper.rulesets.defined.state import State

_LAYERS: tuple[Layer, ...] = ("guard", "armor", "health")
_MAX_BOXES = 12


class DefinedDisplay(Display[Value, DefinedStats, Pools]):
    def __init__(self, house: Value, program: Program) -> None:
        super().__init__(house)
        self._program, self._game = program, program.game
        game = program.game
        columns = {id_: column for id_ in dict.fromkeys((game.health, *game.stats)) if (column := column_of(game, id_))}
        self._shown = sorted(columns.items(), key=lambda item: _LAYERS.index(item[1]))  # each stat, with its column
        ids_in = {layer: [id_ for id_, column in self._shown if column == layer] for layer in _LAYERS}
        self.columns = {layer: " · ".join(map(game.stat_label, ids[:2])) for layer, ids in ids_in.items()}
        guard, armor, health = (sum(1 + game.stats[id_].is_pool for id_ in ids[:2]) for ids in ids_in.values())
        self.column_shares = (guard, armor, health + 1)
        secrets = {id_: game.stats[id_].secret for id_ in columns}
        self.secret_gauges = tuple(
            id_ for id_, secret in secrets.items() if (not game.stats[id_].is_pool if secret is None else secret)
        )
        self._counters = [program.pools[id_] for id_ in game.pools if id_ not in columns]
        self._others = {id_: stat for id_, stat in given_stats(game).items() if id_ not in columns and not stat.is_pool}
        self._lives = {layer.lives for layer in game.layers}

    def own_gauges(self, target: DefinedTarget) -> tuple[Gauge, ...]:
        state, gauges = State(self._program, target), []
        for id_, column in self._shown:
            if id_ in self._program.pools:
                gauges.append(self._pool_gauge(state, self._program.pools[id_], column))
            else:
                gauge = NumberGauge.of(column, id_, getattr(state.sheet.stats, id_), effective=state.values[id_])
                gauges.append(replace(gauge, display_name=self._game.stat_label(id_)))
        return tuple(gauges)

    def _pool_gauge(self, state: State, pool: Pool, column: Layer) -> Gauge:
        value, full = state.values[pool.id], state.values[pool.max]
        if (pool.stat.boxes or pool.id in self._lives) and full <= _MAX_BOXES and value >= 0:
            counts_harm = pool.stat.start == "empty"
            return BoxesGauge(column, pool.id, value, full, counts_harm, display_name=pool.label)
        if column == "armor":
            return ErodingGauge(column, pool.id, value, full, display_name=pool.label)
        return BarGauge(column, pool.id, value, full, display_name=pool.label)

    def health_fraction(self, target: DefinedTarget) -> Fraction:
        """With lives, each one that is left after this counts as a full pool."""
        values, health = State(self._program, target).values, self._program.health
        left, full = max(0, values[health.id]), max(1, values[health.max])
        if lives := next((each.lives for each in self._game.layers if each.pool == health.id and each.lives), None):
            left, full = left + full * max(0, values[lives] - 1), full * max(1, values[f"{lives}_max"])
        return Fraction(left, full)

    def _true_states(self, state: State) -> list[str]:
        set_own_name(state, IS_DOWN, state.is_down)
        return [word for word, expression in self._game.states.items() if state.holds(expression)]

    def down_state(self, target: DefinedTarget) -> str:
        state = State(self._program, target)
        return "Dead" if state.is_dead else next(iter(self._true_states(state)), self.down_label)

    def states(self, target: DefinedTarget) -> tuple[str, ...]:
        """The first state of one who is down is its `down_state`."""
        if not self._game.states or target.side.is_hazard:
            return ()
        state = State(self._program, target)
        return () if state.is_dead else tuple(self._true_states(state)[state.is_down :])

    def warnings(self, target: DefinedTarget) -> tuple[str, ...]:
        if not (self._counters and target.pools.levels):
            return self.states(target)
        state = State(self._program, target)
        moved = [] if state.is_dead else [pool for pool in self._counters if not state.is_at_start(pool)]
        return (*self.states(target), *(f"{pool.label} {state.values[pool.id]}" for pool in moved))

    def _other_stats(self, state: State) -> list[Fact]:
        """Return the stats that no gauge shows, except those that are 0, false or empty."""
        facts = []
        saves = self._game.saves.stats if self._game.saves else ()
        for id_, stat in self._others.items():
            label = label_of(id_, stat)
            if stat.kind == "types":
                own = getattr(state.sheet.stats, id_)
                text = ", ".join([*own, *sorted(state.sheet.types[id_].difference(own))])
            elif stat.kind == "table":
                text = getattr(state.sheet.stats, id_)
            elif stat.kind == "switch":
                text = "yes" if state.values[id_] else ""
            else:
                text = (
                    (f"{state.values[id_]:+}" if id_ in saves else str(state.values[id_])) if state.values[id_] else ""
                )
            if text:
                facts.append(Fact(label, text, affects_hits=stat.kind != "number" or id_ not in saves))
        return facts

    def details(self, target: DefinedTarget) -> tuple[Section, ...]:
        state = State(self._program, target)
        values = state.values
        counters = [
            Fact(pool.label, f"{values[pool.id]} of {values[pool.max]}") for pool in self._counters if values[pool.max]
        ]
        return Section("Stats", self._other_stats(state)), Section("Counters", counters)

    def statblock_sections(self, target: DefinedTarget) -> tuple[Section, ...]:
        return self.details(target)

    def attack_note(self, profile: Profile, attack: Any) -> str:
        game, roll = self._game, ""
        if not attack.is_offensive:
            return ""
        if (save := getattr(attack, "save", None)) in game.stats:
            dc = "" if attack.dc is None else f"DC {attack.dc} "
            roll = f"{dc}{game.stat_label(str(save))}, {'half' if attack.success == 'half' else 'no damage'} if saved"
        elif game.attack:
            roll = f"{getattr(attack, 'to_hit', 0):+} to hit"
        given = ((label_of(id_, each), getattr(attack, f"input_{id_}", 0)) for id_, each in game.inputs.items())
        marks = (label if value is True else f"{label} {value}" for label, value in given if value)
        return join_nonempty(" · ", roll, "ranged" if getattr(attack, "ranged", False) else "", *marks)

    def reference(self) -> tuple[Section, ...]:
        game, wording = self._game, Wording(self._game)
        steps = [("Attack", wording.attack()), ("Or a save", wording.saves())]
        steps += [(label, wording.layer(layer)) for layer, label in self._program.layers]
        numbered = enumerate(((name, text) for name, text in steps if text), 1)
        down = wording.expression(game.down) if game.down else f"{game.stat_label(game.health)} is 0 or less"
        states = {"Down": down, "Dead": game.dead and wording.expression(game.dead)}
        states["Cannot attack"] = game.cannot_attack and wording.expression(game.cannot_attack)
        states |= {word: wording.expression(expression) for word, expression in game.states.items()}
        pools = ((game.stat_label(id_), wording.pool(stat)) for id_, stat in game.pools.items())
        sections = (
            Section(f"A hit in {game.title}", [Fact(f"{number} {name}", text) for number, (name, text) in numbered]),
            Section("Pools", [Fact(label, text) for label, text in pools if text]),
            Section("States", [Fact(word, f"While {text}.") for word, text in states.items() if text]),
            Section("Rules", [Fact(rule.label, wording.rule(rule)) for rule in game.rules]),
            Section("Checks", [Fact(label_of(id_, check), wording.check(check)) for id_, check in game.checks.items()]),
        )
        return tuple(section for section in sections if section.facts)
