"""Puts a formula into words: as an amount, "Armor (3 at most) − pierce", or as a test, "HP is 0"."""

import ast
from collections.abc import Mapping, Sequence

from gritkeeper.definitions.expressions import Expression

_SIGNS: dict[type[ast.AST], str] = {ast.Add: "+", ast.Sub: "−", ast.Mult: "×", ast.Div: "/"}
_SIGNS |= {ast.Eq: "=", ast.NotEq: "≠", ast.Lt: "<", ast.LtE: "≤", ast.Gt: ">", ast.GtE: "≥"}
_OPPOSITES: dict[type[ast.cmpop], type[ast.cmpop]] = {ast.Eq: ast.NotEq, ast.Lt: ast.GtE, ast.Gt: ast.LtE}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_COMPARISONS = {
    ast.Eq: "is {}",
    ast.NotEq: "is not {}",
    ast.Lt: "is below {}",
    ast.LtE: "is at most {}",
    ast.Gt: "is above {}",
    ast.GtE: "is at least {}",
}
_WITH_A_NUMBER = _COMPARISONS | {ast.LtE: "is {} or less", ast.GtE: "is {} or more"}


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """Return the items as "A, B and C", however many there are."""
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def _is_test(node: ast.expr) -> bool:
    return isinstance(node, ast.BoolOp | ast.Compare) or (isinstance(node, ast.UnaryOp) and type(node.op) is ast.Not)


def _is_number(node: ast.expr) -> bool:
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


