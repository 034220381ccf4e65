#!/bin/sh
# usage: [OFFLINE_PROGRAM=PROGRAM] tools/offline.sh [PROGRAM] [ARGUMENT...]
#
# Runs the program in a network namespace that has only loopback. Some systems do not allow that.
exec unshare -n sh -c 'ip link set lo up && exec "$@"' sh ${OFFLINE_PROGRAM:+"$OFFLINE_PROGRAM"} "$@"
