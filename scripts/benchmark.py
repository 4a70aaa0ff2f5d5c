"""Run the benchmarks, one after another, and write their tables into docs/performance.md.

Name sections to run only those. Without names it runs all but the slow ones.
It needs the extras "all" and "peers", the public data in ../shared, g++, and a quiet machine.
"""

import argparse
import platform
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import psutil
from reporting import ROOT

from pebblpy.files import read_text, write_text

PAGE = ROOT / "docs" / "performance.md"
LIBRARIES = ["numba", "numpy", "scikit-learn", "highspy", "dwave-samplers", "openjij", "pybnb"]

SECTIONS = {
    "interfaces": "benchmark_interfaces.py",
    "engine": "benchmark_engine.py",
    "pybnb": "benchmark_pybnb.py",
    "mma": "benchmark_mma.py",
    "heuristic": "benchmark_heuristic.py",
    "knapsack": "benchmark_knapsack.py",
    "plain-fit": "benchmark_fit.py",
    "annealers": "benchmark_anneal.py peers",
    "best-known": "benchmark_anneal.py best",
    "graphs": "benchmark_anneal.py graphs",
    "xorsat": "benchmark_xorsat.py",
    "exact": "benchmark_exact.py",
    "formulations": "benchmark_formulations.py",
    "uses": "benchmark_uses.py",
}
SLOW_SECTIONS = {
    "estimates": "benchmark_estimate.py",
    "past-runs": "benchmark_past_runs.py",
    "gumbel": "benchmark_gumbel.py",
    "hardness": "benchmark_hardness.py",
    "sat": "sat_study.py --plot docs/sat-study.png",
    "classifier": "benchmark_classifier.py accuracy",
    "classifier-speed": "benchmark_classifier.py rulefit adult scaling prediction",
    "scaling": "benchmark_scaling.py --plot docs/scaling.png",
}


def hardware() -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    return (
        f"{psutil.cpu_count()} cores of {processor[1] if processor else platform.machine()}, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, Python {platform.python_version()}, "
        f"{libraries}."
    )


def measure(command: str) -> str:
    script, *arguments = command.split()
    words = [sys.executable, ROOT / "scripts" / script, *arguments]
    return subprocess.run(words, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout


def replace_section(name: str, text: str) -> None:
    opening, closing = f"<!-- {name} -->\n", f"<!-- /{name} -->"
    before, rest = read_text(PAGE).split(opening)
    _, after = rest.split(closing)
    write_text(PAGE, f"{before}{opening}{text.strip()}\n{closing}{after}")


def main() -> None:
    commands = SECTIONS | SLOW_SECTIONS
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(commands))
    chosen = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(chosen) - set(commands):
        parser.error(f"there is no section {min(unknown)!r}")
    replace_section("hardware", hardware())
    for name in chosen:
        print(f"Measuring {name} ...", file=sys.stderr)
        text = measure(commands[name])
        print(text, flush=True)
        replace_section(name, text)


if __name__ == "__main__":
    main()
