# shellcheck shell=sh
# Sourced by the set-up scripts: messages, and the system's package manager.

say() { printf 'setup: %s\n' "$*" >&2; }
fail() { say "$@"; exit 2; }
have() { command -v "$1" >/dev/null 2>&1; }
is_root() { [ "$(id -u)" = 0 ]; }

as_root() {
    if is_root; then "$@"; else have sudo && sudo "$@"; fi
}

apt_install() {
    have apt-get && { is_root || have sudo; } || return 1
    say "installing $* with apt$(is_root || echo ', which needs sudo')"
    # One unreachable source fails the update, but the others still serve.
    as_root apt-get update -qq >&2 || true
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends -o DPkg::Lock::Timeout=120 "$@" >/dev/null
}
