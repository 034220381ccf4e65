/* images.h: saved states of a guest's memory.
 *
 * Images form a tree, and each holds only the words in which it differs from its parent. One whole
 * copy, the mirror, shows the image that was last saved or restored. */
#ifndef EV_JS_IMAGES_H
#define EV_JS_IMAGES_H

#include "guest/quickjs/memory.h"

typedef struct EvJsImage EvJsImage;

/* A zeroed value is empty. */
typedef struct {
    EvJsImage *shown;
    EV_VEC(uint64_t) mirror;
    EV_VEC(uint64_t) changes; /* Working space. */
} EvJsImages;

/* `*bytes` is set to the memory that the image takes. */
EvJsImage *ev_js_image_save(EvJsImages *images, const EvJsMemory *memory, size_t *bytes);
void ev_js_image_restore(EvJsImages *images, EvJsMemory *memory, EvJsImage *image);
/* Accepts NULL. */
void ev_js_image_release(EvJsImage *image);
void ev_js_images_free(EvJsImages *images);

/* The first index from `at` on where two rows of `count` words differ, or `count`. */
size_t ev_js_next_difference(const uint64_t *a, const uint64_t *b, size_t at, size_t count);

#endif
