#include "core/node/footprint.h"

static TarnRect local_needs(const TarnFootprint *footprint, TarnRect rect, TarnGrid output,
                            TarnGrid input)
{
    return tarn_rect_grow(tarn_rect_map(rect, output, input), footprint->radius[0],
                          footprint->radius[1], input);
}

static TarnRect local_spreads(const TarnFootprint *footprint, TarnRect rect, TarnGrid output,
                              TarnGrid input)
{
    /* An output sample that lies between two of the input's reads both. */
    TarnRect grown = tarn_rect_grow(rect, footprint->radius[0] + (output.width != input.width),
                                    footprint->radius[1] + (output.height != input.height), input);
    return tarn_rect_map(grown, input, output);
}

static TarnRect global_needs(const TarnFootprint *footprint, TarnRect rect, TarnGrid output,
                             TarnGrid input)
{
    return tarn_grid_rect(input);
}

static TarnRect global_spreads(const TarnFootprint *footprint, TarnRect rect, TarnGrid output,
                               TarnGrid input)
{
    return tarn_grid_rect(output);
}

static const TarnFootprintRule local = {local_needs, local_spreads};
static const TarnFootprintRule global = {global_needs, global_spreads};

static const TarnFootprintRule product = {global_needs, global_spreads};

TarnFootprint tarn_footprint_product(void)
{
    return (TarnFootprint){.rule = &product};
}

TarnFootprint tarn_footprint_local(int radius_x, int radius_y)
{
    return (TarnFootprint){&local, {radius_x, radius_y}};
}

TarnFootprint tarn_footprint_global(void)
{
    return (TarnFootprint){.rule = &global};
}

bool tarn_footprint_is_global(const TarnFootprint *footprint)
{
    return footprint->rule == &global;
}

TarnRect tarn_footprint_needs(const TarnFootprint *footprint, TarnRect rect, TarnGrid output,
                              TarnGrid input)
{
    return (footprint->rule ? footprint->rule : &local)->needs(footprint, rect, output, input);
}

TarnRect tarn_footprint_spreads(const TarnFootprint *footprint, TarnRect rect, TarnGrid output,
                                TarnGrid input)
{
    return (footprint->rule ? footprint->rule : &local)->spreads(footprint, rect, output, input);
}
