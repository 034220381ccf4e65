/* listing.h: the event list, written out for people. */
#ifndef EV_REPORT_LISTING_H
#define EV_REPORT_LISTING_H

#include <stdio.h>

#include "lang/scenario.h"

void ev_listing_write(const EvScenario *scenario, FILE *out);

#endif
