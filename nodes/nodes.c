#include "nodes/nodes.h"

#include "core/build/profile.h"
#include "core/graph/structure.h"
#include "core/view/scene.h"
#include "nodes/type_list.h"

#define DECLARE(key) extern const TarnNodeType tarn_##key##_type;
#define ADDRESS(key) &tarn_##key##_type,

EACH_TYPE(DECLARE)

void tarn_nodes_register(void)
{
    static const TarnNodeType *const types[] = {EACH_TYPE(ADDRESS)};
    if (tarn_registry_find(types[0]->key, 0))
        return;
    /* Family by family, since a type may live in another's folder, with the code that it shares. */
    bool added[G_N_ELEMENTS(types)] = {false};
    for (size_t first = 0; first < G_N_ELEMENTS(types); first++)
        for (size_t i = first; i < G_N_ELEMENTS(types); i++)
            if (!added[i] && g_str_equal(types[i]->family, types[first]->family)) {
                tarn_registry_add(types[i]);
                added[i] = true;
            }
    tarn_structure_register();
    tarn_view_register();
    tarn_profile_register();
}
