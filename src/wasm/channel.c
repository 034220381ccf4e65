/* The remote guest's channel, as the WebAssembly engine has it: JavaScript holds the other end. */
#include "guest/remote/channel.h"

#include "wasm/system.h"

struct EvChannel {
    long id;
};

EvChannel *ev_channel_start(void)
{
    long id = ev_system_channel_start();
    if (id <= 0)
        return NULL;
    EvChannel *channel = ev_alloc(sizeof *channel);
    channel->id = id;
    return channel;
}

void ev_channel_send(EvChannel *channel, EvStr bytes)
{
    ev_system_channel_send(channel->id, bytes.bytes, bytes.size);
}

EvChannelNews ev_channel_receive(EvChannel *channel, EvBuffer *bytes, int ms)
{
    char *got = NULL;
    long size = ev_system_channel_receive(channel->id, ms, &got);
    if (size > 0)
        ev_append(bytes, (EvStr){got, (size_t)size});
    free(got);
    return size > 0 ? EV_CHANNEL_GOT : size == 0 ? EV_CHANNEL_SILENT : EV_CHANNEL_CLOSED;
}

void ev_channel_stop(EvChannel *channel)
{
    ev_system_channel_stop(channel->id);
    free(channel);
}
