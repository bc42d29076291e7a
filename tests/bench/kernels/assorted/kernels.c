/* The work of kernels.rs in careful C: 16-bit where it fits, pointers where they help, no bounds checks. */
#include "kernel.h"

static inline u16 next(u16 *noise) { *noise = *noise * 17 + 0x5A35; return *noise >> 7; }
static inline s16 masked(u16 *noise, u16 mask) { return next(noise) & mask; }
static inline u16 fold(u16 sum, u16 value) { return (u16)(sum << 1 | sum >> 15) ^ value; }

typedef u32 __attribute__((may_alias)) Four;
#define EVEN __attribute__((aligned(2)))
#define CLEAR(array) for (Four *four = (Four *)(array); four < (Four *)((u8 *)(array) + sizeof(array)); four++) *four = 0

static inline s32 wrap(s32 at, s32 size) { return at < 0 ? at + size : at >= size ? at - size : at; }

static u32 rocks(u16 noise) {
    struct { s32 x, y; s16 dx, dy; } all[24], *r;
    for (r = all; r < all + 24; r++) {
        r->x = masked(&noise, 255) << 8; r->y = masked(&noise, 127) << 8;
        r->dx = masked(&noise, 511) - 256; r->dy = masked(&noise, 511) - 256;
    }
    u16 near = 0;
    for (u16 frame = 0; frame < 30; frame++)
        for (r = all; r < all + 24; r++) {
            r->x = wrap(r->x + r->dx, 320 << 8);
            r->y = wrap(r->y + r->dy, 224 << 8);
            if (r->x >> 8 >= 100 && r->x >> 8 < 220 && r->y >> 8 >= 60 && r->y >> 8 < 160) near++;
        }
    return near;
}

static u32 lifts(u16 noise) {
    struct { s16 x, y, top, speed; } all[8], *l = all;
    for (s16 i = 0; i < 8; i++, l++) {
        l->x = i * 32; l->y = 120; l->top = masked(&noise, 63); l->speed = masked(&noise, 1) + 1;
    }
    s16 x = 0, y = 0, fall = 0;
    u16 rides = 0;
    for (u16 frame = 0; frame < 120; frame++) {
        for (l = all; l < all + 8; l++) {
            l->y += l->speed;
            if (l->y <= l->top || l->y >= 160) l->speed = -l->speed;
        }
        x = (x + 1) & 255;
        fall++;
        for (l = all; l < all + 8; l++)
            if (x >= l->x && x < (s16)(l->x + 24) && y <= (s16)(l->y + 2) && (s16)(y + fall) >= l->y) break;
        if (l < all + 8) { y = l->y; fall = 2; rides++; }
        else if (y > 200) y = fall = 0;
        else y += fall;
    }
    return fold(rides, y);
}

static u32 drop_four(u16 noise) {
    static const s16 STEPS[4] = {1, 15, 16, 17};
    u16 sum = 0;
    for (u16 game = 0; game < 3; game++) {
        u8 board[160] EVEN, heights[8] EVEN;
        CLEAR(board);
        CLEAR(heights);
        for (u8 turn = 0; turn < 48; turn++) {
            u16 column = next(&noise) & 7, best = 0;
            u8 player = 1 + (turn & 1);
            if (heights[column] == 8) continue;
            u8 *at = board + (u16)(++heights[column] * 16 + column + 1), *cell;
            *at = player;
            for (const s16 *step = STEPS; step < STEPS + 4; step++) {
                u16 length = 1;
                for (cell = at + *step; *cell == player; cell += *step) length++;
                for (cell = at - *step; *cell == player; cell -= *step) length++;
                if (length > best) best = length;
            }
            sum = fold(sum, best);
        }
    }
    return sum;
}

static u32 banner(u16 noise) {
    u8 text[64];
    u16 cells[40], sum = 0;
    for (u8 *letter = text; letter < text + 64; letter++) *letter = next(&noise) & 127;
    for (u16 frame = 0; frame < 30; frame++) {
        u16 at = frame;
        for (u16 *cell = cells; cell < cells + 40; cell++) {
            u8 c = text[at++ & 63];
            *cell = c >= 'a' && c <= 'z' ? 0x2100 + c - 'a' : c >= 'A' && c <= 'Z' ? 0x4100 + c - 'A'
                  : c >= '0' && c <= '9' ? 0x011A + c - '0' : 0;
        }
        sum = fold(sum, cells[frame] ^ cells[39]);
    }
    return sum;
}

static u32 initiative(u16 noise) {
    struct { u16 gauge, speed; s16 health, power; } party[8], *f;
    for (f = party; f < party + 8; f++) {
        f->gauge = 0; f->speed = (next(&noise) & 15) + 8; f->health = 100; f->power = masked(&noise, 15) + 4;
    }
    u16 blows = 0;
    for (u16 tick = 0; tick < 110; tick++)
        for (f = party; f < party + 8; f++)
            if (f->health > 0 && (f->gauge += f->speed) >= 100) {
                f->gauge -= 100;
                party[(next(&noise) & 3) + (f < party + 4 ? 4 : 0)].health -= f->power >> 1;
                blows++;
            }
    for (f = party; f < party + 8; f++) blows = fold(blows, f->health);
    return blows;
}

