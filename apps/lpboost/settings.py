"""What a user can choose about a fit, and what is chosen for them."""

from dataclasses import dataclass

from pebblpy import InputError

DEFAULT_MAX_RULES = 30
DEFAULT_MAX_DEGREE = 3
NU_PER_MINORITY_SHARE = 0.7
"""From twice the rarer class's share upwards, the LP gives that class up."""


@dataclass(frozen=True)
class Settings:
    """None stands for the default. With `plain`, rules and degree have no limit by default."""

    nu: float | None = None
    """The share of the rows that may fall short of the margin."""
    max_rules: int | None = None
    max_degree: int | None = None
    plain: bool = False
    """Textbook LPBoost: the LP's own weights, and no limit on the work of proving them."""
    holdout: float = 0.0
    """The share of the rows to set aside, to measure accuracy on."""
    time_limit: float | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.nu is not None and not 0 < self.nu <= 1:
            raise InputError(f"nu must be above 0 and at most 1, not {self.nu:g}")
        if not 0 <= self.holdout < 1:
            raise InputError(f"holdout must be at least 0 and below 1, not {self.holdout:g}")
        for name, least in (("max_rules", 1), ("max_degree", 1), ("time_limit", 0), ("seed", 0)):
            if (value := getattr(self, name)) is not None and not value >= least:
                raise InputError(f"{name} must be at least {least}, not {value:g}")
        if self.plain and self.max_rules is not None:
            raise InputError("plain LPBoost keeps all of its rules: drop --plain or --max-rules")

    @property
    def rule_limit(self) -> int:
        return self.max_rules or DEFAULT_MAX_RULES

    @property
    def degree_limit(self) -> int | None:
        return self.max_degree or (None if self.plain else DEFAULT_MAX_DEGREE)

    def nu_for(self, minority_share: float) -> float:
        return self.nu or NU_PER_MINORITY_SHARE * minority_share
