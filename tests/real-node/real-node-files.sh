#!/usr/bin/env bash
# The tests of `fs` again, with a real Node as the guest. Each order takes a process, so it tries
# few random programs; EVSIM_FILE_PROGRAMS says how many.
command -v node >/dev/null || exit 77
EVSIM_RUNTIME=node EVSIM_FILE_PROGRAMS=${EVSIM_FILE_PROGRAMS:-2} \
    exec node --test-reporter=tap "$(dirname "$0")/../scripts/files.test.js"
