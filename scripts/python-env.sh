#!/bin/sh
# Brings .venv into line with a lock file, and returns at once if it already is.
# Usage: python-env.sh LOCK_FILE. PYTHON=... chooses the interpreter of a new .venv.
set -eu
cd "$(dirname "$0")/.."
. scripts/system.sh

lock=$1
python=.venv/bin/python
stamp=.venv/.installed-$lock

is_recent() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }

find_python() {
    for candidate in ${PYTHON:+"$PYTHON"} python3 python3.13 python3.12 python3.11 python3.14 python; do
        # The base interpreter, since PATH may lead into the .venv that is about to be replaced.
        is_recent "$candidate" && exec "$candidate" -c 'import sys; print(sys._base_executable)'
        [ "$candidate" != "${PYTHON:-}" ] || fail "PYTHON=$PYTHON is not Python 3.11 or later."
    done
    fail "Python 3.11 or later is not on PATH. Install it, or name it: make PYTHON=/path/to/python3.12 ..."
}

# A venv breaks when its Python is removed, its folder is moved, or an installation is interrupted.
is_sound() {
    is_recent $python && [ ! -e .venv/.unfinished ] || return 1
    if [ -e .venv/.location ]; then
        [ "$(cat .venv/.location)" = "$(pwd -P)" ]
    else
        $python -c 'import ensurepip' 2>/dev/null
    fi
}

create_venv() {
    base=$(find_python)
    say "creating .venv with $("$base" --version)"
    rm -rf .venv
    if ! "$base" -c 'import ensurepip' 2>/dev/null; then
        # Debian and Ubuntu package this part of Python apart.
        package=$("$base" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')
        apt_install "$package" || fail "$base cannot create a virtual environment. Install $package."
    fi
    "$base" -m venv .venv
}

pip_install() {
    $python -m pip --version >/dev/null 2>&1 || $python -m ensurepip >/dev/null
    $python -m pip install --quiet --disable-pip-version-check "$@"
}

# uv is several times faster. It ignores pip's configuration, so pip takes over where only a mirror answers.
install_packages() {
    set -- --no-deps --requirement "$lock" --editable .
    if [ -x .venv/bin/uv ] || pip_install "$(grep '^uv==' requirements-dev.lock)"; then
        .venv/bin/uv pip install --quiet --python $python --compile-bytecode "$@" && return
    fi
    say "trying again with pip"
    pip_install "$@"
}

wanted=$(cat "$lock" pyproject.toml | cksum)
if ! is_sound; then
    create_venv
elif [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then
    exit 0
fi

say "installing the packages of $lock into .venv"
touch .venv/.unfinished
install_packages || fail "the packages could not be installed. Check the network, and run make again."
pwd -P >.venv/.location
echo "$wanted" >"$stamp"
rm .venv/.unfinished
