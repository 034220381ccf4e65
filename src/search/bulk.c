#include "search/bulk.h"

void ev_say_bulk(EvCoverage *coverage, const EvSearchSettings *settings)
{
    (void)settings;
    ev_appendf(&coverage->reason, "; fewer tasks at once, narrower windows, `jitter 0` or an "
                                  "earlier `until` would shrink it");
}
