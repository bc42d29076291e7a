/* The work of kernels.rs in careful C, with the same calls: 16-bit where it fits, pointers, no bounds checks. */
#include "kernel.h"

#define CALLED static __attribute__((noinline))

static inline u16 roll(u16 *dice) { *dice = *dice * 5 + 0x3C6F; return *dice >> 8; }
static inline u16 fold(u16 sum, u16 value) { return (u16)(sum << 1 | sum >> 15) ^ value; }
static inline s16 magnitude(s16 v) { return v < 0 ? -v : v; }

typedef struct { s16 x, y, dx, dy; u16 life; } Actor;
typedef struct { Actor items[32]; u16 length; } Actors;

static inline Actor *nth(const Actor *first, u16 index) { return (Actor *)((u8 *)first + (u16)(index * sizeof(Actor))); }

CALLED void spawn(Actors *actors, u16 *dice) {
    if (actors->length == 32) return;
    Actor *a = &actors->items[actors->length++];
    a->x = roll(dice);
    a->y = roll(dice);
    u16 bits = roll(dice);
    a->dx = (bits & 7) - 3;
    a->dy = (bits >> 3 & 7) - 3;
    a->life = 8 + (bits & 15);
}

typedef struct { Actors actors; s16 gravity, floor; u16 splashes; } Fountain;

CALLED void step(Fountain *f) {
    Actor *a = f->actors.items, *to = a;
    s16 gravity = f->gravity, floor = f->floor;
    u16 kept = 0;
    for (Actor *end = nth(a, f->actors.length); a != end; a++) {
        a->dy += gravity;
        a->x += a->dx;
        a->y += a->dy;
        if (a->y > floor) { a->dy = -a->dy; f->splashes++; }
        if (--a->life) { *to++ = *a; kept++; }
    }
    f->actors.length = kept;
}

static u32 sparks(u16 dice) {
    Fountain f;
    f.gravity = 1 + (roll(&dice) & 1);
    f.floor = 200 + (roll(&dice) & 15);
    f.actors.length = f.splashes = 0;
    for (u16 frame = 0; frame < 40; frame++) { spawn(&f.actors, &dice); step(&f); }
    u16 sum = f.splashes;
    for (u16 i = 0; i < f.actors.length; i++) sum = fold(sum, f.actors.items[i].y);
    return sum;
}

CALLED s16 nearest(const Actor *a, u16 length, s16 x, s16 y) {
    s16 best = -1, least = 90;
    for (u16 i = 0; i < length; i++, a++) {
        s16 distance = magnitude(a->x - x) + magnitude(a->y - y);
        if (distance < least) { best = i; least = distance; }
    }
    return best;
}

static u32 volley(u16 dice) {
    Actors foes;
    u16 sum = foes.length = 0;
    for (u16 frame = 0; frame < 60; frame++) {
        spawn(&foes, &dice);
        s16 x = roll(&dice), y = roll(&dice), index = nearest(foes.items, foes.length, x, y);
        if (index < 0) continue;
        sum = fold(sum, index);
        Actor *a = &foes.items[index];
        if (a->life > 9) a->life -= 9; else *a = foes.items[--foes.length];
    }
    return sum;
}

static struct { u16 counts[8]; s16 left, right; u16 seen; u32 life; } CENSUS;

CALLED void count(const Actor *a, u16 length) {
    s16 left = CENSUS.left, right = CENSUS.right;
    for (const Actor *end = nth(a, length); a != end; a++) {
        if (a->x < left || a->x >= right) continue;
        CENSUS.counts[(u16)a->y >> 5 & 7]++;
        CENSUS.seen++;
        CENSUS.life += a->life;
    }
}

static u32 census(u16 dice) {
    Actors actors;
    actors.length = CENSUS.seen = CENSUS.life = 0;
    for (u16 i = 0; i < 8; i++) CENSUS.counts[i] = 0;
    for (u16 frame = 0; frame < 40; frame++) {
        spawn(&actors, &dice);
        CENSUS.left = roll(&dice) & 63;
        CENSUS.right = CENSUS.left + 160;
        count(actors.items, actors.length);
    }
    u16 sum = CENSUS.seen;
    for (u16 i = 0; i < 8; i++) sum = fold(sum, CENSUS.counts[i]);
    return CENSUS.life ^ sum;
}

typedef struct { const u8 *cells; u16 width, height; } Level;

CALLED u8 is_solid(const Level *level, u16 x, u16 y) {
    u16 column = x >> 4, row = y >> 4;
    return column >= level->width || row >= level->height || level->cells[(u16)(row * level->width + column)];
}

CALLED void slide(const Level *level, Actor *a) {
    if (is_solid(level, a->x + a->dx, a->y)) a->dx = -a->dx; else a->x += a->dx;
    if (is_solid(level, a->x, a->y + a->dy)) a->dy = -a->dy; else a->y += a->dy;
}

static u32 prowl(u16 dice) {
    Actors actors;
    u8 cells[256];
    u16 sum = actors.length = 0;
    for (u8 *cell = cells; cell < cells + 256; cell++) *cell = roll(&dice) < 30;
    Level level = {cells, 15 + (roll(&dice) & 1), 14};
    for (u16 frame = 0; frame < 16; frame++) {
        spawn(&actors, &dice);
        Actor *a = actors.items;
        for (Actor *end = nth(a, actors.length); a != end; a++) slide(&level, a);
    }
    for (u16 i = 0; i < actors.length; i++) sum = fold(sum, actors.items[i].x ^ actors.items[i].y);
    return sum;
}

