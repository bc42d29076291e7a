/* The work of kernels.rs in careful C: 16-bit where it fits, pointers where they help, no bounds checks. */
#include "kernel.h"

#define CALLED static __attribute__((noinline))
#define EVEN __attribute__((aligned(2)))
typedef u32 __attribute__((may_alias)) Four;
#define CLEAR(array) for (Four *four = (Four *)(array); four < (Four *)((u8 *)(array) + sizeof(array)); four++) *four = 0

static inline u16 roll(u16 *dice, u16 mask) {
    u16 x = *dice;
    x ^= x << 7; x ^= x >> 9; x ^= x << 8;
    return (*dice = x) & mask;
}
static inline u16 mix(u16 sum, u16 value) { return (u16)(sum << 3 | sum >> 13) + value; }
static inline s16 clamp(s16 x, s16 low, s16 high) { return x < low ? low : x > high ? high : x; }

typedef struct { s16 x, y; } Spot;
typedef struct { Spot at; u16 goal, rest; } Guard;

CALLED u16 walk(Guard *g, u16 count, const Spot *posts, u16 stops) {
    u16 arrivals = 0;
    for (; count--; g++) {
        if (g->rest) { g->rest--; continue; }
        const Spot *post = posts + g->goal;
        s16 dx = clamp(post->x - g->at.x, -3, 3), dy = clamp(post->y - g->at.y, -2, 2);
        g->at.x += dx; g->at.y += dy;
        if (!dx && !dy) { if (++g->goal == stops) g->goal = 0; g->rest = 4; arrivals++; }
    }
    return arrivals;
}

static u32 patrols(u16 dice) {
    dice |= 1;
    u16 count = 8 + roll(&dice, 7), stops = 4 + roll(&dice, 3), sum = 0;
    Spot posts[8]; Guard guards[16];
    for (Spot *p = posts; p < posts + 8; p++) { p->x = roll(&dice, 63); p->y = roll(&dice, 31); }
    for (u16 i = 0; i < 16; i++) guards[i] = (Guard){posts[i & 7], i & 3, 0};
    for (u16 frame = 0; frame < 60; frame++) sum = mix(sum, walk(guards, count, posts, stops));
    return sum;
}

typedef struct { Spot at, speed; u16 life; } Spark;
typedef struct { Spark sparks[40]; u16 count; s16 gravity, floor; u16 bounces; } Fountain;

CALLED void emit(Fountain *f, u16 *dice) {
    if (f->count == 40) return;
    Spark *s = f->sparks + f->count++;
    s->at.x = s->at.y = 0; s->speed.x = roll(dice, 31) - 16; s->speed.y = -roll(dice, 31); s->life = 8 + roll(dice, 15);
}

CALLED void step(Fountain *f) {
    for (Spark *s = f->sparks, *end = s + f->count; s < end;) {
        if (!--s->life) { f->count--; *s = *--end; continue; }
        s->speed.y += f->gravity; s->at.x += s->speed.x; s->at.y += s->speed.y;
        if (s->at.y > f->floor) { s->at.y = f->floor; s->speed.y = -(s->speed.y >> 1); f->bounces++; }
        s++;
    }
}

static u32 sparks(u16 dice) {
    dice |= 1;
    Fountain f;
    f.gravity = 3 + roll(&dice, 3); f.floor = roll(&dice, 31); f.count = f.bounces = 0;
    for (u16 frame = 0; frame < 40; frame++) { emit(&f, &dice); emit(&f, &dice); step(&f); }
    return mix(f.bounces, f.count);
}

typedef struct { u8 item, count; } Pocket;

CALLED u8 stow(Pocket *p, u16 size, u8 item, u8 count) {
    for (; size--; p++) {
        if (p->count && p->item != item) continue;
        u8 room = 20 - p->count, moved = count < room ? count : room;
        p->item = item; p->count += moved;
        if (!(count -= moved)) break;
    }
    return count;
}

CALLED u8 spend(Pocket *pockets, u16 size, u8 item, u8 count) {
    for (Pocket *p = pockets + size; size--;)
        if ((--p)->item == item && p->count >= count) { p->count -= count; return 1; }
    return 0;
}

