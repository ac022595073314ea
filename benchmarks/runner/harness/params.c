/* The key=value arguments of a sample. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"

static int pair_count;
static char **pairs;

void set_params(int count, char **given) {
    if (count > MAX_ARGS - 4) fail("bad-request", "there are too many arguments");
    for (int i = 0; i < count; i++)
        if (!strchr(given[i], '=')) fail("bad-request", "%s is not KEY=VALUE", given[i]);
    pair_count = count;
    pairs = given;
}

const char *param_text(const char *key, const char *fallback) {
    size_t length = strlen(key);
    for (int i = 0; i < pair_count; i++)
        if (strncmp(pairs[i], key, length) == 0 && pairs[i][length] == '=')
            return pairs[i] + length + 1;
    return fallback;
}

int64_t param_int(const char *key, int64_t fallback) {
    const char *text = param_text(key, NULL);
    if (!text) return fallback;
    char *end;
    errno = 0;
    int64_t value = strtoll(text, &end, 10);
    if (errno || end == text || *end) fail("bad-request", "%s must be a whole number", key);
    return value;
}
