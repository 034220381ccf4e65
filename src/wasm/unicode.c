/* What include/utf8proc.h declares. */
#include <utf8proc.h>
#include <wchar.h>

#include "wasm/system.h"

utf8proc_ssize_t utf8proc_iterate(const uint8_t *bytes, utf8proc_ssize_t size, int32_t *codepoint)
{
    wchar_t wide = -1;
    size_t taken = mbrtowc(&wide, (const char *)bytes, (size_t)size, &(mbstate_t){0});
    *codepoint = wide;
    return taken == 0 ? 1 : (utf8proc_ssize_t)taken;
}

utf8proc_ssize_t utf8proc_encode_char(int32_t codepoint, uint8_t *bytes)
{
    return (utf8proc_ssize_t)wcrtomb((char *)bytes, codepoint, &(mbstate_t){0});
}

bool utf8proc_codepoint_valid(int32_t codepoint)
{
    return codepoint >= 0 && codepoint <= 0x10FFFF && (codepoint < 0xD800 || codepoint > 0xDFFF);
}

int utf8proc_charwidth(int32_t codepoint)
{
    /* The C library's tables are older than many emoji. */
    if (codepoint >= 0x1F300 && ev_system_has_property(codepoint, "Emoji_Presentation"))
        return 2;
    return wcwidth(codepoint) > 0 ? wcwidth(codepoint) : 0;
}

utf8proc_category_t utf8proc_category(int32_t codepoint)
{
#define X(name, text)                                                                              \
    if (utf8proc_codepoint_valid(codepoint) && ev_system_has_property(codepoint, text))            \
        return UTF8PROC_CATEGORY_##name;
    EV_CATEGORIES(X)
#undef X
    return EV_OTHER_CATEGORY;
}
