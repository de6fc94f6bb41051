#include "nodes/node.h"

#include "core/finish/swatch.h"

static const TarnParam params[] = {
    {"path", N_("Picture"),
     N_("What is projected. Its alpha is the mask. Without one, it is a ring."), TARN_PARAM_FILE},
    {"height_file", N_("Height map"),
     N_("The picture's heights. Without it, what is lighter is higher."), TARN_PARAM_FILE},
    CENTER_PARAM,
    RADIUS_PARAM(600, N_("Half the picture's longer side.")),
    ANGLE_PARAM(0, N_("Where the picture's top points, clockwise from north.")),
    {"height_m", N_("Height"), N_("How far white raises the ground. Below 0 it sinks it."),
     .unit = "m", .initial = 20, ANY_VALUE, .slider = {-200, 200}},
    {"feather", N_("Feather"), N_("How much of the radius fades out, at the picture's edge."),
     .range = {0, 1}},
    {"tilt_deg", N_("Tilt"),
     N_("0 projects straight down, and 90 level along the direction, onto a cliff."), .unit = "°",
     .range = {0, 90}, .group = N_("Projection")},
    {"altitude_m", N_("Altitude"), N_("The height of a tilted picture's middle."), .unit = "m",
     ANY_VALUE, .slider = {0, 4000}, .group = N_("Projection")},
    {0},
};

typedef struct {
    TarnResource *picture, *heights; /* of TarnSwatch; the heights may be NULL */
} Decal;

static void free_decal(void *data)
{
    Decal *decal = data;
    tarn_resource_unref(decal->picture);
    g_clear_pointer(&decal->heights, tarn_resource_unref);
    g_free(decal);
}

static TarnResource *draw_ring(void)
{
    enum { SIDE = 128 };
    TarnSwatch *swatch = tarn_swatch_new(SIDE);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            double out = hypot(x + 0.5 - SIDE / 2.0, y + 0.5 - SIDE / 2.0) / (SIDE / 2.0);
            double cover = MAX(4.2 - 20 * fabs(out - 0.77), 3.6 - 20 * out);
            for (int c = 0; c < 4; c++)
                tarn_swatch_at(swatch, x, y)[c] = (float)CLAMP(cover, 0, 1);
        }
    return tarn_resource_new((TarnKey){1}, swatch, 0, (GDestroyNotify)tarn_swatch_free);
}

static TarnResource *load(TarnLoading *loading, GError **error)
{
    const char *path = tarn_node_text(loading->node, "path");
    const char *height_path = tarn_node_text(loading->node, "height_file");
    g_autoptr(TarnResource) picture =
        *path || *height_path ? tarn_loading_swatch(loading, *path ? path : height_path, 0, error)
                              : draw_ring();
    TarnResource *heights = NULL;
    if (!picture ||
        (*height_path && !(heights = tarn_loading_swatch(loading, height_path, 0, error))))
        return NULL;
    TarnKey digest =
        tarn_key_add(picture->digest, heights ? &heights->digest : &(TarnKey){0}, sizeof digest);
    Decal decal = {g_steal_pointer(&picture), heights};
    return tarn_resource_new(digest, g_memdup2(&decal, sizeof decal), sizeof decal, free_decal);
}

static TarnBuffer *upload(TarnRun *run, const TarnResource *swatch, int32_t *side)
{
    double share = 0.7 * tarn_world_step_m(run->world, run->grid, 0) /
                   (2 * tarn_node_number(run->node, "radius_m"));
    g_autoptr(TarnSwatch) coarse = tarn_swatch_coarsened(swatch->data, share);
    *side = coarse->side;
    return tarn_run_upload(run, coarse->texels, tarn_swatch_count(coarse) * sizeof *coarse->texels);
}

static void run_decal(TarnRun *run)
{
    const Decal *decal = run->resource->data;
    struct {
        int32_t sides[2];
        float aspect;
    } args = {.aspect = (float)((const TarnSwatch *)decal->picture->data)->aspect};
    TarnPass pass = {
        "materials/decal", run->rect, {run->inputs[0]}, .args = TARN_ARGS(args), .cost = 6};
    for (int i = 0; i < 5; i++)
        pass.fields[1 + i] = run->outputs[i];
    pass.buffers[0] = upload(run, decal->picture, &args.sides[0]);
    args.sides[1] = args.sides[0];
    pass.buffers[1] =
        decal->heights ? upload(run, decal->heights, &args.sides[1]) : pass.buffers[0];
    tarn_run_pass(run, &pass);
}

static void expand(TarnExpansion *expansion)
{
    enum { HEIGHT, COLOUR, MASK = COLOUR + 3 };
    TarnGrid grid = expansion->grid;
    TarnPlane made =
        tarn_expand_stage(expansion, &(TarnStageSpec){"decal",
                                                      run_decal,
                                                      grid,
                                                      {{tarn_expand_input(expansion, "in", grid)}},
                                                      .outputs = 5,
                                                      .cost = 6});
    tarn_expand_output(expansion, "out", made);
    tarn_expand_output(expansion, "cover", tarn_plane_sibling(made, MASK));
    TarnPlane colour = tarn_plane_sibling(made, COLOUR);
    if (tarn_expand_is_wired(expansion, "colour")) {
        TarnStageSpec over = {"materials/over", .grid = grid, .outputs = 4, .generic = true};
        for (int c = 0; c < 4; c++) {
            over.inputs[c].plane = tarn_expand_channel(expansion, "colour", c, grid);
            over.inputs[4 + c].plane = tarn_plane_sibling(made, COLOUR + c);
        }
        colour = tarn_expand_stage(expansion, &over);
    }
    for (int c = 0; c < 4; c++)
        tarn_expand_output_channel(expansion, "colour", c,
                                   tarn_plane_sibling(colour, colour.output + c));
}

const TarnNodeType tarn_decal_type = {
    "decal",
    .label = N_("Decal"),
    .family = N_("Colour"),
    .keywords = "picture image project sticker logo marking emboss",
    .help = N_("Projects a picture onto the ground: as colour, as a mask and as height."),
    .role = TARN_ROLE_FILTER,
    .inputs = PORTS({"in", N_("In"), N_("The terrain.")},
                    {"colour", N_("Colour"), N_("A colour map to lay the picture on."),
                     TARN_DATA_COLOUR, .optional = true}),
    .outputs =
        PORTS(HEIGHT_OUTPUT,
              {"colour", N_("Colour"),
               N_("The picture, over the input Colour or else over nothing."), TARN_DATA_COLOUR},
              {"cover", N_("Cover"),
               N_("1 where the picture is opaque, for a material or any other mask."),
               .meaning = TARN_MEANS_MASK}),
    .params = params,
    .expand = expand,
    .load = load,
};
