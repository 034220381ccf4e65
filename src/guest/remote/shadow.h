/* shadow.h: the folder in which a Node keeps the files that its program changes
 * (npm/program/shadow/). It holds only plain files, and its name says which process it belongs to,
 * so that one which outlives that process can be cleared away. */
#ifndef EV_REMOTE_SHADOW_H
#define EV_REMOTE_SHADOW_H

/* Makes one, and returns its path, which the caller owns. That is empty if it could not. */
char *ev_shadow_make(void);

void ev_shadow_remove(const char *folder);

/* Removes those whose process has gone. */
void ev_shadow_sweep(void);

/* A second guard, where the system has one: a descriptor for rules that let a process write nowhere
 * but in `folder`. Returns -1 if there are none to be had. */
int ev_shadow_rules(const char *folder);

/* Binds this process to such rules, for good. It is safe between fork and exec. */
void ev_shadow_obey(int rules);

#endif
