# shellcheck shell=bash
# What the shell suites share. Sourcing it sets $root (the source tree), $EVSIM (the program, as
# an absolute path) and $scratch (a folder that is removed at exit). A suite reports each test
# with pass, fail, skip or check, and ends with `finish`.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
EVSIM=${EVSIM:-${EVSIM_BUILD:-$root/build}/evsim}
[[ $EVSIM = /* ]] || EVSIM=$PWD/$EVSIM
export EVSIM
if [ ! -x "$EVSIM" ]; then
    echo "Bail out! $EVSIM is not built: run ./dev build, or set EVSIM"
    exit 1
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tests=0
failures=0

pass() {
    echo "ok $((++tests)) - $1"
}

# fail NAME [DETAIL...]
fail() {
    echo "not ok $((++tests)) - $1"
    failures=$((failures + 1))
    if [ $# -gt 1 ]; then printf '%s\n' "${@:2}" | head -n 60 | cut -c 1-300 | sed 's/^/# /'; fi
}

# skip NAME REASON
skip() {
    echo "ok $((++tests)) - $1 # SKIP $2"
}

# check NAME COMMAND...: passes if the command succeeds, and otherwise shows what it printed.
check() {
    local output
    if output=$("${@:2}" 2>&1); then pass "$1"; else fail "$1" "$output"; fi
}

has_quickjs() {
    ! "$EVSIM" --version | grep -q 'without QuickJS'
}

finish() {
    echo "1..$tests"
    [ "$failures" = 0 ]
}
