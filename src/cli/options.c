/* The options: one row each, from which both the parser and --help come. */
#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "cli/cli.h"
#include "trace/report.h"

enum {
    DEFAULT_MAX_STATES = 10000000,
    MOST_JOBS = 256
};

/* A setter returns NULL, or what the value should have been. */
typedef struct {
    const char *name, *letter, *value;
    unsigned needs;
    const char *(*set)(EvOptions *options, const char *value);
    const char *summary;
} Option;

static const char *set_host(EvOptions *options, const char *value)
{
    EvOverrides *overrides = &options->overrides;
    for (const char *at = value;; at++) {
        at += strspn(at, " ");
        EvStr name = {at, strcspn(at, ",")};
        EvHost host;
        if (!ev_host_find(name, &host)) {
            ev_append_hosts(&options->wanted, EV_ON_ALL, "or");
            return ev_buffer_text(&options->wanted);
        }
        size_t i = 0;
        while (i < overrides->host_count && overrides->hosts[i] != host)
            i++;
        overrides->hosts[i] = host;
        overrides->host_count += i == overrides->host_count;
        at += name.size;
        if (*at == '\0')
            return NULL;
    }
}

static const char *set_module(EvOptions *options, const char *value)
{
    (void)value;
    options->overrides.module = true;
    return NULL;
}

static const char *read_time(const char *value, int64_t *time)
{
    double ms;
    if (!ev_parse_duration(ev_str(value), &ms) || !(ms >= 0 && ms <= (double)EV_MAX_TIME) ||
        ms != floor(ms))
        return "a whole number of milliseconds up to 1e12, such as 5ms or 2s";
    *time = (int64_t)ms;
    return NULL;
}

static const char *set_jitter(EvOptions *options, const char *value)
{
    options->overrides.has_jitter = true;
    return read_time(value, &options->overrides.jitter);
}

static const char *set_late(EvOptions *options, const char *value)
{
    options->overrides.has_late = true;
    return read_time(value, &options->overrides.late);
}

static const char *set_until(EvOptions *options, const char *value)
{
    options->overrides.has_until = true;
    return read_time(value, &options->overrides.until);
}

static const char *set_schedule(EvOptions *options, const char *value)
{
    options->schedule = value;
    return NULL;
}

static const char *read_count(const char *value, uint64_t *count)
{
    char *end;
    double number = strtod(value, &end);
    if (!isdigit((unsigned char)*value) || *end != '\0' || number != floor(number) || number > 1e18)
        return "a whole number";
    *count = (uint64_t)number;
    return NULL;
}

static const char *set_max_steps(EvOptions *options, const char *value)
{
    return read_count(value, &options->max_steps);
}
static const char *set_max_states(EvOptions *options, const char *value)
{
    return read_count(value, &options->max_states);
}

static const char *set_max_memory(EvOptions *options, const char *value)
{
    static const char wanted[] = "a size such as 512M or 4GiB";
    char *unit;
    double size = strtod(value, &unit);
    unit += *unit == ' ';
    const char *prefixes = "kmgt",
               *prefix = *unit != '\0' ? strchr(prefixes, tolower((unsigned char)*unit)) : NULL;
    if (prefix != NULL) {
        size = ldexp(size, 10 * (int)(prefix - prefixes + 1));
        unit += tolower((unsigned char)unit[1]) == 'i' ? 2 : 1;
    }
    if (!isdigit((unsigned char)*value) || (*unit != '\0' && strcasecmp(unit, "b") != 0) ||
        size > 1e18)
        return wanted;
    options->max_memory = size > 0 ? (size_t)size : (size_t)1e18;
    return NULL;
}

static const char *set_timeout(EvOptions *options, const char *value)
{
    double time;
    if (!ev_parse_duration(ev_str(value), &time) || !(time >= 0))
        return "a time such as 30s or 500ms";
    bool has_unit = isalpha((unsigned char)value[strlen(value) - 1]);
    options->deadline = time > 0 ? ev_wall_seconds() + (has_unit ? time / 1000 : time) : 0;
    return NULL;
}

static bool has_format(const EvCommand *command, const char *name)
{
    for (const char *at = command->formats; *at != '\0'; at += *at == '|') {
        EvStr format = {at, strcspn(at, "|")};
        if (ev_str_is(format, name))
            return true;
        at += format.size;
    }
    return false;
}

static const char *set_format(EvOptions *options, const char *value)
{
    options->format = value;
    return has_format(options->command, value) ? NULL : options->command->formats;
}

static const char *set_output(EvOptions *options, const char *value)
{
    options->output = value;
    return *value != '\0' ? NULL : "a file name";
}

static const char *set_jobs(EvOptions *options, const char *value)
{
    uint64_t jobs;
    if (read_count(value, &jobs) != NULL || jobs == 0)
        return "a whole number from 1";
    options->jobs = jobs < MOST_JOBS ? (int)jobs : MOST_JOBS;
    return NULL;
}

static const char *set_margin(EvOptions *options, const char *value)
{
    (void)value;
    options->margin = true;
    return NULL;
}

