#!/bin/sh
# Runs the program that $OFFLINE_PROGRAM names, with no network where the system allows that.
if unshare -n true 2>/dev/null; then exec unshare -n "$OFFLINE_PROGRAM" "$@"; fi
exec "$OFFLINE_PROGRAM" "$@"
