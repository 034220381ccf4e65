/* channel.h: all that the remote guest needs from the system: a Node, and a stream of bytes each
 * way. channel_posix.c is one implementation, and the WebAssembly build has another. */
#ifndef EV_REMOTE_CHANNEL_H
#define EV_REMOTE_CHANNEL_H

#include "base/text.h"

typedef struct EvChannel EvChannel;

typedef enum {
    EV_CHANNEL_GOT,
    EV_CHANNEL_SILENT,
    EV_CHANNEL_CLOSED
} EvChannelNews;

/* Starts a Node that has loaded npm/program/. It has no standard input or output, shares our
 * standard error, and does not outlive this process. Where the system can see to that, it
 * writes only in its shadow, unless `may_write`. Returns NULL if there is no Node to run. */
EvChannel *ev_channel_start(bool may_write);

/* Sends all of `bytes`. A failure shows in the next receive. */
void ev_channel_send(EvChannel *channel, EvStr bytes);

/* Waits up to `ms` for some bytes, and appends them. */
EvChannelNews ev_channel_receive(EvChannel *channel, EvBuffer *bytes, int ms);

/* The bytes that the Node has in memory, or 0 where the system does not say. */
size_t ev_channel_memory(const EvChannel *channel);

/* Kills the Node, and frees the channel. */
void ev_channel_stop(EvChannel *channel);

#endif