static u32 satchel(u16 dice) {
    dice |= 1;
    Pocket pockets[24] EVEN;
    CLEAR(pockets);
    u16 size = 16 + roll(&dice, 7), sum = 0;
    for (u16 turn = 0; turn < 100; turn++) {
        u8 item = roll(&dice, 7);
        sum = mix(sum, stow(pockets, size, item, 1 + roll(&dice, 7)));
        item = roll(&dice, 7);
        sum = mix(sum, spend(pockets, size, item, 1 + roll(&dice, 3)));
    }
    return sum;
}

typedef struct { u16 due, owner; } Alarm;

CALLED void sift(Alarm *heap, u16 size) {
    Alarm moving = *heap, *hole = heap;
    for (u16 child = 1; child < size; child = 2 * child + 1) {
        Alarm *c = heap + child;
        if ((u16)(child + 1) < size && c[1].due < c->due) child++, c++;
        if (moving.due <= c->due) break;
        *hole = *c; hole = c;
    }
    *hole = moving;
}

static u32 alarms(u16 dice) {
    dice |= 1;
    Alarm heap[48];
    for (u16 i = 0; i < 48; i++) heap[i] = (Alarm){i, i};
    u16 size = 32 + roll(&dice, 15), sum = 0;
    for (u16 turn = 0; turn < 150; turn++) { sum = mix(sum, heap->owner); heap->due += 1 + roll(&dice, 63); sift(heap, size); }
    return sum;
}

typedef struct { u16 place, pitch; s16 slide; u8 wait, volume; } Voice;

CALLED u16 tick(Voice *v, const u8 *pattern, u16 length) {
    while (!v->wait) {
        u8 code = pattern[v->place];
        if (++v->place >= length) v->place = 0;
        switch (code >> 6) {
            case 0: v->wait = 1 + (code & 3); break;
            case 1: v->pitch = (code & 63) * 12; v->volume = 15; break;
            case 2: v->slide = (code & 15) - 8; break;
            default: v->volume = code & 15;
        }
    }
    v->wait--; v->pitch += v->slide;
    if (v->volume) v->volume--;
    return (v->pitch & 0x3FF) | v->volume << 12;
}

static u32 tracker(u16 dice) {
    dice |= 1;
    u8 pattern[64]; Voice voices[8];
    for (u8 *p = pattern; p < pattern + 64; p++) *p = roll(&dice, 255);
    pattern[0] = 1;
    u16 length = 40 + roll(&dice, 15), count = 4 + roll(&dice, 3), sum = 0;
    for (u16 i = 0; i < 8; i++) voices[i] = (Voice){i * 5, 0, 0, 0, 0};
    for (u16 frame = 0; frame < 50; frame++)
        for (Voice *v = voices; v < voices + count; v++) sum = mix(sum, tick(v, pattern, length));
    return sum;
}

typedef struct { u16 *cells, width; } Sheet;

CALLED void stamp(Sheet *sheet, u16 x, u16 y, const u16 *brush, u16 length, u16 width, u16 style) {
    u16 *row = sheet->cells + muls(y, sheet->width) + x;
    for (const u16 *end = brush + length; brush < end; row += sheet->width) {
        u16 *cell = row;
        for (u16 left = width; left--; cell++) { u16 paint = *brush++; if (paint) *cell = paint | style; }
    }
}

static u32 stamps(u16 dice) {
    dice |= 1;
    u16 cells[24 * 16], brush[48], sum = 0;
    CLEAR(cells);
    for (u16 *p = brush; p < brush + 48; p++) *p = roll(&dice, 3);
    Sheet sheet = {cells, 17 + roll(&dice, 7)};
    for (u16 turn = 0; turn < 40; turn++) {
        u16 x = roll(&dice, 7), y = roll(&dice, 7), width = 5 + roll(&dice, 3);
        stamp(&sheet, x, y, brush, width * 6, width, roll(&dice, 0x6000));
    }
    for (u16 *p = cells; p < cells + 24 * 16; p++) sum = mix(sum, *p);
    return sum;
}

typedef struct { s16 health, attack, armour; u8 poison, element; } Fighter;

