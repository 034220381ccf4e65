# Reads the TAP that one suite printed. Prints its failures, its skips and a line of totals, and
# writes "PASSED FAILED SKIPPED" to the file `totals`. Takes `suite`, `status` and `seconds` too.

function note(text) { report = report text "\n" }

{ tail[NR % 20] = $0 }

/^ *(not )?ok( |$)/ {
    showing = 0
    if ($0 !~ /^ /)
        results++
    if ($0 ~ /# *[Ss][Kk][Ii][Pp]/) {
        skipped++
        sub(/^ *(not )?ok [0-9]* *-? */, "")
        note("SKIP " suite ": " $0)
    } else if ($1 == "not") {
        failed++
        showing = 60
        sub(/^ *not ok [0-9]* *-? */, "")
        note("FAIL " suite ": " $0)
    } else {
        passed++
    }
    next
}

/^1\.\.[0-9]+/ { planned = substr($1, 4) + 0; has_plan = 1; showing = 0 }
/^ *# Subtest/ { showing = 0 }
showing > 0 { note("    " $0); showing-- }

END {
    if (status == 77 && !failed) {
        skipped++
        note("SKIP " suite ": " tail[NR % 20])
    } else if (status == 0 && !results && !has_plan) {
        passed++
    } else if (!failed && (status != 0 || !results || planned != results)) {
        failed++
        note("FAIL " suite ": exit status " status " after " (results + 0) " tests")
        for (line = (NR > 19 ? NR - 19 : 1); line <= NR; line++)
            note("    " tail[line % 20])
    }
    printf "%s%-4s %-12s %4d tests, %d s\n", report, (failed ? "FAIL" : "ok"), suite,
        passed + failed + skipped, seconds
    print passed + 0, failed + 0, skipped + 0 > totals
}
