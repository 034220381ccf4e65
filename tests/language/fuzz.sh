#!/usr/bin/env bash
# Replays the inputs that are kept for each fuzz target, and the examples, without libFuzzer.
set -u
# shellcheck source=tests/harness/tap.sh
. "$(dirname "$0")/../harness/tap.sh"

replay=${EVSIM%/*}/tests/fuzz/replay
cd "$root" || exit
for input in tests/fuzz/inputs/*/*; do
    target=${input%/*} target=${target##*/}
    if [ "$target" = scripts ] && ! has_quickjs; then
        skip "$input" "built without QuickJS"
    else
        check "$input" env EVSIM_FUZZ="$target" "$replay" "$input"
    fi
done
for target in front run search; do
    check "the examples pass the $target target" env EVSIM_FUZZ=$target "$replay" examples/*/*.evl
done
finish
