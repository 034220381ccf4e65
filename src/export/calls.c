/* Calls of builtins. Most are JavaScript's own; the rest are helpers. */
#include "export/writer.h"

static const char *const helpers[EV_BUILTIN_COUNT] = {
    [EV_BUILTIN_sleep] = "sleep",
    [EV_BUILTIN_fetch] = "fetchAfter",
    [EV_BUILTIN_post_message] = "sendMessage",
    [EV_BUILTIN_worker] = "startWorker",
    [EV_BUILTIN_on] = "on",
    [EV_BUILTIN_now] = "now",
    [EV_BUILTIN_assert] = "assert",
    [EV_BUILTIN_choose] = "choose",
    [EV_BUILTIN_io] = "io",
    [EV_BUILTIN_on_close] = "onClose",
    [EV_BUILTIN_observer] = "observeText",
};

static bool is_paced_timer(const EvWriter *writer, EvBuiltinId id)
{
    return writer->is_paced && (id == EV_BUILTIN_set_timeout || id == EV_BUILTIN_set_interval);
}

/* Up to the first argument. */
static void open_call(EvWriter *writer, EvBuiltinId id)
{
    if (is_paced_timer(writer, id)) {
        ev_write_helper(writer, "pacedTimer");
        ev_appendf(&writer->out, "(%s, ", ev_builtins[id].name);
        return;
    }
    if (id == EV_BUILTIN_next_tick || id == EV_BUILTIN_exit) {
        bool is_hidden = ev_names_find(&writer->survey.names, ev_str("process")) != EV_NO_NAME;
        ev_write(writer, is_hidden ? "globalThis.process." : "process.");
    } else if (id == EV_BUILTIN_promise) {
        ev_write(writer, "new ");
    }
    if (helpers[id] != NULL)
        ev_write_helper(writer, helpers[id]);
    else
        ev_write(writer, ev_builtins[id].name);
    ev_write(writer, "(");
}

void ev_write_builtin_value(EvWriter *writer, EvBuiltinId id)
{
    ev_write(writer, "(...values) => ");
    open_call(writer, id);
    ev_write(writer, "...values)");
}

static void write_through(EvWriter *writer, const char *helper, const char *before,
                          const EvNode *node)
{
    ev_write_helper(writer, helper);
    ev_appendf(&writer->out, "(%s", before);
    ev_write_expression(writer, node, EV_BINDS_LOOSELY);
    ev_write(writer, ")");
}

void ev_write_time(EvWriter *writer, const EvNode *time)
{
    if (writer->survey.has_ranges && !ev_is_plain(&writer->survey, time))
        write_through(writer, "durationOf", "", time);
    else
        ev_write_expression(writer, time, EV_BINDS_LOOSELY);
}

static void write_callback(EvWriter *writer, EvBuiltinId id, const EvNode *callback)
{
    bool is_bare = callback->kind == EV_NODE_FUNCTION && callback->function.parameters == NULL;
    if (id == EV_BUILTIN_request_frame && !is_bare)
        write_through(writer, "withFrameTime", "", callback);
    else if (id == EV_BUILTIN_request_idle && !is_bare)
        write_through(writer, "withoutValues", "", callback);
    else if (id == EV_BUILTIN_set_immediate && writer->is_paced)
        write_through(writer, "paced", "'immediate', ", callback);
    else
        ev_write_expression(writer, callback, EV_BINDS_LOOSELY);
}

static void write_listener_options(EvWriter *writer, const EvNode *words)
{
    bool are_known = true;
    for (const EvNode *word = words; word != NULL; word = word->next)
        are_known &= word->kind == EV_NODE_STRING &&
                     (ev_str_is(word->string, "capture") || ev_str_is(word->string, "once"));
    if (!are_known) {
        ev_write_helper(writer, "listenerOptions");
        ev_write(writer, "(");
        ev_write_items(writer, words);
        ev_write(writer, ")");
        return;
    }
    for (const EvNode *word = words; word != NULL; word = word->next)
        ev_appendf(&writer->out, "%s %.*s: true", word == words ? "{" : ",",
                   EV_STR_ARG(word->string));
    ev_write(writer, " }");
}

static void write_arguments(EvWriter *writer, EvBuiltinId id, const EvNode *first)
{
    const char *letter = ev_builtins[id].signature;
    for (const EvNode *argument = first; argument != NULL; argument = argument->next) {
        ev_write(writer, argument != first ? ", " : "");
        letter += *letter == '|';
        if (letter[0] == 's' && letter[1] == '*') {
            write_listener_options(writer, argument);
            return;
        }
        if (*letter == 't' || *letter == 'a') {
            ev_write_time(writer, argument);
        } else if (*letter == 'f') {
            write_callback(writer, id, argument);
        } else if (id == EV_BUILTIN_post_task) {
            ev_write(writer, "{ priority: ");
            ev_write_expression(writer, argument, EV_BINDS_LOOSELY);
            ev_write(writer, " }");
        } else {
            ev_write_expression(writer, argument, EV_BINDS_LOOSELY);
        }
        letter += letter[1] != '*';
    }
    /* A schedule has a time for an arrival even if the call gives none. */
    letter += *letter == '|';
    if (*letter == 'a' && writer->is_paced) {
        ev_write(writer, first != NULL ? ", " : "");
        write_through(writer, "durationOf", "", &(EvNode){.kind = EV_NODE_ANYTIME});
    }
}

void ev_write_builtin_call(EvWriter *writer, const EvNode *call)
{
    EvBuiltinId id = call->call.builtin;
    const EvNode *receiver = call->call.callee;
    if (id == EV_BUILTIN_refresh && writer->is_paced) {
        write_through(writer, "pacedRefresh", "", receiver);
        return;
    }
    if (receiver != NULL) {
        ev_write_expression(writer, receiver, EV_BINDS_CALL);
        ev_write(writer, receiver->kind == EV_NODE_NUMBER ? " " : "");
    }
    open_call(writer, id);
    if (id == EV_BUILTIN_dispatch_event) {
        ev_write_helper(writer, "bubblingEvent");
        ev_write(writer, "(");
    }
    write_arguments(writer, id, call->call.arguments);
    ev_write(writer, id == EV_BUILTIN_dispatch_event ? "))" : ")");
}
