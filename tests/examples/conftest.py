"""The examples are scripts, so the tests import them from their folder."""

import sys

from tests.support import ROOT

sys.path.append(str(ROOT / "examples"))
