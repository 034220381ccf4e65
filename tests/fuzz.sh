#!/usr/bin/env bash
# Replays the inputs that are kept for each fuzz target, and the examples, without libFuzzer.
set -u
# shellcheck source=tests/harness/tap.sh
. "$(dirname "$0")/harness/tap.sh"

replay=${EVSIM%/*}/tests/fuzz/replay
cd "$root" || exit
for input in tests/fuzz/inputs/*/*; do
    target=${input%/*}
    check "$input" env EVSIM_FUZZ="${target##*/}" "$replay" "$input"
done
for target in front run search; do
    check "the examples pass the $target target" env EVSIM_FUZZ=$target "$replay" examples/*/*.evl
done
finish
