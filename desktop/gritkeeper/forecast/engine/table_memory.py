"""Counts the memory that the transition tables of one forecast take between them.

The sizes here were measured with `tracemalloc`, and a test compares the count with it.
"""

from collections.abc import Hashable

from gritkeeper.domain.values import Refusal, Value

MEMORY_CAP = "1 GB of memory"  # for the worker and its helper together, with all that is not in the tables
MAX_TABLE_BYTES = 160 << 20  # in one process; past this, whoever plays the fights makes the tables forget
STATE_BYTES = 200  # a state's number and its facts; its own values are measured as it is added
WHOLE_STATE_BYTES = 650  # what a state adds if its models are kept too
SHARED_RESULT_BYTES = 650
CONDITION_BYTES = 1_300
CONDITION_TUPLE_BYTES = 400
COLUMN_BYTES = 200
FUNCTION_BYTES = 400  # what a column adds once it has been used
ACTION_BYTES = 1_200


class TableMemory:
    """The tables share one allowance, so a boss can take what a crowd of mooks leaves. Cells may have a third of it."""

    def __init__(self) -> None:
        self.actions: dict[Hashable, Value] = {}  # those of the hits, which the tables of a crowd share
        self._table_bytes = self._cell_bytes = 0
        self.has_overflowed = False  # the tables have had to forget
        self._max_bytes = MAX_TABLE_BYTES
        self._by_table: dict[int, tuple[int, int, str]] = {}  # all its bytes, those of its cells, and its name

    @property
    def used(self) -> int:
        return self._table_bytes + len(self.actions) * ACTION_BYTES

    @property
    def share_used(self) -> float:
        return self.used / self._max_bytes

    @property
    def is_full(self) -> bool:
        return self.used > self._max_bytes

    @property
    def free_cell_bytes(self) -> int:
        return self._max_bytes // 3 - self._cell_bytes

    def record(self, table: object, name: str, cell_bytes: int, other_bytes: int) -> None:
        """Note a table's new size. One step of a fight may fill the tables by half as much again, but no further."""
        old_total, old_cell_bytes, _ = self._by_table.get(id(table), (0, 0, ""))
        self._by_table[id(table)] = cell_bytes + other_bytes, cell_bytes, name
        self._table_bytes += cell_bytes + other_bytes - old_total
        self._cell_bytes += cell_bytes - old_cell_bytes
        if self.share_used > 1.5 and cell_bytes + other_bytes > old_total:
            raise self._refusal()

    def require_room(self) -> None:
        """Call this once the tables have forgotten all that they can. It raises Refusal if they are still too full."""
        self.has_overflowed = True
        if self.share_used > 0.75:
            raise self._refusal()

    def _refusal(self) -> Refusal:
        _, _, name = max(self._by_table.values())
        return Refusal(
            f"This fight cannot be forecast in {MEMORY_CAP}. Its combatants can be hurt in too many ways, "
            f"and {name} in the most. Try fewer combatants or smaller dice."
        )
