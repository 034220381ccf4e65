/* math.c: the functions of `Math` whose last digit the language leaves to each engine.
 *
 * QuickJS takes them from the C library, and V8 has its own. They agree where the result is a whole
 * number, once `cbrt` and `hypot` are done as below. Any other result is owned up to in the
 * verdict. */
#include <math.h>

#include "guest/quickjs/engine.h"

/* From here on every double is whole, exact or not. */
#define FIRST_INEXACT 0x1p53

static JSValue owned_up(JSContext *context, double result)
{
    EvJs *js = ev_js_of(context);
    bool is_sure = !isfinite(result) || (result == trunc(result) && fabs(result) <= FIRST_INEXACT);
    if (!is_sure && !js->sim->givens[EV_TOOK_ROUNDING].is_taken)
        ev_sim_take(js->sim, EV_TOOK_ROUNDING, ev_js_here(js));
    return JS_NewFloat64(context, result);
}

static JSValue call_builtin(JSContext *context, JSValueConst receiver, int count,
                            JSValueConst *args, int magic, JSValue *builtin)
{
    (void)magic;
    JSValue result = JS_Call(context, *builtin, receiver, count, args);
    double number;
    return JS_ToFloat64(context, &number, result) < 0 ? result : owned_up(context, number);
}

/* glibc's `cbrt` misses even the root of 27. */
static JSValue cube_root(JSContext *context, JSValueConst receiver, int count, JSValueConst *args)
{
    (void)receiver, (void)count;
    double number;
    if (JS_ToFloat64(context, &number, args[0]) < 0)
        return JS_EXCEPTION;
    return owned_up(context, (double)cbrtl(number));
}

/* As V8 does it: a compensated sum of squares, in units of the largest. */
static double length_of(const double *sides, int count)
{
    double largest = 0, sum = 0, lost = 0;
    bool has_nan = false;
    for (int i = 0; i < count; i++) {
        largest = fmax(largest, fabs(sides[i]));
        has_nan |= isnan(sides[i]) != 0;
    }
    if (isinf(largest) || has_nan || largest == 0)
        return has_nan && !isinf(largest) ? NAN : largest;
    for (int i = 0; i < count; i++) {
        double side = sides[i] / largest, square = side * side;
        double added = square - lost, next = sum + added;
        lost = (next - sum) - added;
        sum = next;
    }
    return sqrt(sum) * largest;
}

static JSValue hypotenuse(JSContext *context, JSValueConst receiver, int count, JSValueConst *args)
{
    (void)receiver;
    double *sides = js_malloc(context, ((size_t)count + 1) * sizeof *sides);
    int read = 0;
    while (sides != NULL && read < count && JS_ToFloat64(context, &sides[read], args[read]) == 0)
        read++;
    JSValue result =
        sides != NULL && read == count ? owned_up(context, length_of(sides, count)) : JS_EXCEPTION;
    js_free(context, sides);
    return result;
}

void ev_js_mend_math(EvJs *js)
{
    static const char *const names[] = {"acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh",
                                        "cos",  "cosh",  "exp",  "expm1", "log",  "log10", "log1p",
                                        "log2", "pow",   "sin",  "sinh",  "tan",  "tanh"};
    JSContext *context = js->context;
    JSValue math = JS_GetPropertyStr(context, JS_GetGlobalObject(context), "Math");
    for (size_t i = 0; i < EV_COUNT(names); i++) {
        JSValue builtin = JS_GetPropertyStr(context, math, names[i]);
        int length = ev_js_integer(js, JS_GetPropertyStr(context, builtin, "length"));
        JSValue mended = JS_NewCFunctionData(context, call_builtin, length, 0, 1, &builtin);
        JS_DefinePropertyValueStr(context, mended, "name", JS_NewString(context, names[i]),
                                  JS_PROP_CONFIGURABLE);
        JS_SetPropertyStr(context, math, names[i], mended);
    }
    JS_SetPropertyStr(context, math, "cbrt", JS_NewCFunction(context, cube_root, "cbrt", 1));
    JS_SetPropertyStr(context, math, "hypot", JS_NewCFunction(context, hypotenuse, "hypot", 2));
}
