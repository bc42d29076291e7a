/* The work of kernels.rs in careful C: 16-bit where it fits, pointers where they help, no bounds checks. */
#include "kernel.h"

#define CALLED static __attribute__((noinline))
typedef u32 __attribute__((may_alias)) Four;
#define CLEAR(array) for (Four *four = (Four *)(array); four < (Four *)((u8 *)(array) + sizeof(array)); four++) *four = 0

typedef struct { s16 x, y; } Point;

static inline u16 next(u16 *random, u16 mask) { return (*random = *random * 5 + 0x4D2B) >> 6 & mask; }
static inline Point point(u16 *random, u16 mask) { Point p; p.x = next(random, mask); p.y = next(random, mask); return p; }
static inline u16 mix(u16 sum, u16 value) { return (u16)(sum << 1 | sum >> 15) + value; }
static inline s16 magnitude(s16 x) { return x < 0 ? -x : x; }

typedef struct { Point at; s16 health; } Creep;
typedef struct { Point at; s16 reach; u16 reload; } Turret;

CALLED u16 fire(Turret *t, Creep *c, u16 count) {
    if (t->reload) { t->reload--; return 0; }
    s16 x = t->at.x, y = t->at.y, reach = t->reach;
    for (; count--; c++)
        if (c->health > 0 && (s16)(magnitude(c->at.x - x) + magnitude(c->at.y - y)) < reach) {
            t->reload = 2;
            return c->health -= 7;
        }
    return 1;
}

static u32 turrets(u16 random) {
    u16 count = 12 + next(&random, 7), sum = 0;
    Creep creeps[20]; Turret all[6];
    for (Creep *c = creeps; c < creeps + 20; c++) { c->at = point(&random, 127); c->health = 40; }
    for (Turret *t = all; t < all + 6; t++) { t->at = point(&random, 127); t->reach = 40; t->reload = 0; }
    for (u16 frame = 0; frame < 30; frame++)
        for (Turret *t = all; t < all + 6; t++) sum = mix(sum, fire(t, creeps, count));
    return sum;
}

typedef struct { Point coins[32]; u16 count, taken; } Purse;

CALLED void drop_coin(Purse *p, Point at) { if (p->count < 32) p->coins[p->count++] = at; }

CALLED void collect(Purse *p, s16 hero) {
    Point *kept = p->coins, *coin = p->coins;
    for (u16 left = p->count; left--; coin++) {
        s16 x = coin->x, y = coin->y + 3;
        if (y > 60 && (u16)(x - hero) < 16) p->taken++;
        else if (y < 90) { kept->x = x; kept->y = y; kept++; }
    }
    p->count = kept - p->coins;
}

static u32 coins(u16 random) {
    Purse purse;
    purse.count = purse.taken = 0;
    for (u16 frame = 0; frame < 60; frame++) { drop_coin(&purse, point(&random, 63)); collect(&purse, next(&random, 63)); }
    return mix(purse.taken, purse.count);
}

typedef struct { u16 key, amount; } Entry;

CALLED Entry *find(Entry *entries, u16 high, u16 key) {
    for (u16 low = 0; low < high;) {
        u16 middle = (u16)(low + high) >> 1;
        Entry *e = entries + middle;
        if (e->key == key) return e;
        if (e->key < key) low = middle + 1; else high = middle;
    }
    return 0;
}

static u32 ledger(u16 random) {
    u16 count = 40 + next(&random, 15), key = 0, sum = 0;
    Entry all[56];
    for (Entry *e = all; e < all + 56; e++) { e->key = key += 1 + next(&random, 3); e->amount = 0; }
    for (u16 turn = 0; turn < 160; turn++) {
        Entry *e = find(all, count, next(&random, 127));
        if (e) sum = mix(sum, e->amount += 3);
    }
    return sum;
}

typedef struct { const u8 *tiles; u16 width, height; } Level;

CALLED u16 drop(const Level *l, u16 x, u16 y) {
    const u8 *at = l->tiles + muls(y, l->width) + x;
    u16 fall = 0;
    for (; y < l->height && !at[0] && !at[1]; y++, at += l->width) fall++;
    return fall;
}

static u32 floors(u16 random) {
    u8 tiles[320]; Level level; u16 sum = 0;
    for (u8 *t = tiles; t < tiles + 320; t++) *t = !next(&random, 15);
    level.tiles = tiles; level.width = 17 + next(&random, 3); level.height = 13 + next(&random, 3);
    for (u16 turn = 0; turn < 150; turn++) { u16 x = next(&random, 15); sum = mix(sum, drop(&level, x, next(&random, 7))); }
    return sum;
}

