"""The JSON file of a model. It holds only data, and all of it is checked on loading."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, cast, get_args
from zoneinfo import available_timezones

import pandas as pd

from pebblpy import InputError, files
from pebblpy.errors import errors_in

from .columns import Kind
from .conditions import Condition, Operator
from .cuts import Threshold
from .json_fields import choice, field, optional, optional_choice, texts
from .model import Model, Rule
from .profiles import Profile, in_utc
from .schema import Label, Schema
from .tables import Reading
from .tables.dates import DateOrder, DateStyle, read_dates
from .tables.durations import read_durations
from .tables.origin import Origin

FORMAT = "pebblpy rule model"
VERSION = 2

_READING_FIELDS = {
    **dict.fromkeys(["encoding", "separator", "decimal", "sheet", "date_order"], str),
    "header_line": int,
    "no_header": bool,
}


def save_model(model: Model, path: files.PathLike) -> None:
    """Write a model as JSON. A file that is there is replaced only by a whole one."""
    files.write_text(path, model_json(model) + "\n")


def model_json(model: Model) -> str:
    """The text that `save_model` writes."""
    schema = model.schema
    classes = [{"label": label, "intercept": x} for label, x in model.intercepts.items()]
    for entry, value in zip(classes, schema.labels, strict=False):
        entry["value"] = value
    rules = [rule.to_dict() for rule in model.rules]
    document = {
        "format": FORMAT,
        "version": VERSION,
        "target": model.target,
        "log_odds_per_point": model.log_odds_per_point,
        "classes": classes,
        "rules": [{name: x for name, x in rule.items() if name != "text"} for rule in rules],
        "columns": [_column_entry(name, profile) for name, profile in schema.profiles.items()],
        "inputs": schema.inputs,
        "file": schema.origin
        and {"options": schema.origin.reading.given(), "separator": schema.origin.separator},
    }
    return json.dumps(document, indent=2, ensure_ascii=False)


def load_model(path: files.PathLike) -> Model:
    """Read a model of any version. `InputError` names what is wrong with a damaged one."""
    text = files.read_text(path)
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not a model file: {error.msg}") from None
    except (ValueError, RecursionError) as error:  # thousands of digits, or of brackets
        raise InputError(f"{path}: not a model file: {error}") from None
    with errors_in(path):
        return _model(document)


def _column_entry(name: str, profile: Profile) -> dict[str, Any]:
    usual = vars(Profile(profile.kind))
    own = {key: value for key, value in vars(profile).items() if value != usual[key]}
    return {"name": name, "kind": profile.kind, **own}


def _model(document: Any) -> Model:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("not a model file; `pebblpy fit -o MODEL.json` writes one")
    if (version := field(document, "version", float)) not in (1, VERSION):
        raise InputError(
            f"this is a model of version {version:g}; this pebblpy reads up to {VERSION}"
        )
    classes = field(document, "classes", list)
    intercepts = {field(c, "label", str): field(c, "intercept", float) for c in classes}
    if not 2 <= len(classes) == len(intercepts):
        raise InputError("'classes' must hold two or more different labels")
    profiles = {}
    for entry in field(document, "columns", list):
        name = field(entry, "name", str)
        with errors_in(f"column {name!r}"):
            profiles[name] = _profile(entry)
    rules = []
    for number, entry in enumerate(field(document, "rules", list), start=1):
        with errors_in(f"rule {number}"):
            rules.append(_rule(entry, intercepts, profiles))
    if (scale := field(document, "log_odds_per_point", float)) <= 0:
        raise InputError("'log_odds_per_point' must be above 0")
    schema = Schema(profiles, texts(document, "inputs"), _labels(classes), _origin(document))
    model = Model(field(document, "target", str), intercepts, tuple(rules), schema.kinds, scale)
    return _migrated(model, document) if version == 1 else replace(model, schema=schema)


def _migrated(model: Model, document: dict[str, Any]) -> Model:
    """Version 1 says no more of training than its rules show, and whether it had decimal commas."""
    if not optional(document, "decimal_commas", bool):
        return model
    profiles = {
        name: replace(profile, decimal="," if profile.kind == "number" else None)
        for name, profile in model.schema.profiles.items()
    }
    return replace(model, schema=Schema(profiles))


def _labels(classes: list[dict[str, Any]]) -> tuple[Label, ...]:
    if not any("value" in entry for entry in classes):
        return ()
    if not all(isinstance(entry.get("value"), Label) for entry in classes):
        raise InputError("if one class has a 'value', each needs a number, true, false or text")
    return tuple(entry["value"] for entry in classes)


def _origin(document: dict[str, Any]) -> Origin | None:
    if (entry := optional(document, "file", dict)) is None:
        return None
    with errors_in("'file'"):
        options = field(entry, "options", dict)
        given: Any = {n: field(options, n, k) for n, k in _READING_FIELDS.items() if n in options}
        reading = Reading(**given, missing=texts(options, "missing"))
        return Origin(reading, optional(entry, "separator", str))


def _profile(entry: dict[str, Any]) -> Profile:
    levels, zone = texts(entry, "levels"), optional(entry, "time_zone", str)
    if len(set(levels)) < len(levels):
        raise InputError("'levels' must all differ")
    if zone not in (None, "UTC") and zone not in available_timezones():
        raise InputError(f"'time_zone' is {zone!r}, which this system does not know")
    if (year := optional(entry, "middle_year", int)) is not None and not 0 < year <= 9999:
        raise InputError("'middle_year' must be from 1 to 9999")
    return Profile(
        choice(entry, "kind", get_args(Kind)),
        had_missing=bool(optional(entry, "had_missing", bool)),
        missing=texts(entry, "missing"),
        levels=levels,
        has_all_levels=optional(entry, "has_all_levels", bool) is not False,
        unlisted=optional(entry, "unlisted", int) or 0,
        decimal=optional_choice(entry, "decimal", (".", ",")),
        date_order=optional_choice(entry, "date_order", get_args(DateOrder)),
        middle_year=year,
        time_zone=zone,
    )


def _rule(entry: Any, classes: Iterable[str], profiles: dict[str, Profile]) -> Rule:
    conditions = tuple(_condition(each, profiles) for each in field(entry, "conditions", list))
    if not conditions:
        raise InputError("'conditions' is empty")
    weight, *shares = (field(entry, name, float) for name in ("weight", "coverage", "precision"))
    if not all(0 <= share <= 1 for share in shares):
        raise InputError("'coverage' and 'precision' must be from 0 to 1")
    return Rule(choice(entry, "label", classes), weight, conditions, *shares)


def _condition(entry: Any, profiles: dict[str, Profile]) -> Condition:
    column = choice(entry, "column", profiles)
    profile, or_missing = profiles[column], optional(entry, "or_missing", bool)
    operators = ("in", "not in") if profile.kind == "category" else get_args(Operator)
    if (operator := choice(entry, "operator", operators)) in (">", "<="):
        return Condition(column, operator, _threshold(entry, profile), or_missing)
    field(entry, "value", list)
    if (levels := texts(entry, "value")) and not profile.has_levels:
        raise InputError("'value' must list text, and be empty unless the column has categories")
    if not levels and bool(or_missing) != (operator == "in"):
        raise InputError(f"the condition on {column!r} tests nothing")
    return Condition(column, operator, levels, or_missing)


def _threshold(entry: dict[str, Any], profile: Profile) -> Threshold:
    if profile.kind == "ordered":
        return str(choice(entry, "value", profile.levels))
    if profile.kind in ("number", "integer"):
        is_exact = profile.kind == "integer" and type(entry.get("value")) is int
        return field(entry, "value", int) if is_exact else field(entry, "value", float)
    cells = [field(entry, "value", str)]
    if profile.kind == "duration":
        value: Any = read_durations(cells)[0]
    else:
        value = in_utc(read_dates(cells, DateStyle("ymd", is_binding=True)).values)[0]
    if pd.isna(value):
        raise InputError(f"'value' is {cells[0]!r}, which is not a {profile.kind}")
    return cast(Threshold, value)
