#include "nodes/objects/structures.h"

#include "nodes/objects/furnish.h"
#include "nodes/products.h"

#define PAVED "road, highway"
#define UNPAVED "track, trail"
#define WAYS PAVED ", " UNPAVED ", street"

/* Those for paths on the ground are left out if only structures are wanted. */
static const Rule built_in[] = {
    {{PAVED, "", WHERE_GROUND}, KIT_ASPHALT},
    {{UNPAVED, "", WHERE_GROUND}, KIT_GRAVEL},
    {{PAVED, "", WHERE_GROUND, .side = SIDE_BOTH, .offset_m = 0.5, .drop_m = 3}, KIT_GUARD_RAIL},
    {{"rail", "", WHERE_GROUND}, KIT_RAILS},
    {{"rail", "", WHERE_GROUND, PLACE_RIGID}, KIT_SLEEPERS},

    {{PAVED ", street", "", WHERE_BRIDGE}, KIT_ASPHALT},
    {{UNPAVED, "", WHERE_BRIDGE}, KIT_GRAVEL},
    {{WAYS, "", WHERE_BRIDGE}, KIT_DECK},
    {{WAYS, "", WHERE_BRIDGE, PLACE_UPRIGHT, .stand = STAND_REACHING, .spacing_m = 32},
     KIT_PIER,
     .raise_m = -0.5},
    {{"rail", "", WHERE_BRIDGE}, KIT_RAILS},
    {{"rail", "", WHERE_BRIDGE, PLACE_RIGID}, KIT_SLEEPERS},
    {{"rail", "", WHERE_BRIDGE, .spacing_m = KIT_ARCH_M}, KIT_VIADUCT},
    {{"rail", "", WHERE_BRIDGE, PLACE_UPRIGHT, .stand = STAND_REACHING, .spacing_m = KIT_ARCH_M},
     KIT_VIADUCT_PIER,
     .raise_m = -0.6},
    {{WAYS ", rail", "", WHERE_TUNNEL, PLACE_AT_ENDS}, KIT_PORTAL},
};

void tarn_structure_rules(GArray *rules, int choice)
{
    for (size_t i = 0; choice != TARN_BUILD_NONE && i < G_N_ELEMENTS(built_in); i++) {
        Rule rule = built_in[i];
        rule.slot.group = "\n"; /* which no user's rule has */
        rule.name = tarn_kit_pieces[rule.piece].key;
        rule.ratio = rule.scale = 1;
        if (choice == TARN_BUILD_ALL || rule.slot.where != WHERE_GROUND)
            g_array_append_val(rules, rule);
    }
}

static void build(TarnRun *run)
{
    g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(Rule));
    tarn_structure_rules(rules, tarn_node_choice(run->node, "meshes"));
    tarn_furnish(run, rules, 0);
}

TarnPlane tarn_expand_structures(TarnExpansion *expansion, TarnPlane paths, TarnPlane ground)
{
    return tarn_expand_stage(
        expansion,
        &(TarnStageSpec){"objects/structures", build,
                         .inputs = {{paths}, {tarn_expand_held_ground(expansion, ground)}},
                         .products = true, .params = "meshes"});
}
