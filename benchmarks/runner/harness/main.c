/* Chooses this process's role: the leader of a sample, one of its copies, or a test's helper. */
#include <stdio.h>
#include <string.h>

#include "internal.h"

static const Test *find_test(const char *name) {
    for (const Test *const *test = TESTS; *test; test++)
        if (strcmp((*test)->name, name) == 0) return *test;
    fail("bad-request", "there is no test called %s", name);
}

static int list_tests(void) {
    for (const Test *const *test = TESTS; *test; test++) puts((*test)->name);
    return 0;
}

int main(int argc, char **argv) {
    const char *role = argc > 1 ? argv[1] : "";
    os_init(argv[0]);
    for (const Helper *const *helper = HELPERS; *helper; helper++)
        if (strcmp((*helper)->name, role) == 0) return (*helper)->main(argc - 2, argv + 2);
    if (strcmp(role, "list") == 0) return list_tests();
    if (argc > 2 && strcmp(role, "run") == 0) {
        deliver_failure = print_report;
        set_params(argc - 3, argv + 3);
        return lead_sample(find_test(argv[2]), argc - 3, argv + 3);
    }
    if (argc > 2 && strcmp(role, "copy") == 0) {
        set_params(argc - 3, argv + 3);
        return run_copy(find_test(argv[2]));
    }
    fprintf(stderr, "usage: %s list | run TEST [KEY=VALUE...]\n", argv[0]);
    return 2;
}
