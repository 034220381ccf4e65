AM_CPPFLAGS = -D_POSIX_C_SOURCE=200809L -D_XOPEN_SOURCE=700 \
	-Isrc -I$(srcdir)/src -Igrammar -I$(srcdir)/grammar $(QUICKJS_CPPFLAGS)
LANGUAGE_FLAGS = -std=c11 -Wall -Wextra -fno-strict-aliasing
AM_CFLAGS = $(LANGUAGE_FLAGS) $(LTO_FLAGS)
AM_YFLAGS = -d -Wall -Wno-yacc -Werror
AM_DISTCHECK_CONFIGURE_FLAGS = --with-quickjs='$(QUICKJS_PREFIX)'
LDADD = libevsim.a $(QUICKJS_LIBS)

# ---- The library: everything but the command line ----

noinst_LIBRARIES = libevsim.a

libevsim_a_SOURCES = \
	src/base/alloc.c \
	src/base/alloc.h \
	src/base/diag.c \
	src/base/diag.h \
	src/base/hash.c \
	src/base/hash.h \
	src/base/names.c \
	src/base/names.h \
	src/base/source.c \
	src/base/source.h \
	src/base/text.c \
	src/base/text.h

libevsim_a_SOURCES += \
	grammar/parser.y \
	grammar/scanner.l \
	src/lang/arguments.c \
	src/lang/ast.c \
	src/lang/ast.h \
	src/lang/atoms.c \
	src/lang/atoms.h \
	src/lang/brackets.c \
	src/lang/builtins.c \
	src/lang/builtins.h \
	src/lang/calls.c \
	src/lang/claims.c \
	src/lang/directives.c \
	src/lang/emit.c \
	src/lang/emit.h \
	src/lang/front.h \
	src/lang/generate.c \
	src/lang/hosts.c \
	src/lang/hosts.h \
	src/lang/layout.c \
	src/lang/numbers.c \
	src/lang/numbers.h \
	src/lang/pasted.c \
	src/lang/pasted.h \
	src/lang/program.h \
	src/lang/resolve.c \
	src/lang/resolver.h \
	src/lang/scan.c \
	src/lang/scan.h \
	src/lang/scenario.c \
	src/lang/scenario.h \
	src/lang/scopes.c \
	src/lang/syntax.c \
	src/lang/syntax.h \
	src/lang/tokens.h \
	src/lang/typos.c

libevsim_a_SOURCES += \
	src/sim/agenda.c \
	src/sim/agenda.h \
	src/sim/choice.c \
	src/sim/choice.h \
	src/sim/clock.c \
	src/sim/clock.h \
	src/sim/guest.h \
	src/sim/heap.c \
	src/sim/heap.h \
	src/sim/journal.c \
	src/sim/journal.h \
	src/sim/sim.c \
	src/sim/sim.h \
	src/sim/snapshot.c \
	src/sim/snapshot.h \
	src/sim/time.h \
	src/sim/trace.c \
	src/sim/trace.h \
	src/sim/zone.c \
	src/sim/zone.h

libevsim_a_SOURCES += \
	src/host/browser.c \
	src/host/browser.h \
	src/host/browser_loop.h \
	src/host/browser_pick.c \
	src/host/browser_scheduler.c \
	src/host/browser_timers.c \
	src/host/events.c \
	src/host/events.h \
	src/host/loop.c \
	src/host/loop.h \
	src/host/node.c \
	src/host/node.h \
	src/host/node_drain.c \
	src/host/node_loop.h \
	src/host/node_timers.c \
	src/host/page.c \
	src/host/page.h \
	src/host/ports.c \
	src/host/ports.h \
	src/host/run.c \
	src/host/run.h \
	src/host/task.h

libevsim_a_SOURCES += \
	src/vm/combinators.c \
	src/vm/convert.c \
	src/vm/interpreter.c \
	src/vm/machine.h \
	src/vm/natives.c \
	src/vm/natives.h \
	src/vm/natives_browser.c \
	src/vm/natives_node.c \
	src/vm/operators.c \
	src/vm/promise.c \
	src/vm/promise.h \
	src/vm/value.h \
	src/vm/values.c \
	src/vm/vm.c \
	src/vm/vm.h

libevsim_a_SOURCES += \
	src/search/account.c \
	src/search/account.h \
	src/search/claims.c \
	src/search/claims.h \
	src/search/guide.c \
	src/search/guide.h \
	src/search/judge.c \
	src/search/judge.h \
	src/search/match.c \
	src/search/match.h \
	src/search/outcomes.c \
	src/search/outcomes.h \
	src/search/path.c \
	src/search/path.h \
	src/search/schedule.c \
	src/search/schedule.h \
	src/search/search.c \
	src/search/search.h \
	src/search/solve.c \
	src/search/solve.h \
	src/search/stall.c \
	src/search/stall.h \
	src/search/visited.c \
	src/search/visited.h \
	src/search/witness.c \
	src/search/witness.h

