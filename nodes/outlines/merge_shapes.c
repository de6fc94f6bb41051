#include "nodes/node.h"

/* Ids must stay apart, so one that is taken gets a mark. */
static void rename_repeats(TarnShapes *shapes)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < shapes->features->len; i++) {
        TarnFeature *feature = &g_array_index(shapes->features, TarnFeature, i);
        while (g_hash_table_contains(taken, feature->id)) {
            g_autofree char *id = feature->id;
            feature->id = g_strconcat(id, "+", NULL);
        }
        g_hash_table_add(taken, feature->id);
    }
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < shapes->instances->len; i++) {
        TarnInstance *point = &g_array_index(shapes->instances, TarnInstance, i);
        while (!g_hash_table_add(numbers, GUINT_TO_POINTER(point->id)))
            point->id += 0x9e3779b9U;
    }
}

static void merge(TarnRun *run)
{
    TarnShapes *shapes = tarn_shapes_new(tarn_run_shapes(run, 0)->type);
    for (int i = 0; i < TARN_MAX_STAGE_INPUTS && run->inputs[i].product; i++)
        tarn_shapes_append(shapes, tarn_run_shapes(run, i));
    rename_repeats(shapes);
    tarn_run_yield_shapes(run, 0, shapes);
}

static void expand(TarnExpansion *expansion)
{
    g_autoptr(GPtrArray) ports = tarn_node_input_keys(expansion->node);
    TarnStageSpec spec = {"merge_shapes", merge, .generic = true, .products = true};
    int count = 0;
    for (guint i = 0; i < ports->len; i++) {
        if (!tarn_expand_is_wired(expansion, ports->pdata[i]))
            continue;
        if (count == TARN_MAX_STAGE_INPUTS) {
            spec =
                (TarnStageSpec){spec.name, merge, .inputs = {{tarn_expand_stage(expansion, &spec)}},
                                .generic = true, .products = true};
            count = 1;
        }
        spec.inputs[count++].plane = tarn_expand_input(expansion, ports->pdata[i], expansion->grid);
    }
    if (count)
        tarn_expand_output(expansion, "out", tarn_expand_stage(expansion, &spec));
}

const TarnNodeType tarn_merge_shapes_type = {
    "merge_shapes",
    .label = N_("Merge shapes"),
    .family = N_("Outlines"),
    .keywords = "join combine append collect union vector",
    .help = N_("Puts several sets of areas, of paths or of points on one wire."),
    .role = TARN_ROLE_PLAIN,
    .inputs = PORTS({"shapes", N_("Shapes"), N_("One of the sets. All must be of one kind."),
                     TARN_DATA_SHAPES, .optional = true, .repeats = true}),
    .outputs =
        PORTS({"out", N_("Out"), N_("All of them, in the order of the inputs."), TARN_DATA_SHAPES}),
    .expand = expand,
};
