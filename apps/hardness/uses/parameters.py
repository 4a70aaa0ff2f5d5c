"""Solvers' and generators' parameters, as people write them on a command line."""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from pebblpy import InputError

Value = int | float | str
Setting = dict[str, Value]

PREFIX = "parameter_"
SYNTAX = re.compile(
    r"(?P<name>\w+)=(?:(?P<low>[^\s,]+?)\.\.(?P<high>[^\s,]+)(?P<log> log)?|(?P<choices>[^\s=]+))"
    r"(?: if (?P<parent>\w+)=(?P<when>\S+))?"
)


@dataclass(frozen=True)
class Parameter:
    name: str
    choices: tuple[Value, ...] = ()
    low: float = 0
    high: float = 0
    """If both ends are whole numbers, so are the values."""
    log: bool = False
    parent: str | None = None
    when: tuple[Value, ...] = ()
    """It applies only if the parent has one of these values."""

    @classmethod
    def parse(cls, text: str) -> "Parameter":
        if not (found := SYNTAX.fullmatch(" ".join(text.split()))):
            raise InputError(
                f"{text!r} is not a parameter such as order=best,depth or num_sweeps=10..1000, "
                "perhaps followed by 'log' or by 'if method=sa'"
            )
        name, condition = found["name"], (found["parent"], _values(found["when"] or ""))
        if found["choices"]:
            return cls(name, _values(found["choices"]), 0, 0, False, *condition)
        low, high = _value(found["low"]), _value(found["high"])
        if isinstance(low, str) or isinstance(high, str) or not -1e18 < low < high < 1e18:
            raise InputError(f"{text!r}: a range goes from a number to a larger one")
        if found["log"] and low <= 0:
            raise InputError(f"{text!r}: a log range starts above 0")
        return cls(name, (), low, high, bool(found["log"]), *condition)

    @property
    def is_whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)

    def applies(self, setting: Setting) -> bool:
        return self.parent is None or setting.get(self.parent) in self.when

    def draw(self, random: np.random.Generator) -> Value:
        if self.choices:
            return self.choices[random.integers(len(self.choices))]
        ends = self.low, self.high + self.is_whole
        value = math.exp(random.uniform(*np.log(ends))) if self.log else random.uniform(*ends)
        return math.floor(value) if self.is_whole else value


class Space(tuple[Parameter, ...]):
    """Parameters from text, as in ``["method=sa,pt", "num_sweeps=10..1000 log if method=sa"]``."""

    def __new__(cls, texts: Iterable[str] = ()) -> "Space":
        parameters: dict[str, Parameter] = {}
        for text in texts:
            each = Parameter.parse(text)
            if each.name in parameters:
                raise InputError(f"the parameter {each.name} is given twice")
            parent = parameters.get(each.parent or "")
            if each.parent and not (parent and set(each.when) <= set(parent.choices)):
                raise InputError(
                    f"{text!r}: its condition must name an earlier parameter's choices"
                )
            parameters[each.name] = each
        return super().__new__(cls, parameters.values())

    def draw(self, random: np.random.Generator) -> Setting:
        setting: Setting = {}
        for parameter in self:
            if parameter.applies(setting):
                setting[parameter.name] = parameter.draw(random)
        return setting


def split_solver(text: str) -> tuple[str, Setting]:
    """``sa:num_sweeps=100,num_reads=8`` is a solver's name, and parameters that are fixed."""
    name, _, rest = text.partition(":")
    return (name, parse_setting(rest)) if "=" in rest else (text, {})


def parse_setting(text: str) -> Setting:
    pairs = [pair.partition("=") for pair in text.split(",")]
    if not all(name.isidentifier() and value for name, _, value in pairs):
        raise InputError(f"{text!r} is not a setting such as num_sweeps=100,num_reads=8")
    return {name: _value(value) for name, _, value in pairs}


def as_features(setting: Setting) -> Setting:
    return {PREFIX + name: value for name, value in setting.items()}


def describe(setting: Mapping[str, Any]) -> str:
    return ",".join(f"{name}={value}" for name, value in setting.items())


def _values(text: str) -> tuple[Value, ...]:
    return tuple(dict.fromkeys(_value(word) for word in text.split(",") if word))


def _value(word: str) -> Value:
    for convert in (int, float):
        with suppress(ValueError):
            return convert(word)
    return word
