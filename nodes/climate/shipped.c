/* The tables that come with Tarn. Each is a few belts of temperature, cut into zones of humidity,
 * after Whittaker's diagram of the world's biomes. */
#include "nodes/climate/table.h"

#include "core/base/maths.h"

#include <math.h>

const TarnChoice tarn_biome_materials[] = {{"grass", N_("Grass")},
                                           {"soil", N_("Soil")},
                                           {"sand", N_("Sand")},
                                           {"rock", N_("Rock")},
                                           {"snow", N_("Snow")},
                                           {"other", N_("Other")},
                                           {0}};

enum { NOTHING, CONIFERS, BROADLEAF, TROPICAL, SHRUBS, CACTI, ROCKS, REEDS, MEADOW, ALIEN };

const TarnChoice tarn_biome_scatter_sets[BIOME_SCATTER_SETS + 1] = {
    {"0", N_("0 Nothing")},
    {"1", N_("1 Conifers")},
    {"2", N_("2 Broadleaf")},
    {"3", N_("3 Tropical")},
    {"4", N_("4 Savanna and scrub")},
    {"5", N_("5 Desert")},
    {"6", N_("6 Tundra and rock")},
    {"7", N_("7 Wetland")},
    {"8", N_("8 Grassland")},
    {"9", N_("9 Alien")},
    {"10", "10"},
    {"11", "11"},
    {"12", "12"},
    {"13", "13"},
    {"14", "14"},
    {"15", "15"}};

typedef struct {
    double from; /* the humidity at which it begins */
    const char *label;
    uint32_t colour;
    BiomeMaterial material;
    double trees;
    int scatter;
    uint32_t cliff; /* the colour of steep ground, which is rock */
} Zone;

enum { MOST_ZONES = 7, MOST_BELTS = 8 };

typedef struct {
    double from_c, blend_c;
    Zone zones[MOST_ZONES];
} Belt;