class FormulaWording:
    def __init__(self, amounts: Mapping[str, str], clauses: Mapping[str, str]) -> None:
        """`clauses` has the names that are true or false, each as a clause with " is " in it. `amounts` has others."""
        self._amounts, self._clauses = amounts, clauses

    def amount(self, expression: Expression) -> str:
        return self._amount(expression.syntax_tree())

    def test(self, expression: Expression) -> str:
        return self._test(expression.syntax_tree())

    def amount_or_test(self, expression: Expression) -> str:
        node = expression.syntax_tree()
        return self._test(node) if _is_test(node) or getattr(node, "id", None) in self._clauses else self._amount(node)

    def assignment(self, name: str, expression: Expression) -> str:
        """Return what setting the pool to this formula does: "Heat goes up by 1"."""
        node, label = expression.syntax_tree(), self._amounts[name]
        match node:
            case ast.BinOp(ast.Name(left), ast.Add() | ast.Sub() as sign, right) if left == name:
                return f"{label} goes {'up' if isinstance(sign, ast.Add) else 'down'} by {self._amount(right)}"
            case ast.Name(other) if other == f"{name}_max":
                return f"{label} is full again"
        return f"{label} becomes {self._amount(node)}"

    def _amount(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(value):
                return str(value)
            case ast.Name(name) if name not in self._clauses:
                return self._amounts.get(name, name)
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return ("−" if isinstance(sign, ast.USub) else "") + self._operand(operand, binds_tightly=True)
            case ast.BinOp(ast.Constant(top), ast.Div(), ast.Constant(bottom)):
                return f"{top!s}/{bottom!s}"
            case ast.BinOp(left, sign, right):
                is_product = isinstance(sign, ast.Mult | ast.Div)
                first = self._operand(left, is_product and not _is_product(left))
                is_loose = isinstance(sign, ast.Add) or (isinstance(sign, ast.Sub) and _is_product(right))
                return f"{first} {_SIGNS[type(sign)]} {self._operand(right, not is_loose)}"
            case ast.Call(ast.Name(function), arguments):
                return self._call(function, arguments)
            case ast.IfExp(test, body, ast.Constant(0)):
                return f"{self._operand(body)} if {self._test(test)}"
            case ast.IfExp(test, body, other):
                return f"{self._operand(body)} if {self._test(test)}, or else {self._amount(other)}"
        return f"1 if {self._test(node)}"

    def _operand(self, node: ast.expr, binds_tightly: bool = False) -> str:
        """Return an amount that stands beside a sign, in brackets if it could be misread without them."""
        has_if = isinstance(node, ast.IfExp) or _is_test(node) or getattr(node, "id", None) in self._clauses
        is_list = isinstance(node, ast.Call) and len(node.args) > 1 and not _is_limited_name(node.args)
        needs_brackets = has_if or is_list or (binds_tightly and isinstance(node, ast.BinOp))
        return f"({self._amount(node)})" if needs_brackets else self._amount(node)

    def _call(self, function: str, arguments: Sequence[ast.expr]) -> str:
        if function in ("floor", "ceil"):
            return f"{self._operand(arguments[0], True)} (rounded {'down' if function == 'floor' else 'up'})"
        if limit := _limit_in(arguments):
            other = next(each for each in arguments if each is not limit)
            bound = "at most" if function == "min" else "at least"
            if isinstance(other, ast.Name):
                return f"{self._operand(other)} ({bound} {self._amount(limit)})"
            return f"{self._amount(other)}, but {bound} {self._amount(limit)}"
        word = ("lower", "lowest") if function == "min" else ("higher", "highest")
        return f"the {word[len(arguments) > 2]} of {listed([self._operand(each) for each in arguments])}"

    def _test(self, node: ast.expr, is_negated: bool = False) -> str:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return self._test(operand, not is_negated)
            case ast.BoolOp(sign, values):
                return self._joined(values, "and" if isinstance(sign, ast.And) != is_negated else "or", is_negated)
            case ast.Compare(ast.Name(name), [ast.Lt() | ast.Gt() as sign], [ast.Name(old)]) if old == f"{name}_before":
                verb = "dropped" if isinstance(sign, ast.Lt) else "risen"
                return f"{self._amounts.get(name, name)} has {'not ' * is_negated}{verb}"
            case ast.Compare(left, [sign], [right]):
                kind = _OPPOSITES[type(sign)] if is_negated else type(sign)
                template = (_WITH_A_NUMBER if _is_number(right) else _COMPARISONS)[kind]
                return f"{self._operand(left)} {template.format(self._operand(right))}"
            case ast.Compare(left, signs, others):
                steps = (
                    f"{_SIGNS[type(sign)]} {self._operand(each)}" for sign, each in zip(signs, others, strict=True)
                )
                return " ".join(("it is false that",) * is_negated + (self._operand(left), *steps))
            case ast.Name(name) if name in self._clauses:
                subject, said = _split_clause(self._clauses[name])
                return f"{subject} is {'not ' * is_negated}{said}"
        return f"{self._operand(node)} is {'0' if is_negated else 'not 0'}"

    def _joined(self, nodes: Sequence[ast.expr], conjunction: str, is_negated: bool) -> str:
        """Join the tests. Neighbours with one subject share it: "it is Prone or Stunned"."""
        runs: list[tuple[str, list[str]]] = []  # each subject, and what is said of it
        for node in nodes:
            text, subject = self._test(node, is_negated), ""
            inner = node.operand if isinstance(node, ast.UnaryOp) else node
            if isinstance(inner, ast.BoolOp):
                text = f"({text})"
            elif isinstance(node, ast.Name) and node.id in self._clauses and not is_negated:
                subject, text = _split_clause(text)
            if subject and runs and runs[-1][0] == subject:
                runs[-1][1].append(text)
            else:
                runs.append((subject, [text]))
        texts = [f"{subject} is {listed(said, conjunction)}" if subject else said[0] for subject, said in runs]
        needs_commas = len(texts) < len(nodes) or any(f" {conjunction} " in text for text in texts)
        return f"{',' * needs_commas} {conjunction} ".join(texts)


def _split_clause(clause: str) -> tuple[str, str]:
    """Return what stands before and after the verb. A label in quotes may have an "is" of its own."""
    subject, _, said = clause.rpartition(" is ") if clause.startswith("“") else clause.partition(" is ")
    return subject, said


def _is_product(node: ast.expr) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div)


def _is_limited_name(arguments: Sequence[ast.expr]) -> bool:
    return _limit_in(arguments) is not None and any(isinstance(each, ast.Name) for each in arguments)


def _limit_in(arguments: Sequence[ast.expr]) -> ast.expr | None:
    """Return the plain number among the two arguments of a `min` or a `max`, if there is one."""
    return next(filter(_is_number, arguments), None) if len(arguments) == 2 else None
