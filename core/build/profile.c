#include "core/build/profile.h"

#include "core/graph/edit.h"

#include <math.h>

static const char *const profile_type_key = "_build_profile";

enum { MOST_TILES = 64 };

#define CHOICES(...) TARN_PARAM_CHOICE, .choices = ((const TarnChoice[]){__VA_ARGS__, {0}})
#define USUAL                                                                                      \
    {                                                                                              \
        "usual", N_("The target's")                                                                \
    }
#define SAMPLES TARN_PARAM_INTEGER, .range = {0, TARN_MAX_SAMPLES}, .slider = {0, 8193}
#define COUNT(least, most) TARN_PARAM_INTEGER, .initial = (least), .range = {least, most}
#define LIMIT                                                                                      \
    .unit = "m", .range = {-1e7, 1e7}, .slider = {-1000, 5000}, .shown_if = "range=keep|fixed"
#define MESH_ERROR(usual) .unit = "m", .initial = (usual), .range = {0, 1e4}, .slider = {0, 10}

static const TarnParam params[] = {
    {"target", N_("Target"), N_("What the files are for."),
     CHOICES({"generic", N_("Generic")}, {"unreal", "Unreal Landscape"}, {"unity", "Unity Terrain"},
             {"terrain3d", "Godot Terrain3D"}, {"hterrain", "Godot HTerrain"},
             {"gltf", N_("glTF mesh")}),
     .own_editor = true},
    {"folder", N_("Folder"), N_("Where the files go, from the project's folder."), TARN_PARAM_TEXT,
     .own_editor = true},
    {"size", N_("Size"), N_("Samples along the longer side. 0 takes the world's."), SAMPLES,
     .own_editor = true},

    {"tiles_east", N_("Tiles across"), N_("How many files a raster is split into, west to east."),
     COUNT(1, MOST_TILES), .slider = {1, 16}, .group = N_("Region and tiles")},
    {"tiles_north", N_("Tiles down"), N_("How many files a raster is split into, north to south."),
     COUNT(1, MOST_TILES), .slider = {1, 16}, .group = N_("Region and tiles")},
    {"share_edges", N_("Share edges"), N_("Neighbouring tiles both hold the row between them."),
     TARN_PARAM_TOGGLE, .initial = 1, .shown_if = "target=generic",
     .group = N_("Region and tiles")},
    {"size_north", N_("Size northward"),
     N_("Unless it is 0, the samples from south to north; Size then counts those from west to "
        "east."),
     SAMPLES, .group = N_("Region and tiles")},
    {"in_region", N_("Only a region"), N_("Builds a rectangle of the world, at the full size."),
     TARN_PARAM_TOGGLE, .group = N_("Region and tiles")},
    {"region_from", N_("South-west"), N_("One corner of the region."), TARN_PARAM_POSITION,
     .unit = "m", .initial_json = "[0, 0]", .shown_if = "in_region=true",
     .group = N_("Region and tiles")},
    {"region_to", N_("North-east"), N_("The opposite corner."), TARN_PARAM_POSITION, .unit = "m",
     .initial_json = "[1024, 1024]", .shown_if = "in_region=true", .group = N_("Region and tiles")},
    {"backdrop", N_("Backdrop size"),
     N_("Samples across the world for a coarse mesh that is stitched round the region. 0 makes "
        "none."),
     SAMPLES, .shown_if = "in_region=true", .group = N_("Region and tiles")},
    {"backdrop_error_m", N_("Backdrop error"),
     N_("How far the backdrop may stray from its samples."), MESH_ERROR(4),
     .shown_if = "in_region=true", .group = N_("Region and tiles")},

    {"heights", N_("Format"), N_("The format of the height files."),
     CHOICES(USUAL, {"png", N_("16-bit PNG")}, {"raw", N_("16-bit RAW")}, {"exr", N_("Float EXR")},
             {"tiff", N_("Float GeoTIFF")}),
     .group = N_("Heights")},
    {"range", N_("Range"),
     N_("What 0 and 65535 stand for. A kept range is measured by the first build, so that later "
        "ones leave the level where it is."),
     CHOICES({"fit", N_("Fit each build")}, {"keep", N_("Keep")}, {"fixed", N_("Fixed")}),
     .group = N_("Heights")},
    {"low_m", N_("Lowest"), N_("The height that 0 stands for."), LIMIT, .group = N_("Heights")},
    {"high_m", N_("Highest"), N_("The height that 65535 stands for."), LIMIT,
     .group = N_("Heights")},
    {"headroom", N_("Headroom"), N_("The share of the relief that is added below and above."),
     .initial = 0.1, .range = {0, 10}, .slider = {0, 1}, .shown_if = "range=keep",
     .group = N_("Heights")},
    {"clip", N_("Allow clipping"),
     N_("Flattens heights beyond the range, where the build would otherwise stop."),
     TARN_PARAM_TOGGLE, .shown_if = "range=keep|fixed", .group = N_("Heights")},

    {"weights", N_("Materials as"), N_("How the materials' weights are written."),
     CHOICES(USUAL, {"separate", N_("A file each")}, {"splat", N_("RGBA splat maps")},
             {"control", N_("Control map")}),
     .group = N_("Maps")},
    {"most_materials", N_("Most at a sample"),
     N_("How many materials may meet at a sample; the weakest give way. 0 allows any number."),
     COUNT(0, 32), .slider = {0, 8}, .group = N_("Maps")},
    {"surfaces", N_("Surface map"),
     N_("Writes the surface type that prevails at each sample, for physics."), TARN_PARAM_TOGGLE,
     .group = N_("Maps")},
    {"normals", N_("Normal map"),
     N_("Whether to write a normal map, and which way its green points."),
     CHOICES({"none", N_("None")}, USUAL, {"green_up", N_("Green up (OpenGL)")},
             {"green_down", N_("Green down (DirectX)")}),
     .group = N_("Maps")},
    {"normals_size", N_("Its size"),
     N_("The normal map's samples along the longer side. 0 takes the build's."), SAMPLES,
     .shown_if = "normals=usual|green_up|green_down", .group = N_("Maps")},

    {"mesh", N_("Mesh"),
     N_("Also writes the terrain as a mesh, which the glTF target always does."),
     CHOICES(USUAL, {"glb", "glTF"}, {"obj", "OBJ"}), .group = N_("Meshes")},
    {"error_m", N_("Error"), N_("How far the mesh may stray from any sample."), MESH_ERROR(0.5),
     .group = N_("Meshes")},
    {"lods", N_("Levels of detail"), N_("How many meshes a tile gets. Each doubles the error."),
     COUNT(1, 8), .group = N_("Meshes")},
    {"collision_m", N_("Collision error"), N_("The error of a bare collision mesh. 0 makes none."),
     MESH_ERROR(0), .group = N_("Meshes")},

    {"variations", N_("Seed variations"),
     N_("Builds this many terrains, each with every seed one higher, into a folder each."),
     COUNT(1, 999), .slider = {1, 20}, .group = N_("Batch")},
    {"on_save", N_("Rebuild on save"), N_("Builds whenever the project is saved in the window."),
     TARN_PARAM_TOGGLE, .group = N_("Batch")},
    {0},
};

