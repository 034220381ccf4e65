# shellcheck shell=bash
# Finds and installs what ./dev needs. A need is written KIND:NAME=DEBIAN-PACKAGE, where KIND
# is `command` or `header`.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/evsim

is_present() {
    local name=${1#*:}
    case $1 in
    command:*) command -v "$name" >/dev/null ;;
    header:*)
        # shellcheck disable=SC2086 # CC and CPPFLAGS are lists of words.
        echo "#include <$name>" | ${CC:-cc} ${CPPFLAGS-} -E - >/dev/null 2>&1
        ;;
    esac
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Succeeds if packages can be installed, and fetches their lists the first time.
apt_is_ready() {
    command -v apt-get >/dev/null || return
    [ "$(id -u)" = 0 ] || command -v sudo >/dev/null || return
    if [ -z "${apt_updated-}" ]; then
        apt_updated=yes
        quietly as_root apt-get update || say "going on with the package lists at hand"
    fi
}

apt_install() {
    apt_is_ready || return
    say "installing $*"
    quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y \
        -o DPkg::Lock::Timeout=300 --no-install-recommends "$@"
}

# Installs those of the needs that are missing. Fails, naming them, if it cannot.
want() {
    local need names=() packages=()
    for need; do
        if ! is_present "${need%=*}"; then
            packages+=("${need#*=}")
            need=${need%=*}
            names+=("${need#*:}")
        fi
    done
    if [ ${#packages[@]} -gt 0 ] && ! apt_install "${packages[@]}"; then
        say "missing: ${names[*]}"
        say "install these packages, or your system's equivalents: ${packages[*]}"
        return 1
    fi
}

need() {
    want "$@" || exit 2
}

# Prints the prefix of an installed QuickJS, if there is one.
find_quickjs() {
    local prefix
    for prefix in /usr/local /usr /opt/homebrew "$cache/quickjs"; do
        if [ -f "$prefix/include/quickjs/quickjs.h" ]; then echo "$prefix"; fi
    done
}

# The one release whose private layout evsim knows, as packages write it.
quickjs_version() {
    sed -n 's/^#define QJS_RELEASE "\(.*\)"/\1/p' "${root:?}/src/guest/quickjs/state/layout.h" | tr - .
}

install_system_quickjs() {
    apt_is_ready && apt-cache show libquickjs 2>/dev/null | grep -qF "Version: $(quickjs_version)" &&
        apt_install libquickjs
}

install_conda_quickjs() {
    command -v micromamba >/dev/null || return
    say "installing QuickJS from conda-forge into $cache/quickjs"
    quietly micromamba create -y -p "$cache/quickjs" --override-channels -c conda-forge \
        "quickjs=$(quickjs_version)"
}

# Installs the npm packages that the linters and some tests use, if the lock file has changed.
want_node_modules() {
    want command:node=nodejs && want command:npm=npm || return
    install_locked "${root:?}" --workspaces --include-workspace-root
}

# install_locked FOLDER [FLAG...]: installs what its lock file names, unless that was done before.
install_locked() {
    cmp -s "$1/package-lock.json" "$1/node_modules/.installed.json" && return
    say "installing npm packages in $1"
    (cd "$1" && quietly npm ci --ignore-scripts "${@:2}" && cp package-lock.json node_modules/.installed.json)
}

# What the library and `evsim test` are tried on. Each has its own lock file.
want_test_packages() {
    local lock
    for lock in "${root:?}"/tests/npm/*/package-lock.json; do
        [ ! -f "$lock" ] || install_locked "${lock%/*}" || return
    done
}

# want_nodes NAME...: installs those versions of Node into the cache, unless they are there.
want_nodes() {
    local name
    for name; do
        node -e '
            require(process.argv[1]).installNode(process.argv[2]).catch(({ message }) => {
                console.error(message);
                process.exitCode = 1;
            })' "${root:?}/tools/conform/nodes.js" "$name" || return
    done
}
