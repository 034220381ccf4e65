#!/bin/sh
# Writes files.am: the source files, by what they are built into. Automake cannot look for them itself.
set -eu
cd "$(dirname "$0")/../.."
export LC_ALL=C

# list NAME ARGUMENT...: a variable with what `find` prints.
list() {
    printf '%s =' "$1"
    shift
    find "$@" | sort | while read -r file; do printf ' \\\n\t%s' "$file"; done
    printf '\n\n'
}

text=$(
    printf '# Written by tools/dev/files.sh.\n\n'
    list ENGINE_FILES src/base src/explain src/export src/guest/evl src/guest/remote src/host \
        src/model src/search src/sim src/trace -name '*.[ch]'
    list QUICKJS_FILES src/guest/quickjs src/guest/script -name '*.[ch]' \
        ! -name absent.c ! -name suffix.c ! -name js.h
    list CLI_FILES src/cli -name '*.[ch]'
    list RUNTIME_FILES src/runtime src/guest/quickjs/runtime -name '*.js'
    list EXPORT_FILES src/export/js -name '*.js'
    list VIEWER_FILES src/viewer -name '*.js' -o -name '*.css' -o -name '*.html'
    list PROGRAM_FILES npm/guest npm/program npm/shims -name '*.js'
    list ORACLE_FILES tests/oracle -name '*.[ch]'
    list FUZZ_FILES tests/fuzz -name '*.[ch]' ! -name replay.c
    list UNIT_FILES tests/unit -name '*.[ch]'
    list TEST_FOLDERS tests -mindepth 1 -maxdepth 1 ! -name npm
    list TEST_PROJECTS tests/npm -name node_modules -prune -o -type f -print
    list SOURCE_FOLDERS src npm/guest npm/program npm/shims tests/oracle tests/fuzz tests/unit \
        -name .deps -prune -o -type d -print
)
[ "$text" = "$(cat files.am 2>/dev/null)" ] || printf '%s\n' "$text" >files.am
