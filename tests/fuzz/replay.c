/* replay.c: stands in for libFuzzer, to run the kept inputs with any compiler. */
#include "fuzz.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        EvBuffer input = {0};
        require(ev_read_file(argv[i], EV_MAX_FILE_SIZE, &input) == 0, "the input can be read");
        LLVMFuzzerTestOneInput((const uint8_t *)input.items, input.count);
        free(input.items);
    }
    return 0;
}
