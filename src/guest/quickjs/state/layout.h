/* layout.h: how QuickJS lays out its private structures. No other file knows an offset or a class's
 * number.
 *
 * It holds for one release, on 64-bit targets, and was read from that library's debugging data
 * (`ptype /o JSObject` in gdb). Each type is named after QuickJS's own, and lists every field in
 * order; those that evsim never reads are lumped together as `unread`. docs/merging.md says how to
 * move to another release. `configure` includes this file by itself. */
#ifndef EV_JS_LAYOUT_H
#define EV_JS_LAYOUT_H

#include <quickjs/quickjs.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define QJS_RELEASE "2025-09-13"

/* clang-format off */
typedef enum {
    QJS_OBJECT = 1, QJS_ARRAY, QJS_ERROR, QJS_NUMBER, QJS_STRING, QJS_BOOLEAN, QJS_SYMBOL,
    QJS_ARGUMENTS, QJS_MAPPED_ARGUMENTS, QJS_DATE, QJS_NAMESPACE, QJS_NATIVE, QJS_CLOSURE,
    QJS_BOUND_FUNCTION, QJS_NATIVE_WITH_DATA, QJS_GENERATOR_FUNCTION, QJS_FOR_IN, QJS_REGEXP,
    QJS_BUFFER, QJS_SHARED_BUFFER, QJS_FIRST_TYPED_ARRAY, QJS_DATA_VIEW = QJS_FIRST_TYPED_ARRAY + 12,
    QJS_BIG_INT, QJS_MAP, QJS_SET, QJS_WEAK_MAP, QJS_WEAK_SET, QJS_ITERATOR, QJS_CONCATENATION,
    QJS_ITERATOR_HELPER, QJS_WRAPPED_ITERATOR, QJS_MAP_ITERATOR, QJS_SET_ITERATOR,
    QJS_ARRAY_ITERATOR, QJS_STRING_ITERATOR, QJS_MATCH_ITERATOR, QJS_GENERATOR, QJS_GLOBAL,
    QJS_PROXY, QJS_PROMISE, QJS_RESOLVER, QJS_REJECTER, QJS_ASYNC_FUNCTION, QJS_RESUME_WITH_VALUE,
    QJS_RESUME_WITH_THROW, QJS_ASYNC_FROM_SYNC, QJS_ASYNC_GENERATOR_FUNCTION, QJS_ASYNC_GENERATOR,
    QJS_WEAK_REF, QJS_FINALIZATION_REGISTRY, QJS_CLASSES
} QjsClassId;
/* clang-format on */

/* A ring, whose head lies in its owner. */
typedef struct QjsLink {
    struct QjsLink *previous, *next;
} QjsLink;

#define QJS_OWNER(link, Type, member) ((const Type *)((const char *)(link)-offsetof(Type, member)))

/* JSGCObjectHeader. */
typedef struct {
    int references;
    uint8_t type_and_marks;
    uint8_t flags[3]; /* Of an object or a variable. */
    QjsLink link;     /* In order of making, until the collector next runs. */
} QjsHeader;

enum {
    QJS_IS_OBJECT = 0,
    QJS_IS_ASYNC_CALL = 4
};

static inline int qjs_type(const QjsHeader *header)
{
    return header->type_and_marks & 15;
}

/* ---- Primitives ---- */

/* Also a symbol, with its description. An atom is an index of QjsRuntime.atoms, or a number. */
typedef struct {
    int references;
    uint32_t length : 31, is_wide : 1;
    uint32_t hash : 30, atom_type : 2; /* A symbol's hash says whether it is private. */
    uint32_t unread;
    uint8_t bytes[];
} QjsString;

enum {
    QJS_STRING_ATOM = 1,
    QJS_FIXED_ATOMS = 238 /* Below this, an atom means the same in every runtime. */
};
#define QJS_ATOM_IS_NUMBER (UINT32_C(1) << 31)

typedef struct {
    uint64_t unread[2];
    JSValue halves[2];
} QjsRope;

typedef struct {
    int references;
    uint32_t count;
    uint64_t limbs[];
} QjsBigInt;

/* ---- Code and calls ---- */

/* JSFunctionBytecode. It never changes once it is compiled. */
typedef struct {
    QjsHeader header;
    uint64_t unread_flags;
    const uint8_t *code;
    uint64_t unread[6];
    JSValue *constants; /* Inner functions and the arrays of tagged templates are among them. */
    int constant_count, captured_count;
} QjsBytecode;

enum {
    QJS_OP_UNDEFINED = 6
};

/* JSStackFrame. */
typedef struct EvJsFrame {
    struct EvJsFrame *caller;
    JSValue function;
    JSValue *arguments, *variables; /* In an async call: one row, which the operands continue. */
    void *captured;
    const uint8_t *counter;
    int argument_count, mode;
    JSValue *top; /* Of the operands, while an async call waits. */
} EvJsFrame;

