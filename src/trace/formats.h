/* formats.h: the function that opens each row of ev_formats. */
#ifndef EV_TRACE_FORMATS_H
#define EV_TRACE_FORMATS_H

#include "trace/report.h"

EvReport *ev_text_open(const EvReportSetup *setup);
EvReport *ev_jsonl_open(const EvReportSetup *setup);
EvReport *ev_perfetto_open(const EvReportSetup *setup);
EvReport *ev_mermaid_open(const EvReportSetup *setup);
EvReport *ev_svg_open(const EvReportSetup *setup);
EvReport *ev_html_open(const EvReportSetup *setup);

/* The file that the user named. */
const char *ev_report_path(const EvReportSetup *setup);

#endif
