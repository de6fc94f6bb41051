/* Dart throwing with a shrinking radius (McCool and Fiume 1992), on a torus. */
#include "nodes/scatter/pattern.h"

#include <math.h>

/* A cell is too small to hold two places. */
enum { SIDE = PATTERN_BLOCK_SIDE * PATTERN_BLOCKS, CELLS = SIDE * 3 / 2 };

typedef struct {
    GArray *places;
    guint *cells; /* a place's index plus one */
} Board;

static int cell_of(float coordinate)
{
    return MIN((int)(coordinate * CELLS / SIDE), CELLS - 1);
}

static float apart(float a, float b)
{
    return MIN(fabsf(a - b), SIDE - fabsf(a - b));
}

static bool is_clear(const Board *board, PatternPlace dart, float radius)
{
    int reach = (int)ceilf(radius * CELLS / SIDE);
    int column = cell_of(dart.x) + CELLS;
    int row = cell_of(dart.y) + CELLS;
    for (int y = row - reach; y <= row + reach; y++)
        for (int x = column - reach; x <= column + reach; x++) {
            guint taken = board->cells[y % CELLS * CELLS + x % CELLS];
            if (!taken)
                continue;
            PatternPlace other = g_array_index(board->places, PatternPlace, taken - 1);
            float east = apart(dart.x, other.x);
            float north = apart(dart.y, other.y);
            if (east * east + north * north < radius * radius)
                return false;
        }
    return true;
}

static GArray *throw_darts(void)
{
    enum { ROUNDS = 26 };
    g_autofree guint *cells = g_new0(guint, (size_t)CELLS * CELLS);
    Board board = {g_array_new(FALSE, FALSE, sizeof(PatternPlace)), cells};
    uint32_t thrown = 0;
    for (int round = ROUNDS; round >= 0; round--) {
        float radius = 1.0001f;
        for (int i = 0; i < round; i++)
            radius *= 1.1f;
        for (int darts = (int)((round ? 3.0f : 150.0f) * SIDE * SIDE / (radius * radius));
             darts > 0; darts--, thrown++) {
            PatternPlace dart = {(float)(scatter_hash(thrown, 1) >> 16) * SIDE / 65536,
                                 (float)(scatter_hash(thrown, 2) >> 16) * SIDE / 65536};
            guint *cell = &cells[cell_of(dart.y) * CELLS + cell_of(dart.x)];
            if (*cell || !is_clear(&board, dart, radius))
                continue;
            g_array_append_val(board.places, dart);
            *cell = board.places->len;
        }
    }
    return board.places;
}

static void *make_blocks(void *unused)
{
    g_autoptr(GArray) places = throw_darts();
    GArray **blocks = g_new(GArray *, (size_t)PATTERN_BLOCKS * PATTERN_BLOCKS);
    for (int i = 0; i < PATTERN_BLOCKS * PATTERN_BLOCKS; i++)
        blocks[i] = g_array_new(FALSE, FALSE, sizeof(PatternPlace));
    for (guint i = 0; i < places->len; i++) {
        PatternPlace place = g_array_index(places, PatternPlace, i);
        PatternPlace local = {fmodf(place.x, PATTERN_BLOCK_SIDE),
                              fmodf(place.y, PATTERN_BLOCK_SIDE),
                              ((float)i + 0.5f) / (float)places->len};
        g_array_append_val(blocks[(int)place.y / PATTERN_BLOCK_SIDE * PATTERN_BLOCKS +
                                  (int)place.x / PATTERN_BLOCK_SIDE],
                           local);
    }
    return blocks;
}

const GArray *pattern_block(int64_t column, int64_t row)
{
    static GOnce once = G_ONCE_INIT;
    GArray **blocks = g_once(&once, make_blocks, NULL);
    return blocks[(uint64_t)row % PATTERN_BLOCKS * PATTERN_BLOCKS +
                  (uint64_t)column % PATTERN_BLOCKS];
}

static double value_noise(uint32_t seed, double x, double y)
{
    uint32_t column = (uint32_t)(int64_t)floor(x);
    uint32_t row = (uint32_t)(int64_t)floor(y);
    double s = x - floor(x);
    double t = y - floor(y);
    s = s * s * (3 - 2 * s);
    t = t * t * (3 - 2 * t);
    uint32_t south = scatter_hash(seed, row);
    uint32_t north = scatter_hash(seed, row + 1);
    return (scatter_chance(south, column) * (1 - s) + scatter_chance(south, column + 1) * s) *
               (1 - t) +
           (scatter_chance(north, column) * (1 - s) + scatter_chance(north, column + 1) * s) * t;
}

/* The second octave is turned, which hides the lattice. */
double scatter_noise(uint32_t seed, double x, double y)
{
    return 0.6 * value_noise(seed, 0.96 * x + 0.28 * y, 0.96 * y - 0.28 * x) +
           0.4 * value_noise(seed + 1, 1.4 * x - 1.7 * y, 1.7 * x + 1.4 * y);
}
