/* Loops that never enter the kernel, each leaning on one guess that a protection takes away. */
#include "system.h"

#if defined(__x86_64__)
#include <cpuid.h>
#include <immintrin.h>
#endif

#define NOT_INLINED __attribute__((noinline))

#define ADDER(amount) \
    static NOT_INLINED uint64_t add_##amount(uint64_t sum) { return sum + amount; }
ADDER(1) ADDER(2) ADDER(3) ADDER(4)

/* Volatile, so that the compiler cannot turn the calls into direct ones. */
static uint64_t (*volatile const ADDERS[])(uint64_t) = {add_1, add_2, add_3, add_4};

/* Each call always goes to the same place, so a CPU that may predict it is never wrong. */
static double call_indirectly(uint64_t count) {
    uint64_t sum = 0;
    for (uint64_t i = 0; i < count; i++) sum = ADDERS[3](ADDERS[2](ADDERS[1](ADDERS[0](sum))));
    if (sum != 10 * count) fail("wrong-result", "an indirect call went astray");
    return 4.0 * (double)count;
}

const Test INDIRECT_BRANCH = {
    .name = "indirect-branch", .loop = call_indirectly, .scale = PER_MILLION, .slicing = SLICED};

#define CELLS 256
#define SCATTER 167 /* odd, so that multiplying by it permutes the cells */

static volatile uint32_t sources[CELLS], targets[CELLS];

static void fill_sources(void) {
    for (uint32_t i = 0; i < CELLS; i++) sources[i] = i;
}

/* A store's address comes from the load before it. With store bypass the next load need not wait
 * for that address; without it, the whole loop becomes one chain. */
static double store_then_load(uint64_t count) {
    for (uint64_t pass = 0; pass < count; pass++)
        for (uint32_t i = 0; i < CELLS; i++) targets[sources[i] * SCATTER % CELLS] = i;
    return (double)count * CELLS;
}

static void check_targets(void) {
    for (uint32_t i = 0; i < CELLS; i++)
        if (targets[i * SCATTER % CELLS] != i) fail("wrong-result", "a store went astray");
}

const Test STORE_LOAD = {.name = "store-load", .setup = fill_sources, .loop = store_then_load,
                         .verify = check_targets, .scale = PER_MILLION, .slicing = SLICED};

#if defined(__x86_64__)

#define TABLE_ENTRIES 2048
#define LANES 8

static int32_t table[TABLE_ENTRIES], places[TABLE_ENTRIES];
static uint32_t table_sum;

/* The CPU must have it, and the OS must save its registers (Intel's manual, volume 1, 14.7.1). */
static bool has_avx2(void) {
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE) || !(c & bit_AVX)) return false;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    const unsigned vector_registers = 0x6;
    if ((a & vector_registers) != vector_registers) return false;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2);
}

static void fill_table(void) {
    if (!has_avx2()) unsupported("no-avx2", "this CPU has no AVX2");
    uint64_t state = 1;
    for (int i = 0; i < TABLE_ENTRIES; i++) {
        table[i] = (int32_t)(next_random(&state) >> 33);
        table_sum += (uint32_t)table[i];
        places[i] = i * SCATTER % TABLE_ENTRIES;
    }
}

__attribute__((target("avx2"))) static double gather(uint64_t count) {
    __m256i sums = _mm256_setzero_si256();
    for (uint64_t pass = 0; pass < count; pass++) {
        for (int i = 0; i < TABLE_ENTRIES; i += LANES) {
            __m256i where = _mm256_loadu_si256((const __m256i *)&places[i]);
            sums = _mm256_add_epi32(sums, _mm256_i32gather_epi32(table, where, sizeof *table));
        }
        __asm__ volatile("" ::: "memory"); /* each pass must gather afresh */
    }
    uint32_t lanes[LANES], sum = 0;
    _mm256_storeu_si256((__m256i *)lanes, sums);
    for (int i = 0; i < LANES; i++) sum += lanes[i];
    if (sum != (uint32_t)count * table_sum) fail("wrong-result", "a gather fetched wrong numbers");
    return (double)count * (TABLE_ENTRIES / LANES);
}

const Test AVX2_GATHER = {.name = "avx2-gather", .setup = fill_table, .loop = gather,
                          .scale = PER_MILLION, .slicing = SLICED};

#else

static void refuse(void) { unsupported("no-avx2", "this CPU has no AVX2"); }
const Test AVX2_GATHER = {.name = "avx2-gather", .setup = refuse};

#endif
