/* svg.c: the timeline as a picture, with a lane for each thread. Within a lane, from the top: the
 * marks of long tasks, the callbacks by depth, and what was printed or painted. It has a background
 * of its own and needs no style sheet, so that it looks the same on any page or slide. */
#include "trace/formats.h"
#include "trace/phrases.h"
#include "trace/recorder.h"
#include "trace/timeline.h"

enum {
    MOST_CALLBACKS = 400,
    MOST_MOMENTS = 10000,
    /* In pixels. */
    MARGIN = 16,
    LANE_LEFT = 104,
    USUAL_WIDTH = 960,
    NARROWEST_CALLBACK = 10,
    LANES_TOP = 66,
    MARK_HEIGHT = 20,
    ROW_HEIGHT = 28,
    OUTPUT_HEIGHT = 28,
    DEEPEST_ROW = 3,
    LETTER_WIDTH = 7
};

#define INK "#1c2330"
#define FAINT_INK "#5b6575"
#define RULE "#d9dee6"
#define TASK "#bcd7ff"
#define MICROTASK "#e0ccff"
#define FRAME "#b5e8c6"
#define IDLE "#eef1f5"
#define ALARM "#c62f35"
#define LATE "#b45f06"

typedef struct {
    int top, rows;
    double latest_x; /* Of the thread's last moment so far. */
} Lane;

typedef struct {
    const EvSources *sources;
    const EvRecording *recording;
    EvTimeline timeline;
    double scale;
    int width, lanes_bottom;
    Lane *lanes;
    EvBuffer out, words;
} Svg;

static double x_of(const Svg *svg, size_t moment)
{
    return LANE_LEFT + (double)svg->timeline.positions[moment] * svg->scale;
}

static int row_of(const EvRecording *recording, const EvMoment *moment)
{
    int row = 0;
    while (moment->within != EV_NO_MOMENT && row < DEEPEST_ROW) {
        moment = &recording->moments.items[moment->within];
        row += moment->kind == EV_RECORD_BEGAN;
    }
    return row;
}

static void say(Svg *svg, const char *before, uint32_t string)
{
    ev_append(&svg->words, ev_str(before));
    ev_append_visible(&svg->words, ev_recording_string(svg->recording, string));
}

/* Writes as much of the words gathered as fits in `room`, and returns the width taken. */
static double write_words(Svg *svg, double x, int y, double room, const char *colour)
{
    EvStr words = ev_buffer_str(&svg->words);
    size_t columns = room > 0 ? (size_t)(room / LETTER_WIDTH) : 0;
    svg->words.count = 0;
    bool is_clipped = ev_str_width(words) > columns;
    if (is_clipped && columns < 4)
        return 0;
    if (is_clipped)
        words = ev_str_clip(words, 4 * columns);
    while (is_clipped && ev_str_width(words) + 2 > columns)
        words = ev_str_clip(words, words.size - 1);
    ev_appendf(&svg->out, "<text x=\"%.1f\" y=\"%d\" fill=\"%s\">", x, y, colour);
    ev_append_xml(&svg->out, words);
    ev_append(&svg->out, ev_str(is_clipped ? "…</text>\n" : "</text>\n"));
    return (double)(ev_str_width(words) + is_clipped) * LETTER_WIDTH;
}

/* Writes a box whose tooltip is the words gathered. They stay gathered. */
static void write_box(Svg *svg, double from, double to, int y, int height, const char *colour)
{
    ev_appendf(
        &svg->out,
        "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" rx=\"3\" fill=\"%s\"><title>", from,
        y, to > from + 1 ? to - from : 1, height, colour);
    ev_append_xml(&svg->out, ev_buffer_str(&svg->words));
    ev_append(&svg->out, ev_str("</title></rect>\n"));
}

static void write_callback(Svg *svg, size_t index)
{
    const EvMoment *moment = &svg->recording->moments.items[index];
    bool is_frame = moment->queue == EV_QUEUE_RENDER || moment->queue == EV_QUEUE_ANIMATION;
    const char *colour = ev_queues[moment->queue].is_micro ? MICROTASK : is_frame ? FRAME : TASK;
    double from = x_of(svg, index), to = x_of(svg, (size_t)moment->end);
    int y =
        svg->lanes[moment->thread].top + MARK_HEIGHT + row_of(svg->recording, moment) * ROW_HEIGHT;
    say(svg, "", moment->label);
    size_t label_size = svg->words.count;
    if (moment->queue != EV_QUEUE_SCRIPT)
        ev_say_place(&svg->words, svg->sources, moment->span);
    write_box(svg, from, to, y, ROW_HEIGHT - 3, colour);
    if ((double)svg->words.count * LETTER_WIDTH > to - from - 6)
        svg->words.count = label_size;
    write_words(svg, from + 5, y + 17, to - from - 6, INK);
    if (moment->amount == 0)
        return;
    ev_say_time(&svg->words, moment->amount);
    ev_append(&svg->words, ev_str(" late"));
    write_box(svg, from, to, y + ROW_HEIGHT - 6, 3, LATE);
    write_words(svg, from, y - 8, to - from, LATE);
}

