#!/usr/bin/env bash
# usage: tests/harness/run.sh BUILD [--update] [SUITE...]
#
# Runs the test suites side by side, and sums them up. The suites are `unit`, and each NAME.sh
# and NAME.test.js in the folder of a part, whose name stands for them all when a slash follows it.
# All get the program's path in $EVSIM, and print TAP; one that
# prints none counts as a single test, judged by its exit status, where 77 means skipped.
# With EVSIM_NO_SKIPS=1 a skipped test is a failure.
set -uo pipefail
shopt -s nullglob

root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd) || exit 2
shift
logs=$build/test-logs
export EVSIM=$build/evsim
# A sanitizer's report must not pass for evsim's own exit status 1.
export ASAN_OPTIONS=exitcode=99:allocator_may_return_null=1 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1

# suites_in FOLDER...: the names of their suites.
suites_in() {
    local folder file
    for folder; do
        [ "$folder" -ef "$root/tests/harness" ] && continue
        for file in "$folder"/*.sh "$folder"/*.test.js; do
            file=${file##*/}
            echo "${file%%.*}"
        done
    done | sort
}

skip_suite() {
    printf 'ok 1 - %s # SKIP %s\n1..1\n' "$1" "$2"
}

run_suite() {
    local scripts=("$root"/tests/*/"$1".s[h]) programs=("$root"/tests/*/"$1".test.j[s])
    if [ "$1" = unit ] && [ -x "$build/tests/unit/unit" ]; then
        "$build/tests/unit/unit"
    elif [ "$1" = unit ]; then
        skip_suite unit "the Check library is not installed"
    elif [ ${#scripts[@]} -gt 0 ]; then
        bash "${scripts[0]}"
    elif command -v node >/dev/null; then
        node --test-reporter=tap "${programs[0]}"
    else
        skip_suite "$1" "Node is not installed"
    fi
}

# Runs a suite, prints its failures and skips and a line of totals, and saves the totals.
report_suite() {
    local started=$SECONDS status
    (cd "$root" && run_suite "$1") >"$logs/$1.log" 2>&1 </dev/null
    status=$?
    awk -v suite="$1" -v status=$status -v seconds=$((SECONDS - started)) \
        -v totals="$logs/$1.totals" -f "$root/tests/harness/summary.awk" "$logs/$1.log"
}

if [ "${1-}" = --update ]; then
    export EVSIM_UPDATE=1
    shift
fi
known=$(echo unit && suites_in "$root"/tests/*/)
suites=
for suite; do
    if [[ $suite = */ && -d $root/tests/$suite ]]; then
        suites+=" $(suites_in "$root/tests/$suite")"
    elif grep -qxF -- "$suite" <<<"$known"; then
        suites+=" $suite"
    else
        echo "no suite is called $suite; there are: ${known//$'\n'/ }" >&2
        exit 2
    fi
done

twins=$(uniq -d <<<"$known")
if [ -n "$twins" ]; then
    echo "two suites are called $twins" >&2
    exit 2
fi

# These try the WebAssembly engine or JavaScript, which no sanitizer reaches.
unsanitized=$(printf '%s\n' package tutorial wasm real-node-{endings,surface,versions} &&
    suites_in "$root"/tests/{library,pages,realm,suite})
[ -z "${EVSIM_SANITIZED-}" ] || known=$(grep -vxF "$unsanitized" <<<"$known")
# The longest go first, so that no core is left idle at the end.
longest=$(printf '%s\n' false-passes playground viewer viewer-firefox verdicts-by-runner runners)
suites=${suites:-$(grep -xF "$longest" <<<"$known"; grep -vxF "$longest" <<<"$known")}
rm -rf "$logs"
mkdir -p "$logs"
# Each worker takes the suites that no other has claimed.
for _ in $(seq "${EVSIM_JOBS:-$(getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)}"); do
    for suite in $suites; do
        if mkdir "$logs/$suite.claimed" 2>/dev/null; then report_suite "$suite"; fi
    done &
done
trap 'jobs -p | xargs kill; exit 130' INT TERM
wait
rmdir "$logs"/*.claimed

passed=0 failed=0 skipped=0
for suite in $suites; do
    read -r p f s <"$logs/$suite.totals" || p=0 f=1 s=0
    passed=$((passed + p)) failed=$((failed + f)) skipped=$((skipped + s))
done
if [ "${EVSIM_NO_SKIPS-}" = 1 ]; then failed=$((failed + skipped)) skipped=0; fi
[ $failed = 0 ] || echo "The logs are in $logs"
[ $skipped = 0 ] || echo "$skipped skipped"
echo "$passed passed, $failed failed"
[ $failed = 0 ]