static const char *set_strict(EvOptions *options, const char *value)
{
    (void)value;
    options->strict = true;
    return NULL;
}

static const char *set_keep_going(EvOptions *options, const char *value)
{
    (void)value;
    options->keeps_going = true;
    return NULL;
}

static const char *set_allow_addons(EvOptions *options, const char *value)
{
    (void)value;
    options->allows_addons = true;
    return NULL;
}

static const char *set_paints(EvOptions *options, const char *value)
{
    (void)value;
    options->paints = true;
    return NULL;
}

static const char *set_faults(EvOptions *options, const char *value)
{
    uint64_t faults;
    if (read_count(value, &faults) != NULL || faults > EV_MAX_FAULTS)
        return "a whole number up to 1000000";
    options->overrides.has_faults = true;
    options->overrides.faults = (uint32_t)faults;
    return NULL;
}

static const char *set_runs(EvOptions *options, const char *value)
{
    return read_count(value, &options->runs) != NULL || options->runs == 0 ? "a whole number from 1"
                                                                           : NULL;
}

static const char *set_seed(EvOptions *options, const char *value)
{
    return read_count(value, &options->seed);
}

static const char *set_runtime(EvOptions *options, const char *value)
{
    options->runtime = strcmp(value, "node") == 0      ? EV_RUNTIME_NODE
                       : strcmp(value, "quickjs") == 0 ? EV_RUNTIME_QUICKJS
                                                       : EV_RUNTIME_USUAL;
    return options->runtime != EV_RUNTIME_USUAL ? NULL : "quickjs or node";
}

static const char *set_ignore(EvOptions *options, const char *value)
{
    EV_PUSH(options->ignored, value);
    return NULL;
}

static const char *set_strip(EvOptions *options, const char *value)
{
    EV_PUSH(options->stripped, value);
    return NULL;
}

static const char *set_help(EvOptions *options, const char *value)
{
    (void)value;
    options->help = true;
    return NULL;
}

static const Option table[] = {
    {"--format", NULL, "FORMAT", EV_TAKES_FORMAT, set_format, ""},
    {"--output", "-o", "FILE", EV_TAKES_OUTPUT, set_output,
     "write to FILE; its extension picks the format"},
    {"--jobs", "-j", "N", EV_TAKES_JOBS, set_jobs, "use N cores (default 1)"},
    {"--margin", NULL, NULL, EV_TAKES_VERDICT, set_margin,
     "find the smallest stall that would break each claim"},
    {"--strict", NULL, NULL, EV_TAKES_VERDICT, set_strict, "make warnings fail"},
    {"--keep-going", NULL, NULL, EV_TAKES_VERDICT, set_keep_going,
     "settle every claim, even after one has failed"},
    {"--runs", NULL, "N", EV_TAKES_SAMPLES, set_runs, "only sample N runs, which proves nothing"},
    {"--seed", NULL, "N", EV_TAKES_SAMPLES, set_seed, "sample other runs (default 0)"},
    {"--paints", NULL, NULL, EV_TAKES_PAINTS, set_paints,
     "tell outcomes apart by what a page shows too"},
    {"--ignore", NULL, "PATTERN", EV_TAKES_LOG, set_ignore,
     "leave out the lines of the log that match"},
    {"--strip", NULL, "PATTERN", EV_TAKES_LOG, set_strip,
     "take what matches off the start of each line"},
    {"--host", NULL, "HOST", 0, set_host, ", in place of `host`"},
    {"--module", NULL, NULL, 0, set_module, "treat the script as an ES module"},
    {"--jitter", NULL, "TIME", EV_TAKES_TIMES, set_jitter,
     "how far the thread may fall behind (default 1ms)"},
    {"--late", NULL, "TIME", EV_TAKES_TIMES, set_late,
     "on real Node, how late events may be (default 800ms)"},
    {"--until", NULL, "TIME", EV_TAKES_TIMES, set_until, "end the run at this virtual time"},
    {"--faults", NULL, "N", EV_TAKES_TIMES, set_faults,
     "let up to N requests of a run fail (default 0)"},
    {"--runtime", NULL, "NAME", EV_TAKES_TIMES, set_runtime, "quickjs or node: what runs a script"},
    {"--allow-addons", NULL, NULL, EV_TAKES_TIMES, set_allow_addons,
     "on real Node, let native code run, and write real files"},
    {"--schedule", NULL, "WORD", EV_TAKES_SCHEDULE, set_schedule,
     "follow a schedule that a search printed"},
    {"--max-steps", NULL, "N", EV_TAKES_TIMES, set_max_steps,
     "callbacks and loop passes in a run (default 1000000)"},
    {"--max-states", NULL, "N", EV_TAKES_TIMES, set_max_states,
     "states in a search (default 10000000)"},
    {"--max-memory", NULL, "SIZE", EV_TAKES_TIMES, set_max_memory,
     "memory for a run or a search (default 2GiB)"},
    {"--timeout", NULL, "TIME", EV_TAKES_TIMES, set_timeout,
     "stop after this much real time; a bare number is seconds"},
    {"--help", "-h", NULL, 0, set_help, "show this help"},
};

