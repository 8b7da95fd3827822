"""The formulas of a game's definition, such as `plating - pierce`.

The code calls one an expression, since a `Formula` is dice. A game file may come from a stranger, so the text is
first split into the few kinds of token that are allowed. evalidate then checks the syntax tree, before it is compiled.
"""

import ast
import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor
from typing import Any

from evalidate import EvalException, EvalModel, SafeAST  # type: ignore[import-untyped]

from gritkeeper.domain.values import Refusal

MAX_EXPRESSION_LENGTH = 300
KEYWORDS = ("and", "or", "not", "if", "else")
FUNCTIONS = ("min", "max", "floor", "ceil")
NAME_PATTERN = r"[^\W\d_]\w*"
TRUTHS = {"true": "1", "false": "0", "True": "1", "False": "0"}

Number = int | Fraction
Values = Mapping[str, int]  # by name

_TOKEN = re.compile(
    rf"""\s*(?:
        (?P<decimal>[0-9]*\.[0-9]+)
      | (?P<dice>[0-9]+[dD][0-9]+)
      | (?P<number>[0-9]+)
      | (?P<name>{NAME_PATTERN})(?P<call>\s*\()?
      | (?P<operator>[<>=!]=|[-+*/<>(),])
      | (?P<other>\S)
    )""",
    re.VERBOSE,
)
_SIGNS = re.compile(r"[-+](?: [-+])+")  # a run of these becomes one, or 300 of them would be too deep a tree
_SYMBOLS = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-", "≤": "<=", "≥": ">=", "≠": "!="})
_GLOBALS = {"__builtins__": {}, "min_": min, "max_": max, "floor_": floor, "ceil_": ceil, "divide_": Fraction}
_MODEL = EvalModel(
    nodes=[
        *("Expression", "Constant", "Name", "Load", "Call", "IfExp", "BoolOp", "And", "Or"),
        *("BinOp", "Add", "Sub", "Mult", "UnaryOp", "UAdd", "USub", "Not"),
        *("Compare", "Eq", "NotEq", "Lt", "LtE", "Gt", "GtE"),
    ],
    allowed_functions=[name for name in _GLOBALS if name != "__builtins__"],
)
# The functions are renamed once compiled, so that no name in a game can take the place of one.
_FUNCTION_NAMES = {name: f"{name}()" for name in _MODEL.allowed_functions}
_RENAMED_GLOBALS = {_FUNCTION_NAMES.get(name, name): value for name, value in _GLOBALS.items()}
_PLACE: dict[str, Any] = {"lineno": 1, "col_offset": 0}  # the compiler needs this of each new node
_INCOMPLETE = "It is not a whole formula. Look for a missing number, name, sign or bracket."


class DivisionByZero(Refusal):
    """A formula cannot be worked out for this combatant, so the step is refused."""


class ExpressionError(ValueError):
    """The text is no formula. The message is a sentence for the GM."""


class Expression:
    """A formula that is ready to evaluate. Get one from `parse_expression`."""

    __slots__ = ("_code", "names", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        source, self.names = _to_python(text)
        try:
            tree = _MakeExact().visit(ast.parse(source, mode="eval"))
            _Whitelist(_MODEL).visit(tree)
            code = compile(tree, "<formula>", "eval")
        except (SyntaxError, EvalException):
            raise ExpressionError(_INCOMPLETE) from None
        except (RecursionError, MemoryError):
            raise ExpressionError("It is nested too deeply.") from None
        real_names = _FUNCTION_NAMES | {f"v{index}": name for index, name in enumerate(self.names)}
        self._code = code.replace(co_names=tuple(real_names[name] for name in code.co_names))

    def exact(self, values: Values) -> Number:
        """Return the result, which is true unless it is 0. Raise Refusal for a division by 0."""
        try:
            result: Number = eval(self._code, _RENAMED_GLOBALS, values)
        except ZeroDivisionError:
            raise DivisionByZero(f"The formula “{self.text}” divides by 0.") from None
        return result

    def whole(self, values: Values) -> int:
        """Return the result, rounded down."""
        return floor(self.exact(values))

    def syntax_tree(self) -> ast.expr:
        """Return the formula as it is written, with the game's own names. It is for wording, and is never run."""
        tree = ast.parse(_to_python(self.text)[0], mode="eval").body
        for node in ast.walk(tree):
            if isinstance(node, ast.Name):
                node.id = node.id[:-1] if node.id.endswith("_") else self.names[int(node.id[1:])]
        return tree

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expression) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"Expression({self.text!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return parse_expression, (self.text,)


