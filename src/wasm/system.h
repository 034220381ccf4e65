/* system.h: all that the WebAssembly engine asks of the JavaScript around it, which is
 * npm/engine/engine.js. Values cross as 64 bits. A call that fails returns minus its errno,
 * and a string that comes back is the caller's to free. */
#ifndef EV_WASM_SYSTEM_H
#define EV_WASM_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __wasm__
#define EV_IMPORT(name)                                                                            \
    __attribute__((import_module("system"), import_name(#name))) ev_system_##name
#else
#define EV_IMPORT(name) ev_system_##name
#endif

typedef struct {
    double device, inode, mode, size;
} EvFileFacts;

/* Each returns NULL if there is none. */
char *EV_IMPORT(argument)(long index);
char *EV_IMPORT(variable)(const char *name);

/* A number of the library's request, or -1 if it is not given. Its texts are variables. */
long EV_IMPORT(number)(const char *name);

long EV_IMPORT(exit)(long status);
long EV_IMPORT(microseconds)(void);
long EV_IMPORT(stack_size)(void);
long EV_IMPORT(defer_interrupts)(void);
long EV_IMPORT(is_interrupted)(void);

/* `how` is one of fopen's modes. */
long EV_IMPORT(open)(const char *path, const char *how, long mode);
long EV_IMPORT(close)(long descriptor);
long EV_IMPORT(read)(long descriptor, void *bytes, size_t size);
long EV_IMPORT(write)(long descriptor, const void *bytes, size_t size);
long EV_IMPORT(seek)(long descriptor, long position);
long EV_IMPORT(is_terminal)(long descriptor);
long EV_IMPORT(set_mode)(long descriptor, long mode);
long EV_IMPORT(mode_mask)(void);
long EV_IMPORT(examine)(const char *path, long follows_links, EvFileFacts *facts);
long EV_IMPORT(examine_open)(long descriptor, EvFileFacts *facts);
long EV_IMPORT(access)(const char *path, long use);
long EV_IMPORT(real_path)(const char *path, char **real);
/* The names in a folder, with slashes between them. */
long EV_IMPORT(list)(const char *path, char **names);
long EV_IMPORT(rename)(const char *from, const char *to);
long EV_IMPORT(remove)(const char *path);

/* guest/remote/channel.h. A channel is a number above 0. `receive` returns how many bytes came,
 * which is 0 after a silence, and fails once the channel is closed. The engine may be suspended
 * within it. Each step of a guest calls these two, so they take the cheaper 32 bits. */
long EV_IMPORT(has_node)(void);
long EV_IMPORT(channel_start)(long is_to_realm);
void EV_IMPORT(channel_send)(int channel, uint32_t bytes, uint32_t size);
int EV_IMPORT(channel_receive)(int channel, int ms, uint32_t room, uint32_t size);
long EV_IMPORT(channel_memory)(long channel);
long EV_IMPORT(channel_stop)(long channel);

long EV_IMPORT(playground)(char **page);

/* Whether a code point has a Unicode property or general category, such as "Lu". */
long EV_IMPORT(has_property)(long codepoint, const char *property);

#endif