/* clang-format off */
static const Belt descriptions[][MOST_BELTS] = {
    { /* Earth-like */
        {-99, 1, {{0, N_("Ice cap"), 0xf1f4f8, BIOME_SNOW, 0, NOTHING, 0x8d9096}}},
        {-9, 3, {{0, N_("Polar desert"), 0x8a857c, BIOME_ROCK, 0, ROCKS, 0x625f5c},
                 {0.2, N_("Snow"), 0xeceff4, BIOME_SNOW, 0, NOTHING, 0x5e5d5e}}},
        {-3, 0.5, {{0, N_("Scree"), 0x837d72, BIOME_ROCK, 0, ROCKS, 0x66625d}}},
        {-1.2, 1.3, {{0, N_("Cold steppe"), 0x8f8462, BIOME_SOIL, 0, ROCKS, 0x726b61},
                     {0.42, N_("Tundra"), 0x77754b, BIOME_GRASS, 0, ROCKS, 0x6a665f},
                     {0.68, N_("Alpine meadow"), 0x627040, BIOME_GRASS, 0.02, MEADOW, 0x66645d}}},
        {2.4, 0.7, {{0, N_("Cold desert"), 0xa0937a, BIOME_SOIL, 0, ROCKS, 0x7d7365},
                    {0.24, N_("Steppe"), 0x8b8656, BIOME_GRASS, 0.01, SHRUBS, 0x787063},
                    {0.42, N_("Mountain pasture"), 0x626f3f, BIOME_GRASS, 0.04, MEADOW, 0x706c62},
                    {0.58, N_("Taiga"), 0x2a3a27, BIOME_SOIL, 0.85, CONIFERS, 0x5f6056},
                    {0.88, N_("Bog"), 0x4d5a33, BIOME_GRASS, 0.1, REEDS, 0x565a50}}},
        {7.5, 2, {{0, N_("Stony desert"), 0xa99676, BIOME_SAND, 0, ROCKS, 0x8c775f},
                  {0.17, N_("Shrubland"), 0x9c8f62, BIOME_SOIL, 0.05, SHRUBS, 0x877862},
                  {0.29, N_("Prairie"), 0x7f804c, BIOME_GRASS, 0.01, MEADOW, 0x7f7665},
                  {0.42, N_("Meadow"), 0x5f723c, BIOME_GRASS, 0.04, MEADOW, 0x757062},
                  {0.56, N_("Broadleaf forest"), 0x34482a, BIOME_SOIL, 0.85, BROADLEAF, 0x646553},
                  {0.72, N_("Temperate rainforest"), 0x283d27, BIOME_SOIL, 1, CONIFERS, 0x535b4a}}},
        {19, 2.5, {{0, N_("Sand desert"), 0xc0a47b, BIOME_SAND, 0, NOTHING, 0x9a7353},
                   {0.15, N_("Thorn scrub"), 0xa48d66, BIOME_SOIL, 0.04, CACTI, 0x906f54},
                   {0.27, N_("Savanna"), 0x8b8652, BIOME_GRASS, 0.08, SHRUBS, 0x86705a},
                   {0.4, N_("Dry woodland"), 0x606b3a, BIOME_GRASS, 0.35, BROADLEAF, 0x746a55},
                   {0.52, N_("Monsoon forest"), 0x36502a, BIOME_SOIL, 0.85, TROPICAL, 0x585e44},
                   {0.66, N_("Rainforest"), 0x254224, BIOME_SOIL, 1, TROPICAL, 0x42523a}}},
    },
    { /* Arid */
        {-99, 1, {{0, N_("Snow"), 0xeeeff2, BIOME_SNOW, 0, NOTHING, 0x75655c}}},
        {-4, 0.6, {{0, N_("Bare summit"), 0x8f7f6e, BIOME_ROCK, 0, ROCKS, 0x75625a}}},
        {1, 2, {{0, N_("High desert"), 0xac9474, BIOME_SOIL, 0, ROCKS, 0x8a6a55},
                {0.3, N_("Sagebrush"), 0x908b68, BIOME_SOIL, 0.06, SHRUBS, 0x866c58},
                {0.62, N_("Pine and juniper"), 0x4d5838, BIOME_SOIL, 0.5, CONIFERS, 0x7a6655}}},
        {11, 3, {{0, N_("Pale sand"), 0xc2a581, BIOME_SAND, 0, NOTHING, 0xa56f4c},
                 {0.14, N_("Red earth"), 0xb58760, BIOME_SOIL, 0.01, CACTI, 0x965c3f},
                 {0.3, N_("Dry grass"), 0xa59663, BIOME_GRASS, 0.05, SHRUBS, 0x8f6449},
                 {0.52, N_("Cottonwoods"), 0x596b37, BIOME_GRASS, 0.55, BROADLEAF, 0x7d634b}}},
        {20, 3, {{0, N_("Dunes"), 0xc99f6c, BIOME_SAND, 0, NOTHING, 0xa4633f},
                 {0.12, N_("Desert pavement"), 0xb98a5e, BIOME_SOIL, 0.01, ROCKS, 0x92563a},
                 {0.24, N_("Cactus scrub"), 0xa18c5e, BIOME_SOIL, 0.08, CACTI, 0x8a5a40},
                 {0.44, N_("Oasis"), 0x4f6932, BIOME_GRASS, 0.6, TROPICAL, 0x785c43}}},
    },
    { /* Arctic */
        {-99, 1, {{0, N_("Blue ice"), 0xd3e2ee, BIOME_SNOW, 0, NOTHING, 0x7c8894},
                  {0.4, N_("Ice cap"), 0xf3f6fa, BIOME_SNOW, 0, NOTHING, 0x8f98a3}}},
        {-12, 4, {{0, N_("Scoured rock"), 0x77777a, BIOME_ROCK, 0, ROCKS, 0x4c4d52},
                  {0.25, N_("Snow"), 0xebeff5, BIOME_SNOW, 0, NOTHING, 0x494a4f}}},
        {-3, 0.5, {{0, N_("Frost rubble"), 0x716e69, BIOME_ROCK, 0, ROCKS, 0x4f4e4f},
                   {0.8, N_("Snow bed"), 0xe2e7ee, BIOME_SNOW, 0, NOTHING, 0x4c4d50}}},
        {-1.5, 1, {{0, N_("Gravel barrens"), 0x857d6e, BIOME_SOIL, 0, ROCKS, 0x575452},
                   {0.42, N_("Lichen heath"), 0x7b7557, BIOME_GRASS, 0, ROCKS, 0x555351},
                   {0.6, N_("Dwarf birch"), 0x73603f, BIOME_GRASS, 0.04, SHRUBS, 0x52504c},
                   {0.74, N_("Moss"), 0x5a6339, BIOME_GRASS, 0, REEDS, 0x4b4d48}}},
        {4, 1.5, {{0, N_("Outwash"), 0x8c8577, BIOME_SAND, 0, ROCKS, 0x5d5a56},
                  {0.3, N_("Tussock"), 0x7d7a4d, BIOME_GRASS, 0.02, MEADOW, 0x5a5853},
                  {0.6, N_("Spruce"), 0x2c3d2f, BIOME_SOIL, 0.65, CONIFERS, 0x4d514c},
                  {0.85, N_("Muskeg"), 0x5c5836, BIOME_GRASS, 0.1, REEDS, 0x4b4d47}}},
    },
    { /* Alien */
        {-99, 1, {{0, N_("Rose frost"), 0xecdbe6, BIOME_SNOW, 0, NOTHING, 0x4a4058}}},
        {-3, 0.6, {{0, N_("Black glass"), 0x45404f, BIOME_ROCK, 0, ROCKS, 0x35313f}}},
        {0, 1.5, {{0, N_("Ash"), 0x8a8296, BIOME_SOIL, 0, ROCKS, 0x48425a},
                  {0.42, N_("Blue lichen"), 0x587f8c, BIOME_GRASS, 0.02, ALIEN, 0x434459},
                  {0.66, N_("Indigo spires"), 0x33356a, BIOME_SOIL, 0.7, ALIEN, 0x3a3850}}},
        {6, 2, {{0, N_("Sulphur flats"), 0xc9b25a, BIOME_SAND, 0, NOTHING, 0x6b4a48},
                {0.24, N_("Rust mat"), 0xb06f42, BIOME_SOIL, 0.04, ALIEN, 0x5e4149},
                {0.42, N_("Crimson sward"), 0x93404a, BIOME_GRASS, 0.05, ALIEN, 0x503c4b},
                {0.57, N_("Violet forest"), 0x502a5e, BIOME_SOIL, 0.9, ALIEN, 0x41364d},
                {0.8, N_("Glowing marsh"), 0x2b9488, BIOME_OTHER, 0.15, ALIEN, 0x34474f}}},
        {19, 3, {{0, N_("Salt crust"), 0xdcd2c0, BIOME_SAND, 0, NOTHING, 0x7d4c3f},
                 {0.2, N_("Ember scrub"), 0xc27a38, BIOME_SOIL, 0.08, ALIEN, 0x69403c},
                 {0.45, N_("Magenta jungle"), 0x7a2556, BIOME_SOIL, 1, ALIEN, 0x4b2f43}}},
    },
};
/* clang-format on */

