/* survey.h: what must be known of a whole scenario before any of it is written as JavaScript. */
#ifndef EV_EXPORT_SURVEY_H
#define EV_EXPORT_SURVEY_H

#include "base/names.h"
#include "guest/evl/lang/ast.h"
#include "guest/evl/lang/scenario.h"

typedef struct {
    EvNames names;    /* Every name that the scenario declares. */
    EvNames assigned; /* The variables, by address, that change after their declaration. */
    EvNames loose;    /* Those that may hold anything but a number, string or boolean. */
    bool has_ranges;  /* A range may be held in a variable. */
} EvSurvey;

void ev_survey(EvSurvey *survey, const EvScenario *scenario);
void ev_survey_free(EvSurvey *survey);

/* Is its value sure to be a number, a string or a boolean? JavaScript's operators then do just
 * what the language's do. */
bool ev_is_plain(const EvSurvey *survey, const EvNode *node);
bool ev_is_assigned(const EvSurvey *survey, const EvVariable *variable);

static inline bool ev_is_range(const EvNode *node)
{
    return node->kind == EV_NODE_BINARY && node->operation.op == EV_OP_RANGE;
}

/* Appends a variable's name, changed only if JavaScript or the exported code has a use for it. */
void ev_append_js_name(EvBuffer *out, const EvSurvey *survey, EvStr name);
/* Appends `name` with underscores until it is none of the scenario's. */
void ev_append_fresh_name(EvBuffer *out, const EvSurvey *survey, const char *name);

#endif
