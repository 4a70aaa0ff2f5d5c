"""The JSON file of a model. It holds only data, and all of it is checked on loading."""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, TypeVar, get_args

from pebblpy import InputError, files
from pebblpy.errors import errors_in

from .columns import Kind
from .conditions import Condition, Operator
from .model import Model, Rule

FORMAT = "pebblpy rule model"
VERSION = 1
JSON_NAMES = {str: "text", list: "a list", float: "a finite number", bool: "true or false"}

T = TypeVar("T")


def save_model(model: Model, path: files.PathLike) -> None:
    files.write_text(path, model_json(model) + "\n")


def model_json(model: Model) -> str:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "target": model.target,
        "log_odds_per_point": model.log_odds_per_point,
        "decimal_commas": model.decimal_commas,
        "classes": [{"label": label, "intercept": x} for label, x in model.intercepts.items()],
        "columns": [{"name": name, "kind": kind} for name, kind in model.kinds.items()],
        "rules": [asdict(rule) for rule in model.rules],
    }
    return json.dumps(document, indent=2, ensure_ascii=False)


def load_model(path: files.PathLike) -> Model:
    text = files.read_text(path)
    try:
        document = json.loads(text, parse_int=float)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not a model file: {error.msg}") from None
    with errors_in(path):
        return _model(document)


def _model(document: Any) -> Model:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("not a model file; `pebblpy fit -o MODEL.json` writes one")
    if (version := _field(document, "version", float)) != VERSION:
        raise InputError(f"this is a model of version {version:g}; this pebblpy reads {VERSION}")
    classes, columns = _field(document, "classes", list), _field(document, "columns", list)
    intercepts = {_field(c, "label", str): _field(c, "intercept", float) for c in classes}
    if not 2 <= len(classes) == len(intercepts):
        raise InputError("'classes' must hold two or more different labels")
    kinds = {_field(c, "name", str): _choice(c, "kind", get_args(Kind)) for c in columns}
    rules = []
    for number, entry in enumerate(_field(document, "rules", list), start=1):
        with errors_in(f"rule {number}"):
            rules.append(_rule(entry, intercepts, kinds))
    if (scale := _field(document, "log_odds_per_point", float)) <= 0:
        raise InputError("'log_odds_per_point' must be above 0")
    commas = "decimal_commas" in document and _field(document, "decimal_commas", bool)
    return Model(_field(document, "target", str), intercepts, tuple(rules), kinds, scale, commas)


def _rule(entry: Any, classes: Iterable[str], kinds: dict[str, Kind]) -> Rule:
    conditions = tuple(_condition(each, kinds) for each in _field(entry, "conditions", list))
    if not conditions:
        raise InputError("'conditions' is empty")
    weight, *shares = (_field(entry, name, float) for name in ("weight", "coverage", "precision"))
    if not all(0 <= share <= 1 for share in shares):
        raise InputError("'coverage' and 'precision' must be from 0 to 1")
    return Rule(_choice(entry, "label", classes), weight, conditions, *shares)


def _condition(entry: Any, kinds: dict[str, Kind]) -> Condition:
    column = _choice(entry, "column", kinds)
    or_missing = None if entry.get("or_missing") is None else _field(entry, "or_missing", bool)
    is_number = kinds[column] == "number"
    operator = _choice(entry, "operator", get_args(Operator) if is_number else ("in", "not in"))
    if operator in (">", "<="):
        return Condition(column, operator, _field(entry, "value", float), or_missing)
    levels = tuple(_field(entry, "value", list))
    if any(is_number or not isinstance(level, str) for level in levels):
        raise InputError("'value' must list text, and be empty for a column of numbers")
    if not levels and bool(or_missing) != (operator == "in"):
        raise InputError(f"the condition on {column!r} tests nothing")
    return Condition(column, operator, levels, or_missing)


def _field(entry: Any, name: str, kind: type[T]) -> T:
    value = entry.get(name) if isinstance(entry, dict) else None
    if not isinstance(value, kind) or (isinstance(value, float) and not math.isfinite(value)):
        raise InputError(f"{name!r} must be {JSON_NAMES[kind]}")
    return value


def _choice(entry: Any, name: str, choices: Iterable[str]) -> Any:
    value = _field(entry, name, str)
    if value not in choices:
        raise InputError(f"{name!r} is {value!r}, not one of {', '.join(map(repr, choices))}")
    return value