libevsim_a_SOURCES += \
	src/report/causes.c \
	src/report/causes.h \
	src/report/chain.c \
	src/report/chain.h \
	src/report/checklist.h \
	src/report/checklist_junit.c \
	src/report/checklist_tap.c \
	src/report/checklist_text.c \
	src/report/comparison.c \
	src/report/comparison.h \
	src/report/diagnosis.c \
	src/report/diagnosis.h \
	src/report/exploration.c \
	src/report/exploration.h \
	src/report/findings.c \
	src/report/findings.h \
	src/report/formats.c \
	src/report/formats.h \
	src/report/html.c \
	src/report/html.h \
	src/report/json.c \
	src/report/json.h \
	src/report/jsonl.c \
	src/report/ledger.c \
	src/report/ledger.h \
	src/report/listing.c \
	src/report/listing.h \
	src/report/mermaid.c \
	src/report/perfetto.c \
	src/report/phrases.c \
	src/report/phrases.h \
	src/report/recorder.c \
	src/report/recorder.h \
	src/report/recording.c \
	src/report/recording.h \
	src/report/report.h \
	src/report/retell.c \
	src/report/retell.h \
	src/report/rules.c \
	src/report/rules.h \
	src/report/svg.c \
	src/report/text.c \
	src/report/timeline.c \
	src/report/timeline.h

libevsim_a_SOURCES += \
	src/js/js.h \
	src/js/suffix.c

libevsim_a_SOURCES += \
	src/export/calls.c \
	src/export/export.c \
	src/export/export.h \
	src/export/expressions.c \
	src/export/pacing.c \
	src/export/pacing.h \
	src/export/snippets.c \
	src/export/snippets.h \
	src/export/statements.c \
	src/export/survey.c \
	src/export/survey.h \
	src/export/writer.h

if HAVE_QUICKJS
libevsim_a_SOURCES += \
	src/js/engine.h \
	src/js/files.c \
	src/js/guest.c \
	src/js/hints.c \
	src/js/hints.h \
	src/js/jobs.c \
	src/js/memory.c \
	src/js/memory.h \
	src/js/modules.c \
	src/js/natives_events.c \
	src/js/natives_tasks.c \
	src/js/natives_world.c \
	src/js/peek.c \
	src/js/peek.h \
	src/js/places.c \
	src/js/prepare.c \
	src/js/source.c \
	src/js/source.h \
	src/js/units.c \
	src/js/units.h \
	src/js/values.c
else
libevsim_a_SOURCES += src/js/absent.c
endif

# ---- The program ----

bin_PROGRAMS = evsim

evsim_SOURCES = \
	src/cli/check.c \
	src/cli/cli.h \
	src/cli/compare.c \
	src/cli/compile.c \
	src/cli/explore.c \
	src/cli/export.c \
	src/cli/load.c \
	src/cli/main.c \
	src/cli/match.c \
	src/cli/options.c \
	src/cli/output.c \
	src/cli/plan.c \
	src/cli/run.c \
	src/cli/searching.c \
	src/cli/terminal.c \
	src/cli/trace.c \
	src/cli/walk.c \
	src/cli/why.c

# ---- Generated sources ----

# Files that are compiled into the program. Listing src/viewer/page.html here makes
# src/viewer/page.html.inc, which holds its bytes and then a NUL, for use like this:
#
#     static const char page[] = {
#     #include "viewer/page.html.inc"
#     };
EMBEDDED = $(RUNTIME)
EMBEDDED += \
	src/export/js/browser-pace.js \
	src/export/js/browser.js \
	src/export/js/node-pace.js \
	src/export/js/node.js \
	src/export/js/shared.js
EMBEDDED += \
	src/viewer/controls.css \
	src/viewer/dom.js \
	src/viewer/main.js \
	src/viewer/narrow.css \
	src/viewer/page.css \
	src/viewer/page.html \
	src/viewer/panels.css \
	src/viewer/panels.js \
	src/viewer/run.js \
	src/viewer/source.js \
	src/viewer/timeline.js \
	src/viewer/words.js

# What scripts see as their globals and builtin modules.
RUNTIME = \
	src/js/runtime/abort.js \
	src/js/runtime/assert.js \
	src/js/runtime/boot.js \
	src/js/runtime/buffer.js \
	src/js/runtime/builtins.js \
	src/js/runtime/clock.js \
	src/js/runtime/clone.js \
	src/js/runtime/console.js \
	src/js/runtime/emitter.js \
	src/js/runtime/equal.js \
	src/js/runtime/errors.js \
	src/js/runtime/events.js \
	src/js/runtime/fetch.js \
	src/js/runtime/format.js \
	src/js/runtime/frames.js \
	src/js/runtime/fs.js \
	src/js/runtime/globals.js \
	src/js/runtime/imports.js \
	src/js/runtime/inspect.js \
	src/js/runtime/language.js \
	src/js/runtime/layout.js \
	src/js/runtime/loops.js \
	src/js/runtime/modules.js \
	src/js/runtime/observers.js \
	src/js/runtime/page.js \
	src/js/runtime/path.js \
	src/js/runtime/ports.js \
	src/js/runtime/process.js \
	src/js/runtime/resolve.js \
	src/js/runtime/scheduler.js \
	src/js/runtime/timers-promises.js \
	src/js/runtime/timers.js \
	src/js/runtime/tokens.js \
	src/js/runtime/unmodelled.js \
	src/js/runtime/util.js \
	src/js/runtime/window.js

