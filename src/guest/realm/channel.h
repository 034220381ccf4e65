/* channel.h: what the realm's guest needs from the system. Only the WebAssembly build has it. */
#ifndef EV_REALM_CHANNEL_H
#define EV_REALM_CHANNEL_H

#include "guest/remote/channel.h"

/* A channel to driver/. Returns NULL if the system has none. */
EvChannel *ev_channel_to_realm(void);

/* Whether ev_channel_start could give a Node. */
bool ev_channel_has_node(void);

#endif
