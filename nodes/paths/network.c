#include "core/network/network.h"
#include "nodes/objects/structures.h"
#include "nodes/paths/sections.h"
#include "nodes/products.h"

static const TarnParam params[] = {TARN_NETWORK_PARAMS,
                                   FOLLOW_PARAMS,
                                   ANY_SECTION_PARAMS,
                                   STRUCTURES_PARAM_AT(TARN_BUILD_STRUCTURES),
                                   {0}};

/* clang-format off */
static const TarnPreset presets[] = {
    {"road", N_("Paved road"), JSON({"meshes": "all"})},
    SECTION_PRESETS,
    {0},
};
/* clang-format on */

/* The node's last result, from which the next takes all that an edit has not reached. Any earlier
 * one would serve, and no other stage sees it, so each run replaces it in place. */
typedef struct {
    TarnNetwork *network;
    TarnResource *paths;
} Last;

static void replace_last(Last *last, Last next)
{
    g_clear_pointer(&last->network, tarn_network_unref);
    g_clear_pointer(&last->paths, tarn_resource_unref);
    *last = next;
}

static void free_last(void *last)
{
    replace_last(last, (Last){0});
    g_free(last);
}

static void note_loose_segments(const TarnNetwork *network, TarnResource *paths)
{
    guint count = network->joints->loose_count;
    guint first = 0;
    while (count && tarn_end_point(network, 2 * first) != TARN_NONE)
        first++;
    if (count)
        tarn_resource_note(paths, true,
                           _("Segment %s runs from “%s” to “%s”, which are not two of the points. "
                             "Such segments are left out: %u in all."),
                           network->segments[first].row.id, network->segments[first].point_ids[0],
                           network->segments[first].point_ids[1], count);
}

static void trace(TarnRun *run)
{
    const TarnGround *ground = run->inputs[0].product ? run->inputs[0].product->data : NULL;
    double spacing_m = tarn_node_number(run->node, "follow_m");
    TarnKey key = tarn_key_add_text(ground ? tarn_run_input_key(run, 0) : (TarnKey){0}, "network");
    key = tarn_key_add(tarn_key_add_text(key, run->node->id), &spacing_m, sizeof spacing_m);
    g_autoptr(TarnResource) kept = tarn_run_recall(run, key);
    Last *last = kept ? kept->data : g_new0(Last, 1);

    TarnNetwork *network = tarn_network_of_node(run->node, last->network);
    TarnTraced earlier = {last->network, kept ? last->paths->data : NULL};
    TarnResource *paths = tarn_run_yield_shapes(
        run, 0, tarn_network_trace(network, ground, spacing_m, kept ? &earlier : NULL));
    note_loose_segments(network, paths);
    replace_last(last, (Last){network, tarn_resource_ref(paths)});
    if (!kept) {
        kept = tarn_resource_new(key, last, paths->bytes, free_last);
        tarn_run_remember(run, kept);
    }
}

static TarnPlane with_existing(TarnExpansion *expansion, TarnPlane paths)
{
    if (!tarn_expand_is_wired(expansion, "existing"))
        return paths;
    TarnPlane existing = tarn_expand_input(expansion, "existing", expansion->grid);
    return tarn_expand_appended(expansion, existing, paths);
}

static void expand(TarnExpansion *expansion)
{
    TarnStageSpec spec = {"paths/network", trace, .products = true,
                          .params = "points segments follow_m"};
    TarnPlane ground = {0};
    if (tarn_expand_is_wired(expansion, "in")) {
        ground = tarn_expand_input(expansion, "in", tarn_own_grid(expansion));
        spec.inputs[0].plane =
            tarn_expand_followed(expansion, ground, tarn_expand_param(expansion, "follow_m"));
    }
    TarnPlane paths = tarn_expand_stage(expansion, &spec);
    tarn_expand_section(expansion, paths);
    tarn_expand_output(expansion, "network", with_existing(expansion, paths));
    tarn_expand_output(expansion, "meshes", tarn_expand_structures(expansion, paths, ground));
}

extern const TarnNodeType tarn_network_type;

static const TarnNodeType *derive(GVariant *values)
{
    static const TarnNodeType *wet;
    return tarn_section_type(&tarn_network_type, values, &wet);
}

const TarnNodeType tarn_network_type = {
    "network",
    .label = N_("Drawn paths"),
    .family = N_("Paths"),
    .keywords = "network spline bezier curve draw road river ridge fence outline",
    .help = N_("Paths that you draw and edit in the viewport, with branches and junctions, cut "
               "into the land as roads, riverbeds or ridges."),
    .role = TARN_ROLE_FILTER,
    .inputs = PORTS({"in", N_("In"), N_("The ground that the paths lie on."), .optional = true},
                    {"existing", N_("Existing"), N_("Other paths, to pass on with these."),
                     TARN_DATA_PATHS, .optional = true},
                    PATTERN_INPUT),
    .outputs =
        PORTS(HEIGHT_OUTPUT, PATHS_OUTPUT,
              {"network", N_("Network"),
               N_("These and the existing paths, for the next road to join."), TARN_DATA_PATHS},
              TERRAFORM_OUTPUTS, STRUCTURES_OUTPUT),
    .params = params,
    .presets = presets,
    .expand = expand,
    .derive = derive,
};
