#!/usr/bin/env bash
# usage: tools/dev/wasm.sh
#
# Builds the engine as npm/dist/evsim.wasm, with a toolchain that it first fetches from conda-forge
# into the user's cache. It needs only micromamba, mamba or conda, and exits with 77 if there is no toolchain to be had.
# With EVSIM_WASM_QUICK=1 it links sooner, and leaves a larger and slower engine.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
build=${EVSIM_BUILD:-$root/build}/wasm
cache=${XDG_CACHE_HOME:-$HOME/.cache}/evsim
emscripten=4.0.9

give_up() {
    cat >&2 <<EOF
evsim: cannot build the WebAssembly engine: $1.
Do one of these:
  - Install evsim from a tarball, which needs only Node. \`npm pack\` makes one on a machine that can build it.
  - Put micromamba on PATH, and try again. It is one file; the compiler then takes 2 GB in $cache.
EOF
    exit 77
}

# fetch NAME PACKAGE...: installs the packages in $cache/NAME, unless that was done before.
fetch() {
    local prefix=$cache/$1 output
    [ "$(cat "$prefix/.evsim-packages" 2>/dev/null)" != "${*:2}" ] || return 0
    local installer
    installer=$(command -v micromamba || command -v mamba || command -v conda) ||
        give_up "its compiler comes from conda-forge, and there is no micromamba, mamba or conda on PATH"
    echo "evsim: installing ${*:2} from conda-forge into $prefix" >&2
    rm -rf "$prefix"
    output=$("$installer" create -y -p "$prefix" --override-channels -c conda-forge "${@:2}" 2>&1) || {
        printf '%s\n' "$output" >&2
        give_up "fetching ${*:2} failed"
    }
    echo "${*:2}" >"$prefix/.evsim-packages"
}

# One at a time for each folder, where the system has flock.
lock() {
    mkdir -p "$1"
    exec 9<"$1"
    if command -v flock >/dev/null; then flock 9; fi
}

lock "$cache"
fetch emscripten emscripten=$emscripten
# Emscripten's package brings binaryen 117, which cannot lower 64-bit tables.
fetch wasm-tools binaryen=121 bison flex m4 make xxhash

lock "$build"
sh "$root/tools/dev/files.sh"
cd "$build"
# make cannot take a path with a space in it.
[ source -ef "$root" ] || ln -sfn "$root" source
settings=(ROOT=source "XXHASH=$cache/wasm-tools/include/xxhash.h" "WRAPPER=$(command -v ccache || true)")
[ "${EVSIM_WASM_QUICK-}" != 1 ] || settings+=(OPTIMISE=)
[ -f evsim.wasm ] || echo "evsim: building the WebAssembly engine" >&2
env -u CFLAGS -u CPPFLAGS -u LDFLAGS -u MAKEFLAGS -u NODE_OPTIONS \
    PATH="$cache/wasm-tools/bin:$cache/emscripten/bin:$PATH" M4="$cache/wasm-tools/bin/m4" \
    EM_BINARYEN_ROOT="$cache/wasm-tools" EM_LLVM_ROOT="$cache/emscripten/bin" \
    EM_NODE_JS="$cache/emscripten/bin/node" EMCC_LOGGING=0 \
    make -s -j"$(getconf _NPROCESSORS_ONLN)" -f source/src/wasm/engine.mk "${settings[@]}" >&2
node "$root/tools/libraries/program.js" program.js
node "$root/tools/libraries/realm.js" realm.js
node "$root/tools/libraries/licences.js" "$cache/emscripten/lib/emscripten-$emscripten" \
    "$cache/wasm-tools/include/xxhash.h" >evsim.wasm.LICENSE.txt

# Whoever is running the old one never sees half of the new.
mkdir -p "$root/npm/dist"
for file in evsim.wasm evsim.wasm.LICENSE.txt program.js realm.js; do
    if ! cmp -s $file "$root/npm/dist/$file"; then
        install -m 644 $file "$root/npm/dist/.$file"
        mv "$root/npm/dist/.$file" "$root/npm/dist/$file"
    fi
done
