/* scan.h: what the rules of grammar/scanner.l do. Each function acts on the text just matched. */
#ifndef EV_LANG_SCAN_H
#define EV_LANG_SCAN_H

#include "guest/evl/lang/tokens.h"

/* A string that has begun and not ended. Several are open where a `${ }` holds another. */
typedef struct {
    char quote;
    EvSpan opening;
    size_t first_token;
    size_t open_braces; /* Inside its current `${ }`. */
} EvOpenString;

typedef struct {
    EvFront *front;
    EvSpan span; /* The text just matched. */
    bool at_line_start;

    EV_VEC(EvOpenString) open;
    EvBuffer text;          /* The piece of string being read, decoded. */
    uint32_t text_start;    /* Its quote, or the `}` before it. */
    int32_t surrogate;      /* The last high surrogate that was written as an escape, */
    uint32_t surrogate_end; /* and where it ended. */
} EvScan;

void ev_scan_token(EvScan *scan, int kind, uint32_t value);
void ev_scan_name(EvScan *scan);
void ev_scan_number(EvScan *scan);
void ev_scan_line_end(EvScan *scan);
void ev_scan_open_brace(EvScan *scan);
/* Returns whether it ends a `${ }`, so that the string goes on. */
bool ev_scan_close_brace(EvScan *scan);

void ev_scan_open_string(EvScan *scan, char quote);
/* Returns whether the string is over. */
bool ev_scan_quote_or_line_end(EvScan *scan, char character);
void ev_scan_open_hole(EvScan *scan);
void ev_scan_escape(EvScan *scan, char letter);
void ev_scan_code_point(EvScan *scan, const char *hex_digits);

void ev_scan_bad_escape(EvScan *scan);
void ev_scan_curly_quotes(EvScan *scan);
void ev_scan_stray_character(EvScan *scan);
/* Reports what came along when the text was copied. */
void ev_scan_debris(EvScan *scan, const char *what);
void ev_scan_endless_comment(EvScan *scan);
void ev_scan_end_of_text(EvScan *scan, bool in_string);

/* Adds the last token, and releases `scan`. */
void ev_scan_finish(EvScan *scan);

#endif
