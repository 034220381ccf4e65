/* bytes.c: the host's calls that turn bytes into text and back. */
#include "guest/quickjs/engine.h"

/* A character that is cut short becomes one U+FFFD, however many of its bytes are there. */
static size_t broken_length(const uint8_t *bytes, size_t size)
{
    size_t length = size < 3 ? size : 3;
    for (; length > 1; length--) {
        uint8_t filled[] = {0x80, 0x80, 0x80, 0x80};
        memcpy(filled, bytes, length);
        size_t end = 0;
        if (ev_str_next((EvStr){(const char *)filled, sizeof filled}, &end) >= 0 && end > length)
            break;
    }
    return length;
}

NATIVE(decode)
{
    size_t size;
    const uint8_t *bytes = JS_GetArrayBuffer(js->context, &size, args[0]);
    if (bytes == NULL)
        return JS_EXCEPTION;
    EvStr text = {(const char *)bytes, size};
    js->text.count = 0;
    for (size_t at = 0; at < size;) {
        size_t start = at;
        int32_t character = ev_str_next(text, &at);
        if (character < 0)
            at = start + broken_length(bytes + start, size - start);
        ev_append_char(&js->text, character < 0 ? 0xFFFD : character);
    }
    return ev_js_string(js, ev_buffer_str(&js->text));
}

NATIVE(encode)
{
    EvStr text = ev_js_text(js, args[0]);
    return JS_NewArrayBufferCopy(js->context, (const uint8_t *)text.bytes, text.size);
}

static EvStr bytes_in(EvJs *js, JSValue view)
{
    size_t start, size, whole;
    JSValue buffer = JS_GetTypedArrayBuffer(js->context, view, &start, &size, NULL);
    const uint8_t *bytes = JS_GetArrayBuffer(js->context, &whole, buffer);
    JS_FreeValue(js->context, buffer);
    if (bytes != NULL)
        return (EvStr){(const char *)bytes + start, size};
    JS_FreeValue(js->context, JS_GetException(js->context));
    return ev_str("");
}

NATIVE(are_equal)
{
    return JS_NewBool(js->context, ev_str_equal(bytes_in(js, args[0]), bytes_in(js, args[1])));
}

const EvJsNative ev_js_byte_natives[] = {
    {"areEqual", 2, are_equal},
    {"decode", 1, decode},
    {"encode", 1, encode},
    {0},
};