static BiomeCell cell_of(const Zone *zone, BiomeVariant variant)
{
    static const double cliff_trees = 0.12; /* of those on flat ground */
    bool steep = variant == BIOME_STEEP;
    uint32_t colour = steep ? zone->cliff : zone->colour;
    bool wooded = zone->trees > 0.3 || zone->material == BIOME_SNOW;
    return (BiomeCell){{(uint8_t)(colour >> 16), (uint8_t)(colour >> 8), (uint8_t)colour},
                       (uint8_t)lround(255 * zone->trees * (steep ? cliff_trees : 1)),
                       (uint8_t)(steep ? BIOME_ROCK : zone->material),
                       (uint8_t)(steep && !wooded ? ROCKS : zone->scatter)};
}

static double beyond(double value, double edge, double blend)
{
    return tarn_ease(0.5 + (value - edge) / (2 * blend));
}

static double share_of_belt(const Belt *belts, int index, double temperature_c)
{
    const Belt *next =
        index + 1 < MOST_BELTS && belts[index + 1].blend_c > 0 ? &belts[index + 1] : NULL;
    return beyond(temperature_c, belts[index].from_c, belts[index].blend_c) *
           (next ? 1 - beyond(temperature_c, next->from_c, next->blend_c) : 1);
}

/* Woods and snow end abruptly, where grassland shades into desert. */
static double beyond_zone(const Zone *zones, int index, double humidity)
{
    if (index == 0 || index == MOST_ZONES || !zones[index].label)
        return index == 0;
    bool abrupt =
        zones[index].trees - zones[index - 1].trees > 0.4 || zones[index].material == BIOME_SNOW;
    return beyond(humidity, zones[index].from, abrupt ? 0.018 : 0.07);
}

