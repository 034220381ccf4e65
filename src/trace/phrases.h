/* phrases.h: the words in which every format names a time, a task or a callback. Each function
 * appends plain text with no control character in it; the format still has to escape it. */
#ifndef EV_TRACE_PHRASES_H
#define EV_TRACE_PHRASES_H

#include "trace/ledger.h"

/* "16 ms" */
void ev_say_time(EvBuffer *out, int64_t us);
/* "1,000,000" */
void ev_say_count(EvBuffer *out, uint64_t count);
/* "main thread", "worker 2" */
void ev_say_thread(EvBuffer *out, uint32_t thread);
/* The user's text, ending in an ellipsis if it has more than `most` bytes. */
void ev_say_clipped(EvBuffer *out, EvStr text, size_t most);
/* " (line 4)", or nothing for a span that lies nowhere. */
void ev_say_place(EvBuffer *out, const EvSources *sources, EvSpan span);
/* "setTimeout", "click on button" */
void ev_say_call(EvBuffer *out, const EvEntry *entry);
/* "setTimeout (line 4)", "click on button (line 9)" */
void ev_say_task(EvBuffer *out, const EvSources *sources, const EvEntry *entry);
/* "main script", "then callback", "tick, the setTimeout callback". No place follows. */
void ev_say_callback(EvBuffer *out, const EvCallback *callback);
/* What the next paint would change: `status "Done"`. */
void ev_say_paint(EvBuffer *out, const EvLedger *ledger);
/* For THREW: "uncaught exception: boom". */
void ev_say_throw(EvBuffer *out, const EvRecord *record);
/* For END: "finished", "starved: the loop never turned again". */
void ev_say_end(EvBuffer *out, const EvRecord *record);

/* Where a callback came from: "microtask", Node's phase, or a browser's task source. */
const char *ev_source_name(const EvLedgerThread *thread, const EvCallback *callback);
/* The heading for the tasks that wait in a queue. */
const char *ev_queue_title(EvQueue queue);
/* How long after its deadline a timer began, if that is more than jitter explains; else 0. */
int64_t ev_lateness_us(const EvCallback *callback);

#endif
