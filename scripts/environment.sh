# shellcheck shell=bash
# Sourced by scripts/demo and scripts/test.

# Makes .venv in the checkout, installs the project there with these extras, and activates it.
use_environment() {
    local extras=$1 python=${PYTHON:-python3}
    cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
    if [[ ! -x .venv/bin/pip ]]; then
        if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
            echo "pebblpy needs Python 3.11 or later. Name one with PYTHON=/path/to/python." >&2
            exit 2
        fi
        "$python" -m venv .venv
    fi
    export PATH="$PWD/.venv/bin:$PATH"
    local installed_from=".venv/installed-$extras.toml"
    if ! cmp -s pyproject.toml "$installed_from"; then
        echo "Installing pebblpy[$extras] in .venv ..." >&2
        python -W ignore -m pip install --quiet --editable ".[$extras]"
        cp pyproject.toml "$installed_from"
    fi
}
