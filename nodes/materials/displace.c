#include "nodes/node.h"

#include "core/build/materials.h"
#include "core/finish/finish.h"

enum { OF_MATERIAL = TARN_DETAIL_FILE + 1 };

#define OWN_TEXTURE .shown_if = "texture=rock|grass|sand|soil|snow|file"

static const TarnParam params[] = {
    {"texture", N_("Texture"), N_("Whose heights are baked."),
     CHOICES(TARN_DETAIL_CHOICES, {"material", N_("That of a material")})},
    {"material", N_("Material"),
     N_("The name of a material output, which gives the texture, its tile size and its relief. "
        "Empty means the base."),
     TARN_PARAM_TEXT, .shown_if = "texture=material"},
    {"path", N_("Height map"), N_("A picture that tiles. What is lighter is higher."),
     TARN_PARAM_FILE, .shown_if = "texture=file"},
    {"tile_m", N_("Tile size"), N_("How much ground the texture spans."), LENGTH(600),
     .along_ground = true, OWN_TEXTURE},
    {"relief_m", N_("Relief"), N_("From the texture's lowest point to its highest."), .unit = "m",
     .initial = 40, .range = {0, 1e4}, .slider = {0, 200}, OWN_TEXTURE},
    {"scale", N_("Scale"),
     N_("Enlarges the material's tile and relief alike. Samples must be much closer than a tile."),
     .initial = 1, .range = {0.01, 1e4}, .slider = {1, 200}, .logarithmic = true,
     .shown_if = "texture=material"},
    {0},
};

typedef struct {
    TarnResource *detail; /* or NULL */
    float tile_m, relief_m;
} Relief;

static void free_relief(void *relief)
{
    g_clear_pointer(&((Relief *)relief)->detail, tarn_resource_unref);
    g_free(relief);
}

static bool take_from_material(TarnLoading *loading, Relief *relief, GError **error)
{
    const char *name = tarn_node_text(loading->node, "material");
    g_autoptr(TarnMaterials) materials = tarn_materials_new(loading->graph, NULL);
    int index = tarn_materials_index(materials, name);
    for (int i = 0; index < 0 && i < materials->count; i++)
        if (g_ascii_strcasecmp(materials->at[i].name, name) == 0 || (!*name && i == 0))
            index = i;
    if (index < 0 && *name)
        return tarn_fail(error, _("There is no material “%s”. Name a material output."), name);
    const TarnMaterial *material = index < 0 ? &(TarnMaterial){0} : &materials->at[index];
    g_autoptr(TarnResource) loaded =
        material->node
            ? tarn_finish_load(&(TarnLoading){material->node, loading->graph, loading->shelf}, NULL)
            : NULL;
    if (loaded && !loaded->data && loaded->notes && loaded->notes->len)
        return tarn_fail(error, _("The texture of the material “%s” cannot be read."), name);
    TarnFinish finish = tarn_finish_of(material->node, material->colour, loaded);
    float scale = (float)tarn_node_number(loading->node, "scale");
    TarnResource *detail = tarn_finish_detail(&finish);
    *relief = (Relief){detail ? tarn_resource_ref(detail) : NULL, scale * finish.tile_m,
                       scale * finish.relief_m};
    return true;
}

static TarnResource *load(TarnLoading *loading, GError **error)
{
    const TarnNode *node = loading->node;
    int texture = tarn_node_choice(node, "texture");
    Relief relief = {NULL, (float)tarn_node_number(node, "tile_m"),
                     (float)tarn_node_number(node, "relief_m")};
    if (texture == TARN_DETAIL_FILE && !*tarn_node_text(node, "path")) {
        tarn_fail(error, _("No file is chosen. Set its “%s”."), "path");
        return NULL;
    }
    if (texture < TARN_BUILT_IN_DETAILS)
        relief.detail = tarn_resource_ref(tarn_detail_built_in((TarnDetailKind)texture));
    else if (texture == OF_MATERIAL ? !take_from_material(loading, &relief, error)
                                    : !(relief.detail = tarn_loading_detail(
                                            loading, "", tarn_node_text(node, "path"), error)))
        return NULL;
    TarnKey digest = tarn_key_add(relief.detail ? relief.detail->digest : (TarnKey){0},
                                  (float[]){relief.tile_m, relief.relief_m}, 2 * sizeof(float));
    TarnResource *resource =
        tarn_resource_new(digest, g_memdup2(&relief, sizeof relief), sizeof relief, free_relief);
    double step_m = tarn_world_step_m(&loading->graph->world, loading->graph->world.samples, 0);
    if (!relief.detail)
        tarn_resource_note(resource, true, _("That material has no texture to bake."));
    else if (relief.tile_m < 8 * step_m)
        tarn_resource_note(resource, true,
                           _("A tile of %.3g m hardly shows in samples %.3g m apart. Enlarge it."),
                           relief.tile_m, step_m);
    return resource;
}

static void run_displace(TarnRun *run)
{
    const Relief *relief = run->resource->data;
    const TarnDetail *detail = relief->detail->data;
    double step_m = tarn_world_step_m(run->world, run->grid, 0);
    g_autoptr(TarnSwatch) heights =
        tarn_swatch_coarsened(detail->source, 0.7 * step_m / relief->tile_m);
    struct {
        int32_t side;
        float tile_m, relief_m;
    } args = {heights->side, MAX(relief->tile_m, 1e-3f), relief->relief_m};
    tarn_run_pass(
        run, &(TarnPass){"materials/displace",
                         run->rect,
                         {run->inputs[0], run->outputs[0], run->outputs[1]},
                         {tarn_run_upload(run, heights->texels,
                                          tarn_swatch_count(heights) * sizeof *heights->texels),
                          tarn_run_upload(run, detail->relief, sizeof detail->relief)},
                         TARN_ARGS(args),
                         6});
}

static void expand(TarnExpansion *expansion)
{
    TarnPlane ground = tarn_expand_input(expansion, "in", expansion->grid);
    if (!((const Relief *)expansion->resource->data)->detail) {
        tarn_expand_output(expansion, "out", ground);
        return;
    }
    tarn_expand_outputs(
        expansion,
        tarn_expand_stage(
            expansion,
            &(TarnStageSpec){
                "displace", run_displace, expansion->grid, {{ground}}, .outputs = 2, .cost = 6}));
}

const TarnNodeType tarn_displace_type = {
    "displace",
    .label = N_("Bake displacement"),
    .family = N_("Filters"),
    .keywords = "material texture relief bump detail rock tiling",
    .help = N_(
        "Adds a material's relief to the heights, where the mask allows. The mean height stays."),
    .role = TARN_ROLE_FILTER,
    .inputs = PORTS({"in", N_("In"), N_("The terrain.")}),
    .outputs = PORTS(HEIGHT_OUTPUT,
                     {"hollows", N_("Hollows"), N_("1 in the texture's cracks, and 0 on its tops."),
                      .meaning = TARN_MEANS_MASK}),
    .params = params,
    .expand = expand,
    .load = load,
};
