/* values.c: how JavaScript's values and the host's cells refer to each other.
 *
 * JavaScript keeps all that it has passed until the run ends, so a handle is only the number of the
 * message that passed it. */
#include <inttypes.h>

#include "guest/realm/guest.h"

enum {
    VALUE_SHIFT = 8,
    SHOWN_SHIFT = 1, /* With the low bit set, a handle is no cell. */
    SHOWN_MASK = 127
};

EvHandle ev_realm_hold(uint32_t value, uint32_t shown)
{
    return (EvHandle)value << VALUE_SHIFT | (shown - value) << SHOWN_SHIFT | 1;
}

uint32_t ev_realm_held(EvHandle handle)
{
    return (uint32_t)(handle >> VALUE_SHIFT);
}

uint32_t ev_realm_shown(EvHandle handle)
{
    return ev_realm_held(handle) + ((handle >> SHOWN_SHIFT) & SHOWN_MASK);
}

static uint32_t number_cell(EvRealm *realm, void *cell)
{
    EvRealmRun *run = ev_realm(realm->sim->loop);
    run->cells = ev_row_reserve(&realm->sim->heap, run->cells, run->cell_count + 1);
    run->cells->items[run->cell_count] = ev_cell_word(cell);
    return run->cell_count++;
}

static void write_all(EvRealm *realm, EvJsDatum whole)
{
    bool is_array = whole.kind == EV_JS_ARRAY;
    ev_append(&realm->json, ev_str(is_array ? "[" : "{\"members\":{"));
    for (size_t i = 0; i < whole.count; i++) {
        ev_append(&realm->json, ev_str(i > 0 ? "," : ""));
        if (!is_array)
            ev_appendf(&realm->json, "\"%s\":", whole.items[i].key);
        ev_realm_write(realm, whole.items[i]);
    }
    ev_append(&realm->json, ev_str(is_array ? "]" : "}}"));
}

static void write_bytes(EvBuffer *json, EvStr bytes)
{
    static const char digits[] = "0123456789abcdef";
    ev_append(json, ev_str("{\"bytes\":\""));
    for (size_t i = 0; i < bytes.size; i++) {
        EV_PUSH(*json, digits[(uint8_t)bytes.bytes[i] / 16]);
        EV_PUSH(*json, digits[(uint8_t)bytes.bytes[i] % 16]);
    }
    ev_append(json, ev_str("\"}"));
}

void ev_realm_write(EvRealm *realm, EvJsDatum datum)
{
    EvBuffer *json = &realm->json;
    if (datum.kind == EV_JS_HELD && datum.held == 0)
        datum.kind = EV_JS_UNDEFINED;
    switch (datum.kind) {
    case EV_JS_UNDEFINED:
        ev_append(json, ev_str("null"));
        break;
    case EV_JS_NUMBER:
        ev_append_number(json, datum.number);
        break;
    case EV_JS_BOOLEAN:
        ev_append(json, ev_str(datum.number != 0 ? "true" : "false"));
        break;
    case EV_JS_STRING:
        ev_append_quoted(json, datum.text);
        break;
    case EV_JS_BYTES:
        write_bytes(json, datum.text);
        break;
    case EV_JS_CELL:
        ev_appendf(json, "{\"cell\":%" PRIu32 "}", number_cell(realm, datum.cell));
        break;
    case EV_JS_HELD:
        ev_appendf(json, "{\"held\":%" PRIu32 "}",
                   ev_realm_message(realm, ev_realm_held(datum.held))->head.id /
                       EV_REALM_VALUE_KINDS);
        break;
    case EV_JS_ARRAY:
    case EV_JS_OBJECT:
        write_all(realm, datum);
    }
}