/* JSAsyncFunctionState: one call of an async function or a generator. It is a block of its own. */
typedef struct {
    QjsHeader header;
    JSValue receiver;
    int argument_count, is_throwing, is_completed;
    JSValue settlers[2];
    EvJsFrame frame; /* Gone once it is completed. */
} EvJsAsyncCall;

/* JSVarRef: a variable that a closure can reach. */
typedef struct {
    QjsHeader header;
    JSValue *place;
    union {
        JSValue value; /* Where `place` points once it has left its frame. */
        struct {
            uint64_t unread;
            EvJsFrame *frame;
        };
    };
} QjsVariable;

/* JSJobEntry, a block too. The queue is a ring whose head has only the first two fields. */
typedef struct EvJsJob {
    struct EvJsJob *previous, *next;
    JSContext *context;
    JSJobFunc *run;
    int count;
    JSValue values[];
} EvJsJob;

/* Which of a job's values is what. */
enum {
    EV_REACTION_RESOLVE = 0,
    EV_REACTION_HANDLER = 2,
    EV_THENABLE_THEN = 2,
    EV_IMPORT_SPECIFIER = 3
};

/* ---- Objects ---- */

typedef struct QjsObject QjsObject;

typedef struct {
    uint32_t unread : 26, flags : 6; /* JS_PROP_... */
    JSAtom name;                     /* JS_ATOM_NULL once it is deleted. */
} QjsShapeEntry;

typedef struct {
    QjsHeader header;
    uint32_t unread[4];
    int count, deleted_count;
    void *next_in_table;
    QjsObject *prototype;
    QjsShapeEntry entries[];
} QjsShape;

/* By the entry's flags & JS_PROP_TMASK. */
typedef union {
    JSValue value;
    QjsObject *accessors[2];
    QjsVariable *variable;
    struct {
        uintptr_t kind; /* In its low two bits. */
        void *source;   /* A module, or constant data. */
    } lazy;
} QjsProperty;

enum {
    QJS_LAZY_KIND_MASK = 3,
    QJS_LAZY_FROM_MODULE = 1
};

struct QjsObject {
    int references;
    uint8_t unread_marks;
    uint8_t flags;
    uint16_t class_id;
    QjsLink link;
    uint32_t weak_references;
    QjsShape *shape; /* NULL in a dead object that weak references keep. */
    QjsProperty *properties;
    union {
        void *data; /* One of the types below, by class. */
        JSValue value;
        QjsString *pattern_and_code[2];
        struct {
            QjsBytecode *bytecode;
            QjsVariable **captured;
            QjsObject *home;
        } closure;
        struct {
            JSContext *context;
            uintptr_t function;
            uint32_t signature;
        } native;
        struct {
            uint64_t unread;
            void *items; /* Values, or the variables of mapped arguments. */
            uint32_t count;
        } array;
    };
};

enum {
    QJS_HAS_ITEMS = 1 << 3 /* In `flags`: its indexed properties are in `array`. */
};

typedef struct {
    JSValue target_and_receiver[2];
    int count;
    JSValue values[];
} QjsBoundFunction;

typedef struct {
    uintptr_t function;
    uint8_t length, count;
    uint16_t magic;
    JSValue values[];
} QjsNativeData;

typedef struct {
    JSValue object;
    uint32_t index, count;
    uint8_t flags[2];
    JSPropertyEnum *names; /* May be NULL. */
} QjsForIn;

typedef struct {
    JSValue target_and_handler[2];
    uint8_t flags[2];
} QjsProxy;

typedef struct {
    int size, most_size;
    uint8_t flags[2];
    uint8_t *bytes;
} QjsBuffer;

typedef struct {
    QjsLink link;
    QjsObject *self, *buffer;
    uint32_t extent[3]; /* Offset, length, and whether it follows the buffer's. */
} QjsView;

/* JSMapState, for sets and the weak kinds too. */
typedef struct {
    int is_weak;
    QjsLink records;
} QjsMap;

typedef struct {
    int references;
    uint8_t is_deleted; /* It stays in the ring while an iterator rests on it. */
    QjsLink link;
    void *next_in_table;
    JSValue key, value;
} QjsMapRecord;

typedef struct {
    JSValue map; /* Undefined once it is done. */
    int kind;
    QjsMapRecord *last;
} QjsMapIterator;

/* For strings too. */
typedef struct {
    JSValue object;
    uint32_t kind_and_index[2];
} QjsArrayIterator;

typedef struct {
    JSValue regexp_and_text[2];
    int flags[3];
} QjsMatchIterator;