typedef struct { u16 left, period; u8 cost, charges; } Skill;

CALLED void recharge(Skill *s, u16 count, u16 elapsed, u16 *mana) {
    u16 held = *mana;
    for (; count--; s++) {
        if (s->left > elapsed) s->left -= elapsed;
        else if (held < s->cost) s->left = 0;
        else { held -= s->cost; s->left = s->period; if (s->charges < 9) s->charges++; }
    }
    *mana = held;
}

static u32 cooldowns(u16 random) {
    u16 count = 8 + next(&random, 7), mana = 0, sum = 0;
    Skill skills[16];
    for (Skill *s = skills; s < skills + 16; s++) { s->left = s->charges = 0; s->period = 10 + next(&random, 31); s->cost = 1 + next(&random, 7); }
    for (u16 frame = 0; frame < 90; frame++) { mana += 6; recharge(skills, count, 1 + next(&random, 3), &mana); sum = mix(sum, mana); }
    for (Skill *s = skills; s < skills + 16; s++) sum = mix(sum, s->charges);
    return sum;
}

typedef struct { Point points[64]; u16 head; } Trail;

CALLED void record(Trail *t, Point at) { t->points[t->head = (t->head + 1) & 63] = at; }

CALLED void place(const Trail *t, Point *wagon, u16 count, u16 gap) {
    for (u16 at = t->head; count--; wagon++) {
        const Point *p = t->points + (at = (at - gap) & 63);
        wagon->x = p->x - 8; wagon->y = p->y - 12;
    }
}

static u32 trains(u16 random) {
    u16 count = 6 + next(&random, 3), gap = 3 + next(&random, 3), sum = 0;
    Trail trail; Point wagons[10];
    CLEAR(trail.points); trail.head = 0;
    for (u16 frame = 0; frame < 100; frame++) {
        record(&trail, point(&random, 255));
        place(&trail, wagons, count, gap);
        sum = mix(sum, wagons[0].x + wagons[5].y);
    }
    return sum;
}

static inline u16 channel(u16 colour, u16 target, u16 mask, u16 step) {
    u16 own = colour & mask, wanted = target & mask;
    return own < wanted ? colour + step : own > wanted ? colour - step : colour;
}

CALLED u16 approach(u16 *colour, u16 count, const u16 *targets) {
    u16 changes = 0;
    for (; count--; colour++) {
        u16 target = *targets++;
        if (*colour == target) continue;
        *colour = channel(channel(channel(*colour, target, 0x00E, 0x002), target, 0x0E0, 0x020), target, 0xE00, 0x200);
        changes++;
    }
    return changes;
}

static u32 ramps(u16 random) {
    u16 colours[32], targets[32], count = 16 + next(&random, 15), sum = 0;
    CLEAR(colours);
    for (u16 scene = 0; scene < 4; scene++) {
        for (u16 *t = targets; t < targets + count; t++) *t = next(&random, 0x3BB) << 2 & 0xEEE;
        for (u16 frame = 0; frame < 8; frame++) sum = mix(sum, approach(colours, count, targets));
    }
    return sum;
}

typedef struct { u16 cell, before; } Edit;
typedef struct { u16 *cells; u16 count; Edit history[24]; u16 depth; } Editor;

CALLED void paint(Editor *e, u16 cell, u16 tile) {
    if (e->depth >= 24 || cell >= e->count) return;
    Edit *edit = e->history + e->depth++;
    u16 *place = e->cells + cell;
    edit->cell = cell; edit->before = *place; *place = tile;
}

CALLED void take_back(Editor *e, u16 steps) {
    if (steps > e->depth) steps = e->depth;
    const Edit *edit = e->history + e->depth;
    u16 *cells = e->cells;
    for (e->depth -= steps; steps--;) { edit--; cells[edit->cell] = edit->before; }
}

static u32 undo(u16 random) {
    u16 cells[64], sum = 0; Editor editor;
    CLEAR(cells);
    editor.cells = cells; editor.count = 48 + next(&random, 15); editor.depth = 0;
    for (u16 frame = 0; frame < 50; frame++) {
        for (u16 stroke = 0; stroke < 4; stroke++) { u16 cell = next(&random, 63); paint(&editor, cell, next(&random, 255)); }
        take_back(&editor, next(&random, 7));
    }
    for (u16 *c = cells; c < cells + 64; c++) sum = mix(sum, *c);
    return sum;
}