void tarn_profile_register(void)
{
    static const TarnNodeType type = {"_build_profile", .label = N_("Build profile"),
                                      .help = N_("The settings of a build."),
                                      .role = TARN_ROLE_PLAIN, .params = params};
    tarn_registry_add(&type);
}

static bool is_profile(const TarnNode *node)
{
    return node->type && g_str_equal(node->type_key, profile_type_key);
}

GPtrArray *tarn_graph_profiles(const TarnGraph *graph)
{
    GPtrArray *profiles = g_ptr_array_new();
    for (int i = 0; i < tarn_graph_count(graph); i++)
        if (is_profile(tarn_graph_at(graph, i)))
            g_ptr_array_add(profiles, (void *)tarn_graph_at(graph, i));
    return profiles;
}

const TarnNode *tarn_graph_current_profile(const TarnGraph *graph)
{
    g_autoptr(GPtrArray) profiles = tarn_graph_profiles(graph);
    for (guint i = 0; i < profiles->len; i++)
        if (tarn_object_get(((TarnNode *)profiles->pdata[i])->editor, "current"))
            return profiles->pdata[i];
    return profiles->len ? profiles->pdata[0] : NULL;
}

const TarnNode *tarn_graph_require_profile(const TarnGraph *graph, const char *name, GError **error)
{
    g_autoptr(GPtrArray) profiles = tarn_graph_profiles(graph);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < profiles->len; i++) {
        const TarnNode *profile = profiles->pdata[i];
        if (g_str_equal(profile->id, name) || g_str_equal(tarn_node_title(profile), name))
            return profile;
        g_string_append_printf(names, i ? ", %s" : "%s", tarn_node_title(profile));
    }
    if (profiles->len)
        tarn_fail(error, _("There is no build profile “%s”. There are: %s."), name, names->str);
    else
        tarn_fail(error, _("There is no build profile “%s”. Make one in the Build dialog."), name);
    return NULL;
}

