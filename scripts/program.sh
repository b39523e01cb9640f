#!/bin/sh
# Installs a program if it is missing, and links it into .venv/bin if it would not be on PATH.
# Usage: program.sh redis|tesseract|chromium|compose|pango
set -eu
cd "$(dirname "$0")/.."
. scripts/system.sh
PATH="$PWD/.venv/bin:$PATH"

link() { [ -x "$1" ] && ln -sf "$1" ".venv/bin/$2"; }

from_conda_forge() {
    have micromamba || return 1
    if [ ! -x ".tools/$1/bin/$1" ]; then
        say "installing $1 from conda-forge with micromamba, into .tools"
        rm -rf ".tools/$1"
        micromamba create --quiet --yes --prefix "$PWD/.tools/$1" --override-channels -c conda-forge "$1" >&2
    fi
    link "$PWD/.tools/$1/bin/$1" "$1"
}

from_homebrew() {
    have brew && say "installing $* with Homebrew" && brew install "$@" >&2
}

# Debian's redis-server package adds only a system service and this very link to redis-tools.
redis_from_apt() {
    { [ -x /usr/bin/redis-check-rdb ] || apt_install redis-tools; } && link /usr/bin/redis-check-rdb redis-server
}

redis_from_dnf() {
    have dnf && say "installing Redis with dnf" && { as_root dnf install -qy valkey || as_root dnf install -qy redis; }
}

case $1 in
redis)
    # Whatever needs no sudo comes first. None of these starts a service.
    have redis-server || have valkey-server ||
        { is_root && redis_from_apt; } || from_homebrew redis || from_conda_forge redis-server ||
        { ! is_root && redis_from_apt; } || redis_from_dnf ||
        fail "Redis could not be installed. Put redis-server or valkey-server on PATH, and run make again."
    ;;
tesseract)
    # Everything but scans works without it, so only the tests insist.
    have tesseract ||
        { is_root && apt_install tesseract-ocr; } || from_homebrew tesseract || from_conda_forge tesseract ||
        { ! is_root && apt_install tesseract-ocr; } || { have dnf && as_root dnf install -qy tesseract; } ||
        say "Tesseract could not be installed. Scanned pages will be named as not read until it is on PATH."
    ;;
chromium)
    mac_chrome="/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
    have chromium || have chromium-browser || have google-chrome || [ -x "$mac_chrome" ] ||
        apt_install chromium fonts-liberation || from_homebrew --cask google-chrome ||
        fail "Chromium could not be installed. Put chromium or google-chrome on PATH, and run make again."
    ;;
pango)
    # WeasyPrint loads it to write a PDF. With no font on the machine, the PDF would have no letters.
    .venv/bin/python -c 'import weasyprint' >/dev/null 2>&1 ||
        apt_install libpangoft2-1.0-0 libharfbuzz-subset0 fonts-liberation || from_homebrew pango ||
        { have dnf && as_root dnf install -qy pango liberation-sans-fonts; } ||
        fail "Pango could not be installed. Install it with your package manager, and run make again."
    ;;
compose)
    docker compose version >/dev/null 2>&1 || have docker-compose || from_conda_forge docker-compose ||
        say "Docker Compose is missing, so the one test that needs it will be skipped"
    ;;
*) fail "unknown program: $1" ;;
esac
