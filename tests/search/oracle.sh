#!/usr/bin/env bash
# Holds the search against brute force on seeded random programs. ORACLE_SCENARIOS and
# ORACLE_SCRIPTS say how many, and ORACLE_SEED where to start.
set -u
# shellcheck source=tests/harness/tap.sh
. "$(dirname "$0")/../harness/tap.sh"

# agree KIND COUNT
agree() {
    local result
    if result=$("${EVSIM%/*}/tests/oracle/oracle" "$1" "$2" "${ORACLE_SEED:-1}" 2>&1); then
        pass "$result"
    else
        fail "the search agrees with brute force on $1" "$result"
    fi
}

cd "$scratch" || exit
agree scenarios "${ORACLE_SCENARIOS:-300}"
agree twins "${ORACLE_SCENARIOS:-300}"
agree crowds "${ORACLE_SCENARIOS:-60}"
agree timers "${ORACLE_SCENARIOS:-200}"
if has_quickjs; then
    agree scripts "${ORACLE_SCRIPTS:-40}"
    agree files "${ORACLE_SCRIPTS:-15}"
    agree stores each
else
    skip "the search agrees with brute force on scripts" "built without QuickJS"
fi
finish
