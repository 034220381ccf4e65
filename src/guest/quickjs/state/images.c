#include "guest/quickjs/state/images.h"

enum {
    /* Words are compared one by one near a difference, and this many at a time far from one. */
    NEAR = 8,
    FAR = 128
};

/* Its changes are runs: where one starts, its length, and then its words XOR the parent's. So the
 * same step leads from the parent to the image and back. */
struct EvJsImage {
    EvJsImage *parent;
    size_t holders, depth;
    size_t words; /* Of the memory. */
    size_t count;
    uint64_t changes[];
};

typedef struct {
    uint64_t start : 40, length : 24;
} Run;

static bool differ_nearby(const uint64_t *a, const uint64_t *b)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < NEAR; i++)
        bits |= a[i] ^ b[i];
    return bits != 0;
}

/* The first index from `at` on where two rows of `count` words differ, or `count`. */
static size_t next_difference(const uint64_t *a, const uint64_t *b, size_t at, size_t count)
{
    for (size_t end = at + NEAR; at < end && at < count; at++) {
        if (a[at] != b[at])
            return at;
    }
    while (at + FAR <= count && memcmp(a + at, b + at, FAR * sizeof *a) == 0)
        at += FAR;
    while (at + NEAR <= count && !differ_nearby(a + at, b + at))
        at += NEAR;
    while (at < count && a[at] == b[at])
        at++;
    return at;
}

static void toggle(uint64_t *words, const EvJsImage *image)
{
    for (const uint64_t *at = image->changes; at < image->changes + image->count;) {
        Run run;
        memcpy(&run, at++, sizeof run);
        uint64_t *to = words + run.start;
        for (const uint64_t *end = at + run.length; at < end;)
            *to++ ^= *at++;
    }
}

static void show(EvJsImages *images, EvJsImage *image)
{
    image->holders++;
    ev_js_image_release(images->shown);
    images->shown = image;
}

static void widen_mirror(EvJsImages *images, size_t words)
{
    if (words <= images->mirror.count)
        return;
    EV_RESERVE(images->mirror, words);
    memset(images->mirror.items + images->mirror.count, 0,
           (words - images->mirror.count) * sizeof(uint64_t));
    images->mirror.count = words;
    while (images->changed.count * 64 < words)
        EV_PUSH(images->changed, 0);
}

static void find_changes(EvJsImages *images, const uint64_t *now, size_t first, size_t words)
{
    enum {
        LONGEST_RUN = 1 << 16
    };
    uint64_t *mirror = images->mirror.items;
    for (size_t at = first; (at = next_difference(now, mirror, at, words)) < words;) {
        size_t header = images->changes.count, start = at;
        EV_PUSH(images->changes, 0);
        for (; at < words && now[at] != mirror[at] && at - start < LONGEST_RUN; at++) {
            EV_PUSH(images->changes, now[at] ^ mirror[at]);
            mirror[at] = now[at];
            images->changed.items[at / 64] |= UINT64_C(1) << at % 64;
        }
        memcpy(&images->changes.items[header], &(Run){start, at - start}, sizeof(Run));
    }
}

static size_t bytes_for(size_t changes)
{
    return sizeof(EvJsImage) + changes * sizeof(uint64_t);
}

/* Shows a new image, which is the memory as it is. */
static void add_image(EvJsImages *images, const EvJsMemory *memory)
{
    size_t words = ev_js_memory_used(memory) / sizeof(uint64_t);
    widen_mirror(images, words);
    images->changes.count = 0;
    size_t first = 0;
    for (size_t i = 0; i < memory->gaps.count; first = memory->gaps.items[i++].end)
        find_changes(images, (const uint64_t *)memory->pool, first, memory->gaps.items[i].start);
    find_changes(images, (const uint64_t *)memory->pool, first, words);
    size_t count = images->changes.count;
    EvJsImage *image = ev_realloc(NULL, bytes_for(count)), *parent = images->shown;
    *image = (EvJsImage){parent, 0, parent != NULL ? parent->depth + 1 : 0, words, count};
    if (count > 0)
        memcpy(image->changes, images->changes.items, count * sizeof(uint64_t));
    if (parent != NULL)
        parent->holders++;
    show(images, image);
}

EvJsImage *ev_js_image_save(EvJsImages *images, const EvJsMemory *memory, size_t *bytes)
{
    if (!images->is_up_to_date)
        add_image(images, memory);
    images->is_up_to_date = false;
    images->shown->holders++;
    *bytes = bytes_for(images->shown->count);
    return images->shown;
}

void ev_js_images_catch_up(EvJsImages *images, const EvJsMemory *memory)
{
    add_image(images, memory);
    images->is_up_to_date = true;
}

void ev_js_image_restore(EvJsImages *images, EvJsMemory *memory, EvJsImage *image)
{
    uint64_t *words = (uint64_t *)memory->pool;
    size_t in_step = images->is_up_to_date ? images->shown->words : 0;
    for (const EvJsImage *from = images->shown, *to = image; from != to;) {
        const EvJsImage **deeper = from->depth > to->depth ? &from : &to;
        toggle(images->mirror.items, *deeper);
        if (in_step > 0)
            toggle(words, *deeper);
        *deeper = (*deeper)->parent;
    }
    show(images, image);
    if (in_step < image->words)
        memcpy(words + in_step, images->mirror.items + in_step,
               (image->words - in_step) * sizeof *words);
    images->is_up_to_date = false;
    memory->tag = 0;
    memory->watch = NULL;
}

void ev_js_image_release(EvJsImage *image)
{
    while (image != NULL && --image->holders == 0) {
        EvJsImage *parent = image->parent;
        free(image);
        image = parent;
    }
}

void ev_js_images_free(EvJsImages *images)
{
    ev_js_image_release(images->shown);
    free(images->mirror.items);
    free(images->changes.items);
    free(images->changed.items);
}
