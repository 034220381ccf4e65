/* values.c: how JavaScript's values and the host's cells refer to each other. */
#include "guest/quickjs/engine.h"

enum {
    INDEX_SHIFT = 2
};

static uint32_t new_slot(EvJs *js)
{
    EvJsState *state = js->state;
    if (state->free_slot != 0) {
        uint32_t index = state->free_slot - 1;
        state->free_slot = state->slots[index].next_free;
        return index;
    }
    size_t needed = (state->slot_count + (size_t)1) * sizeof(EvJsSlot);
    if (needed > ev_js_block_size(state->slots))
        state->slots = js_realloc(js->context, state->slots, 2 * needed);
    return state->slot_count++;
}

EvHandle ev_js_hold(EvJs *js, JSValue value, JSValue shown, bool is_used_once)
{
    uint32_t index = new_slot(js);
    EvHandle handle = (EvHandle)js->state->handles_made++ << 32 | index << INDEX_SHIFT |
                      (is_used_once ? EV_JS_USED_ONCE : 0) | EV_JS_HANDLE;
    js->state->slots[index] =
        (EvJsSlot){JS_DupValue(js->context, value), JS_DupValue(js->context, shown), handle, 0};
    return handle;
}

const EvJsSlot *ev_js_slot(const EvJs *js, EvHandle handle)
{
    if ((handle & EV_JS_HANDLE) != EV_JS_HANDLE)
        return NULL;
    const EvJsSlot *slot = &js->state->slots[(uint32_t)handle >> INDEX_SHIFT];
    return slot->handle == handle ? slot : NULL;
}

void ev_js_release(EvJs *js, EvHandle handle)
{
    if (ev_js_slot(js, handle) == NULL)
        return;
    uint32_t index = (uint32_t)handle >> INDEX_SHIFT;
    EvJsSlot slot = js->state->slots[index];
    js->state->slots[index] = (EvJsSlot){.next_free = js->state->free_slot};
    js->state->free_slot = index + 1;
    JS_FreeValue(js->context, slot.value);
    JS_FreeValue(js->context, slot.shown);
}

JSValue ev_js_take(EvJs *js, EvHandle handle)
{
    const EvJsSlot *slot = ev_js_slot(js, handle);
    JSValue value = slot != NULL ? JS_DupValue(js->context, slot->value) : JS_UNDEFINED;
    if ((handle & EV_JS_USED_ONCE) != 0)
        ev_js_release(js, handle);
    return value;
}

/* ---- Cells. A free place of the row holds the next free one, as an odd word. ---- */

static EvWord *word_at(const EvJs *js, uint32_t place)
{
    return &((EvRow *)ev_realm(js->sim->loop))->items[place - 1];
}

uint32_t ev_js_place_new(EvJs *js, void *cell)
{
    EvJsState *state = js->state;
    EvLoop *loop = js->sim->loop;
    uint32_t place = state->free_place;
    if (place != 0) {
        state->free_place = (uint32_t)(*word_at(js, place) >> 1);
    } else {
        place = ++state->place_count;
        ev_set_realm(loop, ev_row_reserve(&js->sim->heap, ev_realm(loop), place));
        ((EvRow *)ev_realm(loop))->cell.is_index = true;
    }
    *word_at(js, place) = ev_cell_word(cell);
    return place;
}

void *ev_js_cell_at(const EvJs *js, uint32_t place)
{
    return ev_word_cell(*word_at(js, place));
}

void *ev_js_place_take(EvJs *js, uint32_t place)
{
    void *cell = ev_js_cell_at(js, place);
    *word_at(js, place) = (EvWord)js->state->free_place << 1 | 1;
    js->state->free_place = place;
    return cell;
}

uint32_t ev_js_place_of(const EvJs *js, JSValue object)
{
    return (uint32_t)(uintptr_t)JS_GetOpaque(object, js->cell_class);
}

static void drop_cell(JSRuntime *runtime, JSValue object)
{
    EvJs *js = JS_GetRuntimeOpaque(runtime);
    ev_js_place_take(js, ev_js_place_of(js, object));
}

void ev_js_define_cells(EvJs *js)
{
    JSRuntime *runtime = JS_GetRuntime(js->context);
    for (js->cell_class = 1; JS_IsRegisteredClass(runtime, js->cell_class);)
        js->cell_class++;
    JS_NewClass(runtime, js->cell_class, &(JSClassDef){"Cell", .finalizer = drop_cell});
}

JSValue ev_js_wrap(EvJs *js, void *cell)
{
    JSValue object = JS_NewObjectClass(js->context, (int)js->cell_class);
    JS_SetOpaque(object, ev_word_cell(ev_js_place_new(js, cell)));
    return object;
}

void *ev_js_unwrap(EvJs *js, JSValue object, unsigned kind)
{
    uint32_t place = ev_js_place_of(js, object);
    EvCell *cell = place != 0 ? ev_js_cell_at(js, place) : NULL;
    if (cell == NULL || cell->kind != kind)
        ev_sim_refuse(js->sim, ev_js_here(js), "the script has damaged an object of the host");
    return cell;
}

/* ---- Plain values ---- */

EvStr ev_js_text(EvJs *js, JSValue value)
{
    size_t size;
    const char *bytes = JS_ToCStringLen(js->context, &size, value);
    js->text.count = 0;
    if (bytes == NULL)
        JS_FreeValue(js->context, JS_GetException(js->context));
    else
        ev_append(&js->text, (EvStr){bytes, size});
    JS_FreeCString(js->context, bytes);
    /* UTF-8 has no halves of surrogate pairs. They print as U+FFFD, which is as long. */
    char *end = (char *)ev_buffer_text(&js->text) + js->text.count;
    for (char *at = end - js->text.count; (at = memchr(at, 0xED, (size_t)(end - at))); at++) {
        if ((uint8_t)at[1] >= 0xA0)
            memcpy(at, (const uint8_t[]){0xEF, 0xBF, 0xBD}, 3);
    }
    return ev_buffer_str(&js->text);
}

const char *ev_js_name(EvJs *js, JSValue value)
{
    return ev_names_keep(&js->names, ev_js_text(js, value)).bytes;
}

JSValue ev_js_string(EvJs *js, EvStr text)
{
    return JS_NewStringLen(js->context, text.size > 0 ? text.bytes : "", text.size);
}

double ev_js_number(EvJs *js, JSValue value)
{
    double number = 0;
    JS_ToFloat64(js->context, &number, value);
    return number;
}

int32_t ev_js_integer(EvJs *js, JSValue value)
{
    int32_t number = 0;
    JS_ToInt32(js->context, &number, value);
    return number;
}

bool ev_js_truth(EvJs *js, JSValue value)
{
    return JS_ToBool(js->context, value) > 0;
}