CALLED u16 strike(const Fighter *a, Fighter *d, u16 luck) {
    s16 damage = a->attack * 2 - d->armour;
    if (damage < 1) damage = 1;
    if (((a->element + 1) & 3) == d->element) { damage += damage >> 1; if ((d->poison += 2) > 9) d->poison = 9; }
    if (!luck) damage *= 2;
    if ((d->health -= damage + d->poison) < 0) d->health = 0;
    return damage;
}

CALLED Fighter *weakest(Fighter *f, u16 count) {
    Fighter *best = 0;
    for (s16 least = 32767; count--; f++)
        if (f->health > 0 && f->health < least) least = f->health, best = f;
    return best;
}

static u32 skirmish(u16 dice) {
    dice |= 1;
    Fighter all[16], *f;
    for (f = all; f < all + 16; f++) {
        f->health = 300 + roll(&dice, 255); f->attack = 8 + roll(&dice, 15); f->armour = roll(&dice, 15);
        f->poison = 0; f->element = roll(&dice, 3);
    }
    u16 count = 6 + roll(&dice, 3), sum = 0;
    Fighter *ours = all, *theirs = all + count, *defender;
    for (u16 round = 0; round < 20; round++) {
        for (f = ours; f < ours + count; f++)
            if (f->health > 0 && (defender = weakest(theirs, 16 - count))) sum = mix(sum, strike(f, defender, roll(&dice, 7)));
        f = ours; ours = theirs; theirs = f; count = 16 - count;
    }
    return sum;
}

typedef struct { Spot at, before; } Knot;

CALLED void swing(Knot *k, u16 count, s16 wind) {
    while (--count) {
        Spot at = (++k)->at;
        k->at.x += ((s16)(at.x - k->before.x) >> 1) + wind; k->at.y += ((s16)(at.y - k->before.y) >> 1) + 6;
        k->before = at;
    }
}

CALLED void tighten(Knot *k, u16 count, s16 slack) {
    for (; --count; k++) {
        k[1].at.x = clamp(k[1].at.x, k->at.x - slack, k->at.x + slack);
        k[1].at.y = clamp(k[1].at.y, k->at.y - slack, k->at.y + slack);
    }
}

static u32 rope(u16 dice) {
    dice |= 1;
    Knot knots[20];
    CLEAR(knots);
    u16 count = 12 + roll(&dice, 7), slack = 16 + roll(&dice, 15), sum = 0;
    for (u16 frame = 0; frame < 30; frame++) {
        knots->at.x += roll(&dice, 31) - 15;
        swing(knots, count, roll(&dice, 7) - 3);
        tighten(knots, count, slack);
    }
    for (Knot *k = knots; count--; k++) sum = mix(sum, k->at.x ^ k->at.y);
    return sum;
}

enum { HURT, HEAL, POINTS };
typedef struct { u8 kind, who; u16 amount; } Letter;
typedef struct { Letter *letters; u16 size, first, count; } Mailbox;

CALLED void post(Mailbox *m, Letter letter) {
    if (m->count == m->size) return;
    u16 end = m->first + m->count++;
    m->letters[end >= m->size ? (u16)(end - m->size) : end] = letter;
}

CALLED void deliver(Mailbox *m, u8 *health, u32 *score) {
    for (; m->count; m->count--) {
        const Letter *l = m->letters + m->first;
        u8 *h = health + l->who;
        if (l->kind == HURT) *h = *h > l->amount ? *h - l->amount : 0;
        else if (l->kind == HEAL) *h = 99;
        else *score += l->amount;
        if (++m->first == m->size) m->first = 0;
    }
}

static u32 mailbox(u16 dice) {
    dice |= 1;
    Letter letters[16]; u8 health[8]; u32 score = 0; u16 sum = 0;
    for (u16 i = 0; i < 8; i++) health[i] = 99;
    Mailbox m = {letters, 9 + roll(&dice, 7), 0, 0};
    for (u16 frame = 0; frame < 30; frame++) {
        for (u16 left = 4 + roll(&dice, 7); left--;) {
            u16 r = roll(&dice, 1023), kind = r & 3;
            post(&m, (Letter){kind == 0 ? HEAL : kind == 1 ? POINTS : HURT, r >> 2 & 7, kind == 1 ? r : r >> 5});
        }
        deliver(&m, health, &score);
    }
    for (u16 i = 0; i < 8; i++) sum = mix(sum, health[i]);
    return score + sum;
}

