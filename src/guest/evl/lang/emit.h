/* emit.h: writes the operations of one event, keeping count of how deep its stack is. */
#ifndef EV_LANG_EMIT_H
#define EV_LANG_EMIT_H

#include "guest/evl/lang/front.h"

/* What all events share. */
typedef struct {
    EvFront *front;
    EvNames numbers, strings;        /* Numbered as in the program. */
    EvNames captures;                /* Pairs of an event and a variable, */
    EV_VEC(uint32_t) capture_places; /* and where each is among that event's captures. */
    size_t size;                     /* Operations so far. */
} EvPools;

typedef struct EvEmitter {
    EvPools *pools;
    struct EvEmitter *outer;
    const EvNode *node;
    EvFunction *event;
    uint32_t depth;
    struct EvLoopExits *loop;  /* The innermost loop, */
    struct EvCleanup *cleanup; /* and `finally`, around what is being written. */
} EvEmitter;

/* Jumps that wait for one target. Each holds the last one's place until then. Starts zeroed. */
typedef struct {
    uint32_t last_plus_one;
} EvJumps;

static inline uint32_t ev_here(const EvEmitter *emitter)
{
    return (uint32_t)emitter->event->code.count;
}

void ev_emit_op(EvEmitter *emitter, EvSpan span, EvOpcode code, uint32_t a, uint32_t b);
/* POP or SLIDE, of any number of values. */
void ev_emit_drop(EvEmitter *emitter, EvSpan span, EvOpcode code, uint32_t count);
void ev_emit_number(EvEmitter *emitter, EvSpan span, double number);
void ev_emit_string(EvEmitter *emitter, EvSpan span, EvStr string);
void ev_emit_jump(EvEmitter *emitter, EvSpan span, EvOpcode code, EvJumps *jumps);
/* Makes the next operation their target. */
void ev_land(EvEmitter *emitter, EvJumps jumps);
/* For code that is reached only by a jump or a throw. */
void ev_set_depth(EvEmitter *emitter, uint32_t depth);

void ev_emit_get(EvEmitter *emitter, const EvNode *name);
void ev_emit_set(EvEmitter *emitter, const EvNode *name, bool declares);

#endif
