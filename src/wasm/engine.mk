# Builds the command line, without QuickJS, as evsim.wasm. tools/dev/wasm.sh runs this in a folder of
# its own, with the toolchain on PATH and ROOT naming the source tree.
include $(ROOT)/files.am

OPTIMISE = -O2
TARGET = -sMEMORY64=2 -sSUPPORT_LONGJMP=wasm
VERSION := $(shell sed -n 's/^AC_INIT(\[evsim\], \[\(.*\)\])/\1/p' $(ROOT)/configure.ac)

# emcc takes longer to start than clang does to compile a file, so it only says how.
COMPILE = $(WRAPPER) clang @target.flags -std=c11 -Wall -Wextra -fno-strict-aliasing -O2 -MMD -MP \
	-D_POSIX_C_SOURCE=200809L -D_XOPEN_SOURCE=700 -DPACKAGE_VERSION='"$(VERSION)"' \
	-I. -Isrc -I$(ROOT)/src -Igrammar -I$(ROOT)/src/wasm/include -Iinclude

# The stack comes first, so that overflowing it traps and overwrites nothing.
LINK = emcc $(TARGET) $(OPTIMISE) --no-entry -sSTANDALONE_WASM -sEXPORTED_FUNCTIONS=_malloc \
	-sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=8MB -Wl,--stack-first \
	-Wno-experimental -Wno-version-check

SOURCES = $(filter-out %_posix.c,$(filter %.c,$(ENGINE_FILES) $(CLI_FILES))) \
	src/guest/quickjs/absent.c src/guest/quickjs/suffix.c \
	$(patsubst $(ROOT)/%,%,$(wildcard $(ROOT)/src/wasm/*.c)) grammar/parser.c grammar/scanner.c
OBJECTS = $(SOURCES:.c=.o)
EMBEDDED = $(addsuffix .inc,$(EXPORT_FILES) $(VIEWER_FILES))

.DELETE_ON_ERROR:
.SUFFIXES:

evsim.wasm: $(OBJECTS) $(ROOT)/files.am link.flags
	$(LINK) $(OBJECTS) -o $@
	node $(ROOT)/tools/wasm-imports.js $@

link.flags: always
	echo '$(LINK)' | cmp -s - $@ || echo '$(LINK)' >$@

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

$(EMBEDDED): %.inc: $(ROOT)/%
	mkdir -p $(@D)
	{ od -An -v -to1 $< | sed "s/ *\([0-7][0-7]*\) */'\\\\\1',/g" && echo 0; } >$@

.PHONY: always

-include $(OBJECTS:.o=.d)