static bool is_taken(const EvCommand *command, const Option *option)
{
    if (command->most_operands == 0 && (option->set == set_host || option->set == set_module))
        return false; /* They are about a scenario. */
    return (command->takes & option->needs) == option->needs;
}

void ev_options_describe(const EvCommand *command, FILE *out)
{
    for (const Option *option = table; option < table + EV_COUNT(table); option++) {
        if (!is_taken(command, option))
            continue;
        int width = fprintf(out, "  %2s%s %s %s", option->letter != NULL ? option->letter : "",
                            option->letter != NULL ? "," : " ", option->name,
                            option->value != NULL ? option->value : "");
        EvBuffer values = {0};
        if (option->set == set_host)
            ev_append_hosts(&values, EV_ON_ALL, "or");
        else if (option->set == set_format)
            ev_append(&values, ev_str(command->formats));
        fprintf(out, "%*s%s%s\n", 26 - width, "", ev_buffer_text(&values), option->summary);
        free(values.items);
    }
    if ((command->takes & EV_TAKES_TIMES) != 0)
        fputs("\nA limit of 0 means no limit.\n", out);
}

/* Sets `value` if the word holds one too, as in --host=node or -j4. */
static const Option *find_option(const char *word, const char **value)
{
    size_t size = word[1] == '-' ? strcspn(word, "=") : 2;
    *value = word[size] != '\0' ? word + size + (word[size] == '=') : NULL;
    EvNearest nearest = {.word = {word, size}};
    for (const Option *option = table; option < table + EV_COUNT(table); option++) {
        if (ev_str_is(nearest.word, option->name) ||
            (option->letter != NULL && ev_str_is(nearest.word, option->letter)))
            return option;
        ev_nearest_offer(&nearest, ev_str(option->name));
    }
    if (nearest.best.size > 0)
        ev_complain("unknown option `%s`; did you mean `%.*s`?", word, EV_STR_ARG(nearest.best));
    else
        ev_complain("unknown option `%s`; see `evsim --help`", word);
    return NULL;
}

/* Reads the option that starts at *words, and leaves *words at its last word. */
static bool read_option(EvOptions *options, char ***words)
{
    const char *value;
    const Option *option = find_option(**words, &value);
    if (option == NULL)
        return false;
    if (option->value != NULL && value == NULL && (*words)[1] != NULL)
        value = *++*words;
    const char *wanted;
    if (!is_taken(options->command, option))
        ev_complain("`%s` does not take %s; see `evsim %s --help`", options->command->name,
                    option->name, options->command->name);
    else if ((option->value != NULL) != (value != NULL))
        ev_complain("%s %s", option->name, value != NULL ? "takes no value" : "needs a value");
    else if ((wanted = option->set(options, value)) != NULL)
        ev_complain("%s needs %s, not `%s`", option->name, wanted, value);
    else
        return true;
    return false;
}

static const char *format_by_extension(const EvOptions *options)
{
    const char *dot = strrchr(options->output, '.');
    if (dot == NULL)
        return NULL;
    if (has_format(options->command, dot + 1))
        return dot + 1;
    if (strcasecmp(dot, ".xml") == 0 && has_format(options->command, "junit"))
        return "junit";
    for (const EvFormat *format = ev_formats; format->name != NULL; format++) {
        for (size_t i = 0; i < EV_COUNT(format->extensions); i++) {
            if (format->extensions[i] != NULL && strcasecmp(dot, format->extensions[i]) == 0 &&
                has_format(options->command, format->name))
                return format->name;
        }
    }
    return NULL;
}

bool ev_format_is(const EvOptions *options, const char *name)
{
    const char *formats = options->command->formats;
    return ev_str_is(options->format != NULL ? ev_str(options->format)
                                             : (EvStr){formats, strcspn(formats, "|")},
                     name);
}

bool ev_options_parse(EvOptions *options, char **words)
{
    options->max_steps = EV_DEFAULT_MAX_STEPS;
    options->max_states = DEFAULT_MAX_STATES;
    options->max_memory = EV_DEFAULT_MAX_MEMORY;
    options->jobs = 1;
    for (bool takes_options = true; *words != NULL; words++) {
        if (!takes_options || (*words)[0] != '-' || (*words)[1] == '\0')
            EV_PUSH(options->operands, *words);
        else if (strcmp(*words, "--") == 0)
            takes_options = false;
        else if (!read_option(options, &words))
            return false;
    }
    if (options->format == NULL && options->output != NULL)
        options->format = format_by_extension(options);
    if (options->output != NULL && strcmp(options->output, "-") != 0)
        ev_guard_watch(&options->guard, options->output);
    options->overrides.guard = &options->guard;
    for (size_t i = 0; i < options->operands.count; i++)
        ev_guard_note(&options->guard, options->operands.items[i]);
    return true;
}
