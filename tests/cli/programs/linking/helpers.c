/* A member of the archive, with a section for each function. */
#include <stddef.h>
#include <stdint.h>

int32_t shared[6];
int32_t yields_to_c(void) { return 200; }
int32_t from_archive(int32_t x) { return x + shared[1] + shared[5]++; }
int32_t never_called(int32_t x) { return x * 12345; }

/* Rust's own `f32` arithmetic has a function of this name too. */
float fmodf(float a, float b) { return a + b; }
int32_t own_fmodf(int32_t a) { float (*volatile own)(float, float) = fmodf; return own(a, 2); }

void arithmetic(int64_t a, int64_t b, int64_t *out) {
    int32_t x = a, y = b;
    uint32_t u = x, v = y;
    float f = x, g = v;
    double d = a, e = y;
    int64_t all[] = {
        u * v, x / y, x % y, u / v, u % v,
        (uint64_t)a * b, a / b, a % b, (uint64_t)a / b, (uint64_t)a % b, (uint64_t)a << (v & 63), a >> (v & 63),
        (uint64_t)a >> (v & 63), __builtin_popcount(u), __builtin_popcountll(a), __builtin_parity(u),
        __builtin_parityll(a), __builtin_clz(v), __builtin_ctz(v), __builtin_clzll(b), __builtin_ctzll(b),
        __builtin_ffsll(a), __builtin_clrsb(x), __builtin_clrsbll(a), __builtin_bswap32(u), __builtin_bswap64(a),
        f / g * 100 + f - g, d / e + f, f < g, f >= g, f == g, d > e, d <= e, d != e, (int32_t)(float)(e / 3),
    };
    __builtin_memcpy(out, all, sizeof all);
}

int32_t memory(char *text, size_t length) {
    char *end = (char *)__builtin_memset(text + 20, '-', length) + length;
    char *moved = __builtin_memmove(text + 1, text, length);
    end[0] = *(char *)__builtin_memcpy(text + 11, moved + 1, length);
    return (__builtin_memcmp(text, text + 11, length) < 0) + 2 * (__builtin_memcmp(text + 20, text, length) < 0) +
           4 * __builtin_strlen(text);
}
