/* typos.c: warns of a claim about text that the scenario could never produce, which would make a
 * `never` pass for the wrong reason. Each `log` becomes a pattern: its literal pieces, with a
 * wildcard for whatever is computed. */
#include "guest/evl/lang/front.h"

/* UTF-8 never holds this byte. */
static const char WILDCARD = '\xFF';

/* Matching gives up, and warns of nothing more, after comparing this many bytes. */
enum {
    BUDGET = 200000000
};

typedef struct {
    EvNames literals, patterns; /* Without and with wildcards. */
    int64_t budget;
} Texts;

static bool is_text(const EvNode *node)
{
    return node->kind == EV_NODE_STRING || node->kind == EV_NODE_TEMPLATE;
}

static void add_wildcard(EvBuffer *pattern)
{
    if (pattern->count == 0 || EV_LAST(*pattern) != WILDCARD)
        EV_PUSH(*pattern, WILDCARD);
}

/* Appends what `node` prints as. Returns whether it is certainly a string. */
static bool describe(EvBuffer *pattern, const EvNode *node)
{
    size_t start = pattern->count;
    if (node->kind == EV_NODE_STRING) {
        ev_append(pattern, node->string);
    } else if (node->kind == EV_NODE_NUMBER) {
        ev_append_number(pattern, node->number);
    } else if (node->kind == EV_NODE_TEMPLATE) {
        for (const EvNode *part = node->items; part != NULL; part = part->next)
            describe(pattern, part);
    } else if (node->kind == EV_NODE_BINARY && node->operation.op == EV_OP_ADD) {
        bool left_is_text = describe(pattern, node->operation.left);
        if (describe(pattern, node->operation.right) || left_is_text)
            return true;
        pattern->count = start;
        add_wildcard(pattern);
    } else {
        add_wildcard(pattern);
    }
    return is_text(node);
}

static void add_text(Texts *texts, EvStr text)
{
    bool is_literal = memchr(text.bytes, WILDCARD, text.size) == NULL;
    ev_names_add(is_literal ? &texts->literals : &texts->patterns, text);
}

static void add_log(Texts *texts, const EvNode *log, EvBuffer *pattern)
{
    pattern->count = 0;
    for (const EvNode *item = log->items; item != NULL; item = item->next) {
        describe(pattern, item);
        if (item->next != NULL)
            EV_PUSH(*pattern, ' ');
    }
    EvStr rest = ev_buffer_str(pattern);
    add_text(texts, rest);
    for (const char *end; (end = memchr(rest.bytes, '\n', rest.size)) != NULL;) {
        size_t size = (size_t)(end - rest.bytes);
        add_text(texts, (EvStr){rest.bytes, size});
        rest = (EvStr){end + 1, rest.size - size - 1};
    }
    add_text(texts, rest);
}

static void add_write(Texts *texts, const EvNode *assignment, EvBuffer *pattern)
{
    pattern->count = 0;
    if (assignment->operation.op != EV_OP_NULL)
        add_wildcard(pattern);
    if (assignment->operation.op == EV_OP_NULL || assignment->operation.op == EV_OP_ADD)
        describe(pattern, assignment->operation.right);
    add_text(texts, ev_buffer_str(pattern));
}

/* On a mismatch, only the last wildcard need take one more byte. */
static bool matches(Texts *texts, EvStr pattern, EvStr line)
{
    size_t at = 0, line_at = 0, retry = 0, line_retry = 0;
    while (line_at < line.size) {
        if (--texts->budget < 0)
            return true;
        if (at < pattern.size && pattern.bytes[at] == WILDCARD) {
            retry = ++at;
            line_retry = line_at;
        } else if (at < pattern.size && pattern.bytes[at] == line.bytes[line_at]) {
            at++;
            line_at++;
        } else if (retry > 0) {
            at = retry;
            line_at = ++line_retry;
        } else {
            return false;
        }
    }
    return --texts->budget < 0 || at == pattern.size ||
           (at + 1 == pattern.size && pattern.bytes[at] == WILDCARD);
}

static bool can_produce(Texts *texts, EvStr line)
{
    if (ev_names_find(&texts->literals, line) != EV_NO_NAME)
        return true;
    for (size_t i = 0; i < texts->patterns.list.count; i++) {
        if (matches(texts, texts->patterns.list.items[i], line))
            return true;
    }
    return false;
}

static void warn(EvFront *front, const EvClaim *claim, EvStr line, const Texts *texts,
                 const char *lack)
{
    EvBuffer quoted = {0};
    ev_append_quoted(&quoted, line);
    EvDiag *diag =
        ev_diag_add(front->diags, EV_WARNING, claim->span, "%s %s", lack, ev_buffer_text(&quoted));
    EvNearest nearest = {.word = line};
    for (size_t i = 0; diag != NULL && i < texts->literals.list.count; i++)
        ev_nearest_offer(&nearest, texts->literals.list.items[i]);
    if (nearest.best.size > 0) {
        quoted.count = 0;
        ev_append_quoted(&quoted, nearest.best);
        ev_diag_help(diag, "did you mean %s?", ev_buffer_text(&quoted));
    }
    free(quoted.items);
}

void ev_warn_of_typos(EvFront *front)
{
    const EvScenario *scenario = front->scenario;
    if (scenario->world.claims.count == 0)
        return;
    Texts printed = {.budget = BUDGET}, painted = {.budget = BUDGET};
    EvBuffer pattern = {0};
    for (size_t i = 0; i < front->logs.count; i++)
        add_log(&printed, front->logs.items[i], &pattern);
    add_text(&painted, ev_str(""));
    for (size_t i = 0; i < front->text_writes.count; i++)
        add_write(&painted, front->text_writes.items[i], &pattern);

    for (size_t i = 0; i < scenario->world.claims.count; i++) {
        const EvClaim *claim = &scenario->world.claims.items[i];
        bool is_painted = claim->kind == EV_CLAIM_PAINTED || claim->kind == EV_CLAIM_PAINTED_LAST;
        Texts *texts = is_painted ? &painted : &printed;
        for (size_t j = 0; j < claim->line_count; j++) {
            if (!can_produce(texts, claim->lines[j]))
                warn(front, claim, claim->lines[j], texts,
                     is_painted ? "nothing in this scenario sets a text to"
                                : "no `log` in this scenario can print");
        }
    }
    free(pattern.items);
    ev_names_free(&printed.literals);
    ev_names_free(&printed.patterns);
    ev_names_free(&painted.literals);
    ev_names_free(&painted.patterns);
}
