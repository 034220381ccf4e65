#include "guest/evl/lang/builtins.h"

#define BUILTIN_ROW(id, ...) {__VA_ARGS__},
const EvBuiltin ev_builtins[EV_BUILTIN_COUNT] = {EV_BUILTINS(BUILTIN_ROW)};
const EvProperty ev_properties[EV_PROPERTY_COUNT] = {EV_PROPERTIES(BUILTIN_ROW)};

int ev_builtin_required(EvBuiltinId id)
{
    return (int)strcspn(ev_builtins[id].signature, "|*");
}

int ev_builtin_callback_at(EvBuiltinId id)
{
    const char *signature = ev_builtins[id].signature;
    const char *callback = strchr(signature, 'f');
    return callback != NULL ? (int)(callback - signature) : -1;
}
