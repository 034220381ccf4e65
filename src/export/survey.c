#include "export/survey.h"

#include <utf8proc.h>

/* JavaScript's reserved words, then the names that exported statements use behind the scenes. */
static const char taken_names[] =
    " arguments async await case class debugger default delete do enum eval export extends"
    " implements import in instanceof interface let new package private protected public static"
    " super switch this typeof undefined var void with yield"
    " Infinity bubblingEvent durationOf expectInput fetchAfter globalThis isSame itemAt itemsOf"
    " listenerOptions observeText pace paced pacedRefresh pacedTimer pageElement primitive rangeOf"
    " sendMessage startWorker withFrameTime withoutValues ";

static EvStr key_of(const EvVariable *const *variable)
{
    return (EvStr){(const char *)variable, sizeof(void *)};
}

static bool holds(const EvNames *set, const EvVariable *variable)
{
    return ev_names_find(set, key_of(&variable)) != EV_NO_NAME;
}

static void add(EvNames *set, const EvVariable *variable)
{
    ev_names_add(set, key_of(&variable));
}

/* With no survey, no variable counts as plain. */
bool ev_is_plain(const EvSurvey *survey, const EvNode *node)
{
    switch (node->kind) {
    case EV_NODE_BOOLEAN:
    case EV_NODE_NUMBER:
    case EV_NODE_STRING:
    case EV_NODE_TEMPLATE:
    case EV_NODE_UNARY:
        return true;
    case EV_NODE_BINARY:
        if (node->operation.op != EV_OP_AND && node->operation.op != EV_OP_OR)
            return !ev_is_range(node);
        return ev_is_plain(survey, node->operation.left) &&
               ev_is_plain(survey, node->operation.right);
    case EV_NODE_NAME:
        return survey != NULL && node->name.variable->kind <= EV_VARIABLE_CONST &&
               !holds(&survey->loose, node->name.variable);
    case EV_NODE_PROPERTY:
        return node->property.id == EV_PROPERTY_length ||
               node->property.id == EV_PROPERTY_text_content;
    case EV_NODE_BUILTIN_CALL:
        return node->call.builtin == EV_BUILTIN_now;
    default:
        return false;
    }
}

bool ev_is_assigned(const EvSurvey *survey, const EvVariable *variable)
{
    return holds(&survey->assigned, variable);
}

/* ---- The walk ---- */

static void walk(EvSurvey *survey, const EvNode *first);

static void note_value(EvSurvey *survey, const EvNode *name, const EvNode *value)
{
    if (value == NULL || !ev_is_plain(NULL, value))
        add(&survey->loose, name->name.variable);
}

static void walk_assignment(EvSurvey *survey, const EvNode *node)
{
    const EvNode *target = node->operation.left;
    if (target->kind != EV_NODE_NAME)
        return;
    add(&survey->assigned, target->name.variable);
    if (node->operation.op == EV_OP_NULL)
        note_value(survey, target, node->operation.right);
}

static void walk_loop(EvSurvey *survey, const EvNode *node)
{
    const EvNode *subject = node->loop.subject;
    if (node->kind == EV_NODE_FOR && ev_is_range(subject)) {
        walk(survey, subject->operation.left);
        walk(survey, subject->operation.right);
    } else {
        if (node->kind == EV_NODE_FOR)
            note_value(survey, node->loop.name, NULL);
        walk(survey, subject);
    }
    walk(survey, node->loop.name);
    walk(survey, node->loop.body);
}

