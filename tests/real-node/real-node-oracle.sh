#!/usr/bin/env bash
# Holds the search against brute force on seeded random scripts, which the `node` on PATH runs.
# ORACLE_ON_NODE says how many, and ORACLE_SEED where to start.
set -u
# shellcheck source=tests/harness/tap.sh
. "$(dirname "$0")/../harness/tap.sh"

cd "$scratch" || exit
name="the search agrees with brute force on real Node"
if ! command -v node >/dev/null; then
    skip "$name" "Node is not installed"
elif result=$("${EVSIM%/*}/tests/oracle/oracle" node "${ORACLE_ON_NODE:-4}" "${ORACLE_SEED:-1}" 2>&1); then
    pass "$result"
else
    fail "$name" "$result"
fi
finish