@lru_cache(16384)  # the largest file has fewer
def parse_expression(text: str) -> Expression:
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise ExpressionError(f"A formula has {MAX_EXPRESSION_LENGTH} characters at most.")
    if not text.strip():
        raise ExpressionError("It is empty.")
    return Expression(text.strip())


def with_names_replaced(text: str, replacements: Mapping[str, str]) -> str:
    """Return a formula's text with each of these names replaced. A function of the same name is left alone."""

    def replace(token: re.Match[str]) -> str:
        name = token["name"]
        return token[0].replace(name, replacements[name]) if name in replacements and not token["call"] else token[0]

    return _TOKEN.sub(replace, text)


def _to_python(text: str) -> tuple[str, tuple[str, ...]]:
    """Return the source, and the names that its `v0`, `v1` and so on stand for. So a stat may be called `def`."""
    words: list[str] = []
    names: dict[str, int] = {}
    for token in _TOKEN.finditer(text.translate(_SYMBOLS).rstrip()):
        name = token["name"]
        if name in KEYWORDS or token["operator"]:
            words.append(token[0].strip().replace("\n", " "))
        elif token["call"]:
            if name not in FUNCTIONS:
                raise ExpressionError(f"“{name}” is not a function. There are {', '.join(FUNCTIONS)}.")
            words.append(f"{name}_(")
        elif name:
            words.append(TRUTHS.get(name) or f"v{names.setdefault(name, len(names))}")
        elif token["number"]:
            words.append(str(int(token["number"])))
        else:
            raise ExpressionError(_explain(token))
    source = " ".join(" ".join(words).split())
    return _SIGNS.sub(lambda signs: "+-"[signs[0].count("-") % 2], source), tuple(names)


def _explain(token: re.Match[str]) -> str:
    written = token[0].strip()
    if token["decimal"]:
        return f"“{written}” is not a whole number. Write {Fraction(written)}."
    if token["dice"]:
        return f"A formula cannot roll “{written}”. Add an input that is a die, and use its name."
    return "Compare with ==, and not with =." if written == "=" else f"“{written}” does not belong in a formula."


class _Whitelist(SafeAST):  # type: ignore[misc]
    visit = SafeAST.generic_visit  # it checks every kind of node alike, so this saves the search for a method


class _MakeExact(ast.NodeTransformer):
    """Makes a division give a fraction, and `and` and `or` give 1 or 0. It also checks each call."""

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return node  # the inherited method does the same, slowly

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div):
            return node
        return ast.Call(ast.Name("divide_", ast.Load(), **_PLACE), [node.left, node.right], [], **_PLACE)

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        self.generic_visit(node)
        return ast.IfExp(node, ast.Constant(1, **_PLACE), ast.Constant(0, **_PLACE), **_PLACE)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if not (isinstance(node.func, ast.Name) and node.func.id in _GLOBALS):
            raise ExpressionError("Put * before a bracket, to multiply by it.")
        name = node.func.id.removesuffix("_")
        if name in ("min", "max") and len(node.args) < 2:
            raise ExpressionError(f"{name} needs two numbers or more, with commas between.")
        if name in ("floor", "ceil") and len(node.args) != 1:
            raise ExpressionError(f"{name} takes one number.")
        return self.generic_visit(node)
