/* Compiled into one `.text`, with common symbols. */
#include <stddef.h>
#include <stdint.h>

typedef struct { uint8_t a; } One;
typedef struct { int16_t a; } Two;
typedef struct { uint8_t a, b, c; } Three;
typedef struct { int16_t a; int32_t b; } Six;

int32_t rust_mix(int8_t, uint16_t, int64_t, int32_t);
int16_t *rust_middle(int16_t *);
int32_t rust_structs(One, Two, Six);
int32_t from_archive(int32_t);
extern int32_t RUST_TABLE[3];
extern const int32_t should_crash;
extern int32_t absent(void) __attribute__((weak));

int32_t counter = 1000;
int32_t shared[2];
int32_t given_by_archive;
static int16_t blank[40];
const char *const names[] = {"zero", "one", "two"};

__attribute__((weak)) int32_t yields_to_rust(void) { return 1; }
__attribute__((weak)) int32_t yields_to_c(void) { return 2; }
__attribute__((weak)) int32_t stays_weak(void) { return 3; }

int32_t symbols(void) {
    blank[counter++ % 40] += 7;
    shared[1] += 5;
    return yields_to_rust() + yields_to_c() + stays_weak() + (absent ? absent() : 40000) + blank[0] + blank[39] +
           RUST_TABLE[2]++ + given_by_archive + from_archive(counter);
}

__attribute__((noinline)) int32_t choose(int32_t which, int32_t x) {
    switch (which) {
    case 0: return x + 11;
    case 1: return x * x;
    case 2: return from_archive(x) + 1;
    case 3: return x >> 3;
    case 4: return x / 77;
    case 5: return -x;
    case 6: return x ^ 0x5555;
    default: return 9;
    }
}

int64_t mix(int8_t a, uint16_t b, int64_t c, int32_t d) { return c * 3 + rust_mix(a - 1, b + 1, c + d, d); }
int8_t narrow(int8_t a, uint8_t b) { return a - b; }
int16_t *after_middle(int16_t *row) { return rust_middle(row) + 1; }

int32_t structs(One a, Two b, Three c, Six d) {
    a.a++, b.a--, d.b += d.a;
    /* GCC 12 passes a `Three` on by moving a word to an odd address. */
    return rust_structs(a, b, d) + c.a + 10 * c.b + 100 * c.c;
}

int32_t fold(int32_t (*step)(int32_t, int16_t), int16_t *(*pick)(int16_t *), int16_t *row) {
    return step(step(100000, row[0]), *pick(row));
}

static int32_t subtract(int32_t a, int16_t b) { return a - b; }
int32_t (*own_step(void))(int32_t, int16_t) { return subtract; }
int32_t is_choose(int32_t (*function)(int32_t, int32_t)) { return function == choose; }

__attribute__((noipa)) static int32_t read_odd(volatile int32_t *place) { return *place + 1; }
int32_t maybe_crash(int32_t x) { return should_crash ? x * read_odd((int32_t *)((char *)shared + x)) : 0; }

#ifndef __m68k__
/* What routines.s does. */
int32_t sum_words(const int16_t *row, int32_t count) {
    int32_t sum = 0;
    while (count--) sum += *row++;
    return rust_mix(1, 2, 3, sum) + 0x1234;
}
#endif
