AM_CPPFLAGS = -D_POSIX_C_SOURCE=200809L -D_XOPEN_SOURCE=700 \
	-Isrc -I$(srcdir)/src -Igrammar -I$(srcdir)/grammar $(QUICKJS_CPPFLAGS)
LANGUAGE_FLAGS = -std=c11 -Wall -Wextra -fno-strict-aliasing
AM_CFLAGS = $(LANGUAGE_FLAGS) $(LTO_FLAGS)
AM_YFLAGS = -d -Wall -Wno-yacc -Werror
AM_DISTCHECK_CONFIGURE_FLAGS = --with-quickjs='$(QUICKJS_PREFIX)'
LDADD = libevsim.a $(QUICKJS_LIBS)

include $(srcdir)/files.am

# A folder changes when a file is added to it. The script leaves a list that is right as it is.
$(srcdir)/files.am: $(SOURCE_FOLDERS)
	$(AM_V_at)sh $(srcdir)/tools/dev/files.sh

# ---- The library: everything but the command line ----

noinst_LIBRARIES = libevsim.a

libevsim_a_SOURCES = grammar/parser.y grammar/scanner.l $(ENGINE_FILES) \
	src/guest/quickjs/js.h src/guest/quickjs/suffix.c

if HAVE_QUICKJS
libevsim_a_SOURCES += $(QUICKJS_FILES)
else
libevsim_a_SOURCES += src/guest/quickjs/absent.c
endif

# ---- The program ----

bin_PROGRAMS = evsim

evsim_SOURCES = $(CLI_FILES)

# ---- Generated sources ----

# Files that are compiled into the program. Listing src/viewer/page.html here makes
# src/viewer/page.html.inc, which holds its bytes and then a NUL, for use like this:
#
#     static const char page[] = {
#     #include "viewer/page.html.inc"
#     };
EMBEDDED = $(RUNTIME_FILES) $(EXPORT_FILES) $(VIEWER_FILES) npm/program/boot.js

include $(srcdir)/libraries.am

EMBEDDED_INCLUDES = $(EMBEDDED:=.inc)

AS_BYTES = { od -An -v -to1 | sed "s/ *\([0-7][0-7]*\) */'\\\\\1',/g" && echo 0; }

$(EMBEDDED_INCLUDES): $(EMBEDDED)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && file=$@ && $(AS_BYTES) <"$(srcdir)/$${file%.inc}" >$@

src/guest/quickjs/runtime.inc: Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && for file in $(RUNTIME_FILES); do \
		printf '{"%s", (const char[]){\n#include "%s.inc"\n}},\n' \
			"$$(basename $$file .js)" "$${file#src/}"; \
	done >$@

BUILT_SOURCES = grammar/parser.h src/guest/quickjs/runtime.inc $(EMBEDDED_INCLUDES)

CLEANFILES = src/guest/quickjs/runtime.inc $(EMBEDDED_INCLUDES)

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

EXTRA_DIST = $(EMBEDDED) CHANGELOG.md .clang-format .clang-tidy .npmrc .prettierignore .prettierrc.json \
	bench contrib dev docs eslint.config.js \
	examples npm package-lock.json package.json src/guest/realm src/guest/script src/library \
	src/playground src/wasm $(TEST_FOLDERS) $(TEST_PROJECTS) tools tsconfig.json \
	src/export/js/given.d.ts src/runtime \
	src/viewer/tsconfig.json

# Whole folders were copied, and with them whatever was built there.
dist-hook:
	chmod -R u+w $(distdir)
	cd $(distdir) && rm -rf npm/dist $(check_PROGRAMS) $(EXTRA_PROGRAMS) && \
	find . \( -name .deps -o -name .dirstamp -o -name '*.o' -o -name node_modules \) -prune -exec rm -rf {} +

# ---- Tests ----

check_PROGRAMS = tests/fuzz/replay tests/oracle/oracle
if HAVE_CHECK
check_PROGRAMS += tests/unit/unit
endif
EXTRA_PROGRAMS = tests/fuzz/fuzzer

tests_oracle_oracle_SOURCES = $(ORACLE_FILES)

tests_fuzz_replay_SOURCES = $(FUZZ_FILES) tests/fuzz/replay.c
tests_fuzz_fuzzer_SOURCES = $(FUZZ_FILES)
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer

tests_unit_unit_SOURCES = $(UNIT_FILES)
tests_unit_unit_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
tests_unit_unit_LDADD = $(LDADD) $(CHECK_LIBS)

# Suites in tests/*/ are found without being listed.
check-local: test-programs
	$(AM_V_at)bash $(srcdir)/tests/harness/run.sh . $(SUITES)

test-programs: $(check_PROGRAMS)

lint-flags:
	@printf '%s\n' $(DEFS) -I. $(AM_CPPFLAGS) $(CPPFLAGS) $(LANGUAGE_FLAGS)

.PHONY: test-programs lint-flags

clean-local:
	rm -rf test-logs
