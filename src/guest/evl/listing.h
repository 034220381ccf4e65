/* listing.h: the event list, written out for people. */
#ifndef EV_GUEST_LISTING_H
#define EV_GUEST_LISTING_H

#include <stdio.h>

#include "guest/evl/lang/scenario.h"

void ev_listing_write(const EvScenario *scenario, FILE *out);

#endif