static BiomeCell mix_cell(const Belt *belts, BiomeVariant variant, double temperature_c,
                          double humidity)
{
    /* Where it is wet, snow lies and trees stop a little lower down. */
    temperature_c -= 2 * (humidity - 0.6);
    BiomeCell mixed = {0};
    double sums[4] = {0};
    double total = 0;
    double most = 0;
    for (int b = 0; b < MOST_BELTS && belts[b].blend_c > 0; b++) {
        const Zone *zones = belts[b].zones;
        double of_belt = share_of_belt(belts, b, temperature_c);
        for (int z = 0; of_belt > 0 && z < MOST_ZONES && zones[z].label; z++) {
            double share = of_belt * beyond_zone(zones, z, humidity) *
                           (1 - beyond_zone(zones, z + 1, humidity));
            BiomeCell cell = cell_of(&zones[z], variant);
            for (int c = 0; c < 4; c++)
                sums[c] += share * (c < 3 ? cell.colour[c] : cell.trees);
            total += share;
            if (share > most) {
                most = share;
                mixed = cell;
            }
        }
    }
    for (int c = 0; c < 3; c++)
        mixed.colour[c] = (uint8_t)lround(sums[c] / total);
    mixed.trees = (uint8_t)lround(sums[3] / total);
    return mixed;
}

const BiomeTable *tarn_biome_shipped_table(int which)
{
    static BiomeTable *tables[G_N_ELEMENTS(descriptions)];
    if (g_once_init_enter(&tables[which])) {
        BiomeTable *table = g_new(BiomeTable, 1);
        for (int variant = 0; variant < BIOME_VARIANTS; variant++)
            for (int row = 0; row < BIOME_SIDE; row++)
                for (int column = 0; column < BIOME_SIDE; column++)
                    table->cells[variant][row * BIOME_SIDE + column] =
                        mix_cell(descriptions[which], (BiomeVariant)variant,
                                 biome_temperature_c(column + 0.5), (row + 0.5) / BIOME_SIDE);
        g_once_init_leave(&tables[which], table);
    }
    return tables[which];
}

GArray *tarn_biome_shipped_kinds(int which)
{
    GArray *kinds = g_array_new(FALSE, FALSE, sizeof(BiomeKind));
    for (int b = 0; b < MOST_BELTS; b++) {
        const Zone *zones = descriptions[which][b].zones;
        for (int z = 0; z < MOST_ZONES && zones[z].label; z++) {
            BiomeKind kind = {zones[z].label,
                              {cell_of(&zones[z], BIOME_FLAT), cell_of(&zones[z], BIOME_STEEP)}};
            g_array_append_val(kinds, kind);
        }
    }
    return kinds;
}