static u32 craters(u16 noise) {
    static const s16 DEPTHS[13] = {1, 3, 4, 5, 6, 6, 7, 6, 6, 5, 4, 3, 1};
    s16 ground[96], *height;
    for (height = ground; height < ground + 96; height++) *height = 100;
    for (u16 shot = 0; shot < 16; shot++) {
        s16 x = 0, y = 110 << 4, dx = masked(&noise, 15) + 10, dy = masked(&noise, 31) + 10;
        while (x >> 4 < 80 && y >> 4 > ground[x >> 4]) { x += dx; y += dy; dy -= 2; }
        height = ground + (x >> 4);
        for (const s16 *depth = DEPTHS; depth < DEPTHS + 13; depth++, height++)
            if ((*height -= *depth) < 20) *height = 20;
    }
    u16 sum = 0;
    for (height = ground; height < ground + 96; height++) sum = fold(sum, *height);
    return sum;
}

static u32 cycling(u16 noise) {
    u16 colours[64], *colour, sum = 0;
    struct { u16 first, length, period, wait; } bands[6], *b = bands;
    for (colour = colours; colour < colours + 64; colour++) *colour = next(&noise) << 3 & 0xEEE;
    for (u16 first = 0; first < 60; first += 10, b++) {
        b->first = first; b->length = (next(&noise) & 3) + 4; b->period = (next(&noise) & 3) + 1; b->wait = 0;
    }
    for (u16 frame = 0; frame < 100; frame++)
        for (b = bands; b < bands + 6; b++) {
            if (b->wait) { b->wait--; continue; }
            b->wait = b->period;
            colour = colours + b->first;
            u16 *end = colour + b->length, carried = end[-1];
            for (; colour < end; colour++) { u16 old = *colour; *colour = carried; carried = old; }
        }
    for (colour = colours; colour < colours + 64; colour++) sum = fold(sum, *colour);
    return sum;
}

static u32 ferry(u16 noise) {
    u16 items[32], head = 0, length = 0, lost = 0, sum = 0;
    for (u16 trip = 0; trip < 100; trip++) {
        for (u16 n = next(&noise) & 7; n; n--) {
            u16 item = (next(&noise) & 63) + 8;
            if (length < 32) items[(head + length++) & 31] = item;
            else lost++;
        }
        u16 load = 0;
        for (; load < 110 && length; length--) { load += items[head]; head = (head + 1) & 31; }
        sum = fold(sum, load);
    }
    return fold(sum, lost);
}

static u32 hitboxes(u16 noise) {
    typedef struct { s8 left, top, right, bottom; } Zone;
    Zone poses[8 * 3];
    for (Zone *z = poses; z < poses + 8 * 3; z++) {
        z->left = masked(&noise, 31) - 16; z->top = masked(&noise, 31) - 16;
        z->right = z->left + 14; z->bottom = z->top + 10;
    }
    u16 hits = 0;
    for (u16 frame = 0; frame < 90; frame++) {
        const Zone *own = poses + (next(&noise) & 7) * 3, *other = poses + (next(&noise) & 7) * 3;
        s16 gap = masked(&noise, 31), rise = masked(&noise, 15);
        for (const Zone *a = own; a < own + 3; a++)
            for (const Zone *b = other; b < other + 3; b++)
                if (a->right > (s16)(gap - b->right) && a->left < (s16)(gap - b->left)
                    && a->bottom > (s16)(b->top + rise) && a->top < (s16)(b->bottom + rise)) hits++;
    }
    return hits;
}

static u32 dialogue(u16 noise) {
    static const char *const WORDS[8] = {"the ", "castle ", "of ", "sword ", "find ", "a ", "princess ", "north "};
    u16 sum = 0;
    for (u16 page = 0; page < 12; page++) {
        u8 script[24], line[220], *end = line, *at;
        for (at = script; at < script + 24; at++) *at = next(&noise);
        for (at = script; at < script + 24; at++)
            if (*at < 128) *end++ = *at;
            else for (const char *letter = WORDS[*at & 7]; *letter;) *end++ = *letter++;
        for (at = line; at < end; at++) sum = fold(sum, *at);
    }
    return sum;
}

static u32 belts(u16 noise) {
    struct { u8 full, item; } EVEN all[3 * 20], *belt, *slot;
    CLEAR(all);
    u16 shipped = 0;
    for (u16 tick = 0; tick < 30; tick++)
        for (belt = all; belt < all + 3 * 20; belt += 20) {
            if (!(next(&noise) & 3) && belt[19].full) { shipped += belt[19].item; belt[19].full = 0; }
            for (slot = belt + 19; slot > belt; slot--)
                if (!slot->full) { slot[0] = slot[-1]; slot[-1].full = 0; }
            if (!belt->full && !(next(&noise) & 1)) { belt->full = 1; belt->item = next(&noise); }
        }
    for (slot = all; slot < all + 3 * 20; slot++) shipped = fold(shipped, slot->full ? slot->item : 0);
    return shipped;
}

