/* Draws mirrored spheres over a chequered floor, with shadows. */
#include <math.h>

#include "os.h"

#define WIDTH 160
#define HEIGHT 120
#define BOUNCES 4
#define SPHERE_COUNT 12
#define NEAR 1e-6
#define FAR 1e9
/* Only + - * / and square roots are used, which IEEE 754 makes the same on every CPU. */
#define PICTURE_CHECKSUM 0x3425fcecu

typedef struct {
    double x, y, z;
} Vector;

typedef struct {
    Vector from, along;
} Ray;

typedef struct {
    Vector centre, colour;
    double radius, shine;
} Sphere;

static const Vector SKY = {0.5, 0.7, 1}, TO_SUN = {-1.0 / 3, 2.0 / 3, -2.0 / 3};
static Sphere spheres[SPHERE_COUNT];

static Vector plus(Vector a, Vector b) { return (Vector){a.x + b.x, a.y + b.y, a.z + b.z}; }
static Vector times(Vector a, double k) { return (Vector){a.x * k, a.y * k, a.z * k}; }
static Vector minus(Vector a, Vector b) { return plus(a, times(b, -1)); }
static double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static Vector unit(Vector a) { return times(a, 1 / sqrt(dot(a, a))); }

static void place_spheres(void) {
    for (int i = 0; i < SPHERE_COUNT; i++) {
        double radius = 0.5 + 0.1 * (i % 3);
        spheres[i] = (Sphere){.centre = {1.6 * (i % 4) - 2.4, radius, 4 + 1.7 * (i / 4)},
                              .colour = {0.2 + 0.2 * (i % 5), 0.9 - 0.07 * i, 0.3 + 0.6 * (i % 2)},
                              .radius = radius,
                              .shine = 0.2 + 0.2 * (i % 4)};
    }
}

/* The nearest sphere that is closer than `*distance`, which it then updates. */
static const Sphere *first_hit(Ray ray, double *distance) {
    const Sphere *hit = NULL;
    for (const Sphere *sphere = spheres; sphere < spheres + SPHERE_COUNT; sphere++) {
        Vector to_centre = minus(sphere->centre, ray.from);
        double middle = dot(to_centre, ray.along);
        double inside = sphere->radius * sphere->radius - dot(to_centre, to_centre) + middle * middle;
        if (inside <= 0) continue;
        double entry = middle - sqrt(inside);
        if (entry > NEAR && entry < *distance) *distance = entry, hit = sphere;
    }
    return hit;
}

static Vector floor_colour(Vector point) {
    bool is_dark = ((int64_t)(point.x + FAR) + (int64_t)(point.z + FAR)) % 2;
    return is_dark ? (Vector){0.2, 0.2, 0.2} : (Vector){0.9, 0.9, 0.9};
}

static Vector trace(Ray ray, int bounces) {
    double distance = ray.along.y < -NEAR ? -ray.from.y / ray.along.y : FAR, to_shade = FAR;
    const Sphere *sphere = first_hit(ray, &distance);
    if (distance >= FAR) return SKY;
    Vector point = plus(ray.from, times(ray.along, distance));
    Vector normal = sphere ? unit(minus(point, sphere->centre)) : (Vector){0, 1, 0};
    double sun = dot(normal, TO_SUN), shine = sphere ? sphere->shine : 0.2;
    if (sun < 0 || first_hit((Ray){point, TO_SUN}, &to_shade)) sun = 0;
    Vector colour = times(sphere ? sphere->colour : floor_colour(point), 0.2 + 0.8 * sun);
    if (bounces == 0) return colour;
    Ray mirrored = {point, minus(ray.along, times(normal, 2 * dot(ray.along, normal)))};
    return plus(times(colour, 1 - shine), times(trace(mirrored, bounces - 1), shine));
}

static uint32_t checksum_of_picture(void) {
    uint32_t checksum = 0;
    for (int row = 0; row < HEIGHT; row++)
        for (int column = 0; column < WIDTH; column++) {
            Vector along = {column - WIDTH / 2, HEIGHT / 8 - row, WIDTH * 0.7};
            Vector light = times(trace((Ray){{0, 2, 0}, unit(along)}, BOUNCES), 255);
            checksum = checksum * 31 + ((uint32_t)light.x << 16 | (uint32_t)light.y << 8 | (uint32_t)light.z);
        }
    return checksum;
}

static double draw(uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        __asm__ volatile("" : : "r"(spheres) : "memory"); /* each picture must be drawn afresh */
        uint32_t checksum = checksum_of_picture();
        if (checksum != PICTURE_CHECKSUM)
            fail("wrong-result", "the picture is wrong: its checksum is %#x", (unsigned)checksum);
    }
    return (double)count;
}

const Test RAY_TRACER = {
    .name = "ray-tracer", .setup = place_spheres, .loop = draw, .is_cost = true, .slicing = SLICED};
