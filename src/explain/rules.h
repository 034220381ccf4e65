/* rules.h: the scheduling rules, each as a sentence. */
#ifndef EV_EXPLAIN_RULES_H
#define EV_EXPLAIN_RULES_H

#include "model/hosts.h"
#include "sim/trace.h"

/* A callback, as it stood when the loop chose between it and another. */
typedef struct {
    EvQueue queue;
    int64_t due_us;    /* -1 if it had no deadline. */
    bool is_from_poll; /* An immediate that was set in Node's poll phase. */
} EvContender;

/* Why, at `now_us`, the loop took `winner` while `loser` waited on the same thread. */
const char *ev_rule_between(EvHost host, EvContender winner, EvContender loser, int64_t now_us);

#endif
