"""An outcome's `eligible` condition, rewritten to select the same records on another engine.

Engines differ in rounding, division, casts, the order of text and much else, and a translation
does not mend that. So only what is known to agree is exported, and the rest is refused.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

import sqlglot
from sqlglot import exp

from riskward.errors import QueryError
from riskward.sql import render

ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Neg, exp.Abs, exp.Floor, exp.Ceil, exp.Sqrt, exp.Ln)
EQUALITIES = (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.In)
ORDERINGS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Typed(NamedTuple):
    """An expression and its type: number, text, date, boolean or null."""

    sql: exp.Expr
    type: str


def portable_condition(condition: str, types: Mapping[str, str]) -> exp.Expr:
    """Return the condition in a form that translates safely, or raise `QueryError`.

    `types` has the type of each column of `clean_records`.
    """
    try:
        tree = sqlglot.parse_one(condition, dialect="duckdb")
    except sqlglot.errors.SqlglotError:
        raise _refusal(condition) from None
    sql, type_ = _rewrite(tree.copy(), types)
    if type_ != "boolean":
        raise _refusal(condition)
    return sql


def _rewrite(node: exp.Expr, types: Mapping[str, str]) -> Typed:
    written = node.sql("duckdb")
    if isinstance(node, exp.Column):
        names = [name for name in types if name.lower() == node.name.lower()]
        if len(names) != 1 or node.table not in ("", "clean_records"):
            raise _refusal(written)
        column, type_ = exp.column(names[0], quoted=True), types[names[0]]
        is_number = type_ == "number"
        return Typed(_spell("measurement", column) if is_number else exp.cast(column, type_), type_)
    if isinstance(node, exp.Literal):
        return Typed(node, "text" if node.is_string else "number")
    if isinstance(node, exp.Null | exp.Boolean):
        return Typed(node, "null" if isinstance(node, exp.Null) else "boolean")
    if isinstance(node, exp.Cast) and node.to.is_type("date") and _is_date(node.this):
        return Typed(node, "date")
    if isinstance(node, exp.Extract) and node.name.lower() in ("year", "month"):
        node = (exp.Year if node.name.lower() == "year" else exp.Month)(this=node.expression)

    operands = list(node.iter_expressions())
    rewritten = [_rewrite(operand, types) for operand in operands]
    if any(each.type == "date" for each in rewritten):
        rewritten = [
            Typed(exp.cast(each.sql, "date"), "date") if _is_date(each.sql) else each
            for each in rewritten
        ]
    for operand, each in zip(operands, rewritten, strict=True):
        operand.replace(each.sql)
    if isinstance(node, exp.If):
        # Its type is that of its results.
        if not any(each.sql is node.this and each.type == "boolean" for each in rewritten):
            raise _refusal(written)
        rewritten = [each for each in rewritten if each.sql is not node.this]
    if (typed := _apply(node, [each.type for each in rewritten])) is None:
        raise _refusal(written)
    return typed


def _apply(node: exp.Expr, operands: list[str]) -> Typed | None:
    """Rewrite one operation on operands of these types. None if the engines may not agree on it."""
    [type_, *others] = sorted(set(operands) - {"null"}) or ["null"]
    if others:
        return None
    is_case = isinstance(node, exp.Case) and node.this is None
    if is_case or isinstance(node, exp.If | exp.Paren | exp.Coalesce | exp.Nullif):
        return Typed(node, type_)
    if isinstance(node, EQUALITIES) or (isinstance(node, ORDERINGS) and type_ != "text"):
        return Typed(node, "boolean")
    if isinstance(node, exp.Is) or (
        isinstance(node, exp.Connector | exp.Not) and type_ == "boolean"
    ):
        return Typed(node, "boolean")
    if isinstance(node, exp.Year | exp.Month) and type_ == "date":
        part = exp.var(node.key.upper())
        return Typed(exp.cast(exp.Extract(this=part, expression=node.this), "double"), "number")
    if type_ == "text":
        return _apply_to_text(node)
    sql = _apply_to_numbers(node) if type_ == "number" else None
    return None if sql is None else Typed(sql, "number")


def _apply_to_text(node: exp.Expr) -> Typed | None:
    # Engines differ on a backslash in a pattern, and on the case of letters beyond ASCII.
    is_ascii = all(each.name.isascii() for each in node.root().find_all(exp.Literal))
    if isinstance(node, exp.Lower | exp.Upper) and is_ascii:
        return Typed(node, "text")
    if isinstance(node, exp.Like) or (isinstance(node, exp.ILike) and is_ascii):
        is_plain = node.expression.is_string and "\\" not in node.expression.name
        return Typed(node, "boolean") if is_plain else None
    return None


def _apply_to_numbers(node: exp.Expr) -> exp.Expr | None:
    if isinstance(node, (*ARITHMETIC, exp.Least, exp.Greatest)):
        return node
    if isinstance(node, exp.Div):
        return _spell("divide", node.this, node.expression)
    if isinstance(node, exp.Pow) and _whole_number(node.expression):
        return node
    if isinstance(node, exp.Mod) and _whole_number(node.expression):
        return _spell("remainder", node.this, node.expression)
    if isinstance(node, exp.Round):
        digits = _whole_number(node.args.get("decimals") or exp.Literal.number(0))
        if digits is not None and digits < 10:
            return _spell("round", node.this, exp.Literal.number(f"1e{digits}"))
    return None


def _spell(operation: str, a: exp.Expr, b: exp.Expr | None = None) -> exp.Expr:
    spelling = sqlglot.parse_one(render("export/operations", operation=operation))
    for placeholder in list(spelling.find_all(exp.Placeholder)):
        placeholder.replace((b if placeholder.name == "b" and b else a).copy())
    return spelling


def _whole_number(node: exp.Expr) -> int | None:
    return int(node.name) if isinstance(node, exp.Literal) and node.name.isdigit() else None


def _is_date(node: exp.Expr) -> bool:
    return node.is_string and bool(ISO_DATE.fullmatch(node.name))


def _refusal(part: str) -> QueryError:
    return QueryError(
        f"The outcome's eligible has {part}, which may select other records outside DuckDB.\n"
        "Write it with comparisons and plain arithmetic, or make it a column with `expression` "
        "and `feature = false` under [columns], and compare that."
    )
