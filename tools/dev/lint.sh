#!/usr/bin/env bash
# usage: tools/dev/lint.sh BUILD [CHECK...]
#
# Runs the named checks, or all of them. BUILD holds the generated files and the compiler's flags.
# shellcheck disable=SC2317 # The checks are called by name.
set -uo pipefail

build=$(cd "$1" && pwd) || exit 2
shift
cd "$(dirname "$0")/../.." || exit 2
root=$PWD
jobs=$(getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)
checks=(format layers warnings tidy wasm shell eslint types man)

# Lists the project's own files whose names match a pattern.
files() {
    find bench contrib npm src tests tools \( -path npm/dist -o -name node_modules \) -prune -o \
        -type f -name "$1" -print | sort
}

# Runs a command for each C file, with {} as the file's name and the build's flags at the end.
each_c_file() {
    local flag flags=() sources
    sources=$(files '*.c' | grep -v ^src/wasm/)
    grep -q HAVE_QUICKJS=1 "$build/Makefile" || sources=$(grep -v ^src/guest/quickjs/ <<<"$sources")
    while IFS= read -r flag; do
        flags+=("$flag")
    done < <(make -s --no-print-directory -C "$build" lint-flags)
    (cd "$build" && xargs -P "$jobs" -I{} "$@" "${flags[@]}" <<<"$sources")
}

lint_format() {
    files '*.[ch]' | xargs clang-format --dry-run --Werror &&
        node_modules/.bin/prettier --log-level warn --check '**/*.{js,mjs,cjs,ts,css}'
}

lint_layers() {
    tools/dev/layers.sh
}

lint_warnings() {
    each_c_file gcc -O2 -Werror -S -o - "$root/{}" >/dev/null &&
        each_c_file clang -Werror -fsyntax-only "$root/{}"
}

lint_tidy() {
    each_c_file clang-tidy --quiet "$root/{}" -- 2>&1 | { grep -v ' generated\.$' || true; }
}

# src/wasm/ needs Emscripten's headers, which the engine's build names.
lint_wasm() {
    local sysroot
    EVSIM_BUILD=$build tools/dev/wasm.sh || return
    sysroot=$(grep -o -e '--sysroot=[^ ]*' "$build/wasm/target.flags") || return
    clang-tidy --quiet --checks='clang-diagnostic-*' src/wasm/*.c -- -std=c11 -Wall -Wextra -Werror \
        --target=wasm64-unknown-emscripten "$sysroot" -D_XOPEN_SOURCE=700 \
        -Isrc -Isrc/wasm/include "-I$build/wasm/include" 2>&1 | { grep -v ' generated\.$' || true; }
}

lint_shell() {
    files '*.sh' | xargs shellcheck -x dev .ci/run contrib/completions/evsim
}

lint_eslint() {
    node_modules/.bin/eslint --max-warnings 0 .
}

# An export's helpers share one scope, so those of a host are checked as one file.
check_helpers() {
    cat src/export/js/shared.js "src/export/js/$1.js" "src/export/js/$1-pace.js" >"$build/$1-helpers.js"
    node_modules/.bin/tsc --allowJs --checkJs --noEmit --strict --skipLibCheck --allowUnreachableCode \
        --target es2022 --module node16 --typeRoots node_modules/@types "${@:2}" \
        src/export/js/given.d.ts "$build/$1-helpers.js"
}

lint_types() {
    { ls tsconfig*.json && files 'tsconfig*.json'; } | xargs -n 1 node_modules/.bin/tsc -p &&
        check_helpers node --lib es2023 --types node &&
        check_helpers browser --lib es2023,dom,dom.iterable --typeRoots none
}

lint_man() {
    mandoc -Tlint -Wwarning man/evsim.1 man/evl.5
}

[ $# -gt 0 ] || set -- "${checks[@]}"
status=0
for check; do
    if ! declare -F "lint_$check" >/dev/null; then
        echo "no check is called $check; there are: ${checks[*]}" >&2
        exit 2
    elif "lint_$check"; then
        echo "ok   $check"
    else
        echo "FAIL $check"
        status=1
    fi
done
exit "$status"
