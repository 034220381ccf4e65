/* world.c: the host's calls for the clock, for chance, and for the ways that a run ends. */
#include "guest/script/natives.h"

enum {
    READINGS_PER_STEP = 10
};

static void count_reading(EvJsCall *call, EvLoop *loop, EvSpan span, double ms)
{
    ev_sim_count(call->sim, ev_readings(loop) % READINGS_PER_STEP == 0, &span);
    ev_js_give(call, EV_JS_NUMBER_OF(ms));
}

EV_JS_SHARED(now)
{
    EvSpan span = ev_js_caller(call);
    int64_t ms = ev_js_truth_at(call, 0) ? ev_date_now(loop, span) : ev_now(loop, span);
    count_reading(call, loop, span, (double)ms);
}

EV_JS_SHARED(fine_now)
{
    EvSpan span = ev_js_caller(call);
    count_reading(call, loop, span, ev_fine_now(loop, span));
}

EV_JS_SHARED(date_start)
{
    ev_js_give(call, EV_JS_NUMBER_OF((double)ev_date_start(loop, ev_js_caller(call))));
}

EV_JS_SHARED(draw)
{
    ev_js_give(call,
               EV_JS_NUMBER_OF(ev_random(loop, call->access->number(call, 0), ev_js_caller(call))));
}

EV_JS_SHARED(choose)
{
    size_t index = ev_choose_value(loop, (size_t)ev_js_integer_at(call, 0), ev_js_caller(call));
    ev_js_give(call, EV_JS_NUMBER_OF(index));
}

EV_JS_SHARED(assume_no_environment)
{
    ev_sim_take(call->sim, EV_TOOK_NO_ENVIRONMENT, ev_js_caller(call));
}

EV_JS_SHARED(assume_real_value)
{
    ev_sim_take(call->sim, EV_TOOK_REAL_VALUE, ev_js_caller(call));
}

EV_JS_SHARED(assume_true_order)
{
    ev_sim_take(call->sim, EV_TOOK_TRUE_ORDER, ev_js_caller(call));
}

EV_JS_SHARED(refuse)
{
    EvSpan span = ev_js_caller(call);
    ev_sim_refuse(call->sim, span, "%s", call->access->text(call, 0).bytes);
}

EV_JS_SHARED(here)
{
    EvSpan span = ev_js_caller(call);
    EvJsDatum pair[] = {EV_JS_NUMBER_OF(span.start), EV_JS_NUMBER_OF(span.end)};
    ev_js_give(call, EV_JS_ALL_OF(EV_JS_ARRAY, pair));
}

EV_JS_SHARED(set_exit_code)
{
    ev_set_exit_code(loop, ev_js_integer_at(call, 0));
}

EV_JS_SHARED(exit_process)
{
    if (call->sim->tracer != NULL)
        ev_trace_ending(call->sim, ev_js_caller(call), EV_FROM_EXIT_CALL);
    ev_exit(loop, ev_exit_code(loop));
}

const EvJsShared ev_js_world_calls[] = {
    {"now", 1, now},
    {"fineNow", 0, fine_now},
    {"dateStart", 0, date_start},
    {"random", 1, draw},
    {"choose", 1, choose},
    {"assumeNoEnvironment", 0, assume_no_environment},
    {"assumeRealValue", 0, assume_real_value},
    {"assumeTrueOrder", 0, assume_true_order},
    {"refuse", 1, refuse},
    {"here", 0, here},
    {"setExitCode", 1, set_exit_code},
    {"exit", 0, exit_process},
    {0},
};
