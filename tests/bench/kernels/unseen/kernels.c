/* The work of kernels.rs in careful C: 16-bit where it fits, pointers where they help, no bounds checks. */
#include "kernel.h"

#define CALLED static __attribute__((noinline))
#define EACH(item, array, count) for (__typeof__(&(array)[0]) item = (array); item < (array) + (count); item++)

static inline u16 next(u16 *random, u16 mask) { return (*random = *random * 5 + 0x6F31) >> 7 & mask; }
static inline u16 mix(u16 sum, u16 value) { return (u16)(sum << 1 | sum >> 15) + value; }

typedef struct { const u8 *cells; u16 width, height; } Grid;
enum { WALKING, CLIMBING, FALLING };
typedef struct { s16 x, y, speed; u8 gait; } Climber;

static inline u8 cell_at(const Grid *g, s16 x, s16 y) {
    u16 column = (u16)x >> 3, row = (u16)y >> 3;
    return column < g->width && row < g->height ? g->cells[(s16)(muls(row, g->width) + column)] : 0;
}

CALLED void climb(Climber *c, const Grid *g) {
    if (c->gait == WALKING) {
        u8 cell = cell_at(g, c->x + c->speed, c->y);
        if (!cell) c->speed = -c->speed;
        else { c->x += c->speed; if (cell == 1) c->gait = CLIMBING; }
    } else if (c->gait == CLIMBING) {
        if (cell_at(g, c->x, c->y - 2)) c->y -= 2; else c->gait = FALLING;
    } else if (cell_at(g, c->x, c->y + 3) > 1) c->y += 3;
    else c->gait = WALKING;
}

static u32 climbers(u16 random) {
    u16 width = 9 + next(&random, 3), count = 8 + next(&random, 3), sum = 0;
    u8 cells[96]; Climber all[12];
    EACH(c, cells, 96) *c = next(&random, 7);
    Grid grid = {cells, width, 8};
    EACH(c, all, 12) { c->x = next(&random, 63); c->y = next(&random, 63); c->speed = 2; c->gait = FALLING; }
    for (u16 frame = 0; frame < 40; frame++) EACH(c, all, count) climb(c, &grid);
    EACH(c, all, 12) sum = mix(sum, c->x ^ c->y);
    return sum;
}

typedef struct { s16 x, y; } Point;
typedef struct { Point at; u16 stop; s16 speed; } Courier;

static inline s16 approach(s16 from, s16 to, s16 speed) {
    s16 gap = to - from, back = -speed;
    return from + (gap < back ? back : gap > speed ? speed : gap);
}

CALLED u16 deliver(Courier *c, u16 count, const Point *stops, u16 length) {
    u16 arrived = 0;
    for (; count--; c++) {
        Point goal = stops[c->stop];
        s16 x = c->at.x = approach(c->at.x, goal.x, c->speed), y = c->at.y = approach(c->at.y, goal.y, c->speed);
        if (x == goal.x && y == goal.y) { if (++c->stop == length) c->stop = 0; arrived++; }
    }
    return arrived;
}

static u32 couriers(u16 random) {
    u16 count = 9 + next(&random, 3), length = 5 + next(&random, 3), sum = 0;
    Point stops[8]; Courier all[12];
    EACH(p, stops, 8) { p->x = next(&random, 63); p->y = next(&random, 63); }
    EACH(c, all, 12) { c->at = stops[0]; c->stop = next(&random, 3); c->speed = 2 + next(&random, 3); }
    for (u16 frame = 0; frame < 40; frame++) sum = mix(sum, deliver(all, count, stops, length));
    return sum;
}

static inline u8 most(u8 a, u8 b) { return a > b ? a : b; }

CALLED void spread(const u8 *restrict from, u8 *restrict to, s16 width, s16 height) {
    from += width + 1; to += width + 1;
    for (u16 y = height - 2; y--; from += 2, to += 2)
        for (u16 x = width - 2; x--; from++) {
            u8 near = most(most(most(from[-1], from[1]), from[-width]), from[width]);
            *to++ = most(*from, near - (near >> 2));
        }
}

static u32 threat(u16 random) {
    u16 width = 13 + next(&random, 3), height = 9 + next(&random, 3), sum = 0;
    u8 first[192], second[192];
    for (u16 at = 0; at < 192; at++) first[at] = second[at] = next(&random, 255);
    for (u16 turn = 0; turn < 3; turn++) { spread(first, second, width, height); spread(second, first, width, height); }
    EACH(c, first, 192) sum = mix(sum, *c);
    return sum;
}

