#!/usr/bin/env bash
# Installs the build into a scratch folder, uses it from there, and uninstalls it.
set -u
# shellcheck source=tests/harness/tap.sh
. "$(dirname "$0")/../harness/tap.sh"

prefix=$scratch/prefix
make_target() {
    MAKEFLAGS='' make -s -C "${EVSIM%/*}" "$1" DESTDIR="$scratch" prefix=/prefix
}

check "make install" make_target install
for file in man/man1/evsim.1 man/man5/evl.5 bash-completion/completions/evsim \
    zsh/site-functions/_evsim fish/vendor_completions.d/evsim.fish vim/vimfiles/syntax/evl.vim \
    vim/vimfiles/ftdetect/evl.vim evsim/textmate/evl.tmLanguage.json; do
    check "$file is installed" test -s "$prefix/share/$file"
done
check "the examples are installed" diff -r "$root/examples" "$prefix/share/evsim/examples"

cd / || exit
check "the installed program runs" \
    diff <(printf '%s\n' 1 4 3 2) <("$prefix/bin/evsim" "$prefix/share/evsim/examples/puzzle.evl")

check "make uninstall" make_target uninstall
check "no file is left" diff /dev/null <(find "$prefix" -type f)
finish
