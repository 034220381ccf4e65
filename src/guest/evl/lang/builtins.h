/* builtins.h: everything the language provides, one row each. The compiler's checks and hints,
 * the VM's dispatch and the reference all come from these rows.
 *
 * A signature has a letter for each argument, in JavaScript's order: f callback, t time (a number
 * or a window), a arrival (a time, or `anytime`), s string, l list, e element, v any value. Those
 * after `|` may be left out, and `*` repeats the last. A trailing block goes to the place of `f`,
 * or last if there is none. */
#ifndef EV_LANG_BUILTINS_H
#define EV_LANG_BUILTINS_H

#include "model/hosts.h"

/* X(id, name, hosts, signature, usage). A name that starts with a dot is a method: its receiver
 * comes before the arguments of the signature. */
/* clang-format off */
#define EV_BUILTINS(X) \
    X(set_timeout,      "setTimeout",            EV_ON_ALL,     "f|tv*", "setTimeout(ms) { }") \
    X(set_interval,     "setInterval",           EV_ON_ALL,     "f|tv*", "setInterval(ms) { }") \
    X(clear_timeout,    "clearTimeout",          EV_ON_ALL,     "v",     "clearTimeout(timer)") \
    X(clear_interval,   "clearInterval",         EV_ON_ALL,     "v",     "clearInterval(timer)") \
    X(sleep,            "sleep",                 EV_ON_ALL,     "|t",    "sleep(ms)") \
    X(queue_microtask,  "queueMicrotask",        EV_ON_ALL,     "f",     "queueMicrotask { }") \
    X(promise,          "Promise",               EV_ON_ALL,     "f",     "Promise { resolve, reject => }") \
    X(promise_resolve,  "Promise.resolve",       EV_ON_ALL,     "|v",    "Promise.resolve(value)") \
    X(promise_reject,   "Promise.reject",        EV_ON_ALL,     "|v",    "Promise.reject(reason)") \
    X(all,              "Promise.all",           EV_ON_ALL,     "l",     "Promise.all(list)") \
    X(all_settled,      "Promise.allSettled",    EV_ON_ALL,     "l",     "Promise.allSettled(list)") \
    X(race,             "Promise.race",          EV_ON_ALL,     "l",     "Promise.race(list)") \
    X(any,              "Promise.any",           EV_ON_ALL,     "l",     "Promise.any(list)") \
    X(then,             ".then",                 EV_ON_ALL,     "|vv",   "promise.then { value => }") \
    X(catch,            ".catch",                EV_ON_ALL,     "v",     "promise.catch { reason => }") \
    X(finally,          ".finally",              EV_ON_ALL,     "v",     "promise.finally { }") \
    X(fetch,            "fetch",                 EV_ON_ALL,     "|av",   "fetch(time, value)") \
    X(post_message,     "postMessage",           EV_ON_ALL,     "f",     "postMessage { }") \
    X(worker,           "Worker",                EV_ON_ALL,     "f",     "Worker { parent => }") \
    X(post,             ".post",                 EV_ON_ALL,     "|v",    "worker.post(value)") \
    X(on_message,       ".onMessage",            EV_ON_ALL,     "f",     "worker.onMessage { value => }") \
    X(terminate,        ".terminate",            EV_ON_ALL,     "",      "worker.terminate()") \
    X(on,               "on",                    EV_ON_ALL,     "sf",    "on(event) { value => }") \
    X(now,              "now",                   EV_ON_ALL,     "",      "now()") \
    X(assert,           "assert",                EV_ON_ALL,     "v|v",   "assert(condition, message)") \
    X(choose,           "choose",                EV_ON_ALL,     "v|v*",  "choose(usual, other)") \
    X(push,             ".push",                 EV_ON_ALL,     "v*",    "list.push(value)") \
    X(shift,            ".shift",                EV_ON_ALL,     "",      "list.shift()") \
    X(next_tick,        "nextTick",              EV_ON_NODE,    "f|v*",  "nextTick { }") \
    X(process_tick,     "process.nextTick",      EV_ON_NODE,    "f|v*",  "process.nextTick { }") \
    X(set_immediate,    "setImmediate",          EV_ON_NODE,    "f|v*",  "setImmediate { }") \
    X(clear_immediate,  "clearImmediate",        EV_ON_NODE,    "v",     "clearImmediate(immediate)") \
    X(io,               "io",                    EV_ON_NODE,    "f|a",   "io(time) { }") \
    X(on_close,         "onClose",               EV_ON_NODE,    "f",     "onClose { }") \
    X(unref,            ".unref",                EV_ON_NODE,    "",      "timer.unref()") \
    X(ref,              ".ref",                  EV_ON_NODE,    "",      "timer.ref()") \
    X(refresh,          ".refresh",              EV_ON_NODE,    "",      "timer.refresh()") \
    X(exit,             "exit",                  EV_ON_NODE,    "|v",    "exit(code)") \
    X(request_frame,    "requestAnimationFrame", EV_ON_BROWSER, "f",     "requestAnimationFrame { time => }") \
    X(cancel_frame,     "cancelAnimationFrame",  EV_ON_BROWSER, "v",     "cancelAnimationFrame(id)") \
    X(request_idle,     "requestIdleCallback",   EV_ON_BROWSER, "f",     "requestIdleCallback { }") \
    X(cancel_idle,      "cancelIdleCallback",    EV_ON_BROWSER, "v",     "cancelIdleCallback(id)") \
    X(post_task,        "scheduler.postTask",    EV_ON_BROWSER, "f|s",   "scheduler.postTask(priority) { }") \
    X(yield,            "scheduler.yield",       EV_ON_BROWSER, "",      "scheduler.yield()") \
    X(add_listener,     ".addEventListener",     EV_ON_BROWSER, "sf|s*", "element.addEventListener(type) { event => }") \
    X(remove_listener,  ".removeEventListener",  EV_ON_BROWSER, "sf|s*", "element.removeEventListener(type, listener)") \
    X(click,            ".click",                EV_ON_BROWSER, "",      "element.click()") \
    X(dispatch_event,   ".dispatchEvent",        EV_ON_BROWSER, "s|v",   "element.dispatchEvent(type)") \
    X(stop_propagation, ".stopPropagation",      EV_ON_BROWSER, "",      "event.stopPropagation()") \
    X(stop_immediate,   ".stopImmediatePropagation", EV_ON_BROWSER, "",  "event.stopImmediatePropagation()") \
    X(observer,         "MutationObserver",      EV_ON_BROWSER, "ef",    "MutationObserver(element) { }") \
    X(disconnect,       ".disconnect",           EV_ON_BROWSER, "",      "observer.disconnect()")

