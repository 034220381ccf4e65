#!/usr/bin/env bash
# Checks the expectations of every scenario in examples/ and tests/scenarios/.
set -u
# shellcheck source=tests/harness/tap.sh
. "$(dirname "$0")/../harness/tap.sh"

cd "$root" || exit
while IFS= read -r file; do
    if ! grep -q '^expect ' "$file"; then
        fail "$file" "it has no expect line, so it tests nothing"
    elif grep -q '^script ' "$file" && ! has_quickjs; then
        skip "$file" "built without QuickJS"
    else
        check "$file" "$EVSIM" check "$file"
    fi
done < <(find examples tests/scenarios -name '*.evl' | sort)
finish
