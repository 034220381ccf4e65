# Builds the command line, without QuickJS, as evsim.wasm. tools/dev/wasm.sh runs this in a folder of
# its own, with the toolchain on PATH and ROOT naming the source tree.
include $(ROOT)/files.am

OPTIMISE = -O2
TARGET = -sMEMORY64=2 -sSUPPORT_LONGJMP=0
VERSION := $(shell sed -n 's/^AC_INIT(\[evsim\], \[\(.*\)\])/\1/p' $(ROOT)/configure.ac)

# emcc takes longer to start than clang does to compile a file, so it only says how.
COMPILE = $(WRAPPER) clang @target.flags -std=c11 -Wall -Wextra -fno-strict-aliasing -O2 -MMD -MP \
	-D_POSIX_C_SOURCE=200809L -D_XOPEN_SOURCE=700 -DPACKAGE_VERSION='"$(VERSION)"' \
	-I. -Isrc -I$(ROOT)/src -Igrammar -I$(ROOT)/src/wasm/include -Iinclude

# The stack comes first, so that overflowing it traps and overwrites nothing.
LINK = emcc $(TARGET) -O1 -g2 --no-entry -sSTANDALONE_WASM -sEXPORTED_FUNCTIONS=_malloc,_free \
	-sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=8MB -Wl,--stack-first \
	-Wno-experimental -Wno-version-check

OWN_FOLDERS = guest/realm guest/script library wasm
SOURCES = $(filter-out %_posix.c,$(filter %.c,$(ENGINE_FILES) $(CLI_FILES))) \
	src/guest/quickjs/absent.c src/guest/quickjs/suffix.c \
	$(patsubst $(ROOT)/%,%,$(wildcard $(OWN_FOLDERS:%=$(ROOT)/src/%/*.c))) \
	grammar/parser.c grammar/scanner.c
OBJECTS = $(SOURCES:.c=.o)
EMBEDDED = $(addsuffix .inc,$(EXPORT_FILES) $(VIEWER_FILES) src/guest/script/surface.txt)

.DELETE_ON_ERROR:
.SUFFIXES:

FEATURES = --enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext \
	--enable-mutable-globals

evsim.wasm: suspending.wasm $(ROOT)/src/wasm/escape.wat
	wasm-merge $(FEATURES) --enable-exception-handling $< engine $(ROOT)/src/wasm/escape.wat escape -o $@
	node $(ROOT)/tools/wasm-imports.js $@

# Asyncify lets the engine return to JavaScript where it waits for a guest, and go on from there later.
# What it rewrites is slower and larger, so it gets only the files that can be on the stack then.
NEVER_WAITING = grammar/% src/base/% src/export/% src/guest/evl/% src/model/% src/sim/% src/trace/%
WAITING = $(filter-out $(NEVER_WAITING),$(OBJECTS)) src/sim/sim.o

suspending.wasm: linked.wasm link.flags
	{ llvm-nm --defined-only --just-symbol-name $(WAITING) && echo main; } >waiting.txt
	wasm-opt $(FEATURES) --nm $< -o /dev/null | awk 'NR == FNR { waits[$$1]; next } \
		{ name = $$1; sub(/_[0-9]+$$/, "", name) } !($$1 in waits || name in waits) { print $$1 }' \
		waiting.txt - >never-waiting.txt
	wasm-opt $(FEATURES) $< --asyncify --pass-arg=asyncify-removelist@@never-waiting.txt \
		--pass-arg=asyncify-imports@system.channel_receive,escape.try $(OPTIMISE) -o $@

linked.wasm: $(OBJECTS) $(ROOT)/files.am link.flags
	$(LINK) $(OBJECTS) -o $@

link.flags: always
	echo '$(LINK) $(OPTIMISE)' | cmp -s - $@ || echo '$(LINK) $(OPTIMISE)' >$@

target.flags: $(ROOT)/src/wasm/engine.mk $(ROOT)/configure.ac
	emcc $(TARGET) -Wno-experimental --cflags >$@

$(OBJECTS): target.flags | grammar/parser.c include/xxhash.h $(EMBEDDED)

grammar/%.o: grammar/%.c
	$(COMPILE) -c $< -o $@

grammar/parser.o: COMPILE += -Wno-unused-but-set-variable

src/%.o: $(ROOT)/src/%.c
	mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

grammar/parser.c: $(ROOT)/grammar/parser.y
	mkdir -p $(@D)
	bison -d -o $@ $<

grammar/scanner.c: $(ROOT)/grammar/scanner.l
	mkdir -p $(@D)
	flex $< && mv lex.yy.c $@

# Alone, because the headers beside it are for another machine.
include/xxhash.h:
	mkdir -p $(@D)
	cp "$(XXHASH)" $@

# The realm's bundle has the whole surface, and the engine needs only the names of Node's modules.
READ = cat
src/guest/script/surface.txt.inc: READ = grep -e '^\#' -e '^node bareModules '

$(EMBEDDED): %.inc: $(ROOT)/%
	mkdir -p $(@D)
	{ $(READ) $< | od -An -v -to1 | sed "s/ *\([0-7][0-7]*\) */'\\\\\1',/g" && echo 0; } >$@

.PHONY: always

-include $(OBJECTS:.o=.d)
