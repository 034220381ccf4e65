/* images.h: saved states of a guest's memory.
 *
 * Images form a tree, and each holds only the words in which it differs from its parent. One whole
 * copy, the mirror, shows the image that was last saved or restored. */
#ifndef EV_JS_IMAGES_H
#define EV_JS_IMAGES_H

#include "guest/quickjs/state/memory.h"

typedef struct EvJsImage EvJsImage;

/* A zeroed value is empty. */
typedef struct {
    EvJsImage *shown;
    EV_VEC(uint64_t) mirror;
    EV_VEC(uint64_t) changes; /* Working space. */
    /* A bit for each word of the memory that a save has found changed. Its reader may clear it. */
    EV_VEC(uint64_t) changed;
    /* The memory is known to be as the mirror shows, so a restore need not copy all of it. Only
     * ev_js_images_catch_up sets this. Clear it before anything can write to the memory. */
    bool is_up_to_date;
} EvJsImages;

/* `*bytes` is set to the memory that the image takes. */
EvJsImage *ev_js_image_save(EvJsImages *images, const EvJsMemory *memory, size_t *bytes);
/* Saves an image that only the mirror holds. */
void ev_js_images_catch_up(EvJsImages *images, const EvJsMemory *memory);
void ev_js_image_restore(EvJsImages *images, EvJsMemory *memory, EvJsImage *image);
/* Accepts NULL. */
void ev_js_image_release(EvJsImage *image);
void ev_js_images_free(EvJsImages *images);

#endif