static void walk_node(EvSurvey *survey, const EvNode *node)
{
    switch (node->kind) {
    case EV_NODE_NAME:
        ev_names_add(&survey->names, node->name.text);
        break;
    case EV_NODE_ANYTIME:
        survey->has_ranges = true;
        break;
    case EV_NODE_TEMPLATE:
    case EV_NODE_LIST:
    case EV_NODE_LOG:
        walk(survey, node->items);
        break;
    case EV_NODE_ASYNC:
    case EV_NODE_AWAIT:
    case EV_NODE_WORK:
    case EV_NODE_RETURN:
    case EV_NODE_THROW:
        walk(survey, node->operand);
        break;
    case EV_NODE_ASSIGN:
    case EV_NODE_UNARY:
    case EV_NODE_BINARY:
    case EV_NODE_INDEX:
        if (node->kind == EV_NODE_ASSIGN)
            walk_assignment(survey, node);
        survey->has_ranges |= ev_is_range(node);
        walk(survey, node->operation.left);
        walk(survey, node->operation.right);
        break;
    case EV_NODE_PROPERTY:
        walk(survey, node->property.object);
        break;
    case EV_NODE_CALL:
    case EV_NODE_BUILTIN_CALL:
        walk(survey, node->call.callee);
        walk(survey, node->call.arguments);
        break;
    case EV_NODE_FUNCTION:
        walk(survey, node->function.parameters);
        walk(survey, node->function.body);
        break;
    case EV_NODE_BLOCK:
        walk(survey, node->block.statements);
        break;
    case EV_NODE_LET:
    case EV_NODE_DECLARE:
        note_value(survey, node->declaration.name, node->declaration.value);
        walk(survey, node->declaration.name);
        walk(survey, node->declaration.value);
        break;
    case EV_NODE_IF:
        walk(survey, node->branch.condition);
        walk(survey, node->branch.then);
        walk(survey, node->branch.otherwise);
        break;
    case EV_NODE_WHILE:
    case EV_NODE_FOR:
    case EV_NODE_REPEAT:
        walk_loop(survey, node);
        break;
    case EV_NODE_TRY:
        walk(survey, node->attempt.body);
        walk(survey, node->attempt.name);
        walk(survey, node->attempt.handler);
        walk(survey, node->attempt.finalizer);
        break;
    default:
        break;
    }
}

static void walk(EvSurvey *survey, const EvNode *first)
{
    for (; first != NULL; first = first->next)
        walk_node(survey, first);
}

void ev_survey(EvSurvey *survey, const EvScenario *scenario)
{
    *survey = (EvSurvey){0};
    for (size_t i = 0; i < scenario->world.elements.count; i++)
        ev_names_add(&survey->names, scenario->world.elements.items[i].name);
    walk(survey, scenario->tree);
}

void ev_survey_free(EvSurvey *survey)
{
    ev_names_free(&survey->names);
    ev_names_free(&survey->assigned);
    ev_names_free(&survey->loose);
}

/* ---- Names ---- */

static bool is_taken(EvStr name)
{
    for (const char *space = taken_names; space[1] != '\0'; space = strchr(space + 1, ' ')) {
        if (ev_str_equal(name, (EvStr){space + 1, strcspn(space + 1, " ")}))
            return true;
    }
    return false;
}

static bool is_letter(int32_t codepoint)
{
    utf8proc_category_t category = utf8proc_category(codepoint);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO &&
           codepoint != 0x2E2F; /* The one letter that Unicode keeps out of identifiers. */
}

static void make_fresh(EvBuffer *out, const EvSurvey *survey, size_t start)
{
    while (ev_names_find(&survey->names, (EvStr){out->items + start, out->count - start}) !=
           EV_NO_NAME)
        ev_append_char(out, '_');
}

void ev_append_js_name(EvBuffer *out, const EvSurvey *survey, EvStr name)
{
    size_t start = out->count;
    bool is_changed = is_taken(name);
    for (size_t at = 0; at < name.size;) {
        int32_t codepoint = ev_str_next(name, &at);
        if (codepoint < 0x80 || is_letter(codepoint)) {
            ev_append_char(out, codepoint);
        } else {
            ev_appendf(out, "$%x$", (unsigned)codepoint);
            is_changed = true;
        }
    }
    if (is_changed)
        make_fresh(out, survey, start);
}

void ev_append_fresh_name(EvBuffer *out, const EvSurvey *survey, const char *name)
{
    size_t start = out->count;
    ev_append(out, ev_str(name));
    make_fresh(out, survey, start);
}