typedef struct { u8 kinds[16], amounts[16]; u16 used, weight; } Satchel;

static inline s16 find(const Satchel *s, u8 kind) {
    for (s16 slot = 0; slot < (s16)s->used; slot++) if (s->kinds[slot] == kind) return slot;
    return -1;
}

CALLED void add(Satchel *s, u8 kind) {
    s16 slot = find(s, kind);
    if (slot >= 0) s->amounts[slot]++;
    else if (s->used == 16) return;
    else { s->kinds[s->used] = kind; s->amounts[s->used++] = 1; }
    s->weight += kind;
}

CALLED void discard(Satchel *s, u16 slot) {
    u8 *kind = &s->kinds[slot], *amount = &s->amounts[slot];
    s->weight -= (u16)*kind * *amount;
    for (u16 left = --s->used - slot; left--; kind++, amount++) { kind[0] = kind[1]; amount[0] = amount[1]; }
}

static u32 satchel(u16 dice) {
    Satchel s;
    s.used = s.weight = 0;
    for (u16 turn = 0; turn < 120; turn++) {
        add(&s, roll(&dice) & 15);
        if (s.weight <= 150) continue;
        s16 slot = find(&s, roll(&dice) & 15);
        if (slot >= 0) discard(&s, slot);
    }
    return fold(s.weight, s.used);
}

typedef struct { u16 cells[128], column, row, attributes; } Screen;

CALLED void print(Screen *s, const u8 *text, u16 length) {
    u16 column = s->column, row = s->row, attributes = s->attributes;
    while (length--) {
        u8 letter = *text++;
        if (letter == '\n' || column == 32) { column = 0; row = (row + 1) & 3; }
        if (letter != '\n') s->cells[(u16)(row * 32 + column++)] = attributes + letter;
    }
    s->column = column;
    s->row = row;
}

static u32 ticker(u16 dice) {
    static const struct { const char *text; u16 length; } LINES[4] = {
        {"YOU FOUND A KEY\n", 16}, {"THE DOOR IS LOCKED. ", 20}, {"SAVE THE GAME?\n", 15}, {"100 GOLD ", 9},
    };
    Screen s;
    u16 sum = s.column = s.row = 0;
    for (u16 i = 0; i < 128; i++) s.cells[i] = 0;
    for (u16 turn = 0; turn < 40; turn++) {
        u16 bits = roll(&dice);
        s.attributes = (bits & 12) << 11;
        print(&s, (const u8 *)LINES[bits & 3].text, LINES[bits & 3].length);
    }
    for (u16 i = 0; i < 128; i++) sum = fold(sum, s.cells[i]);
    return sum;
}

typedef struct { u8 *at; u16 check; } Writer;

CALLED void write_actors(Writer *w, const Actor *a, u16 length) {
    u8 *at = w->at;
    u16 check = w->check;
#define BYTE(value) (check += *at++ = (value))
    BYTE(length);
    for (const Actor *end = nth(a, length); a != end; a++) {
        u16 x = a->x, y = a->y;
        BYTE(x >> 8); BYTE(x); BYTE(y >> 8); BYTE(y); BYTE(a->life);
    }
    w->at = at;
    w->check = check;
}

static u32 journal(u16 dice) {
    Actors actors;
    u8 bytes[200];
    u16 sum = actors.length = 0;
    for (u16 turn = 0; turn < 20; turn++) {
        spawn(&actors, &dice);
        Writer w = {bytes + (roll(&dice) & 7), 0};
        write_actors(&w, actors.items, actors.length);
        sum = fold(sum, w.check ^ w.at[-1]);
    }
    return sum;
}

CALLED void stamp(u16 *to, u16 stride, const u8 *from, u16 width, u16 height, u16 base) {
    for (; height--; to += stride) {
        u16 *cell = to;
        for (u16 left = width; left--; cell++) {
            u8 tile = *from++;
            if (tile) *cell = base + tile;
        }
    }
}

static u32 blit(u16 dice) {
    u16 plane[256], sum = 0;
    u8 tiles[64];
    for (u16 i = 0; i < 256; i++) plane[i] = 0;
    for (u16 i = 0; i < 64; i++) tiles[i] = roll(&dice) & 7;
    u16 stride = 16 + (roll(&dice) & 4);
    for (u16 turn = 0; turn < 30; turn++) {
        u16 bits = roll(&dice), at = roll(&dice) & 63;
        stamp(plane + at, stride, tiles, 4 + (bits & 3), 3 + (bits >> 2 & 3), bits);
    }
    for (u16 i = 0; i < 256; i++) sum = fold(sum, plane[i]);
    return sum;
}

const Kernel KERNELS[] = {
    {"sparks", sparks}, {"volley", volley}, {"census", census}, {"prowl", prowl}, {"satchel", satchel},
    {"ticker", ticker}, {"journal", journal}, {"blit", blit}, {0, 0},
};
