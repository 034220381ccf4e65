#include "guest/script/wording.h"

static const char *const phrases[] = {
    "Assignment to constant",
    "before initialization",
    "Cannot access ",
    "Cannot add property",
    "Cannot assign to read",
    "Cannot convert",
    "Cannot destructure",
    "Cannot mix BigInt",
    "Cannot read p",
    "Cannot redefine",
    "Cannot set p",
    "circular structure",
    "in JSON at",
    "Invalid array length",
    "Invalid regular",
    "Invalid string length",
    "Invalid time value",
    "is not a constructor",
    "is not a function",
    "is not defined",
    "is not iterable",
    "Maximum call stack",
    "not valid JSON",
    "Reduce of empty",
    "Unexpected token",
    "URI malformed",
    /* Not of messages. */
    ".caller",
    "native code",
    "stack.includes(",
    "stack.match(",
    "stack.split(",
};

/* Whether the words are for an error that the script makes itself, as compilers' helpers do. */
static bool is_in_new_error(const char *text, const char *words)
{
    const char *at = words;
    while (at > text && strchr("()\n", at[-1]) == NULL)
        at--;
    size_t size = strlen("Error(");
    return (size_t)(at - text) >= size && strncmp(at - size, "Error(", size) == 0;
}

void ev_js_heed_wording(EvSim *sim, const EvFile *file)
{
    for (size_t i = 0; i < EV_COUNT(phrases) && !sim->givens[EV_TOOK_WORDING].is_taken; i++) {
        const char *found = strstr(file->text.bytes, phrases[i]);
        while (found != NULL && is_in_new_error(file->text.bytes, found))
            found = strstr(found + 1, phrases[i]);
        if (found == NULL)
            continue;
        uint32_t start = file->start + (uint32_t)(found - file->text.bytes);
        ev_sim_take(sim, EV_TOOK_WORDING, (EvSpan){start, start + (uint32_t)strlen(phrases[i])});
    }
}
