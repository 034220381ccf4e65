#!/usr/bin/env bash
# usage: tests/language/golden.sh [--update] [FILE.test | FOLDER]...
#
# Runs the golden tests, by default all of tests/golden/*/*.test. Each is a few comment lines
# and then these sections, all optional:
#
#   --- args WORDS   evsim's arguments, quoted as for a shell; "run" if absent
#   --- program      saved as test.evl, which is added to the arguments unless they name it
#   --- file NAME    another file to save beside it
#   --- stdin
#   --- stdout       exactly what is expected; nothing if absent
#   --- stderr       the same
#   --- exit N       0 if absent
#
# --update, or EVSIM_UPDATE=1, rewrites the last three in each test that fails.
set -u
# shellcheck source=tests/harness/tap.sh
. "$(dirname "$0")/../harness/tap.sh"

# Unpacks a test into $case_dir. All but its expectations is also kept in $case_dir/setup.
unpack() {
    local LC_ALL=C line target=/dev/null expected=no has_program=no
    args=run
    expected_exit=0
    mkdir -p "$case_dir/files"
    : >"$case_dir/stdin" 3>"$case_dir/stdout" 4>"$case_dir/stderr"
    while IFS= read -r line || [ -n "$line" ]; do
        case $line in
        '--- args' | '--- args '*) target=/dev/null expected=no args=${line#--- args} ;;
        '--- program') target=$case_dir/files/test.evl expected=no has_program=yes ;;
        '--- file '*)
            target=$case_dir/files/${line#--- file } expected=no
            mkdir -p "${target%/*}"
            ;;
        '--- stdin') target=$case_dir/stdin expected=no ;;
        '--- stdout' | '--- stderr') target=$case_dir/${line#--- } expected=yes ;;
        '--- exit '*) target=/dev/null expected=yes expected_exit=${line#--- exit } ;;
        *) printf '%s\n' "$line" >>"$target" ;;
        esac
        : >>"$target"
        if [ $expected = no ]; then printf '%s\n' "$line"; fi
    done <"$1" >"$case_dir/setup"
    if [ $has_program = yes ] && [[ "$args " != *" test.evl "* ]]; then args+=" test.evl"; fi
}

# Prints how the run differed from what was expected, and fails if it did.
compare() {
    local stream same=yes
    for stream in stdout stderr; do
        diff -a -u -L "expected $stream" -L "actual $stream" \
            "$case_dir/$stream" "$case_dir/actual-$stream" || same=no
    done
    if [ "$actual_exit" != "$expected_exit" ]; then
        echo "expected exit $expected_exit, got $actual_exit"
        same=no
    fi
    [ $same = yes ]
}

rewrite() {
    local stream
    {
        cat "$case_dir/setup"
        for stream in stdout stderr; do
            if [ -s "$case_dir/actual-$stream" ]; then
                echo "--- $stream"
                cat "$case_dir/actual-$stream"
            fi
        done
        echo "--- exit $actual_exit"
    } >"$1"
}

run_test() {
    local name=${1#"$root"/tests/} differences
    case_dir=$scratch/$tests
    if [ ! -f "$1" ]; then
        fail "$name" "no such test"
        return
    fi
    unpack "$1"
    (cd "$case_dir/files" && eval "\"\$EVSIM\" $args") \
        <"$case_dir/stdin" >"$case_dir/actual-stdout" 2>"$case_dir/actual-stderr"
    actual_exit=$?
    if differences=$(compare); then
        pass "$name"
    elif grep -q QuickJS "$case_dir/actual-stderr" && ! has_quickjs; then
        skip "$name" "built without QuickJS"
    elif [ "${EVSIM_UPDATE-}" = 1 ] && [ "$actual_exit" -le 3 ]; then
        rewrite "$1"
        pass "$name (updated)"
    else
        fail "$name" "$differences"
    fi
}

if [ "${1-}" = --update ]; then
    EVSIM_UPDATE=1
    shift
fi
[ $# -gt 0 ] || set -- "$root"/tests/golden/*/
for path; do
    if [ -d "$path" ]; then
        for file in "${path%/}"/*.test; do run_test "$file"; done
    else
        run_test "$path"
    fi
done
finish
