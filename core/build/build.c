/* A build is one run for each seed variation. */
#include "core/build/run.h"

#include "core/graph/structure.h"

struct TarnBuild {
    TarnGraph *graph;
    TarnShelf *shelf;
    TarnNode *profile;
    TarnBuildOrder order;
    char *folder, *cache;
    int variation, variations;
    GVariant *manifest;

    TarnSnapshot *snapshot; /* these are the variation's */
    TarnNode *own_profile;
    BuildRun *run;
    const TarnRequest *options;
};

static void end_variation(TarnBuild *build)
{
    g_clear_pointer(&build->run, build_run_free);
    g_clear_pointer(&build->snapshot, tarn_snapshot_free);
    g_clear_pointer(&build->own_profile, tarn_node_unref);
}

void tarn_build_free(TarnBuild *build)
{
    end_variation(build);
    g_clear_pointer(&build->manifest, g_variant_unref);
    tarn_node_unref(build->profile);
    tarn_graph_unref(build->graph);
    g_free(build->folder);
    g_free(build->cache);
    g_free(build);
}

/* Raises the seeds of all nodes that are not locked, and returns them by NODE.PARAM. */
static GVariant *vary_seeds(TarnGraph *graph, int by)
{
    GVariantBuilder seeds = TARN_OBJECT_BUILDER;
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        g_autoptr(TarnNode) node = tarn_node_ref(tarn_graph_at(graph, i));
        bool varies = node->type && !node->problem && !tarn_node_is_locked(node);
        for (int k = 0; varies && k < node->type->param_count; k++) {
            const TarnParam *param = &node->type->params[k];
            if (param->type != TARN_PARAM_SEED)
                continue;
            uint32_t seed = (uint32_t)tarn_node_number(node, param->key) + (uint32_t)by;
            g_autofree char *name = g_strconcat(node->id, ".", param->key, NULL);
            tarn_node_put_param(tarn_graph_change(graph, node->id), param->key,
                                tarn_value_number(seed));
            tarn_object_add_number(&seeds, name, seed);
        }
    }
    return g_variant_ref_sink(g_variant_builder_end(&seeds));
}

static char *variation_folder(const char *folder, const TarnNode *profile, int variation)
{
    g_autofree char *name = g_strdup_printf("variation_%03d", variation + 1);
    return g_build_filename(folder, tarn_node_number(profile, "variations") > 1 ? name : NULL,
                            NULL);
}

char *tarn_build_manifest_path(const char *folder, const TarnNode *profile)
{
    g_autofree char *first = variation_folder(folder, profile, 0);
    return g_build_filename(first, "manifest.json", NULL);
}

static bool begin_variation(TarnBuild *build, GError **error)
{
    bool batch = build->variations > 1;
    g_autoptr(TarnGraph) graph = tarn_graph_copy(build->graph);
    g_autoptr(GVariant) seeds = batch ? vary_seeds(graph, build->variation) : NULL;
    if (batch && tarn_value_length(seeds) == 0)
        return tarn_fail(error, _("No node has a seed, so all variations would be the same."));
    build->snapshot = tarn_snapshot_new(tarn_graph_seal(graph), build->shelf);

    /* The range that was kept for one terrain says nothing of the others. */
    build->own_profile = tarn_profile_new(build->profile);
    if (build->variation > 0 && tarn_node_choice(build->profile, "range") == TARN_RANGE_KEEP)
        tarn_node_put_param(build->own_profile, "high_m", tarn_node_value(build->profile, "low_m"));
    tarn_node_seal(build->own_profile);

    g_autofree char *folder = variation_folder(build->folder, build->profile, build->variation);
    TarnBuildOrder order = build->order;
    order.profile = build->own_profile;
    order.folder = folder;
    order.cache = build->cache;
    order.recalls_range |= build->variation > 0;
    build->run = build_run_new(build->snapshot, &order, seeds, error);
    return build->run != NULL;
}

TarnBuild *tarn_build_begin(const TarnGraph *sealed, TarnShelf *shelf, const TarnBuildOrder *order,
                            GError **error)
{
    g_autoptr(TarnBuild) build = g_new(TarnBuild, 1);
    *build = (TarnBuild){tarn_graph_ref(sealed),           shelf,
                         tarn_profile_new(order->profile), *order,
                         g_strdup(order->folder),          g_strdup(order->cache)};
    tarn_node_seal(build->profile);
    build->variations = (int)tarn_node_number(build->profile, "variations");
    return begin_variation(build, error) ? g_steal_pointer(&build) : NULL;
}

static bool report_share(double fraction, const TarnNode *node, void *data)
{
    const TarnBuild *build = data;
    return build->options->progress((build->variation + fraction) / build->variations, node,
                                    build->options->progress_data);
}

bool tarn_build_step(TarnBuild *build, TarnEngine *engine, const TarnRequest *options,
                     GError **error)
{
    if (!build->run)
        return begin_variation(build, error);
    build->options = options;
    TarnRequest share = {.tile = options->tile,
                         .progress = options->progress ? report_share : NULL,
                         .progress_data = build};
    if (!build_run_step(build->run, engine, &share, error))
        return false;
    if (!build_run_is_over(build->run))
        return true;
    if (!build->manifest && build_run_manifest(build->run))
        build->manifest = g_variant_ref(build_run_manifest(build->run));
    end_variation(build);
    build->variation++;
    return true;
}

bool tarn_build_is_over(const TarnBuild *build)
{
    return build->variation == build->variations;
}

bool tarn_build_is_waiting(const TarnBuild *build)
{
    return build->run && build_run_is_waiting(build->run);
}

GVariant *tarn_build_manifest(const TarnBuild *build)
{
    return tarn_build_is_over(build) ? build->manifest : NULL;
}
