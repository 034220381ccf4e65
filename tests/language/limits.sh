#!/usr/bin/env bash
# Input past a limit, and output that cannot be written, get a message and an exit status, never
# a signal. Each case has 3 GiB of address space, and a cap on processor time that only turns a
# hang into a failure.
set -u
# shellcheck source=tests/harness/tap.sh
. "$(dirname "$0")/../harness/tap.sh"
cd "$scratch" || exit

confined() (
    # The sanitizers reserve terabytes of address space.
    [ -n "${EVSIM_SANITIZED-}" ] || ulimit -v $((3 * 1024 * 1024))
    ulimit -t 120
    exec "$EVSIM" "$@"
)

# judge NAME STATUS EXPECTED PATTERN: the pattern must be in the file `messages`.
judge() {
    if [ "$2" = "$3" ] && grep -Eq -- "$4" messages; then
        pass "$1"
    else
        fail "$1" "expected exit $3 and /$4/, got exit $2" "$(head -c 2000 messages)"
    fi
}

# expect NAME STATUS PATTERN [ARGUMENTS] <SCENARIO
expect() {
    local arguments=("${@:4}")
    cat >case.evl
    confined "${arguments[@]:-run}" case.evl >messages 2>&1
    judge "$1" $? "$2" "$3"
}

# copies COUNT TEXT
copies() {
    yes -- "$2" 2>/dev/null | head -n "$1" | tr -d '\n'
}

# nested OPEN MIDDLE CLOSE: 100,000 deep.
nested() {
    copies 100000 "$1" && echo "$2" && copies 100000 "$3"
}

# ---- Source text ----

deep='error: .*(deep|too long)'
expect "100,000 nested blocks" 2 "$deep" < <(nested 'queueMicrotask {' '' '}')
expect "100,000 nested ifs" 2 "$deep" < <(nested 'if (true) {' '' '}')
expect "100,000 nested functions" 2 "$deep" < <(nested 'function f() {' '' '}')
expect "100,000 nested brackets" 2 "$deep" < <(printf 'log ' && nested '[' 1 ']')
expect "100,000 nested parentheses" 2 "$deep" < <(printf 'let x = ' && nested '(' 1 ')')
expect "100,000 negations" 2 "$deep" < <(printf 'log ' && nested '!' 1 '')
# shellcheck disable=SC2016
expect "100,000 nested templates" 2 "$deep" < <(printf 'log ' && nested '"${' 1 '}"' | tr -d '\n')
expect "100,000 else-ifs" 2 "$deep" < <(nested 'if (false) { } else ' '{ }' '')
expect "a million-term sum" 2 "$deep" < <(printf 'log 1' && copies 1000000 '+1')
expect "a chain of a million calls" 2 "$deep" < <(printf 'sleep(1)' && copies 1000000 '.then()')
expect "a file of 17 MB" 2 'error: .*16 MiB' < <(copies 1700000 '# comment ')
expect "NUL bytes" 2 'error: NUL byte' < <(printf 'log "' && head -c 1000000 /dev/zero)
expect "a million stray characters" 2 'error: ' < <(copies 1000000 '@ ')
expect "a string of 8 MB" 0 '^8000000$' < <(printf 'log "%s".length' "$(copies 800000 0123456789)")
confined run /dev/zero >messages 2>&1
judge "a file with no end" $? 2 'error: .*16 MiB'

# ---- Values ----

expect "a list that holds itself" 0 '^1,$' <<<'let a = [1]; a.push(a); log a'
tower='let a = []; repeat (500000) { a = [a] }'
expect "a list 500,000 deep is kept" 0 '^1$' <<<"$tower; setTimeout(1) { log a.length }"
expect "a list 500,000 deep is searched" 0 'complete' explore <<<"$tower; fetch().then { log a.length }"
expect "a list 500,000 deep is printed" 3 'deep' <<<"$tower; log a"
expect "a list 500,000 deep is posted" 0 '^1$' \
    <<<"$tower; Worker { parent => parent.onMessage { a => log a.length } }.post(a)"
