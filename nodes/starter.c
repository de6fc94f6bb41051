/* The graphs that new projects begin with. */
#include "nodes/nodes.h"

#include "core/graph/edit.h"
#include "core/io/raster.h"

static TarnGraph *source_and_output(const char *type, const char *id)
{
    TarnGraph *graph = tarn_graph_new();
    tarn_edit_add_node(graph, type, id, NULL);
    tarn_edit_add_node(graph, "output", "height", NULL);
    tarn_edit_set_param(graph, "height", "role", g_variant_new_string("height"), NULL);
    tarn_edit_connect(graph, id, NULL, "height", "in", NULL);
    return graph;
}

TarnGraph *tarn_project_starter(void)
{
    return source_and_output("noise", "base");
}

/* A picture says nothing of its size on the ground, so it gets one that is easy to see and edit. */
static TarnWorld world_of(const TarnRaster *raster)
{
    static const double usual_size_m = 8192;
    double cell_m = usual_size_m / (tarn_grid_longer(raster->grid) - 1);
    TarnWorld world = {.samples = raster->grid, .georeference = raster->georeference};
    for (int axis = 0; axis < 2; axis++)
        world.size_m[axis] = (tarn_grid_side(raster->grid, axis) - 1) *
                             (raster->cell_m[axis] > 0 ? raster->cell_m[axis] : cell_m);
    return world;
}

TarnGraph *tarn_project_from_file(const char *path, const char *folder, GError **error)
{
    g_autoptr(TarnRaster) raster = tarn_raster_read(path, NULL, error);
    if (!raster)
        return NULL;
    g_autoptr(TarnGraph) graph = source_and_output("import", "dem");
    graph->folder = g_intern_string(folder);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    TarnWorld world = world_of(raster);
    if (!tarn_edit_set_world(graph, &world, error) ||
        !tarn_edit_set_file(graph, "dem", "path", absolute, error)) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    return g_steal_pointer(&graph);
}
