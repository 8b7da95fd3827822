"""The input of an evening's forecast. It is pickled, to be sent to the worker process."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Inputs
from gritkeeper.forecast.request import ForecastRequest

MAX_ENCOUNTERS = 10
EVENINGS = 10_000


class Recovery(NamedTuple):
    """One thing that the whole party does between two fights, such as a rest."""

    label: str
    kind: Literal["action", "use remedies", "end conditions", "restore fully"] = "action"
    ruleset: str = ""  # an action is only for the members who play by this
    action: str = ""  # a key of that ruleset's `actions`
    inputs: Inputs = {}
    dice: Mapping[str, str] = {}  # by the name of each input that is rolled, once for the whole party
    as_needed: tuple[str, ...] = ()  # inputs that take the default of the Party screen, such as all the Stress lost


USE_REMEDIES = Recovery("Stand up, get free and stop bleeding", "use remedies")  # unless the GM turns it off
END_CONDITIONS = Recovery("End all conditions", "end conditions")
RESTORE_FULLY = Recovery("Restore fully", "restore fully")


class PlannedEncounter(NamedTuple):
    id: int
    fight: Fight  # as the campaign has it now
    at_start: Fight  # as it was before it began; the same as `fight` if it has not
    recoveries: tuple[Recovery, ...] = ()  # between the previous encounter and this one


@dataclass(frozen=True)
class EveningPlan:
    """`request` is the forecast of one encounter, which need not be among the evening's.

    Its rules and tactics hold all evening, and so does whatever makes its party differ from the one in `saved_fight`.
    """

    encounters: tuple[PlannedEncounter, ...]
    party: Mapping[int, Statblock]  # by key
    request: ForecastRequest
    encounter_id: int  # of the request's encounter
    saved_fight: Fight  # that encounter without the stats that are being tried