typedef struct { u8 item, amount; } Need;
typedef struct { Need needs[4]; u8 count, makes; } Recipe;

CALLED u8 craft(const Recipe *restrict r, u8 *restrict stock) {
    EACH(n, r->needs, r->count) if (stock[n->item] < n->amount) return 0;
    EACH(n, r->needs, r->count) { u8 *s = stock + n->item; *s = *s > n->amount ? *s - n->amount : 0; }
    u8 *made = stock + r->makes;
    *made = *made > 250 ? 255 : *made + 5;
    return 1;
}

static u32 crafting(u16 random) {
    u16 count = 9 + next(&random, 3), sum = 0;
    Recipe book[12]; u8 stock[16];
    EACH(r, book, 12) {
        EACH(n, r->needs, 4) { n->item = next(&random, 15); n->amount = 1 + next(&random, 3); }
        r->count = 1 + next(&random, 3); r->makes = next(&random, 15);
    }
    EACH(s, stock, 16) *s = 20;
    for (u16 day = 0; day < 25; day++) {
        stock[next(&random, 15)] |= 8;
        EACH(r, book, count) sum = mix(sum, craft(r, stock));
    }
    return sum;
}

enum { HURT, HEAL, SCORE, QUAKE };
typedef struct { u8 kind, who; s16 amount; } Signal;
typedef struct { Signal ring[16]; u8 read, written; } Switchboard;

CALLED void post(Switchboard *b, Signal signal) { if ((u8)(b->written - b->read) < 16) b->ring[b->written++ & 15] = signal; }

CALLED u16 drain(Switchboard *b, s16 *healths, u16 count) {
    u16 score = 0;
    while (b->read != b->written) {
        const Signal *s = &b->ring[b->read++ & 15];
        switch (s->kind) {
        case HURT:
            if ((healths[s->who] -= s->amount) <= 0) { post(b, (Signal){HEAL, s->who, 0}); post(b, (Signal){SCORE, 0, 100}); }
            break;
        case HEAL: healths[s->who] = 30; break;
        case SCORE: score += s->amount; break;
        default: EACH(h, healths, count) --*h;
        }
    }
    return score;
}

static u32 signals(u16 random) {
    u16 count = 8 + next(&random, 3), sum = 0;
    s16 healths[12]; Switchboard board;
    EACH(h, healths, 12) *h = 30;
    board.read = board.written = 0;
    for (u16 frame = 0; frame < 35; frame++) {
        for (u16 blow = 0; blow < 4; blow++) { u8 who = next(&random, 7); post(&board, (Signal){HURT, who, next(&random, 15)}); }
        post(&board, (Signal){QUAKE, 0, 0});
        sum = mix(sum, drain(&board, healths, count));
    }
    return sum;
}

typedef struct { s16 y; u8 height, cells; } Sprite;

CALLED u16 crowded(const Sprite *s, u16 count, u8 *lines, s16 height, u8 limit) {
    u16 over = 0;
    EACH(l, lines, height) *l = 0;
    for (; count--; s++) {
        s16 top = s->y < 0 ? 0 : s->y, bottom = s->y + s->height;
        u8 cells = s->cells;
        if (bottom > height) bottom = height;
        for (u8 *l = lines + top; l < lines + bottom; l++) *l += cells;
    }
    EACH(l, lines, height) if (*l > limit) over++;
    return over;
}

static u32 overdraw(u16 random) {
    u16 count = 16 + next(&random, 7), height = 104 + next(&random, 7), sum = 0;
    u8 lines[112]; Sprite sprites[24];
    EACH(s, sprites, 24) { s->y = next(&random, 127) - 16; s->height = 8 + next(&random, 24); s->cells = 1 + next(&random, 3); }
    for (u16 frame = 0; frame < 8; frame++) {
        EACH(s, sprites, 24) s->y++;
        sum = mix(sum, crowded(sprites, count, lines, height, 10));
    }
    return sum;
}

typedef struct { struct { u8 to, length; } roads[3]; u16 distance; u8 is_done; } Town;

CALLED u16 farthest(Town *towns, u16 count, u16 start) {
    EACH(t, towns, count) { t->distance = 0xFFFF; t->is_done = 0; }
    towns[start].distance = 0;
    for (u16 last = 0;;) {
        Town *nearest = 0; u16 least = 0xFFFF;
        EACH(t, towns, count) if (!t->is_done && t->distance < least) { nearest = t; least = t->distance; }
        if (!nearest) return last;
        nearest->is_done = 1; last = least;
        EACH(r, nearest->roads, 3) { Town *t = towns + r->to; u16 way = least + r->length; if (way < t->distance) t->distance = way; }
    }
}

