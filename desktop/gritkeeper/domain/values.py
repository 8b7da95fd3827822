"""The kinds of value that records are made of, and how a form asks for them."""

from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue
from pydantic.fields import FieldInfo

MAX_NUMBER = 1_000_000
MAX_NAME_LENGTH, MAX_NOTES_LENGTH = 100, 20_000

Layer = Literal["guard", "armor", "health"]
Inputs = dict[str, JsonValue]


class Value(BaseModel):
    # Deferred, so that a model costs nothing at start-up until it is used.
    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, validate_by_name=True, serialize_by_alias=True
    )


ValueT = TypeVar("ValueT", bound=Value)


def copy_with(value: ValueT, **changed: object) -> ValueT:
    """As `model_copy`, in half its time: a forecast makes several for each of its many hits."""
    copy, put = object.__new__(type(value)), object.__setattr__
    if len(fields := value.__dict__ | changed) > len(value.__dict__):
        raise TypeError(f"{type(value).__name__} has no field {changed.keys() - value.__dict__.keys()}")
    put(copy, "__dict__", fields)
    put(copy, "__pydantic_fields_set__", value.__pydantic_fields_set__.union(changed))
    put(copy, "__pydantic_extra__", value.__pydantic_extra__)
    put(copy, "__pydantic_private__", None)
    return copy


def stored_as(name: str) -> Any:
    """Annotate a field whose key in campaign files and exports is not its Python name. That key never changes."""
    return Field(alias=name)


class Refusal(Exception):
    """The rules do not allow this. The message is for the GM, and nothing has changed."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field  # where a form should show it


def is_none(value: object) -> bool:
    """For a field's `exclude_if`, which keeps a rarely set field out of the file."""
    return value is None


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _filled(text: str) -> str:
    if not text:
        raise ValueError("cannot be empty")
    return text


NonNegative = Annotated[int, Field(strict=True, ge=0, le=MAX_NUMBER)]
Positive = Annotated[int, Field(strict=True, ge=1, le=MAX_NUMBER)]
Signed = Annotated[int, Field(strict=True, ge=-MAX_NUMBER, le=MAX_NUMBER)]
Percent = Annotated[int, Field(strict=True, ge=0, le=100)]
Flag = Annotated[bool, Field(strict=True)]
Label = Annotated[str, Field(max_length=MAX_NAME_LENGTH), AfterValidator(_one_line)]
Name = Annotated[Label, AfterValidator(_filled)]
Notes = Annotated[str, Field(max_length=MAX_NOTES_LENGTH)]


@dataclass(frozen=True)
class FormField:
    """How a form asks for a field. A field without one is not shown."""

    label: str
    help: str = ""
    blank: str = ""  # what leaving it empty means
    layer: Layer | None = None
    choices: tuple[str, ...] = ()  # labels for a Literal's values, in their order
    item: str = ""  # what one row of a list is called
    only_if: tuple[str, object] | None = None  # a dotted path from the form's top, and the value it must have
    width: int = 0  # in columns of the form; 0 leaves it to the field's kind
    lines: int = 1
    late: bool = False  # it comes after the lists, so as not to stand between the stats
    names_parts: bool = False  # of a model: its label goes before each of its fields'
    suggest: Literal["damage types", "conditions"] | None = None
    is_damage: bool = False  # text such as 2d6 fire, whose types are checked
    dice: str = ""  # the app offers to roll these for it
    in_tray: bool = False  # a mark that the GM sets before a hit
    counts_explosions: bool = False
    tuned: bool = True  # a stat with a layer is one for tuning to turn, unless it bears on no forecast


def unwrap_type(annotation: Any) -> Any:
    """The type itself, without `| None` or notes."""
    if get_origin(annotation) in (Annotated, Union, UnionType):
        return unwrap_type(next(inner for inner in get_args(annotation) if inner is not NoneType))
    return annotation


def form_field_of(field: FieldInfo) -> FormField | None:
    return next((note for note in field.metadata if isinstance(note, FormField)), None)
