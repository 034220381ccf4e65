#!/usr/bin/env bash
# usage: tools/dev/layers.sh [ROOT]
#
# Checks the rules of docs/architecture.md on the tree at ROOT, and prints each line that breaks one.
set -uo pipefail
checker=$(cd "$(dirname "$0")" && pwd)/layers.js
cd "${1:-$(dirname "$0")/../..}" || exit 2
status=0

# sources FOLDER...: their C files.
sources() {
    local folder
    for folder; do
        [ ! -e "$folder" ] || find "$folder" -name '*.[chyl]'
    done
}

# report RULE: fails the check if there are lines on standard input.
report() {
    local lines
    lines=$(cat)
    [ -n "$lines" ] || return 0
    printf '%s:\n%s\n' "$1" "$lines"
    return 1
}

# forbid RULE PATTERN EXCEPTION FOLDER...: no line matches PATTERN, unless it matches EXCEPTION with
# its file's name before it.
forbid() {
    report "$1" < <(sources "${@:4}" | xargs grep -HnE -e "$2" /dev/null | grep -vE -e "${3:-^$}") ||
        status=1
}

# may_include FOLDER PATTERN: besides its own headers, it includes only those that match.
may_include() {
    forbid "src/$1 may include only: $2" '^#include "' "#include \"($1|$2)[/.]" "src/$1"
}

engine='base|model|sim'
may_include base 'base'
may_include model 'base'
may_include sim 'base|model'
may_include host "$engine"
may_include guest/evl "$engine|host/calls|parser"
for guest in src/guest/*/; do
    guest=${guest#src/}
    [ "$guest" = guest/evl/ ] || [ "$guest" = guest/realm/ ] ||
        may_include "${guest%/}" "$engine|host/calls|guest/script|npm/program/boot"
done
may_include guest/realm "$engine|guest/remote|guest/script"
may_include search "$engine|host/run"
may_include trace "$engine|viewer"
may_include explain "$engine|host/run|host/referee|search|trace"
may_include library "$engine|host/run|search|trace|explain|guest/remote"
may_include export "$engine|host/run|guest/evl/lang"
forbid "the grammar includes only the language" '^#include "' '"(base|guest/evl/lang|parser)[/.]' grammar
forbid "only the command line includes its headers" '^#include "cli/' '^src/(cli|wasm)/' src
forbid "the rules of the hosts are their own" '^#include "host/' '"host/run\.h' src/cli src/wasm

forbid "the engine names no guest" \
    '\b(ev_(js|vm|remote)_|Ev(Js|Vm|Remote|Scenario)|EV_BUILTIN_|QuickJS|world->script)' '' \
    src/sim src/host src/search
forbid "a guest reaches its host through host/calls.h" '\bev_root\(|sim->result\b' '' src/guest
forbid "trace/ runs nothing" '\b(ev_run|ev_sim_new|EvSim)\b' '' src/trace
forbid "a host is told apart by its row in EV_HOSTS" '[=!]= EV_(BROWSER|NODE[0-9]*|CHROMIUM|FIREFOX)\b' '' src
forbid "sites and records are told apart by their origin, not their words" \
    '\b(strn?cmp|strstr|memcmp|ev_str_is)\([^;]*(name|call|text|detail|reason|departures)\b[^;]*"[A-Za-z ]' '' \
    src/sim src/host src/search src/trace src/explain src/export/pacing.c
node "$checker" . || status=1
exit "$status"