expect "a list that doubles when printed" 3 'string' <<<'let a = [1]; repeat (60) { a = [a, a] }; log a'
expect "a string that doubles for ever" 3 'string' <<<'let s = "x"; while (true) { s += s }'
expect "a list that grows for ever" 3 'list' run --max-steps 0 <<<'let a = []; while (true) { a.push(1) }'
expect "an index far past the end" 3 'list' <<<'let a = []; a[4000000000] = 1'
expect "a chain of 200,000 promises" 0 '^done$' \
    <<<'let p = sleep(1); repeat (200000) { p = p.then { } }; p.then { log "done" }'

# ---- Calls, threads, time and memory ----

expect "endless recursion" 3 'deep' <<<'function f() { f() }; f()'
expect "endless async recursion" 3 'deep' <<<'async function f() { await f() }; f()'
expect "recursion through Promise" 3 'deep' <<<'function f() { Promise(f) }; f()'
expect "recursion through dispatchEvent" 3 'deep' \
    <<<'element a; a.addEventListener("x") { a.dispatchEvent("x") }; a.dispatchEvent("x")'
(ulimit -s 1024 && confined run - >messages 2>&1 <<<'function f() { f() }; f()')
judge "endless recursion on a small stack" $? 3 'deep'
expect "workers without end" 3 'workers' <<<'while (true) { Worker { parent => } }'
expect "work 1e300" 3 'time' <<<'work 1e300'
expect "a fetch of 1e300" 3 'time' <<<'fetch(1e300).then { log now() }'
expect "an interval of weeks, for ever" 3 'time' run --max-steps 0 <<<'setInterval(2000000000) { }'
expect "an endless loop" 3 'starv' <<<'while (true) { }'
expect "an endless interval" 3 'until' <<<'setInterval(1) { }'
expect "a long run that keeps little needs little" 0 '^done$' run --max-steps 0 --max-memory 1M \
    <<<'repeat (1000000) { let a = [[1], [2]] }; log "done"'
hoard='let a = null; while (true) { a = [a, a, a, a, a, a, a, a] }'
expect "memory past --max-memory" 3 'memory' run --max-steps 0 --max-memory 64M <<<"$hoard"
if [ -z "${EVSIM_SANITIZED-}" ]; then
    expect "memory past the default limit" 3 'memory' run --max-steps 0 <<<"$hoard"
    expect "memory that the system refuses" 3 'memory' run --max-steps 0 --max-memory 64G <<<"$hoard"
fi

# ---- JavaScript ----

# expect_js NAME STATUS PATTERN [ARGUMENTS] <SCRIPT
expect_js() {
    cat >case.js
    if has_quickjs; then
        confined run "${@:4}" case.js >messages 2>&1
        judge "JavaScript: $1" $? "$2" "$3"
    else
        skip "JavaScript: $1" "built without QuickJS"
    fi
}

expect_js "100,000 nested blocks" 2 'stack overflow' < <(nested '{' '' '}')
expect_js "endless recursion" 3 'stack overflow' <<<'function f() { f() } f()'
expect_js "endless async recursion" 3 'stack overflow' <<<'async function f() { await f() } f()'
expect_js "a string that doubles for ever" 3 'string' <<<'for (let s = "x"; ; s += s);'
expect_js "an endless loop" 3 'starved' <<<'for (;;) try { for (;;); } catch {}'
expect_js "a pattern that backtracks" 3 'starved' <<<'/(a+)+$/.test("a".repeat(60) + "b")'
expect_js "memory past --max-memory" 3 'memory' --max-memory 64M \
    <<<'for (const a = []; ; ) a.push(new ArrayBuffer(1e6))'

# ---- Output ----

echo 'log "line"; expect "line"' >short.evl
echo 'while (true) { log "line" }' >endless.evl
for command in run trace compile explore check compare export; do
    if [ -w /dev/full ]; then
        confined $command short.evl >/dev/full 2>messages
        judge "$command to a full disk" $? 2 'No space left'
    else
        skip "$command to a full disk" "this system has no /dev/full"
    fi
done
for command in run trace; do
    confined $command --max-steps 0 endless.evl 2>messages | head -n 1 >/dev/null
    judge "$command to a closed pipe" "${PIPESTATUS[0]}" 2 'pipe'
done
confined run short.evl >&- 2>messages
judge "a closed standard output" $? 2 'write'

finish
