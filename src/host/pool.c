/* Work on files in Node's thread pool. It takes effect at any moment between its trip's start and
 * end, whatever the main thread is doing.
 *
 * That moment shows only against something else that deals with the same file. So work is put off
 * until its trip ends, and whatever is about to touch a file first lets any work that conflicts
 * with it go ahead, as a choice. That work gives way in the same manner, which reaches every order.
 *
 * Work that is not done yet is the `link` of its request. Requests are a bag, so two states that
 * differ only in the order of asking still merge. */
#include "host/node_loop.h"

enum {
    /* A trip has an end so that the clock can be read after it. */
    LONGEST_TRIP = 100,
    WRITING_SHIFT = 2 /* From a flag for reading to that for writing. */
};

typedef struct {
    EvCell cell;
    EvText *paths[2];
    uint64_t uses;
} Work;

/* A path that a file was moved to or from. A descriptor follows its file, so work under any path of
 * a family may be on the same contents. The list is sorted, and a family is its first member. */
struct EvAlias {
    EvCell cell;
    EvAlias *next, *family;
    EvText *path;
};

static bool is_within(EvStr inner, EvStr outer)
{
    return outer.size > 0 && inner.size >= outer.size &&
           memcmp(inner.bytes, outer.bytes, outer.size) == 0 &&
           (inner.size == outer.size || outer.size == 1 || inner.bytes[outer.size] == '/');
}

static bool overlap(EvStr a, EvStr b)
{
    return is_within(a, b) || is_within(b, a);
}

static bool reaches(const EvTouch *touch, EvStr path)
{
    return overlap(touch->paths[0], path) || overlap(touch->paths[1], path);
}

/* ---- Files with more names than one ---- */

static void add_alias(EvLoop *loop, EvStr path)
{
    EvText *text = ev_text_new(&loop->sim->heap, path);
    EvAlias **link = &ev_node(loop)->aliases;
    while (*link != NULL && strcmp((*link)->path->bytes, text->bytes) < 0)
        link = &(*link)->next;
    if (*link != NULL && ev_str_equal(ev_text_str((*link)->path), path))
        return;
    EvAlias *alias =
        ev_heap_new(&loop->sim->heap,
                    EV_TIMELESS_SHAPE(EvAlias, EV_CELL_OTHER, sizeof(EvAlias), sizeof(EvAlias)));
    *alias = (EvAlias){alias->cell, *link, alias, text};
    *link = alias;
}

static void join_families(EvAlias *aliases, const EvAlias *one, const EvAlias *other)
{
    EvAlias *first = NULL;
    for (EvAlias *alias = aliases; alias != NULL; alias = alias->next) {
        if (alias->family == one || alias->family == other)
            alias->family = first = first != NULL ? first : alias;
    }
}

static void note_move(EvLoop *loop, const EvTouch *touch)
{
    if (touch->paths[1].size == 0)
        return;
    add_alias(loop, touch->paths[0]);
    add_alias(loop, touch->paths[1]);
    EvAlias *aliases = ev_node(loop)->aliases, *last = NULL;
    for (EvAlias *alias = aliases; alias != NULL; alias = alias->next) {
        if (!reaches(touch, ev_text_str(alias->path)))
            continue;
        if (last != NULL && last->family != alias->family)
            join_families(aliases, last->family, alias->family);
        last = alias;
    }
}

static const EvAlias *family_of(const EvLoop *loop, const EvTouch *touch)
{
    const EvAlias *alias = ev_node(loop)->aliases;
    while (alias != NULL && !reaches(touch, ev_text_str(alias->path)))
        alias = alias->next;
    return alias != NULL ? alias->family : NULL;
}

/* ---- Conflicts ---- */

static EvTouch touch_of(const Work *work)
{
    return (EvTouch){{ev_text_str(work->paths[0]), ev_text_str(work->paths[1])},
                     (unsigned)work->uses};
}

/* `reading` is the flag for the name or for the contents. */
static bool contend(const EvTouch *a, const EvTouch *b, unsigned reading)
{
    unsigned writing = reading << WRITING_SHIFT;
    return (a->uses & (reading | writing)) != 0 && (b->uses & (reading | writing)) != 0 &&
           ((a->uses | b->uses) & writing) != 0;
}

static bool conflict(const EvLoop *loop, const EvTouch *a, const EvTouch *b)
{
    bool is_on_contents = contend(a, b, EV_READS_CONTENTS);
    if (!is_on_contents && !contend(a, b, EV_READS_NAME))
        return false;
    if (reaches(a, b->paths[0]) || reaches(a, b->paths[1]))
        return true;
    const EvAlias *family = is_on_contents ? family_of(loop, a) : NULL;
    return family != NULL && family == family_of(loop, b);
}

