/* Plants and rocks that need no assets. Each stands on its origin at its natural size, and reaches
 * a little below it, so that it does not float on a slope. */
#pragma once

#include "core/mesh/mesh.h"

typedef enum {
    TARN_PLANT_CONIFER,
    TARN_PLANT_BROADLEAF,
    TARN_PLANT_BIRCH,
    TARN_PLANT_PALM,
    TARN_PLANT_SHRUB,
    TARN_PLANT_CACTUS,
    TARN_PLANT_GRASS,
    TARN_PLANT_FLOWERS,
    TARN_PLANT_REEDS,
    TARN_PLANT_FERN,
    TARN_PLANT_ROCK,
    TARN_PLANT_BOULDER,
    TARN_PLANT_ALIEN,
    TARN_PLANT_COUNT
} TarnPlant;

/* In that order, to begin or end a list of TarnChoice. */
#define TARN_PLANT_CHOICES                                                                         \
    {"conifer", N_("Conifer")}, {"broadleaf", N_("Broadleaf")}, {"birch", N_("Birch")},            \
        {"palm", N_("Palm")}, {"shrub", N_("Shrub")}, {"cactus", N_("Cactus")},                    \
        {"grass", N_("Grass")}, {"flowers", N_("Flowers")}, {"reeds", N_("Reeds")},                \
        {"fern", N_("Fern")}, {"rock", N_("Rock")}, {"boulder", N_("Boulder")},                    \
    {                                                                                              \
        "alien", N_("Alien")                                                                       \
    }

typedef struct {
    float height_m, radius_m;
    uint32_t canopy; /* sRGB as 0xrrggbb: what a stand of them looks like from afar */
    float bend;      /* how far the wind moves its top, as a share of its height */
} TarnPlantFacts;

extern const TarnPlantFacts tarn_plants[TARN_PLANT_COUNT];

/* For a TarnKind. Borrowed: it is made once, on any thread, and lasts as long as the program. */
TarnResource *tarn_plant_mesh(TarnPlant plant);

/* Which plant this is the mesh of, or -1. That is how the viewport knows to bend and simplify it.
 */
int tarn_plant_of_mesh(const TarnResource *mesh);

/* Detail 0 is the mesh above. Each further one is lighter, and the last two have no texture. */
enum { TARN_PLANT_DETAILS = 5 };
TarnMesh *tarn_plant_build(TarnPlant plant, int detail);
