#!/bin/sh
# Brings .tools/host into line with requirements-host.lock: our lowest versions beside arq, as a host may have.
set -eu
cd "$(dirname "$0")/.."
. scripts/system.sh

host=.tools/host
wanted=$({ pwd -P; .venv/bin/python -VV; cat requirements-host.lock pyproject.toml; } | cksum)
[ "$(cat $host/.installed 2>/dev/null)" != "$wanted" ] || exit 0

say "installing the packages of requirements-host.lock into $host"
rm -rf $host
.venv/bin/python -m venv --without-pip $host
set -- --quiet --no-deps --requirement requirements-host.lock --editable .
# uv ignores pip's configuration, so pip takes over where only a mirror answers.
.venv/bin/uv pip install --python $host/bin/python "$@" || .venv/bin/python -m pip --python $host/bin/python install "$@"
echo "$wanted" >$host/.installed