static u32 routes(u16 random) {
    u16 count = 16 + next(&random, 3), sum = 0;
    Town towns[20];
    EACH(t, towns, 20) EACH(r, t->roads, 3) { r->to = next(&random, 15); r->length = 1 + next(&random, 31); }
    for (u16 start = 0; start < 6; start++) sum = mix(sum, farthest(towns, count, start));
    return sum;
}

CALLED void add_digits(u8 *total, const u8 *amount, u16 count) {
    total += count; amount += count;
    for (u8 carry = 0; count--;) {
        u8 sum = *--total + *--amount + carry;
        if (sum > 9) { *total = sum - 10; carry = 1; } else { *total = sum; carry = 0; }
    }
}

CALLED void show_digits(const u8 *digits, u16 count, u16 *cells, u16 zero) {
    for (u8 has_begun = 0; count--; digits++) *cells++ = (has_begun |= *digits) ? zero + *digits : 0;
}

static u32 odometer(u16 random) {
    u16 count = 7 + next(&random, 3), zero = 0x8000 + next(&random, 255), sum = 0, cells[10];
    u8 total[10], amount[10];
    for (u16 at = 0; at < 10; at++) total[at] = amount[at] = 0;
    for (u16 frame = 0; frame < 80; frame++) {
        u8 digit = next(&random, 7);
        amount[count - 1 - next(&random, 3)] = digit;
        add_digits(total, amount, count);
        show_digits(total, count, cells, zero);
        sum = mix(sum, cells[4] ^ cells[6]);
    }
    return sum;
}

#define NONE 255
typedef struct { u8 next, age; u16 size; } Leaf;
typedef struct { Leaf leaves[24]; u8 first, free; } Vine;

CALLED void sprout(Vine *v, u8 age) {
    u8 index = v->free;
    if (index == NONE) return;
    Leaf *l = v->leaves + index;
    v->free = l->next; l->next = v->first; l->age = age; l->size = 1; v->first = index;
}

CALLED u16 grow(Vine *v, u16 light) {
    u16 fallen = 0;
    u8 *link = &v->first;
    for (u8 index = *link; index != NONE; index = *link) {
        Leaf *l = v->leaves + index;
        l->size += light;
        if (++l->age < 24) link = &l->next;
        else { fallen += l->size; *link = l->next; l->next = v->free; v->free = index; }
    }
    return fallen;
}

static u32 vines(u16 random) {
    u16 sum = 0;
    Vine vine;
    for (u16 index = 0; index < 24; index++) vine.leaves[index].next = index - 1;
    vine.first = NONE; vine.free = 23;
    for (u16 day = 0; day < 60; day++) { sprout(&vine, next(&random, 15)); sum = mix(sum, grow(&vine, next(&random, 7))); }
    return sum;
}

typedef struct { s32 x, y, across, down; } Raft;
typedef struct { s16 left, right; s32 push; } Current;

CALLED void carry_raft(Raft *r, const Current *c, u16 zones, s16 floor) {
    s16 x = r->x >> 16;
    s32 across = r->across;
    for (; zones--; c++) if (c->left <= x && x < c->right) { across += c->push; break; }
    r->x += r->across = across - (across >> 4);
    r->y += r->down += 0x3000;
    if ((s16)(r->y >> 16) >= floor) { r->y = (s32)floor << 16; r->down = -(r->down >> 1); }
}

static u32 drift(u16 random) {
    u16 count = 7 + next(&random, 3), zones = 3 + next(&random, 3), floor = 40 + next(&random, 15);
    Current currents[6]; Raft rafts[10]; u32 sum = 0;
    EACH(c, currents, 6) { c->left = next(&random, 255); c->right = c->left + 48; c->push = (next(&random, 255) - 128) * 128; }
    EACH(r, rafts, 10) { r->x = (s32)next(&random, 255) << 16; r->y = r->across = r->down = 0; }
    for (u16 frame = 0; frame < 30; frame++) EACH(r, rafts, count) carry_raft(r, currents, zones, floor);
    EACH(r, rafts, 10) sum += r->x ^ r->y;
    return sum;
}

typedef struct { u16 color; s16 strength; } Tint;

static inline u16 channel(u16 color, u16 tint, s16 strength, u16 shift) {
    s16 own = color >> shift & 7, goal = tint >> shift & 7;
    return (u16)(own + ((s16)muls(goal - own, strength) >> 3)) << shift;
}