EMBEDDED_INCLUDES = $(EMBEDDED:=.inc)

$(EMBEDDED_INCLUDES): $(EMBEDDED)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && file=$@ && \
	od -An -v -to1 "$(srcdir)/$${file%.inc}" >$@.tmp && \
	{ sed "s/ *\([0-7][0-7]*\) */'\\\\\1',/g" $@.tmp && echo 0; } >$@ && rm $@.tmp

src/js/runtime.inc: Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && for file in $(RUNTIME); do \
		printf '{"%s", (const char[]){\n#include "%s.inc"\n}},\n' \
			"$$(basename $$file .js)" "$${file#src/}"; \
	done >$@

BUILT_SOURCES = grammar/parser.h src/js/runtime.inc $(EMBEDDED_INCLUDES)

CLEANFILES = src/js/runtime.inc $(EMBEDDED_INCLUDES)

# ---- What is installed beside the program ----

dist_man1_MANS = man/evsim.1
dist_man5_MANS = man/evl.5

bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
fishcompletiondir = $(datadir)/fish/vendor_completions.d

bashcompletion_DATA = contrib/completions/evsim
zshcompletion_DATA = contrib/completions/_evsim
fishcompletion_DATA = contrib/completions/evsim.fish

vimdir = $(datadir)/vim/vimfiles
vimftdetectdir = $(vimdir)/ftdetect
vimftplugindir = $(vimdir)/ftplugin
vimsyntaxdir = $(vimdir)/syntax
textmatedir = $(pkgdatadir)/textmate

vimftdetect_DATA = contrib/vim/ftdetect/evl.vim
vimftplugin_DATA = contrib/vim/ftplugin/evl.vim
vimsyntax_DATA = contrib/vim/syntax/evl.vim
textmate_DATA = contrib/textmate/evl.tmLanguage.json contrib/textmate/package.json

# The examples keep their folders.
install-data-local:
	$(AM_V_at)(cd $(srcdir) && find examples -type f) | while read -r file; do \
		$(MKDIR_P) "$(DESTDIR)$(pkgdatadir)/$${file%/*}" && \
		$(INSTALL_DATA) "$(srcdir)/$$file" "$(DESTDIR)$(pkgdatadir)/$$file" || exit; \
	done

uninstall-local:
	rm -rf "$(DESTDIR)$(pkgdatadir)/examples"

# ---- The tarball ----

EXTRA_DIST = $(EMBEDDED) .clang-format .clang-tidy .prettierignore .prettierrc.json \
	bench contrib dev docs eslint.config.js \
	examples package-lock.json package.json tests tools tsconfig.json \
	src/export/js/given.d.ts src/js/runtime/host.d.ts src/js/runtime/tsconfig.json \
	src/viewer/tsconfig.json

# Whole folders were copied, and with them whatever was built there.
dist-hook:
	chmod -R u+w $(distdir)
	cd $(distdir) && rm -rf tests/*/.deps tests/*/.dirstamp tests/*/*.o $(check_PROGRAMS) $(EXTRA_PROGRAMS)

# ---- Tests ----

check_PROGRAMS = tests/fuzz/replay tests/oracle/oracle
if HAVE_CHECK
check_PROGRAMS += tests/unit/unit
endif
EXTRA_PROGRAMS = tests/fuzz/fuzzer

tests_oracle_oracle_SOURCES = tests/oracle/generate.c tests/oracle/generate.h tests/oracle/oracle.c

FUZZ_TARGETS = \
	tests/fuzz/front.c \
	tests/fuzz/fuzz.c \
	tests/fuzz/fuzz.h \
	tests/fuzz/readers.c \
	tests/fuzz/run.c \
	tests/fuzz/search.c
tests_fuzz_replay_SOURCES = $(FUZZ_TARGETS) tests/fuzz/replay.c
tests_fuzz_fuzzer_SOURCES = $(FUZZ_TARGETS)
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer

tests_unit_unit_SOURCES = \
	tests/unit/containers.c \
	tests/unit/diag.c \
	tests/unit/front.c \
	tests/unit/main.c \
	tests/unit/text.c \
	tests/unit/unit.h
tests_unit_unit_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
tests_unit_unit_LDADD = $(LDADD) $(CHECK_LIBS)

# Suites in tests/*.sh and tests/*.test.js are found without being listed.
check-local: test-programs
	$(AM_V_at)bash $(srcdir)/tests/harness/run.sh . $(SUITES)

test-programs: $(check_PROGRAMS)

lint-flags:
	@printf '%s\n' $(DEFS) $(AM_CPPFLAGS) $(CPPFLAGS) $(LANGUAGE_FLAGS)

.PHONY: test-programs lint-flags

clean-local:
	rm -rf test-logs
