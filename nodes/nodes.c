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
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        tarn_registry_add(types[i]);
    tarn_structure_register();
    tarn_view_register();
    tarn_profile_register();
}