typedef struct {
    JSValue values[4];
    int64_t count;
    uint8_t kind, is_running : 1, is_done : 1;
} QjsIteratorHelper;

/* JSIteratorWrapData and JSAsyncFromSyncIteratorData. */
typedef struct {
    JSValue iterator_and_next[2];
} QjsWrappedIterator;

typedef struct {
    int state;
    EvJsAsyncCall *call;
} QjsGenerator;

typedef struct {
    QjsObject *self;
    int state;
    EvJsAsyncCall *call;
    QjsLink requests;
} QjsAsyncGenerator;

enum {
    QJS_GENERATOR_IS_RUNNING = 3 /* Or at an `await`. */
};

typedef struct {
    QjsLink link;
    int kind;
    JSValue values[4];
} QjsGeneratorRequest;

typedef struct {
    int state;
    QjsLink reactions[2];
    int is_handled;
    JSValue result;
} QjsPromise;

typedef struct {
    QjsLink link;
    JSValue values[3];
} QjsReaction;

/* What the two functions that settle a promise share. */
typedef struct {
    int references, is_used;
} QjsLatch;

typedef struct {
    JSValue promise;
    QjsLatch *latch;
} QjsSettler;

/* ---- Modules ---- */

typedef struct QjsModule QjsModule;

typedef struct {
    JSAtom name;
    QjsModule *module;
    JSValue attributes;
} QjsRequest;

typedef struct {
    int index;
    QjsVariable *variable; /* Unless it `is_indirect`. */
    int is_indirect;
    JSAtom names[2];
} QjsExport;

typedef struct {
    int variable, is_star;
    JSAtom name;
    int request;
} QjsImport;

typedef struct {
    void *items;
    int count, capacity;
} QjsList;

struct QjsModule {
    QjsHeader header;
    JSAtom name;
    QjsLink link;
    QjsList requests, exports, star_exports /* Of int. */, imports;
    JSValue namespace_and_body[2];
    void *native_body;
    int progress[3];
    void *unread;
    QjsList waiting_parents; /* Of modules. */
    int async_progress[4];
    QjsModule *cycle_root;
    JSValue promise_and_settlers[3];
    uint8_t has_thrown;
    JSValue thrown_meta_and_private[3];
};

/* ---- The runtime and the context ---- */

typedef struct {
    uint32_t id, name;
    void *finalizer, *mark;
    JSClassCall *call;
    void *exotic;
} QjsClass;

typedef struct {
    uint64_t unread_1[12];
    QjsString **atoms;
    int free_atom, class_count;
    QjsClass *classes;
    QjsLink contexts;
    QjsLink collectable; /* Of QjsHeader. */
    uint64_t unread_2[11];
    JSValue exception;
    uint64_t unread_3;
    EvJsFrame *stack;
    uint64_t unread_4[4];
    QjsLink jobs;
    uint64_t unread_5[5];
    int64_t module_clock;
    uint64_t unread_6[8];
    void *opaque;
} QjsRuntime;

typedef struct {
    QjsHeader header;
    QjsRuntime *runtime;
    uint64_t unread_1[8];
    JSValue *prototypes; /* By class. */
    JSValue intrinsics[20];
    uint64_t random_state;
    int countdown; /* Of calls and jumps, to the next interrupt. */
    QjsLink modules;
    uint64_t unread_2[2];
    void *opaque;
} QjsContext;

/* Whether a fresh context looks as this file says. Libraries that give the same release's name do
 * not all pass. It looks at the last fields of the two largest structures, and at classes from all
 * along the list. */
static inline bool qjs_layout_fits(JSContext *context)
{
    static const struct {
        const char *code;
        JSClassID class_id;
    } samples[] = {{"/a/", QJS_REGEXP},
                   {"new WeakSet", QJS_WEAK_SET},
                   {"globalThis", QJS_GLOBAL},
                   {"new WeakRef(Map)", QJS_WEAK_REF}};
    const QjsContext *known = (const QjsContext *)context;
    JSRuntime *runtime = JS_GetRuntime(context);
    bool fits = (JSRuntime *)known->runtime == runtime;
    for (size_t i = 0; i < sizeof samples / sizeof *samples && fits; i++) {
        JSValue sample = JS_Eval(context, samples[i].code, strlen(samples[i].code), "", 0);
        fits = JS_GetClassID(sample) == samples[i].class_id &&
               ((QjsObject *)JS_VALUE_GET_PTR(sample))->class_id == samples[i].class_id;
        JS_FreeValue(context, sample);
    }
    JS_SetContextOpaque(context, context);
    JS_SetRuntimeOpaque(runtime, runtime);
    return fits && known->opaque == context && known->runtime->opaque == runtime &&
           known->runtime->class_count == QJS_CLASSES;
}

#endif
