/* Solves a dense system by Gaussian elimination with partial pivoting, as LINPACK does. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "os.h"

#define N 256
#define COLUMNS (N + 8) /* the right-hand side, and padding so that rows spread over cache sets */
#define FLOPS (2.0 / 3 * N * N * N + 2.0 * N * N)
#define RESIDUAL_LIMIT 16 /* HPL's bound on the scaled residual */

static _Alignas(64) double problem[N][COLUMNS], work[N][COLUMNS];
static double solution[N];

static void make_problem(void) {
    uint64_t state = 0x9E3779B97F4A7C15u;
    for (int row = 0; row < N; row++)
        for (int column = 0; column <= N; column++)
            problem[row][column] = (double)(next_random(&state) >> 11) * 0x1p-53 - 0.5;
}

static void subtract(double *restrict row, const double *restrict pivot, double factor, int from) {
    for (int column = from; column <= N; column++) row[column] -= factor * pivot[column];
}

static void solve(void) {
    double *rows[N];
    memcpy(work, problem, sizeof work);
    for (int i = 0; i < N; i++) rows[i] = work[i];
    for (int step = 0; step < N; step++) {
        int best = step;
        for (int i = step + 1; i < N; i++)
            if (fabs(rows[i][step]) > fabs(rows[best][step])) best = i;
        double *pivot = rows[best];
        rows[best] = rows[step];
        rows[step] = pivot;
        for (int i = step + 1; i < N; i++)
            subtract(rows[i], pivot, rows[i][step] / pivot[step], step + 1);
    }
    for (int i = N - 1; i >= 0; i--) {
        double rest = rows[i][N];
        for (int column = i + 1; column < N; column++) rest -= rows[i][column] * solution[column];
        solution[i] = rest / rows[i][i];
    }
}

static double solve_often(uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        solve();
        __asm__ volatile("" : : "r"(problem), "r"(solution) : "memory"); /* keeps every solve */
    }
    return (double)count * FLOPS;
}

/* |Ax - b| / (epsilon (|A| |x| + |b|) n), in the maximum norm. */
static void check_residual(void) {
    double residual = 0, matrix = 0, x = 0, b = 0;
    for (int row = 0; row < N; row++) {
        double error = -problem[row][N], row_sum = 0;
        for (int column = 0; column < N; column++) {
            error += problem[row][column] * solution[column];
            row_sum += fabs(problem[row][column]);
        }
        if (!isfinite(error)) fail("wrong-result", "the solution is not a number");
        residual = fmax(residual, fabs(error));
        matrix = fmax(matrix, row_sum);
        x = fmax(x, fabs(solution[row]));
        b = fmax(b, fabs(problem[row][N]));
    }
    double scaled = residual / (DBL_EPSILON * (matrix * x + b) * N);
    if (!(scaled < RESIDUAL_LIMIT)) fail("wrong-result", "the scaled residual is %g", scaled);
    report_metric("residual", scaled, COMBINE_MAX);
}

const Test LINEAR_SOLVE = {.name = "linear-solve", .setup = make_problem, .loop = solve_often,
                           .verify = check_residual, .scale = 1e-9, .slicing = SLICED};