static int compare_ids(const void *left, const void *right)
{
    uint64_t a = ((const EvOption *)left)->id, b = ((const EvOption *)right)->id;
    return (a > b) - (a < b);
}

/* Sets sim->options to the trips from `least_id` on whose work conflicts, the oldest first. */
static void list_rivals(EvLoop *loop, const EvTouch *touch, uint64_t least_id)
{
    EvSim *sim = loop->sim;
    const EvAgenda *agendas[] = {ev_node(loop)->requests, ev_node(loop)->too_late};
    sim->options.count = 0;
    for (size_t which = 0; which < EV_COUNT(agendas); which++) {
        for (size_t i = 0; agendas[which] != NULL && i < agendas[which]->count; i++) {
            EvTask *trip = agendas[which]->slots[i].item;
            if (trip->link == NULL || trip->is_open || trip->id < least_id)
                continue;
            EvTouch other = touch_of(trip->link);
            if (conflict(loop, touch, &other))
                EV_PUSH(sim->options, ev_task_option(trip));
        }
    }
    if (sim->options.count > 1)
        qsort(sim->options.items, sim->options.count, sizeof(EvOption), compare_ids);
}

/* The trip whose work goes first, or NULL. */
static EvTask *choose_rival(EvLoop *loop, const EvTouch *touch, uint64_t least_id, EvSite site)
{
    EvSim *sim = loop->sim;
    list_rivals(loop, touch, least_id);
    if (sim->options.count == 0)
        return NULL;
    int64_t answer = ev_choose(sim, &(EvChoice){.kind = EV_CHOICE_EFFECT,
                                                .most = (int64_t)sim->options.count,
                                                .rivals = sim->options.items,
                                                .site = site});
    return answer > 0 ? sim->options.items[answer - 1].subject : NULL;
}

/* A trip is open while its work gives way. An older rival that is to come after a newer one has the
 * newer go ahead of itself, so the choices here need never turn back. */
static void give_way(EvLoop *loop, const EvTouch *touch, EvSite site, EvPoolWorker *work,
                     void *context)
{
    uint64_t least_id = 0;
    for (EvTask *trip; (trip = choose_rival(loop, touch, least_id, site)) != NULL;) {
        EvTouch own = touch_of(trip->link);
        least_id = trip->id;
        trip->is_open = true;
        give_way(loop, &own, trip->site, work, context);
        trip->is_open = false;
        if (!work(context, trip->callback))
            trip->link = NULL;
    }
}

/* ---- The calls. With no chooser nothing goes ahead, and so nothing need be known. ---- */

void ev_pool_trip(EvLoop *loop, EvHandle callback, const EvTouch *touch, EvSite site)
{
    EvSim *sim = loop->sim;
    ev_sim_take(sim, EV_TOOK_TRIP, site.span);
    if (touch != NULL && (touch->uses & EV_GOES_ON) != 0)
        site.origin = EV_FROM_LATER_PART;
    unsigned uses = touch != NULL ? touch->uses & ~(unsigned)EV_GOES_ON : 0;
    EvTask *trip = ev_link_new(loop, EV_TASK_REQUEST, callback, site);
    trip->source = EV_ARRIVES_FROM_POOL;
    ev_rules(loop)->request(loop, trip, (EvWindow){0, LONGEST_TRIP});
    if (uses == 0 || sim->chooser == NULL)
        return;
    note_move(loop, touch);
    Work *work = trip->link = ev_heap_new(
        &sim->heap, EV_TIMELESS_SHAPE(Work, EV_CELL_OTHER, offsetof(Work, uses), sizeof(Work)));
    for (size_t i = 0; i < EV_COUNT(work->paths) && touch->paths[i].size > 0; i++)
        work->paths[i] = ev_text_new(&sim->heap, touch->paths[i]);
    work->uses = uses;
}

void ev_pool_give_way(EvLoop *loop, const EvTouch *touch, EvSite site, EvPoolWorker *work,
                      void *context)
{
    if (loop->sim->chooser == NULL)
        return;
    note_move(loop, touch);
    give_way(loop, touch, site, work, context);
}

void ev_pool_watch(EvLoop *loop, EvHandle watcher)
{
    if (loop->sim->chooser != NULL)
        ev_node(loop)->pool_watcher = watcher;
}

size_t ev_pool_missed_changes(EvLoop *loop, size_t changes, EvSite site)
{
    ev_sim_take(loop->sim, EV_TOOK_WHOLE_BUFFER, site.span);
    return (size_t)ev_choose_amount(loop->sim, EV_CHOICE_EFFECT, 0, (int64_t)changes, site);
}
