#include "support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void assert_mentions(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("\"%s\" does not mention \"%s\"", text, part);
}

uint32_t rng_below(rng *random, uint32_t bound) {
    uint64_t value = random->state += 0x9e3779b97f4a7c15U;
    value = (value ^ value >> 32) * 0xd6e8feb86659fd93U;
    value = (value ^ value >> 32) * 0xd6e8feb86659fd93U;
    return (uint32_t)((value >> 32) * bound >> 32);
}

int32_t rng_between(rng *random, int32_t least, int32_t most) {
    return least + (int32_t)rng_below(random, (uint32_t)(most - least + 1));
}

bool rng_percent(rng *random, uint32_t chance) {
    return rng_below(random, 100) < chance;
}

static void *counting_reallocate(void *context, void *block, size_t size) {
    counting_allocator *counter = context;
    if (!size) {
        counter->live_blocks -= block != NULL;
        free(block);
        return NULL;
    }
    if (++counter->calls == counter->fail_only) return NULL;
    if (counter->fail_from && counter->calls >= counter->fail_from) return NULL;
    counter->live_blocks += block == NULL;
    return realloc(block, size);
}

void counting_allocator_init(counting_allocator *counter) {
    *counter = (counting_allocator){.hook = {counting_reallocate, counter}};
}

const char *data_path(const char *relative) {
    static char path[4096];
    const char *folder = getenv("TILELORE_DATA");
    if (!folder) {
        print_message("skipped: TILELORE_DATA does not name the public test files\n");
        skip();
    }
    snprintf(path, sizeof path, "%s/%s", folder, relative);
    return path;
}
