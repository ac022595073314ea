/* The two control tests. They call neither the kernel nor the C library, so no update to either
 * can move them, and every operation's answer is checked. */
#include "core.h"

#define RECORDS 12
#define INTEGER_CHECKSUM 3544935287u
#define STEPS 16
#define PI 3.14159265358979323846
#define TOLERANCE 1e-9

/* Read anew for each operation, so that the compiler cannot reuse an answer. Only the checks of
 * the runner itself give another seed. */
static volatile uint64_t seed;

static void read_seed(void) { seed = (uint64_t)param_int("seed", 1); }

typedef struct {
    char text[12];
} Record;

static void write_digits_backwards(Record *record, uint32_t number) {
    char *next = record->text;
    do *next++ = (char)('0' + number % 10);
    while (number /= 10);
    *next = '\0';
}

static bool sorts_before(const Record *left, const Record *right) {
    const char *a = left->text, *b = right->text;
    while (*a && *a == *b) a++, b++;
    return *a < *b;
}

/* Turns numbers into text, sorts the text and hashes it with FNV-1a. */
static uint32_t sort_and_hash(uint64_t state) {
    Record records[RECORDS];
    const Record *sorted[RECORDS];
    for (int i = 0; i < RECORDS; i++) {
        write_digits_backwards(&records[i], (uint32_t)next_random(&state));
        int place = i;
        for (; place > 0 && sorts_before(&records[i], sorted[place - 1]); place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = &records[i];
    }
    uint32_t hash = 2166136261u;
    for (int i = 0; i < RECORDS; i++)
        for (const char *c = sorted[i]->text; *c; c++) hash = (hash ^ (uint32_t)*c) * 16777619u;
    return hash;
}

static double integer_loop(uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        uint32_t hash = sort_and_hash(seed);
        if (hash != INTEGER_CHECKSUM) fail("wrong-result", "the checksum came out as %u", hash);
    }
    return (double)count;
}

const Test INTEGER = {
    .name = "integer", .setup = read_seed, .loop = integer_loop, .slicing = SLICED};

/* Taylor's series in Horner's form, for angles up to a right angle. */
static double sine(double angle) {
    double sum = 1;
    for (int n = 18; n > 0; n -= 2) sum = 1 - sum * angle * angle * (1.0 / (n * (n + 1)));
    return angle * sum;
}

/* Newton's method, for numbers from 1 to 2. */
static double square_root(double number) {
    double root = (1 + number) / 2;
    for (int i = 0; i < 3; i++) root = (root + number / root) / 2;
    return root;
}

/* The area under sqrt(1 + sin^2) over a quarter turn, by the midpoint rule: a quarter of the way
 * round an ellipse with half-axes 1 and sqrt 2. */
static double quarter_ellipse(double quarter_turns) {
    double step = quarter_turns * PI / 2 / STEPS, length = 0;
    for (int i = 0; i < STEPS; i++) {
        double height = sine((i + 0.5) * step);
        length += square_root(1 + height * height) * step;
    }
    return length;
}

static double floating_point_loop(uint64_t count) {
    const double expected = 1.910098894513856;
    for (uint64_t i = 0; i < count; i++) {
        double length = quarter_ellipse((double)seed);
        if (!(length > expected - TOLERANCE && length < expected + TOLERANCE))
            fail("wrong-result", "the length came out as %.12f", length);
    }
    return (double)count;
}

const Test FLOATING_POINT = {
    .name = "floating-point", .setup = read_seed, .loop = floating_point_loop, .slicing = SLICED};