typedef struct { u8 widths[32], spacing; } Typeface;

CALLED u16 fitting(const Typeface *face, const u8 *text, u16 length, u16 room) {
    u16 width = 0, after_space = 0;
    for (u16 i = 0; i < length; i++) {
        u8 letter = *text++;
        width += (u8)(face->widths[letter] + face->spacing);
        if (!letter) after_space = i + 1;
        else if (width > room) return after_space ? after_space : i;
    }
    return length;
}

static u32 margins(u16 dice) {
    dice |= 1;
    Typeface face; u8 all[200], *p; u16 sum = 0;
    for (p = face.widths; p < face.widths + 32; p++) *p = 3 + roll(&dice, 3);
    face.spacing = roll(&dice, 1);
    for (p = all; p < all + 200; p++) { u8 letter = roll(&dice, 31); *p = letter > 5 ? letter - 5 : 0; }
    for (u16 page = 0; page < 6; page++) {
        u16 left = 160 + roll(&dice, 31), room = 100 + roll(&dice, 63);
        for (p = all; left;) { u16 length = fitting(&face, p, left, room); sum = mix(sum, length); p += length; left -= length; }
    }
    return sum;
}

typedef struct { const u8 *walls; s16 width; } Maze;

CALLED u8 sees(const Maze *maze, Spot from, Spot to) {
    s16 dx = to.x - from.x, dy = to.y - from.y, across = 1, down = maze->width;
    if (dx < 0) dx = -dx, across = -1;
    if (dy < 0) dy = -dy, down = -down;
    const u8 *cell = maze->walls + muls(from.y, maze->width) + from.x;
    s16 error = dx - dy;
    for (u16 left = dx + dy; left--;) {
        if (error > 0) cell += across, error -= 2 * dy;
        else cell += down, error += 2 * dx;
        if (*cell) return 0;
    }
    return 1;
}

static u32 sight(u16 dice) {
    dice |= 1;
    u8 walls[24 * 16] EVEN; u16 sum = 0;
    CLEAR(walls);
    for (u16 i = 0; i < 12; i++) walls[roll(&dice, 255)] = 1;
    Maze maze = {walls, 17 + roll(&dice, 7)};
    for (u16 turn = 0; turn < 100; turn++) {
        Spot from, to;
        from.x = roll(&dice, 15); from.y = roll(&dice, 15); to.x = roll(&dice, 15); to.y = roll(&dice, 15);
        sum = mix(sum, sees(&maze, from, to));
    }
    return sum;
}

typedef struct { u32 distance; u16 pace, number; } Runner;

CALLED void advance(Runner *r, u16 count, u16 *dice) {
    for (u32 lead = r->distance; count--; r++) {
        u32 behind = (lead - r->distance) >> 4;
        r->distance += (u16)(r->pace + (behind < 40 ? behind : 40) + roll(dice, 63));
    }
}

CALLED u16 reorder(Runner *runners, u16 count) {
    u16 passes = 0;
    for (Runner *start = runners + 1; start < runners + count; start++)
        for (Runner *r = start; r > runners && r->distance > r[-1].distance; r--, passes++) {
            Runner ahead = r[-1];
            r[-1] = *r; *r = ahead;
        }
    return passes;
}

static u32 standings(u16 dice) {
    dice |= 1;
    Runner runners[20];
    for (u16 i = 0; i < 20; i++) runners[i] = (Runner){0, 200 + roll(&dice, 31), i};
    u16 count = 12 + roll(&dice, 7), sum = 0;
    for (u16 lap = 0; lap < 25; lap++) {
        advance(runners, count, &dice);
        sum = mix(sum, reorder(runners, count));
        sum = mix(sum, runners->number);
    }
    return sum;
}

const Kernel KERNELS[] = {
    {"patrols", patrols}, {"sparks", sparks}, {"satchel", satchel}, {"alarms", alarms},
    {"tracker", tracker}, {"stamps", stamps}, {"skirmish", skirmish}, {"rope", rope},
    {"mailbox", mailbox}, {"margins", margins}, {"sight", sight}, {"standings", standings},
    {0, 0},
};