static void write_idle(Svg *svg, size_t index)
{
    const EvMoment *moment = &svg->recording->moments.items[index];
    const Lane *lane = &svg->lanes[moment->thread];
    double from = lane->latest_x + 1, to = x_of(svg, index);
    ev_append(&svg->words, ev_str("idle "));
    ev_say_time(&svg->words, moment->amount);
    write_box(svg, from, to, lane->top + MARK_HEIGHT, ROW_HEIGHT - 3, IDLE);
    if ((double)svg->words.count * LETTER_WIDTH > to - from - 6)
        svg->words.count = 4;
    write_words(svg, from + 5, lane->top + MARK_HEIGHT + 17, to - from - 6, FAINT_INK);
}

static bool is_output(const EvMoment *moment)
{
    return moment->kind == EV_RECORD_LOGGED || moment->kind == EV_RECORD_PAINTED ||
           moment->kind == EV_RECORD_THREW;
}

static void write_output(Svg *svg, size_t index)
{
    const EvRecording *recording = svg->recording;
    const EvMoment *moment = &recording->moments.items[index];
    const Lane *lane = &svg->lanes[moment->thread];
    double x = x_of(svg, index), next_x = svg->width;
    for (size_t i = recording->moments.count - 1; i > index; i--)
        if (is_output(&recording->moments.items[i]) &&
            recording->moments.items[i].thread == moment->thread)
            next_x = x_of(svg, i);
    const char *colour = moment->kind == EV_RECORD_LOGGED  ? INK
                         : moment->kind == EV_RECORD_THREW ? ALARM
                                                           : "#1a7a42";
    int y = lane->top + MARK_HEIGHT + lane->rows * ROW_HEIGHT;
    say(svg, moment->kind == EV_RECORD_PAINTED ? "paint " : "", moment->text);
    write_box(svg, x - 1, x + 1, y, 17, colour);
    write_words(svg, x + 4, y + 14, next_x - x - 6, colour);
}

static void write_long_turns(Svg *svg)
{
    for (size_t i = 0; i < svg->recording->long_turns.count; i++) {
        EvLongTurn turn = svg->recording->long_turns.items[i];
        double from = x_of(svg, (size_t)turn.first), to = x_of(svg, (size_t)turn.last);
        const EvMoment *first = &svg->recording->moments.items[turn.first];
        int y = svg->lanes[first->thread].top + MARK_HEIGHT;
        ev_append(&svg->words,
                  ev_str(turn.length_us < 0 ? "long task, never ends" : "long task, "));
        if (turn.length_us >= 0)
            ev_say_time(&svg->words, turn.length_us);
        write_box(svg, from, to, y - 5, 3, ALARM);
        /* A late timer's label comes first. */
        from += first->amount > 0 ? 16 * LETTER_WIDTH : 0;
        write_words(svg, from, y - 8, to - from, ALARM);
    }
}

static void write_axis(Svg *svg)
{
    const EvRecording *recording = svg->recording;
    size_t count = recording->moments.count - recording->is_cut;
    double free_from = 0;
    for (int64_t shown_us = -1;;) {
        /* The next label goes at the first position of the earliest time that has room. */
        size_t next = count;
        for (size_t i = 0; i < count; i++) {
            const EvMoment *moment = &recording->moments.items[i];
            if (moment->time_us > shown_us && (next == count || x_of(svg, i) < x_of(svg, next)))
                next = i;
        }
        if (next == count)
            return;
        shown_us = recording->moments.items[next].time_us;
        double x = x_of(svg, next);
        if (x < free_from)
            continue;
        ev_appendf(&svg->out, "<path d=\"M%.1f %dV%d\" stroke=\"" RULE "\"/>\n", x, LANES_TOP - 18,
                   svg->lanes_bottom);
        ev_say_time(&svg->words, shown_us);
        double width = (double)svg->words.count * LETTER_WIDTH;
        double left = x + 4 + width < svg->width ? x + 4 : x - 4 - width;
        free_from = left + write_words(svg, left, LANES_TOP - 7, width, FAINT_INK) + 12;
    }
}

static void write_folds(Svg *svg)
{
    for (size_t i = 0; i < svg->timeline.folds.count; i++) {
        EvFold fold = svg->timeline.folds.items[i];
        double x = LANE_LEFT + (double)(fold.from + fold.to) / 2 * svg->scale;
        ev_appendf(&svg->out,
                   "<path d=\"M%.1f %dl4 -10m1 10l4 -10\" stroke=\"" FAINT_INK
                   "\"><title>folded idle time</title></path>\n",
                   x - 4.5, LANES_TOP + 5);
    }
}

