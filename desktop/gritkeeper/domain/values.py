"""The base class of every stored model, the types of its fields, how a form shows a field, and `Refusal`."""

from dataclasses import dataclass
from functools import partial
from operator import eq
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue
from pydantic.fields import FieldInfo

MAX_NUMBER = 1_000_000
MAX_NAME_LENGTH, MAX_NOTES_LENGTH = 100, 20_000

Layer = Literal["guard", "armor", "health"]  # what a hit passes through, in order; the table has a column for each
Inputs = dict[str, JsonValue]  # the fields of a model as JSON, not yet validated


class Value(BaseModel):
    """An immutable, validated model. Use `copy_with` to get a changed one."""

    # The build is deferred, so that a model costs nothing at start-up until it is used.
    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, validate_by_name=True, serialize_by_alias=True
    )


ValueT = TypeVar("ValueT", bound=Value)
# These set the slots of a frozen model, in half the time of `object.__setattr__`.
_set_fields, _set_fields_set, _set_extra, _set_private = (
    vars(BaseModel)[slot].__set__
    for slot in ("__dict__", "__pydantic_fields_set__", "__pydantic_extra__", "__pydantic_private__")
)
_new = object.__new__


def copy_with(value: ValueT, **changed: object) -> ValueT:
    """Return a copy with these fields changed and not validated. It takes half the time of `model_copy`."""
    old, fields_set = value.__dict__, value.__pydantic_fields_set__
    if not fields_set.issuperset(changed):
        if unknown := changed.keys() - old.keys():
            raise TypeError(f"{type(value).__name__} has no field {unknown}")
        fields_set = fields_set.union(changed)
    copy, fields = _new(type(value)), old.copy()
    fields.update(changed)
    _set_fields(copy, fields)
    _set_fields_set(copy, fields_set)
    _set_extra(copy, value.__pydantic_extra__)
    _set_private(copy, None)
    return copy


def stored_as(name: str) -> Any:
    """Annotate a field whose key in campaign files and exports is not its Python name. That key never changes."""
    return Field(alias=name)


def omitted_while(default: Any) -> Any:
    """Give a field a default that is left out of the JSON. Use it for what most values do not have."""
    return Field(default, exclude_if=partial(eq, default))


class Refusal(Exception):
    """The rules do not allow this. The message is for the GM, and nothing has changed."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field  # the name of the field beside which a form should show the message


def is_none(value: object) -> bool:
    """Pass this as a field's `exclude_if` to leave the field out of the file while it is None."""
    return value is None


def one_line(text: str) -> str:
    return " ".join(text.split())


def not_empty(text: str) -> str:
    if not text:
        raise ValueError("cannot be empty")
    return text


NonNegative = Annotated[int, Field(strict=True, ge=0, le=MAX_NUMBER)]
Positive = Annotated[int, Field(strict=True, ge=1, le=MAX_NUMBER)]
Signed = Annotated[int, Field(strict=True, ge=-MAX_NUMBER, le=MAX_NUMBER)]
Percent = Annotated[int, Field(strict=True, ge=0, le=100)]
Flag = Annotated[bool, Field(strict=True)]
Label = Annotated[str, Field(max_length=MAX_NAME_LENGTH), AfterValidator(one_line)]  # one line, which may be empty
Name = Annotated[Label, AfterValidator(not_empty)]
Notes = Annotated[str, Field(max_length=MAX_NOTES_LENGTH)]


@dataclass(frozen=True)
class FormField:
    """An annotation that says how a form shows a model's field. A field without one is not shown."""

    label: str
    help: str = ""
    placeholder: str = ""  # shown while the field is empty: what that means, or an example
    # A layer colours the field, and lets the forecast tune it. The first in "health" is the `Ruleset.health_stat`.
    layer: Layer | None = None
    choices: tuple[str, ...] = ()  # labels for a Literal's values, in their order
    row_name: str = ""  # for a list: what one of its rows is called
    only_if: tuple[str, object] | None = None  # show it only while the field at this dotted path has this value
    unless: tuple[str, object] | None = None  # hide it while the field at this dotted path has this value
    advanced: bool = False  # a form keeps it out of view until it has a value, or the GM asks for it
    group: str = ""  # an advanced field comes into view with the others that have this name
    is_gear: bool = False  # for a list in the stats: each row belongs to the item that has the row's name
    width: int = 0  # in columns of the form; with 0, the field's type decides
    lines: int = 1
    after_lists: bool = False  # put it after the form's lists, where a one-line field would come before them
    prefixes_labels: bool = False  # for a nested model: put this label before each of its fields' labels
    # The words to complete from. A table is text such as "fire 5, cold 2", and names are a list with no details.
    suggest: Literal["damage types", "type table", "conditions", "condition names"] | None = None
    is_damage: bool = False  # it holds a formula such as "2d6 fire", whose damage types are checked
    dice: str = ""  # a formula that the app offers to roll for the field
    in_tray: bool = False  # on the "damage" action only: the tray shows it as a mark, which the GM sets before a hit
    counts_explosions: bool = False  # the tray offers to fill it with the number of dice that exploded
    other_headings: tuple[str, ...] = ()  # what a spreadsheet may call its column, besides the label and the name
    is_needed: bool = False  # a form refuses to leave it empty, though the model has a default for it
    follows_default: bool = False  # left at its default, it is not stored, and so follows a change to that default
    is_tunable: bool = True  # false keeps the forecast from tuning a stat that has a layer


_WRAPPERS = (Annotated, Union, UnionType)


def unwrap_type(annotation: Any) -> Any:
    """Return the type without `| None` and without `Annotated`."""
    while not isinstance(annotation, type) and get_origin(annotation) in _WRAPPERS:
        first, second, *_ = get_args(annotation)
        annotation = second if first is NoneType else first
    return annotation


def form_field_of(field: FieldInfo) -> FormField | None:
    return next((annotation for annotation in field.metadata if isinstance(annotation, FormField)), None)
