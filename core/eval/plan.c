#include "core/eval/plan.h"

/* GPUs store an image in blocks, up to 128 rows high, and pad it to whole ones. */
uint64_t tarn_plan_field_bytes(TarnRect rect)
{
    if (tarn_rect_is_empty(rect))
        return 0;
    uint64_t block_rows = CLAMP((uint64_t)1 << g_bit_storage((gulong)rect.height), 16, 128);
    uint64_t rows = ((uint64_t)rect.height + block_rows - 1) / block_rows * block_rows;
    return sizeof(float) * (uint64_t)(rect.width + 16) * rows;
}

TarnRect tarn_plan_input_rect(const TarnRecipe *recipe, const TarnStage *stage, int input,
                              TarnRect rect)
{
    const TarnStageInput *read = &stage->spec.inputs[input];
    return tarn_footprint_needs(&read->footprint, rect, stage->spec.grid,
                                tarn_recipe_stage(recipe, read->plane.stage)->spec.grid);
}

static void need(TarnPlan *plan, TarnPlane plane, TarnRect rect, int reader)
{
    TarnStep *step = &plan->steps[plane.stage];
    step->needed[plane.output] = tarn_rect_union(step->needed[plane.output], rect);
    step->last_reader[plane.output] = MAX(step->last_reader[plane.output], reader);
}

static void plan_stage(TarnPlan *plan, const TarnRecipe *recipe, int index, TarnLookup lookup,
                       void *data)
{
    const TarnStage *stage = tarn_recipe_stage(recipe, index);
    TarnStep *step = &plan->steps[index];
    for (int i = 0; i < stage->spec.outputs && !stage->constant; i++) {
        if (tarn_rect_is_empty(step->needed[i]))
            continue;
        if (lookup)
            step->found[i] = lookup(
                data, stage, tarn_recipe_plane_key(recipe, (TarnPlane){index, i}), step->needed[i]);
        if (!field_exists(step->found[i]))
            step->rect = tarn_rect_union(step->rect, step->needed[i]);
    }
    if (tarn_rect_is_empty(step->rect))
        return;
    if (stage->spec.whole)
        step->rect = tarn_grid_rect(stage->spec.grid);
    for (int i = 0; i < stage->input_count; i++)
        need(plan, stage->spec.inputs[i].plane, tarn_plan_input_rect(recipe, stage, i, step->rect),
             index);
}

static void measure(TarnPlan *plan, const TarnRecipe *recipe)
{
    g_autofree uint64_t *freed_after = g_new0(uint64_t, (size_t)plan->count + 1);
    uint64_t live = 0;
    for (int i = 1; i < plan->count; i++)
        for (int k = 0; k < TARN_MAX_STAGE_OUTPUTS; k++) {
            uint64_t bytes = tarn_plan_field_bytes(plan->steps[i].found[k].rect);
            live += bytes;
            freed_after[plan->steps[i].last_reader[k]] += bytes;
        }
    plan->peak_bytes = live;
    for (int i = 1; i < plan->count; i++) {
        const TarnStage *stage = tarn_recipe_stage(recipe, i);
        const TarnStep *step = &plan->steps[i];
        if (tarn_rect_is_empty(step->rect))
            continue;
        uint64_t bytes = tarn_plan_field_bytes(step->rect);
        uint64_t largest = bytes;
        for (int k = 0; k < stage->input_count; k++) {
            TarnRect read = tarn_plan_input_rect(recipe, stage, k, step->rect);
            largest = MAX(largest, tarn_plan_field_bytes(read));
        }
        for (int k = 0; k < stage->spec.outputs; k++) {
            live += bytes;
            freed_after[step->found[k].image ? i : MAX(step->last_reader[k], i)] += bytes;
        }
        plan->peak_bytes = MAX(plan->peak_bytes, live + largest * (uint64_t)stage->spec.scratch);
        plan->longest_side = MAX(plan->longest_side, MAX(step->rect.width, step->rect.height));
        plan->work += (double)tarn_rect_count(step->rect) * stage->spec.cost;
        live -= freed_after[i];
    }
}

TarnPlan *tarn_plan_new(const TarnRecipe *recipe, const TarnPlane *targets, int count,
                        TarnRect rect, TarnLookup lookup, void *data)
{
    TarnPlan *plan = g_new0(TarnPlan, 1);
    for (int i = 0; i < count; i++)
        plan->count = MAX(plan->count, targets[i].stage + 1);
    plan->steps = g_new0(TarnStep, (size_t)plan->count + 1);
    for (int i = 0; i < count; i++)
        need(plan, targets[i], rect, plan->count);
    for (int i = plan->count; i-- > 1;)
        plan_stage(plan, recipe, i, lookup, data);
    measure(plan, recipe);
    return plan;
}

void tarn_plan_free(TarnPlan *plan)
{
    g_free(plan->steps);
    g_free(plan);
}
