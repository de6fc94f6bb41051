#include "nodes/paint/coat.h"

#include "core/paint/paint.h"

enum { BLOCK = 256 };

typedef struct {
    int32_t values;   /* the planes before the coverage */
    int32_t straight; /* gives the value as it was before premultiplying, and not the result */
    double reach_m;   /* only for the key: a patch knows just the newer one */
} Coat;

/* Each pass makes one plane of the result, and the coverage. */
static void lay(TarnRun *run, TarnRect rect, const TarnField *paint)
{
    const Coat *coat = run->args;
    int32_t args[] = {coat->values > 1, coat->straight};
    for (int c = 0; c < coat->values; c++)
        tarn_run_pass(run, &(TarnPass){"paint/coat",
                                       rect,
                                       {run->inputs[1], paint[c], paint[coat->values],
                                        run->outputs[c], run->outputs[coat->values]},
                                       .args = TARN_ARGS(args)});
}

void tarn_coat_run(TarnRun *run, TarnCoatFill fill)
{
    int channels = ((const Coat *)run->args)->values + 1;
    TarnGrid block = {MIN(BLOCK, run->rect.width), MIN(BLOCK, run->rect.height)};
    g_autofree float *planes = g_new(float, tarn_grid_count(block) * (size_t)channels);
    TarnField paint[TARN_MOST_PAINT_CHANNELS] = {{0}};
    size_t blocks = tarn_rect_tile_count(run->rect, block);
    for (int c = 0; c < channels; c++)
        paint[c] =
            tarn_run_scratch(run, (TarnRect){0, 0, block.width, block.height}, TARN_IMAGE_FLOAT);

    /* A field of one sample reads the same everywhere. */
    TarnField bare = {paint[0].image, {0, 0, 1, 1}};
    tarn_run_write(run, bare, bare.rect, &(float){0}, 1);
    lay(run, run->rect, (TarnField[]){bare, bare, bare, bare});

    for (size_t i = 0; i < blocks && tarn_run_goes_on(run); i++) {
        TarnRect rect = tarn_rect_tile(run->rect, block, i);
        if (!fill(run, rect, planes))
            continue;
        for (int c = 0; c < channels; c++) {
            paint[c].rect = rect;
            tarn_run_write(run, paint[c], rect, planes + (size_t)c * tarn_rect_count(rect),
                           (size_t)rect.width);
        }
        lay(run, rect, paint);
    }
}

static bool blends_by(const TarnExpansion *expansion, const char *const *modes)
{
    return g_strv_contains(modes, tarn_expand_is_wired(expansion, "in")
                                      ? tarn_node_text(expansion->node, "blend")
                                      : "normal");
}

static TarnPlane expand_coating(TarnExpansion *expansion, const char *name, void (*run)(TarnRun *),
                                TarnPlane product, Coat coat, TarnPlane beneath)
{
    TarnStageSpec spec = {name,
                          run,
                          expansion->grid,
                          {{product, .reach_m = MAX(coat.reach_m, 1e-3)}, {beneath}},
                          coat.values + 1,
                          TARN_ARGS(coat),
                          .cost = 2.0f * (float)coat.values,
                          .generic = true};
    return tarn_expand_stage(expansion, &spec);
}

TarnPlane tarn_expand_coat_coverage(TarnExpansion *expansion, const char *name,
                                    void (*run)(TarnRun *), TarnPlane product)
{
    TarnPlane nothing = tarn_expand_constant(expansion, 0, expansion->grid);
    return tarn_plane_sibling(expand_coating(expansion, name, run, product, (Coat){1}, nothing), 1);
}

/* An offset has no coverage, so the engine's blend would lose it. The blends that can keep it get
 * the paint over what lies beneath, or over nothing; the others get a value and its coverage. A
 * colour has its coverage as its alpha. */
void tarn_expand_coat(TarnExpansion *expansion, const char *name, void (*run)(TarnRun *),
                      TarnPlane product, double reach_m, TarnPlane beneath)
{
    bool colour = expansion->node->type->outputs[0].type == TARN_DATA_COLOUR;
    bool over = !colour && blends_by(expansion, (const char *[]){"normal", "min", "max", NULL});
    bool sums = blends_by(expansion, (const char *[]){"add", "subtract", NULL});
    Coat coat = {colour ? 3 : 1, colour || !(over || sums), reach_m};
    if (!over)
        beneath = tarn_expand_constant(expansion, 0, expansion->grid);
    else if (!beneath.stage)
        beneath = tarn_expand_input(expansion, "in", expansion->grid);
    TarnPlane made = expand_coating(expansion, name, run, product, coat, beneath);
    TarnPlane coverage = tarn_plane_sibling(made, coat.values);
    for (int c = 0; c < coat.values; c++)
        tarn_expand_output_channel(expansion, "out", c, tarn_plane_sibling(made, c));
    if (colour)
        tarn_expand_output_channel(expansion, "out", 3, coverage);
    else if (coat.straight)
        tarn_expand_coverage(expansion, coverage);
    tarn_expand_output(expansion, "coverage", coverage);
}
