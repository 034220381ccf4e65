#!/usr/bin/env bash
# Holds the search against brute force on seeded random scenarios; ORACLE_SCENARIOS says how many.
set -u
# shellcheck source=tests/harness/tap.sh
. "$(dirname "$0")/harness/tap.sh"

if result=$("${EVSIM%/*}/tests/oracle/oracle" "${ORACLE_SCENARIOS:-300}" 2>&1); then
    pass "$result"
else
    fail "the search agrees with brute force" "$result"
fi
finish