static void write_legend(Svg *svg)
{
    static const struct {
        const char *name, *colour;
    } keys[] = {{"task", TASK},       {"microtask", MICROTASK},
                {"frame", FRAME},     {"idle; // is a fold", IDLE},
                {"long task", ALARM}, {"late timer", LATE}};
    double x = LANE_LEFT;
    int y = svg->lanes_bottom + 14;
    for (size_t i = 0; i < EV_COUNT(keys); i++) {
        ev_append(&svg->words, ev_str(keys[i].name));
        write_box(svg, x, x + 12, y, 12, keys[i].colour);
        x += 34 + write_words(svg, x + 17, y + 10, USUAL_WIDTH, FAINT_INK);
    }
}

static void place_lanes(Svg *svg)
{
    const EvRecording *recording = svg->recording;
    svg->lanes = ev_alloc(recording->threads.count * sizeof *svg->lanes);
    for (size_t i = 0; i < recording->moments.count; i++) {
        const EvMoment *moment = &recording->moments.items[i];
        Lane *lane = &svg->lanes[moment->thread];
        if (moment->kind == EV_RECORD_BEGAN)
            lane->rows = (int)ev_max(lane->rows, row_of(recording, moment) + 1);
    }
    svg->lanes_bottom = LANES_TOP;
    for (size_t i = 0; i < recording->threads.count; i++) {
        Lane *lane = &svg->lanes[i];
        *lane = (Lane){
            .top = svg->lanes_bottom, .rows = (int)ev_max(lane->rows, 1), .latest_x = LANE_LEFT};
        svg->lanes_bottom += MARK_HEIGHT + lane->rows * ROW_HEIGHT + OUTPUT_HEIGHT;
    }
}

static void write_head(Svg *svg, const EvReportSetup *setup)
{
    int height = svg->lanes_bottom + 42;
    ev_appendf(&svg->out,
               "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%d\" height=\"%d\" "
               "viewBox=\"0 0 %d %d\" "
               "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\">\n<title>",
               svg->width, height, svg->width, height);
    ev_append_visible(&svg->words, ev_str(ev_report_path(setup)));
    ev_appendf(&svg->words, " on %s", ev_host_name(setup->host));
    say(svg, ", ", EV_LAST(svg->recording->moments).text);
    if (svg->recording->is_cut) {
        ev_append(&svg->words, ev_str(". "));
        ev_say_cut(&svg->words, svg->recording);
    }
    ev_append_xml(&svg->out, ev_buffer_str(&svg->words));
    ev_appendf(&svg->out, "</title>\n<rect width=\"%d\" height=\"%d\" rx=\"8\" fill=\"#fff\"/>\n",
               svg->width, height);
    write_words(svg, MARGIN, 27, 1.15 * svg->width, INK);
    for (uint32_t thread = 0; thread < svg->recording->threads.count; thread++) {
        int top = svg->lanes[thread].top;
        ev_appendf(&svg->out, "<path d=\"M%d %dH%d\" stroke=\"" RULE "\"/>\n", MARGIN, top,
                   svg->width - MARGIN);
        ev_say_thread(&svg->words, thread);
        write_words(svg, MARGIN, top + MARK_HEIGHT + 17, LANE_LEFT - MARGIN, INK);
    }
}

static void draw(const EvReportSetup *setup, const EvRecording *recording)
{
    Svg svg = {.sources = &setup->world->sources,
               .recording = recording,
               .timeline = ev_timeline_make(recording)};
    int64_t room = ev_max(USUAL_WIDTH - LANE_LEFT - MARGIN,
                          svg.timeline.width * NARROWEST_CALLBACK / EV_CALLBACK_WIDTH);
    svg.scale = (double)room / (double)ev_max(svg.timeline.width, 1);
    svg.width = (int)room + LANE_LEFT + MARGIN;
    place_lanes(&svg);
    write_head(&svg, setup);
    write_axis(&svg);
    for (size_t i = 0; i < recording->moments.count; i++) {
        const EvMoment *moment = &recording->moments.items[i];
        if (moment->kind == EV_RECORD_BEGAN)
            write_callback(&svg, i);
        else if (moment->kind == EV_RECORD_WAITED)
            write_idle(&svg, i);
        else if (is_output(moment))
            write_output(&svg, i);
        svg.lanes[moment->thread].latest_x = x_of(&svg, i);
    }
    write_long_turns(&svg);
    write_folds(&svg);
    write_legend(&svg);
    ev_append(&svg.out, ev_str("</svg>\n"));
    fwrite(svg.out.items, 1, svg.out.count, setup->out);
    ev_timeline_free(&svg.timeline);
    free(svg.lanes);
    free(svg.out.items);
    free(svg.words.items);
}

EvReport *ev_svg_open(const EvReportSetup *setup)
{
    return ev_recorder_open(setup, (EvRecordingLimits){MOST_CALLBACKS, MOST_MOMENTS}, draw);
}
