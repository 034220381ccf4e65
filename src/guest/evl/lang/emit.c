#include "guest/evl/lang/emit.h"

#define STACK_CHANGE(name, change, meaning) change,
static const int stack_changes[EV_OP_COUNT] = {EV_OPCODES(STACK_CHANGE)};

/* Counts one more operation. Returns false once there are too many. */
static bool has_room(EvPools *pools, EvSpan span)
{
    if (++pools->size == EV_MAX_OPERATIONS + 1) {
        ev_diag_error(pools->front->diags, span,
                      "the scenario is too large: the limit is %d operations", EV_MAX_OPERATIONS);
        pools->front->gave_up = true;
    }
    return !pools->front->gave_up;
}

void ev_set_depth(EvEmitter *emitter, uint32_t depth)
{
    emitter->depth = depth;
    if (depth > emitter->event->max_depth)
        emitter->event->max_depth = depth;
}

void ev_emit_op(EvEmitter *emitter, EvSpan span, EvOpcode code, uint32_t a, uint32_t b)
{
    uint32_t popped = code == EV_OP_SET_BOXED || code == EV_OP_SET_GLOBAL ? 0 : b;
    ev_set_depth(emitter, emitter->depth + (uint32_t)stack_changes[code] - popped);
    if (!has_room(emitter->pools, span))
        return;
    EV_PUSH(emitter->event->code, (EvOp){(uint16_t)code, (uint16_t)b, (int32_t)a});
    EV_PUSH(emitter->event->spans, span);
}

void ev_emit_drop(EvEmitter *emitter, EvSpan span, EvOpcode code, uint32_t count)
{
    while (count > 0) {
        uint32_t piece = count < UINT16_MAX ? count : UINT16_MAX;
        ev_emit_op(emitter, span, code, 0, piece);
        count -= piece;
    }
}

void ev_emit_number(EvEmitter *emitter, EvSpan span, double number)
{
    EvProgram *program = &emitter->pools->front->scenario->program;
    uint32_t index =
        ev_names_add(&emitter->pools->numbers, (EvStr){(const char *)&number, sizeof number});
    if (index == program->numbers.count)
        EV_PUSH(program->numbers, number);
    ev_emit_op(emitter, span, EV_OP_NUMBER, index, 0);
}

void ev_emit_string(EvEmitter *emitter, EvSpan span, EvStr string)
{
    EvProgram *program = &emitter->pools->front->scenario->program;
    uint32_t index = ev_names_add(&emitter->pools->strings, string);
    if (index == program->strings.count)
        EV_PUSH(program->strings, string);
    ev_emit_op(emitter, span, EV_OP_STRING, index, 0);
}

void ev_emit_jump(EvEmitter *emitter, EvSpan span, EvOpcode code, EvJumps *jumps)
{
    ev_emit_op(emitter, span, code, jumps->last_plus_one, 0);
    jumps->last_plus_one = ev_here(emitter);
}

void ev_land(EvEmitter *emitter, EvJumps jumps)
{
    while (jumps.last_plus_one != 0 && !emitter->pools->front->gave_up) {
        EvOp *jump = &emitter->event->code.items[jumps.last_plus_one - 1];
        jumps.last_plus_one = (uint32_t)jump->a;
        jump->a = (int32_t)ev_here(emitter);
    }
}

/* The place of an outer variable among the event's boxes. Each event in between passes it down. */
static uint32_t capture(EvEmitter *emitter, const EvVariable *variable)
{
    EvPools *pools = emitter->pools;
    const void *key[] = {emitter->event, variable};
    EvStr key_bytes = {(const char *)key, sizeof key};
    uint32_t known = ev_names_find(&pools->captures, key_bytes);
    if (known != EV_NO_NAME)
        return pools->capture_places.items[known];
    if (pools->capture_places.count == EV_MAX_CAPTURES && !pools->front->gave_up) {
        ev_diag_error(pools->front->diags, variable->span,
                      "the scenario is too large: the limit is %d captured variables",
                      EV_MAX_CAPTURES);
        pools->front->gave_up = true;
    }
    if (pools->front->gave_up)
        return 0;

    uint32_t place = (uint32_t)emitter->event->captures.count;
    ev_names_add(&pools->captures, key_bytes);
    EV_PUSH(pools->capture_places, place);
    bool from_slot = variable->function == emitter->outer->node;
    uint32_t index = from_slot ? variable->index : capture(emitter->outer, variable);
    EV_PUSH(emitter->event->captures, (EvCapture){from_slot, index});
    return place;
}

void ev_emit_get(EvEmitter *emitter, const EvNode *name)
{
    const EvVariable *variable = name->name.variable;
    if (variable->is_global)
        ev_emit_op(emitter, name->span, EV_OP_GET_GLOBAL, variable->index, 0);
    else if (variable->function != emitter->node)
        ev_emit_op(emitter, name->span, EV_OP_GET_CAPTURED, capture(emitter, variable), 0);
    else
        ev_emit_op(emitter, name->span, variable->is_captured ? EV_OP_GET_BOXED : EV_OP_GET_LOCAL,
                   variable->index, 0);
}

void ev_emit_set(EvEmitter *emitter, const EvNode *name, bool declares)
{
    const EvVariable *variable = name->name.variable;
    if (variable->is_global)
        ev_emit_op(emitter, name->span, EV_OP_SET_GLOBAL, variable->index, declares);
    else if (variable->function != emitter->node)
        ev_emit_op(emitter, name->span, EV_OP_SET_CAPTURED, capture(emitter, variable), 0);
    else if (variable->is_captured)
        ev_emit_op(emitter, name->span, EV_OP_SET_BOXED, variable->index, declares);
    else
        ev_emit_op(emitter, name->span, EV_OP_SET_LOCAL, variable->index, 0);
}
