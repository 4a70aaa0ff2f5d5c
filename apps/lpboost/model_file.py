"""The JSON file of a model. It holds only data, and all of it is checked on loading."""

import json
import math
from dataclasses import asdict
from typing import Any, TypeVar

from pebblpy import InputError, files

from .model import OPERATORS, Condition, Model, Rule

FORMAT = "pebblpy rule model"
VERSION = 1
JSON_NAMES = {str: "text", list: "a list", float: "a finite number"}

T = TypeVar("T")


def save_model(model: Model, path: files.PathLike) -> None:
    files.write_text(path, model_json(model) + "\n")


def model_json(model: Model) -> str:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "target": model.target,
        "classes": [{"label": label, "intercept": x} for label, x in model.intercepts.items()],
        "rules": [asdict(rule) for rule in model.rules],
    }
    return json.dumps(document, indent=2, ensure_ascii=False)


def load_model(path: files.PathLike) -> Model:
    text = files.read_text(path)
    try:
        return _model(json.loads(text, parse_int=float))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not a model file: {error.msg}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _model(document: Any) -> Model:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("not a model file; `pebblpy fit -o MODEL.json` writes one")
    if (version := _field(document, "version", float)) != VERSION:
        raise InputError(f"this is a model of version {version:g}; this pebblpy reads {VERSION}")
    classes = _field(document, "classes", list)
    intercepts = {_field(c, "label", str): _field(c, "intercept", float) for c in classes}
    if not 2 <= len(classes) == len(intercepts):
        raise InputError("'classes' must hold two or more different labels")
    rules = []
    for number, entry in enumerate(_field(document, "rules", list), start=1):
        try:
            rules.append(_rule(entry, list(intercepts)))
        except InputError as error:
            raise InputError(f"rule {number}: {error}") from None
    return Model(_field(document, "target", str), intercepts, tuple(rules))


def _rule(entry: Any, classes: list[str]) -> Rule:
    conditions = tuple(map(_condition, _field(entry, "conditions", list)))
    if not conditions:
        raise InputError("'conditions' is empty")
    return Rule(_choice(entry, "label", classes), _field(entry, "weight", float), conditions)


def _condition(entry: Any) -> Condition:
    operator = _choice(entry, "operator", list(OPERATORS))
    return Condition(_field(entry, "column", str), operator, _field(entry, "value", float))


def _field(entry: Any, name: str, kind: type[T]) -> T:
    value = entry.get(name) if isinstance(entry, dict) else None
    if not isinstance(value, kind) or (isinstance(value, float) and not math.isfinite(value)):
        raise InputError(f"{name!r} must be {JSON_NAMES[kind]}")
    return value


def _choice(entry: Any, name: str, choices: list[str]) -> str:
    value = _field(entry, name, str)
    if value not in choices:
        raise InputError(f"{name!r} is {value!r}, not one of {', '.join(map(repr, choices))}")
    return value