static u32 scanlines(u16 noise) {
    u16 sum = 0;
    for (u16 frame = 0; frame < 4; frame++) {
        u8 crowd[224] EVEN, *line;
        CLEAR(crowd);
        for (u16 sprite = 0; sprite < 30; sprite++) {
            s16 top = masked(&noise, 255) - 24, bottom = top + masked(&noise, 24) + 8;
            u8 width = masked(&noise, 3) + 1;
            if (top < 0) top = 0;
            if (bottom > 224) bottom = 224;
            for (line = crowd + top; top < bottom; top++) *line++ += width;
        }
        u16 full = 0;
        for (line = crowd; line < crowd + 224; line++)
            if (*line > 10) full++;
        sum = fold(sum, full);
    }
    return sum;
}

static u32 wages(u16 noise) {
    static const u32 LEVELS[10] = {100, 300, 700, 1500, 3100, 6300, 12700, 25500, 51100, 0xFFFFFFFF};
    struct { u32 experience; u16 level, strength; } heroes[4], *h;
    CLEAR(heroes);
    for (u16 fight = 0; fight < 130; fight++) {
        u16 prize = next(&noise);
        for (h = heroes; h < heroes + 4; h++) {
            h->experience += (u16)(prize / (u16)(h->level + 1));
            while (h->experience >= LEVELS[h->level]) { h->level++; h->strength += (next(&noise) & 3) + 1; }
        }
    }
    u16 sum = 0;
    for (h = heroes; h < heroes + 4; h++) sum = fold(sum, h->strength + h->experience);
    return sum;
}

static inline s16 pull(s16 gap) { gap >>= 1; return gap < -12 ? -12 : gap > 12 ? 12 : gap; }

static u32 worm(u16 noise) {
    struct { s16 x, y; } joints[16], *j;
    CLEAR(joints);
    for (u16 frame = 0; frame < 60; frame++) {
        joints->x += masked(&noise, 63) - 24;
        joints->y += masked(&noise, 63) - 32;
        for (j = joints + 1; j < joints + 16; j++) { j->x += pull(j[-1].x - j->x); j->y += pull(j[-1].y - j->y); }
    }
    u16 sum = 0;
    for (j = joints; j < joints + 16; j++) sum = fold(sum, j->x ^ j->y);
    return sum;
}

static u32 planar(u16 noise) {
    u8 planes[48 * 2], *pair;
    for (pair = planes; pair < planes + 48 * 2; pair++) *pair = next(&noise);
    u32 sum = 0;
    for (u8 base = 0; base < 12; base += 4)
        for (pair = planes; pair < planes + 48 * 2; pair += 2) {
            u8 low = pair[0], high = pair[1];
            u32 row = 0;
            for (u16 x = 0; x < 8; x++, low <<= 1, high <<= 1) {
                u8 colour = low >> 7 | high >> 7 << 1;
                row <<= 4;
                if (colour) row |= (u8)(colour + base);
            }
            sum = (sum << 1 | sum >> 31) ^ row;
        }
    return sum;
}

static u32 radar(u16 noise) {
    struct { s16 x, y; u8 team; } ships[32], *s;
    u16 dots[16 * 3], sum = 0;
    for (s = ships; s < ships + 32; s++) {
        s->x = masked(&noise, 511) * 2; s->y = masked(&noise, 511); s->team = next(&noise) & 3;
    }
    for (s16 frame = 0; frame < 30; frame++) {
        s16 x = 200 + frame * 16, y = 256;
        u16 *end = dots;
        for (s = ships; s < ships + 32; s++) {
            s->x += s->team;
            s16 dx = (s16)(s->x - x) >> 3, dy = (s16)(s->y - y) >> 3;
            if (s->team && dx >= -32 && dx < 32 && dy >= -24 && dy < 24 && end < dots + 16 * 3) {
                *end++ = dy + 160; *end++ = 0x300 + s->team; *end++ = dx + 400;
            }
        }
        for (u16 *dot = dots; dot < end; dot += 3) sum = fold(sum, dot[0] + dot[1] + dot[2]);
    }
    return sum;
}

const Kernel KERNELS[] = {
    {"rocks", rocks}, {"lifts", lifts}, {"drop_four", drop_four}, {"banner", banner}, {"initiative", initiative},
    {"craters", craters}, {"cycling", cycling}, {"ferry", ferry}, {"hitboxes", hitboxes}, {"dialogue", dialogue},
    {"belts", belts}, {"scanlines", scanlines}, {"wages", wages}, {"worm", worm}, {"planar", planar},
    {"radar", radar}, {0, 0},
};