CALLED void apply(const Tint *t, const u16 *from, u16 count, u16 *to) {
    u16 tint = t->color; s16 strength = t->strength;
    while (count--) {
        u16 color = *from++;
        *to++ = channel(color, tint, strength, 1) | channel(color, tint, strength, 5) | channel(color, tint, strength, 9);
    }
}

static u32 tints(u16 random) {
    u16 count = 28 + next(&random, 3), sum = 0, colors[32], shown[32];
    EACH(c, colors, 32) *c = next(&random, 511) << 3;
    for (s16 strength = 0; strength < 8; strength++) {
        Tint tint = {next(&random, 511) << 3, strength};
        apply(&tint, colors, count, shown);
        sum = mix(sum, shown[3] ^ shown[20]);
    }
    return sum;
}

typedef struct { u8 front, back; } Inks;

CALLED void widen(const u8 *rows, u16 count, u32 *tiles, const Inks *inks) {
    u32 front = inks->front, back = inks->back;
    while (count--) {
        s8 bits = *rows++; u32 pixels = 0;
        for (u16 x = 0; x < 8; x++, bits = (u8)bits << 1) pixels = pixels << 4 | (bits < 0 ? front : back);
        *tiles++ = pixels;
    }
}

static u32 expand(u16 random) {
    u16 count = 56 + next(&random, 7);
    u8 rows[64]; u32 tiles[64], sum = 0;
    EACH(r, rows, 64) *r = next(&random, 255);
    for (u16 turn = 0; turn < 5; turn++) {
        Inks inks;
        inks.front = next(&random, 15); inks.back = next(&random, 15);
        widen(rows, count, tiles, &inks);
        sum += tiles[7] ^ tiles[50];
    }
    return sum;
}

typedef struct { const s8 *wave; u16 length, place, pitch, quietness; } Voice;

CALLED void play(Voice *v, s16 *out, u16 count) {
    const s8 *wave = v->wave;
    u16 place = v->place, pitch = v->pitch, quietness = v->quietness, length = v->length;
    while (count--) {
        *out++ += wave[place >> 8] >> quietness;
        place += pitch;
        if (place >> 8 >= length) place &= 255;
    }
    v->place = place;
}

static u32 voices(u16 random) {
    u16 count = 56 + next(&random, 7), sum = 0;
    s8 wave[48]; Voice all[3]; s16 out[64];
    EACH(s, wave, 48) *s = next(&random, 255);
    EACH(v, all, 3) {
        v->wave = wave; v->length = 32 + next(&random, 15); v->place = 0;
        v->pitch = 100 + next(&random, 255); v->quietness = next(&random, 3);
    }
    EACH(s, out, 64) *s = 0;
    for (u16 frame = 0; frame < 5; frame++) { EACH(v, all, 3) play(v, out, count); sum = mix(sum, out[9] ^ out[40]); }
    return sum;
}

typedef struct { u8 cells[96]; u16 columns, rows; } Board;

CALLED u16 clear_pairs(Board *b) {
    u16 cleared = 0, pairs = b->columns - 1;
    for (u8 *row = b->cells, *end = row + b->rows * 8; row < end; row += 8)
        EACH(c, row, pairs) if (*c == c[1]) { *c = 0; cleared++; }
    return cleared;
}

CALLED void refill(Board *b, u16 *random) {
    u16 bytes = b->rows * 8, columns = b->columns;
    EACH(top, b->cells, columns) {
        u8 *free = top + bytes;
        for (u8 *c = free; c != top;) { c -= 8; if (*c) *(free -= 8) = *c; }
        for (u8 *c = top; c != free; c += 8) *c = 1 + next(random, 3);
    }
}

static u32 settle(u16 random) {
    u16 sum = 0;
    Board board;
    EACH(c, board.cells, 96) *c = 0;
    board.columns = 7 + next(&random, 1); board.rows = 9 + next(&random, 3);
    for (u16 turn = 0; turn < 12; turn++) { refill(&board, &random); sum = mix(sum, clear_pairs(&board)); }
    return sum;
}

const Kernel KERNELS[] = {
    {"climbers", climbers}, {"couriers", couriers}, {"threat", threat}, {"crafting", crafting}, {"signals", signals},
    {"overdraw", overdraw}, {"routes", routes}, {"odometer", odometer}, {"vines", vines}, {"drift", drift},
    {"tints", tints}, {"expand", expand}, {"voices", voices}, {"settle", settle},
    {0, 0},
};
