import re

import pytest

from pebblpy import InputError


def values(frame):
    """Each column as a list, with None for a gap."""
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


def refused(*parts):
    """Expects a message that holds these parts, in this order."""
    return pytest.raises(InputError, match=".*".join(map(re.escape, parts)))