TarnNode *tarn_profile_new(const TarnNode *model)
{

    return model ? tarn_node_clone(model) : tarn_node_new("build", profile_type_key, 0);
}

const char *tarn_edit_add_profile(TarnGraph *graph, const char *name, const TarnNode *model)
{
    const char *id = tarn_edit_add_node(graph, profile_type_key, NULL, NULL);
    tarn_edit_rename_node(graph, id, name);
    for (size_t i = 0; model && i < tarn_value_length(model->params); i++) {
        const char *key = NULL;
        GVariant *value = tarn_object_entry(model->params, i, &key);
        tarn_node_put_param(tarn_graph_change(graph, id), key, value);
    }
    tarn_edit_choose_profile(graph, id);
    return id;
}

void tarn_edit_choose_profile(TarnGraph *graph, const char *id)
{
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        if (is_profile(node))
            tarn_edit_set_editor_state(graph, node->id, "current",
                                       g_str_equal(node->id, id) ? g_variant_new_boolean(TRUE)
                                                                 : NULL);
    }
}

char *tarn_profile_folder(const TarnGraph *graph, const char *typed)
{
    return g_str_has_prefix(typed, "~/") ? g_canonicalize_filename(typed + 2, g_get_home_dir())
                                         : tarn_graph_resolve_path(graph, typed);
}

int tarn_profile_size(const TarnNode *profile, const TarnWorld *world)
{
    int size = (int)tarn_node_number(profile, "size");
    return size ? size : tarn_grid_longer(world->samples);
}

bool tarn_profile_region(const TarnNode *profile, double corner_m[2], double size_m[2])
{
    double from[2] = {0};
    double to[2] = {0};
    tarn_value_as_numbers(tarn_node_value(profile, "region_from"), from, 2);
    tarn_value_as_numbers(tarn_node_value(profile, "region_to"), to, 2);
    for (int axis = 0; axis < 2; axis++) {
        corner_m[axis] = MIN(from[axis], to[axis]);
        size_m[axis] = fabs(to[axis] - from[axis]);
    }
    return tarn_node_number(profile, "in_region") != 0;
}

bool tarn_profile_range(const TarnNode *profile, double range_m[2])
{
    double low_m = tarn_node_number(profile, "low_m");
    double high_m = tarn_node_number(profile, "high_m");
    if (tarn_node_choice(profile, "range") == TARN_RANGE_FIT || high_m <= low_m)
        return false;
    range_m[0] = low_m;
    range_m[1] = high_m;
    return true;
}

void tarn_profile_widen(const TarnNode *profile, double range_m[2])
{
    double room_m = (range_m[1] - range_m[0]) * tarn_node_number(profile, "headroom");
    range_m[0] = floor(range_m[0] - room_m);
    range_m[1] = MAX(ceil(range_m[1] + room_m), range_m[0] + 1);
}

void tarn_edit_set_profile_range(TarnGraph *graph, const char *id, const double range_m[2])
{
    tarn_edit_set_param(graph, id, "low_m", tarn_value_number(range_m[0]), NULL);
    tarn_edit_set_param(graph, id, "high_m", tarn_value_number(range_m[1]), NULL);
}