/* X(id, name, hosts). Only textContent can be assigned to. */
#define EV_PROPERTIES(X) \
    X(length,       "length",      EV_ON_ALL) \
    X(status,       "status",      EV_ON_ALL) \
    X(value,        "value",       EV_ON_ALL) \
    X(reason,       "reason",      EV_ON_ALL) \
    X(errors,       "errors",      EV_ON_ALL) \
    X(text_content, "textContent", EV_ON_BROWSER)

#define EV_BUILTIN_ID(id, ...) EV_BUILTIN_##id,
typedef enum { EV_BUILTINS(EV_BUILTIN_ID) EV_BUILTIN_COUNT } EvBuiltinId;
#define EV_PROPERTY_ID(id, ...) EV_PROPERTY_##id,
typedef enum { EV_PROPERTIES(EV_PROPERTY_ID) EV_PROPERTY_COUNT } EvPropertyId;
/* clang-format on */

typedef struct {
    const char *name;
    unsigned hosts;
    const char *signature;
    const char *usage;
} EvBuiltin;

typedef struct {
    const char *name;
    unsigned hosts;
} EvProperty;

extern const EvBuiltin ev_builtins[EV_BUILTIN_COUNT];
extern const EvProperty ev_properties[EV_PROPERTY_COUNT];

/* How many arguments a call must have. */
int ev_builtin_required(EvBuiltinId id);
/* The place of `f` among the arguments, or -1. */
int ev_builtin_callback_at(EvBuiltinId id);

#endif
