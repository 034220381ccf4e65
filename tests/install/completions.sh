#!/usr/bin/env bash
# Asks each shell what it would complete, and compares that with what `evsim --help` lists.
set -u
# shellcheck source=tests/harness/tap.sh
. "$(dirname "$0")/../harness/tap.sh"
export COMPLETIONS=$root/contrib/completions HOME=$scratch
mkdir "$scratch/empty" && cd "$scratch/empty" || exit

# Each offers_SHELL prints what may follow the command line that it is given.
offers_bash() (
    # shellcheck source=contrib/completions/evsim
    . "$COMPLETIONS/evsim"
    read -r -a COMP_WORDS <<<"$1"
    [[ $1 != *' ' ]] || COMP_WORDS+=('')
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _evsim
    printf '%s\n' "${COMPREPLY[@]}"
)

offers_fish() {
    # shellcheck disable=SC2016
    fish --no-config -c 'source $COMPLETIONS/evsim.fish; complete -C $argv[1]' "$1" | cut -f 1
}

offers_zsh() {
    zsh -f "$root/tests/harness/complete.zsh" "$1"
}

# same SHELL LINE EXPECTED
same() {
    check "$1: $2" diff <(sort <<<"$3") <("offers_$1" "$2" | sort -u)
}

commands=$("$EVSIM" --help | sed -n '/^commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
hosts=$(sed -n 's/^ *X([A-Z0-9]*, *[a-z]*, *"\([a-z0-9]*\)".*/\1/p' "$root/src/model/hosts.h")
for shell in bash zsh fish; do
    if ! command -v $shell >/dev/null; then
        skip $shell "$shell is not installed"
        continue
    fi
    same $shell 'evsim ' "$commands"
    same $shell 'evsim run --host ' "$hosts"
    same $shell 'evsim run --runtime ' $'quickjs
node'
    for command in $commands; do
        help=$("$EVSIM" "$command" --help)
        same $shell "evsim $command --" "$(sed -n 's/^  ... \(--[a-z-]*\).*/\1/p' <<<"$help")"
        formats=$(sed -n 's/^ *--format FORMAT *//p' <<<"$help" | tr '|' '\n')
        [ -z "$formats" ] || same $shell "evsim $command --format " "$formats"
    done
done
finish
