/* The part of utf8proc that evsim uses, for WebAssembly, where no build of it is packaged. The C
 * library knows UTF-8 and widths, and JavaScript knows the categories: see ../unicode.c. */
#ifndef EV_WASM_UTF8PROC_H
#define EV_WASM_UTF8PROC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef ptrdiff_t utf8proc_ssize_t;

/* The categories that evsim tells apart, the letters in utf8proc's order. */
/* clang-format off */
#define EV_CATEGORIES(X) \
    X(LU, "Lu") X(LL, "Ll") X(LT, "Lt") X(LM, "Lm") X(LO, "Lo") X(MN, "Mn") X(MC, "Mc") \
    X(ND, "Nd") X(NL, "Nl") X(PC, "Pc") X(CC, "Cc") X(CF, "Cf")
/* clang-format on */

typedef enum {
#define X(name, text) UTF8PROC_CATEGORY_##name,
    EV_CATEGORIES(X)
#undef X
    EV_OTHER_CATEGORY
} utf8proc_category_t;

utf8proc_ssize_t utf8proc_iterate(const uint8_t *bytes, utf8proc_ssize_t size, int32_t *codepoint);
utf8proc_ssize_t utf8proc_encode_char(int32_t codepoint, uint8_t *bytes);
bool utf8proc_codepoint_valid(int32_t codepoint);
int utf8proc_charwidth(int32_t codepoint);
utf8proc_category_t utf8proc_category(int32_t codepoint);

#endif
