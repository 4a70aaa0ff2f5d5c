"""The JSON file of a hardness model. It holds only data, and all of it is checked on loading."""

import base64
import hashlib
import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pebblpy import InputError, files

from .blend import Blend
from .encoding import width_of
from .model import HardnessModel
from .portfolio import Portfolio
from .trees import Trees

FORMAT = "pebblpy hardness model"
VERSION = 2
"""Version 1 has no codes for missing values."""

Layout = dict[str, tuple[str, tuple[str, ...]]]
BLEND: Layout = {
    "features": ("<f8", ("rows", "columns")),
    "targets": ("<f8", ("rows", "solvers")),
    "held_out": ("<f8", ("rows", "solvers")),
    "coefficients": ("<f8", ("rows", "solvers")),
    "ceiling": ("<f8", ("solvers",)),
    "weights": ("<f8", ("points",)),
}
"""Each array's type and axes. Its bytes are saved in base 64."""
TREES: Layout = {
    "roots": ("<i4", ("trees",)),
    "feature": ("<i4", ("nodes",)),
    "threshold": ("<f8", ("nodes",)),
    "children": ("<i4", ("nodes", "sides")),
}


def model_json(model: HardnessModel) -> str:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "solvers": model.solvers,
        "features": model.levels,
        "missing": model.missing,
        "groups": [{"solvers": solvers, **_pack(blend)} for solvers, blend in model.groups],
        "portfolio": model.portfolio
        and {
            "presolvers": model.presolvers,
            "single_best": model.solvers[model.portfolio.single_best],
            "margin": model.portfolio.margin,
            **_pack(model.portfolio.regrets),
        },
    }
    return json.dumps(document | {"sha256": checksum(document)}, indent=1, ensure_ascii=False)


def checksum(document: dict[str, Any]) -> str:
    """Of the content, so that spaces and line ends may change."""
    content = {name: value for name, value in document.items() if name != "sha256"}
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def load_model(path: files.PathLike) -> HardnessModel:
    text = files.read_text(path)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{path}: not a whole hardness model; `pebblpy hardness train` writes one")
    if (version := document.get("version")) not in (1, VERSION):
        raise InputError(
            f"{path}: a model of version {version!r:.20}; this pebblpy reads 1 to {VERSION}"
        )
    try:
        if document["sha256"] != checksum(document):
            raise ValueError("its checksum does not match; copy or train it again")
        return _model(document)
    except KeyError as error:
        raise InputError(f"{path}: the model is damaged: {error} is missing") from None
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(f"{path}: the model is damaged: {error}") from None


def _pack(blend: Blend) -> dict[str, str]:
    return {
        name: base64.b64encode(getattr(owner, name).astype(kind).tobytes()).decode()
        for owner, layout in ((blend, BLEND), (blend.trees, TREES))
        for name, (kind, _) in layout.items()
    }


def _model(document: dict[str, Any]) -> HardnessModel:
    solvers = _names(document["solvers"], "solvers")
    levels = {
        name: None if categories is None else _names(categories, name)
        for name, categories in document["features"].items()
    }
    missing = document["missing"] if document["version"] > 1 else []
    if not isinstance(missing, list) or not all(isinstance(code, str) for code in missing):
        raise ValueError("'missing' must list text")
    width = width_of(levels)
    groups = [
        (_names(group["solvers"], "solvers"), _blend(group, width, len(group["solvers"])))
        for group in document["groups"]
    ]
    if sorted(name for names, _ in groups for name in names) != sorted(solvers):
        raise ValueError("each solver must be in one group")
    if (saved := document["portfolio"]) is None:
        return HardnessModel(levels, groups, solvers, None, tuple(missing))
    steps = [(solvers.index(name), float(seconds)) for name, seconds in saved["presolvers"]]
    if not all(0 < seconds < np.inf for _, seconds in steps):
        raise ValueError("a presolver's time must be above 0")
    if not 0 <= (margin := float(saved["margin"])) < np.inf:
        raise ValueError("'margin' must be 0 or more")
    single_best = solvers.index(saved["single_best"])
    portfolio = Portfolio(_blend(saved, width, len(solvers)), steps, single_best, margin)
    return HardnessModel(levels, groups, solvers, portfolio, tuple(missing))


def _names(value: Any, field: str) -> list[str]:
    is_text = isinstance(value, list) and all(isinstance(name, str) for name in value)
    if not is_text or not 0 < len(value) == len(set(value)):
        raise ValueError(f"{field!r} must list different names")
    return list(value)


def _blend(saved: dict[str, Any], columns: int, solvers: int) -> Blend:
    sizes = {"columns": columns, "solvers": solvers, "sides": 2}
    blend = Blend(**_arrays(saved, BLEND, sizes), trees=Trees(**_arrays(saved, TREES, sizes)))
    if blend.points.shape[1] != sizes["points"] or not blend.trees.are_sound(sizes["points"]):
        raise ValueError("its trees do not fit its features")
    return blend


def _arrays(
    saved: dict[str, Any], layout: Layout, sizes: dict[str, int]
) -> dict[str, NDArray[Any]]:
    """The first array that has an axis sets its length in `sizes`."""
    arrays = {}
    for name, (kind, axes) in layout.items():
        array = np.frombuffer(base64.b64decode(saved[name], validate=True), kind)
        array = arrays[name] = array.reshape([sizes.get(axis, -1) for axis in axes])
        sizes.update(zip(axes, array.shape, strict=True))
        is_valid = ~np.isinf(array) if name == "features" else np.abs(array) < 2**31
        if not array.size or not is_valid.all():
            raise ValueError(f"{name!r} holds no numbers, or impossible ones")
    return arrays
