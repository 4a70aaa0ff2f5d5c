"""Reads MPS and LP files with HiGHS, for mip.py."""

import logging
import re
import tempfile
from pathlib import Path

import highspy
import numpy as np
from highspy import HighsVarType

from pebblpy import InputError
from pebblpy.errors import errors_in
from pebblpy.files import LARGEST_INSTANCE, format_suffix, read_bytes, unpacked_name
from pebblpy.input_memory import require_memory

log = logging.getLogger("pebblpy")


def read_model(path):
    """HiGHS skips some of what a file says, with or without a warning. Here nothing is lost."""
    data = read_bytes(path, most=LARGEST_INSTANCE)
    require_memory(path, 10 * len(data))
    highs, messages = highs_reading(unpacked_name(path).lower(), data)
    with errors_in(path):
        check_messages(messages)
        check_model(highs)
        if format_suffix(path) == ".mps":
            apply_mps_objective(highs, data)
        else:
            check_lp_names(highs.getLp().col_names_)
    for message in messages:
        log.warning("%s: %s", path, message.partition(" ")[2])
    return highs


def highs_reading(name, data):
    """HiGHS with the model, and its warnings and errors, each on one line."""
    highs, logged = highspy.Highs(), []
    highs.setOptionValue("log_to_console", False)
    highs.setOptionValue("small_matrix_value", 1e-12)  # the least that it allows
    highs.cbLogging.subscribe(lambda event: logged.append(event.message))
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, name)).write_bytes(data)
        highs.readModel(str(copy))
    highs.cbLogging.clear()
    highs.silent()
    messages = [on_one_line(text.replace(str(copy), name)) for text in logged]
    return highs, [text for text in messages if text.startswith(("WARNING", "ERROR"))]


def on_one_line(message):
    """The LP reader quotes the line below its message, and then gives advice."""
    message = re.sub(r"\n +--> .*:(\d+):\d+\n", r", on line \1\n", message)
    message = re.sub(r"\n[ \d]*\|.*", "", message)
    return " ".join(message.split()).replace(" = help:", ";")


def check_messages(messages):
    for message in sorted(messages, key=lambda message: not message.startswith("ERROR")):
        kind, _, cause = message.partition(" ")
        if kind == "ERROR:":
            raise InputError(f"HiGHS cannot read this as MPS or LP: {cause}")
        if "ignored" in cause:
            raise InputError(f"HiGHS would solve another model: {cause}")


def check_model(highs):
    if not highs.getNumCol():
        raise InputError("HiGHS cannot read this as MPS or LP: it has no variables")
    kinds = set(highs.getLp().integrality_) - {HighsVarType.kContinuous, HighsVarType.kInteger}
    if kinds or highs.getHessianNumNz():
        raise InputError("quadratic and semi-continuous models are not supported")
    if not np.isfinite(highs.getLp().col_cost_).all():
        raise InputError("HiGHS takes a cost of 1e20 or more for infinite")
    if any("\N{NO-BREAK SPACE}" in name for name in highs.getLp().col_names_):
        raise InputError("HiGHS takes its no-break spaces for parts of names")


def apply_mps_objective(highs, data):
    """HiGHS misses PuLP's comment, `OBJSENSE MAXIMIZE` on one line, and `OBJNAME`."""
    stated = re.search(rb"^OBJSENSE\s+(MAX|MIN)", data, re.I | re.M)
    stated = stated or re.search(rb"\*SENSE: *(MAX|MIN)", data, re.I)
    if stated and stated[1].upper() == b"MAX":
        highs.changeObjectiveSense(highspy.ObjSense.kMaximize)
    named = re.search(rb"^OBJNAME\s+(\S+)", data, re.I | re.M)
    first = re.search(rb"^[ \t]+N[ \t]+(\S+)", data, re.M)
    if named and first and named[1] != first[1]:
        raise InputError("HiGHS ignores OBJNAME: make the objective the first N row")


def check_lp_names(names):
    """In `2 (x + y)`, `x/2` or `General x, y`, HiGHS sees new variables."""
    known = set(names)
    for name in names:
        stem = re.fullmatch(r"(.+?)(/[\d.]+|[,;])", name)
        if name.count("(") != name.count(")") or (stem and stem[1] in known):
            raise InputError(f"HiGHS takes {name!r} for the name of a variable")
