#!/usr/bin/env bash
# Each kind of breach makes tools/dev/layers.sh fail, and the tree as it is passes.
set -u
# shellcheck source=tests/harness/tap.sh
. "$(dirname "$0")/../harness/tap.sh"

# reports FILE LINE: in a tree with that line alone, the check fails and shows it.
reports() {
    local tree output
    tree=$(mktemp -d "$scratch/tree.XXXXXX")
    mkdir -p "$tree/${1%/*}" && echo "$2" >"$tree/$1"
    ! output=$("$root/tools/dev/layers.sh" "$tree") && [[ $output = *"$1:1:$2"* ]]
}

check "the source keeps to its layers" "$root/tools/dev/layers.sh"
while read -r file line; do
    check "$file: $line" reports "$file" "$line"
done <<'END'
src/sim/a.c #include "guest/evl/vm/vm.h"
src/host/a.c ev_js_open(sim);
src/search/a.c if (world->script != NULL)
src/guest/quickjs/a.c #include "host/loop.h"
src/guest/remote/a.c #include "guest/quickjs/js.h"
src/guest/evl/a.c sim->result.end = 0;
src/trace/a.c #include "search/exhaust/search.h"
src/trace/a.c ev_run(sim);
src/explain/a.c if (strstr(record->text, "lost"))
src/cli/a.c if (host == EV_NODE18)
src/library/a.c #include "cli/cli.h"
npm/guest/a.js const { explore } = require('../lib/explore.js');
npm/shims/fs/a.js require('../../program/main.js');
src/runtime/node/a.js require('../../../npm/shims/timers.js');
src/playground/a.js import { a } from '../../npm/lib/index.js';
END
finish
