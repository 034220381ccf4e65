#!/usr/bin/env bash
# The golden tests again, against the npm package's command. The package has no QuickJS, so the
# tests of scripts take part only if they ask for real Node.
set -u
root=$(cd "$(dirname "$0")/../.." && pwd)

problem=$("$root/tools/dev/wasm.sh" 2>&1)
case $? in
0) ;;
77)
    printf 'ok 1 - the golden tests under WebAssembly # SKIP %s\n1..1\n' "$(grep '^evsim: cannot' <<<"$problem")"
    exit
    ;;
*)
    echo "$problem"
    exit 1
    ;;
esac

files=()
for file in "$root"/tests/golden/*/*.test; do
    if grep -q '^--- args.* --runtime node' "$file" || ! grep -Eq '^--- file .*\.[cm]?[jt]s$' "$file"; then
        files+=("$file")
    fi
done
EVSIM=$root/npm/bin/evsim.js EVSIM_UPDATE='' exec bash "$root/tests/language/golden.sh" "${files[@]}"