CALLED u16 level_out(s16 *depth, u16 count) {
    u16 moved = 0;
    for (; --count; depth++) {
        s16 flow = (s16)(depth[0] - depth[1]) / 4;
        depth[0] -= flow; depth[1] += flow;
        moved += magnitude(flow);
    }
    return moved;
}

static u32 spill(u16 random) {
    s16 depths[40]; u16 count = 32 + next(&random, 7), sum = 0;
    CLEAR(depths);
    for (u16 frame = 0; frame < 30; frame++) { depths[next(&random, 31)] += 200; sum = mix(sum, level_out(depths, count)); }
    return sum;
}

typedef struct { u16 *cells; u16 count, at, columns, style; } Pen;

CALLED void print(Pen *p, const u8 *text, u16 length) {
    u16 line = p->at, at = line, style = p->style, count = p->count, *cells = p->cells;
    while (length--) {
        u8 code = *text++;
        if (code > 1) { if (at < count) cells[at] = style + code; at++; }
        else if (code) style ^= 0x2000;
        else at = line += p->columns;
    }
    p->at = at; p->style = style;
}

static u32 captions(u16 random) {
    u16 cells[160], sum = 0; u8 text[64]; Pen pen;
    CLEAR(cells);
    for (u8 *t = text; t < text + 64; t++) *t = next(&random, 15);
    pen.cells = cells; pen.count = 128 + next(&random, 31); pen.columns = 20 + next(&random, 7); pen.style = 0x100;
    for (u16 turn = 0; turn < 30; turn++) {
        pen.at = next(&random, 63);
        u16 start = next(&random, 15);
        print(&pen, text + start, 24 + next(&random, 15));
    }
    for (u16 *c = cells; c < cells + 160; c++) sum = mix(sum, *c);
    return sum;
}

typedef struct { s16 place, speed, rest; } Weight;
typedef struct { s16 stiffness, limit; } Tuning;

CALLED void pull(Weight *w, u16 count, const Tuning *tuning) {
    s16 stiffness = tuning->stiffness, most = tuning->limit, least = -most;
    for (; count--; w++) {
        s16 speed = w->speed - (w->speed >> 3) + (muls(w->rest - w->place, stiffness) >> 8);
        w->place += w->speed = speed < least ? least : speed > most ? most : speed;
    }
}

static u32 springs(u16 random) {
    u16 count = 10 + next(&random, 7), sum = 0;
    Tuning tuning; Weight weights[18];
    tuning.stiffness = 20 + next(&random, 31); tuning.limit = 40 + next(&random, 31);
    for (Weight *w = weights; w < weights + 18; w++) { w->place = w->speed = 0; w->rest = next(&random, 1023); }
    for (u16 frame = 0; frame < 40; frame++) { pull(weights, count, &tuning); sum = mix(sum, weights[next(&random, 7)].place); }
    return sum;
}

typedef struct { u16 rank, suit; } Card;

CALLED void insert(Card *hand, u16 held, Card card) {
    Card *place = hand + held;
    for (; place > hand && place[-1].rank > card.rank; place--) place[0] = place[-1];
    *place = card;
}

CALLED u16 score(const Card *c, u16 count) {
    u16 points = 0;
    for (; --count; c++) {
        u16 gap = c[1].rank - c[0].rank;
        if (!gap) points += 5; else if (gap == 1 && c[0].suit == c[1].suit) points += 3;
    }
    return points;
}

static u32 draft(u16 random) {
    Card hand[16]; u16 sum = 0;
    for (u16 round = 0; round < 16; round++) {
        u16 count = 8 + next(&random, 7);
        for (u16 held = 0; held < count; held++) { Card card; card.rank = next(&random, 15); card.suit = next(&random, 3); insert(hand, held, card); }
        sum = mix(sum, score(hand, count));
    }
    return sum;
}

const Kernel KERNELS[] = {
    {"turrets", turrets}, {"coins", coins}, {"ledger", ledger}, {"floors", floors},
    {"cooldowns", cooldowns}, {"trains", trains}, {"ramps", ramps}, {"undo", undo},
    {"spill", spill}, {"captions", captions}, {"springs", springs}, {"draft", draft},
    {0, 0},
};
