#!/usr/bin/env bash
# usage: tools/dev/fuzz.sh BUILD [SECONDS] [TARGET...]
#
# Runs each target, by default all of them, for ten minutes or SECONDS. What a target has learnt
# stays in BUILD/corpus, and an input that breaks it is saved in BUILD/findings.
set -euo pipefail

build=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")/../.."
seconds=600
if [[ ${1-} =~ ^[0-9]+$ ]]; then
    seconds=$1
    shift
fi
[ $# -gt 0 ] || set -- front run search scripts readers

# Saves the scenarios of the examples and the tests in a folder.
gather_seeds() {
    find examples tests/scenarios -name '*.evl' -exec cp {} "$1" \;
    awk -v folder="$1" '
        /^--- / { close(file); file = $2 == "program" ? folder "/golden-" ++count : ""; next }
        FNR == 1 { file = "" }
        file != "" { print > file }' tests/golden/*/*.test
}

# The builtins, and the words that the highlighter knows.
write_dictionary() {
    grep -o '"[A-Za-z.]\{2,\}"' src/guest/evl/lang/builtins.h
    grep '^syntax keyword' contrib/vim/syntax/evl.vim | cut -d' ' -f4- | tr ' ' '\n' | sed 's/.*/"&"/'
    printf '"%s"\n' ' { }' '=>' '..' '1e300' '2147483648' '0..5' 'until 9' 'jitter 3' module
}

mkdir -p "$build/findings" "$build/seeds"
gather_seeds "$build/seeds"
write_dictionary >"$build/dictionary"
status=0
for target; do
    corpus=("$build/corpus/$target")
    [ ! -d "tests/fuzz/inputs/$target" ] || corpus+=("tests/fuzz/inputs/$target")
    case $target in
    readers) ;;
    scripts) corpus+=(tests/scenarios/js) ;;
    *) corpus+=("$build/seeds" "-dict=$build/dictionary") ;;
    esac
    mkdir -p "${corpus[0]}"
    EVSIM_FUZZ=$target "$build/tests/fuzz/fuzzer" -max_total_time="$seconds" -max_len=2048 \
        -timeout=20 -artifact_prefix="$build/findings/$target-" "${corpus[@]}" || status=1
done
exit $status
