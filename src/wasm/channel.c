/* The remote guest's channel, as the WebAssembly engine has it: JavaScript holds the other end. */
#include "guest/remote/channel.h"

#include "guest/realm/channel.h"
#include "wasm/system.h"

enum {
    READ_SIZE = 65536
};

struct EvChannel {
    int id;
};

static EvChannel *start(bool is_to_realm)
{
    long id = ev_system_channel_start(is_to_realm);
    if (id <= 0)
        return NULL;
    EvChannel *channel = ev_alloc(sizeof *channel);
    channel->id = (int)id;
    return channel;
}

EvChannel *ev_channel_start(bool may_write)
{
    (void)may_write;
    return start(false);
}

EvChannel *ev_channel_to_realm(void)
{
    return start(true);
}

bool ev_channel_has_node(void)
{
    return ev_system_has_node() != 0;
}

void ev_channel_send(EvChannel *channel, EvStr bytes)
{
    ev_system_channel_send(channel->id, (uint32_t)(uintptr_t)bytes.bytes, (uint32_t)bytes.size);
}

EvChannelNews ev_channel_receive(EvChannel *channel, EvBuffer *bytes, int ms)
{
    EV_RESERVE(*bytes, bytes->count + READ_SIZE);
    uint32_t room = (uint32_t)(uintptr_t)(bytes->items + bytes->count);
    int size = ev_system_channel_receive(channel->id, ms, room, READ_SIZE);
    if (size > 0)
        bytes->count += (size_t)size;
    return size > 0 ? EV_CHANNEL_GOT : size == 0 ? EV_CHANNEL_SILENT : EV_CHANNEL_CLOSED;
}

size_t ev_channel_memory(const EvChannel *channel)
{
    return (size_t)ev_system_channel_memory(channel->id);
}

void ev_channel_stop(EvChannel *channel)
{
    ev_system_channel_stop(channel->id);
    free(channel);
}
