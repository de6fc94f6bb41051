#include "core/view/staging.h"

TarnScene *tarn_scene_ref(TarnScene *scene)
{
    return scene ? g_atomic_rc_box_acquire(scene) : NULL;
}

static void clear_scene(void *data)
{
    TarnScene *scene = data;
    g_clear_pointer(&scene->height, tarn_picture_unref);
    g_clear_pointer(&scene->paint, tarn_picture_unref);
    g_clear_pointer(&scene->light, tarn_picture_unref);
    g_clear_pointer(&scene->water, tarn_picture_unref);
    g_clear_pointer(&scene->blend, tarn_picture_unref);
    g_clear_pointer(&scene->finishes, g_array_unref);
    g_clear_pointer(&scene->map, tarn_picture_unref);
    g_clear_pointer(&scene->shapes, g_array_unref);
    g_array_unref(scene->patched);
    g_free(scene->problem);
}

void tarn_scene_unref(TarnScene *scene)
{
    g_atomic_rc_box_release_full(scene, clear_scene);
}

const TarnShapes *tarn_scene_shapes(const TarnScene *scene, TarnPortName port)
{
    for (guint i = 0; i < scene->shapes->len; i++) {
        const TarnSceneShapes *shapes = &g_array_index(scene->shapes, TarnSceneShapes, i);
        if (g_str_equal(shapes->port.node, port.node) && g_str_equal(shapes->port.port, port.port))
            return shapes->product->data;
    }
    return NULL;
}

bool tarn_scene_looks_like(const TarnScene *a, const TarnScene *b)
{
    return a->stale == b->stale && tarn_scene_shapes_equal(a->shapes, b->shapes) &&
           tarn_picture_equal(a->height, b->height) && tarn_picture_equal(a->paint, b->paint) &&
           tarn_picture_equal(a->light, b->light) && tarn_picture_equal(a->water, b->water) &&
           tarn_picture_equal(a->blend, b->blend) &&
           tarn_finishes_equal(a->finishes, b->finishes) && tarn_picture_equal(a->map, b->map) &&
           tarn_world_equal(&a->world, &b->world) && g_strcmp0(a->problem, b->problem) == 0;
}

static bool is_of_materials(const TarnStaging *self, int part)
{
    return self->materials &&
           (part == BLEND || (part == PAINT && tarn_material_view_paints(self->materials)));
}

static TarnRecipe *recipe_of(TarnStaging *self, TarnEngine *engine, int part, TarnGrid grid)
{
    if (part == BLEND && self->hurried) /* the last scene's will do until the gesture ends */
        return NULL;
    if (part == BLEND && tarn_grid_longer(grid) > 2049)
        grid = tarn_world_grid(&self->snapshot->graph->world, 2049);
    if (is_of_materials(self, part))
        return tarn_material_view_recipe(self->materials, grid);
    int count = 0;
    while (count < MOST_PORTS && self->ports[part][count].node)
        count++;
    int most_lit = tarn_gpu_info(tarn_engine_gpu(engine))->software ? 1200 : 2049;
    if (part == LIGHT && tarn_grid_longer(grid) > most_lit)
        grid = tarn_world_grid(&self->snapshot->graph->world, most_lit == 2049 ? 2049 : 1025);
    if (count && self->hurried)
        return tarn_engine_hasty_recipe(engine, self->snapshot, self->ports[part], count, grid,
                                        &self->stale);
    return count ? tarn_recipe_new(self->snapshot, self->ports[part], count, grid, NULL) : NULL;
}

static TarnKey key_of(const TarnStaging *self, const TarnRecipe *recipe, int part, TarnRect rect)
{
    int facts[] = {part,       part == PAINT ? (int)self->paint_meaning : 0,
                   rect.x,     rect.y,
                   rect.width, rect.height};
    TarnKey key = tarn_key_add(tarn_recipe_key(recipe), facts, sizeof facts);
    return is_of_materials(self, part) ? tarn_material_view_key(self->materials, key) : key;
}

static TarnPicture **part_of(const TarnScene *scene, int part)
{
    TarnScene *parts = (TarnScene *)scene;
    return (TarnPicture * *[]){&parts->height, &parts->paint, &parts->light, &parts->water,
                               &parts->blend}[part];
}

static TarnPicture *unchanged(const TarnScene *previous, int part, TarnKey key)
{
    TarnPicture *picture = previous ? *part_of(previous, part) : NULL;
    return picture && tarn_key_equal(&picture->key, &key) ? picture : NULL;
}

double tarn_staging_estimate(TarnStaging *staging, TarnEngine *engine, TarnGrid grid,
                             const TarnScene *previous)
{
    /* Reading a sample back takes far longer on a real GPU than copying it there. */
    double reading = tarn_gpu_info(tarn_engine_gpu(engine))->software ? 3 : 150;
    double most = 0; /* the parts mostly share their stages */
    double work = 0;
    for (int part = 0; part < PART_COUNT; part++) {
        g_autoptr(TarnRecipe) recipe = recipe_of(staging, engine, part, grid);
        if (!recipe ||
            unchanged(previous, part, key_of(staging, recipe, part, tarn_grid_rect(recipe->grid))))
            continue;
        most = MAX(most, tarn_engine_estimate(engine, recipe));
        work += reading * (double)tarn_grid_count(recipe->grid) * recipe->targets->len;
    }
    return most + work;
}

/* Where the waters of several nodes overlap, the deepest shows. */
static void fill_water(const TarnPortName *ports, TarnPicture *picture, float **planes, int count)
{
    static const float fastest_m_s = 4;
    size_t samples = tarn_rect_count(picture->rect);
    float **current = NULL;
    for (int k = 0; k < count;) {
        float **own = planes + k;
        bool moves = k + 1 < count && ports[k + 1].node == ports[k].node;
        k += moves ? WATER_PORTS : 1;
        current = moves && !current ? own + 1 : current;
        for (size_t i = 0; own != planes && i < samples; i++) {
            for (int c = 0; moves && own[0][i] > planes[0][i] && c < 2; c++)
                current[c][i] = own[1 + c][i];
            planes[0][i] = MAX(planes[0][i], own[0][i]);
        }
    }
    for (size_t i = 0; current && i < samples; i++)
        for (int c = 0; c < 2; c++)
            current[c][i] = 128.0f / 255 + current[c][i] / fastest_m_s / 2;
    if (current)
        tarn_picture_pack(picture, current, 2);
    tarn_picture_take_values(picture, g_steal_pointer(&planes[0]));
}

static void fill_picture(const TarnStaging *self, int part, TarnPicture *picture, float **planes,
                         int count)
{
    if (part == WATER) {
        fill_water(self->ports[WATER], picture, planes, count);
        return;
    }
    if (is_of_materials(self, part)) {
        (part == BLEND ? tarn_material_view_blend : tarn_material_view_paint)(self->materials,
                                                                              planes, picture);
        return;
    }
    if (count > 1)
        tarn_picture_pack(picture, planes, count);
    else
        tarn_picture_take_values(picture, g_steal_pointer(&planes[0]));
    if (part == PAINT && count == 1)
        tarn_picture_paint_heat(picture, self->paint_meaning);
}

static TarnPicture *read_back(const TarnStaging *self, TarnEngine *engine, const TarnRecipe *recipe,
                              int part, TarnRequest request, GError **error)
{
    g_autoptr(TarnPicture) picture =
        tarn_picture_new(key_of(self, recipe, part, request.rect), recipe->grid, request.rect);
    g_autoptr(GPtrArray) planes = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < recipe->targets->len; i++)
        g_ptr_array_add(planes, g_new(float, tarn_rect_count(request.rect)));
    request.results = (float **)planes->pdata;
    if (!tarn_engine_run(engine, recipe, &request, error))
        return NULL;
    fill_picture(self, part, picture, (float **)planes->pdata, (int)planes->len);
    return g_steal_pointer(&picture);
}

static TarnPicture *level_ground(TarnGrid grid, TarnRect rect)
{
    TarnPicture *picture =
        tarn_picture_new(tarn_key_add((TarnKey){0}, &rect, sizeof rect), grid, rect);
    tarn_picture_take_values(picture, g_new0(float, tarn_rect_count(rect)));
    return picture;
}

static TarnPicture *make_map(const TarnScene *scene, const TarnScene *previous)
{
    const TarnPicture *height = scene->height;
    TarnKey key =
        scene->paint ? tarn_key_add(height->key, &scene->paint->key, sizeof key) : height->key;
    if (previous && previous->map && tarn_key_equal(&previous->map->key, &key))
        return tarn_picture_ref(previous->map);
    TarnPicture *map = tarn_picture_new(key, height->grid, height->rect);
    map->rgba = tarn_picture_shade(height, &scene->world, scene->paint);
    return map;
}

/* A forest must not hold up the first picture, nor a drag. */
static GArray *fetch_shapes(TarnStaging *self, TarnEngine *engine, const TarnRequest *options,
                            GError **error)
{
    bool *stale = self->hurried ? &self->stale : NULL;
    if (!self->hurried && !self->rough)
        return tarn_scene_shapes_fetch(self->snapshot, self->shapes, engine, options, NULL, error);
    g_autoptr(GArray) ready = g_array_new(FALSE, FALSE, sizeof(TarnSceneShapes));
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(TarnSceneShapes));
    for (guint i = 0; i < self->shapes->len; i++) {
        const TarnSceneShapes *shapes = &g_array_index(self->shapes, TarnSceneShapes, i);
        bool in_hand =
            shapes->port.node == self->view.edited || shapes->port.node == self->view.port.node;
        g_array_append_vals(in_hand ? ready : others, shapes, 1);
    }
    guint wanted = ready->len + others->len;
    tarn_scene_shapes_add_cached(self->snapshot, others, engine, stale, ready);
    self->stale |= self->hurried && ready->len < wanted;
    return tarn_scene_shapes_fetch(self->snapshot, ready, engine, options, stale, error);
}

TarnScene *tarn_staging_make_scene(TarnStaging *staging, TarnEngine *engine, TarnGrid grid,
                                   const TarnRequest *options, const TarnScene *previous,
                                   GError **error)
{
    g_autoptr(TarnScene) scene = g_atomic_rc_box_new(TarnScene);
    *scene = (TarnScene){staging->snapshot->graph->world, staging->view, .unit = staging->unit,
                         .problem = g_strdup(staging->problem),
                         .patched = g_array_new(FALSE, FALSE, sizeof(TarnBox))};
    staging->stale = false;
    bool whole = tarn_rect_is_empty(options->rect);
    for (int part = 0; part < (whole ? PART_COUNT : LIGHT); part++) {
        g_autoptr(TarnRecipe) recipe = recipe_of(staging, engine, part, grid);
        if (!recipe)
            continue;
        TarnRequest request = *options;
        request.patched = scene->patched;
        request.rect = whole ? tarn_grid_rect(recipe->grid) : options->rect;
        TarnPicture *picture = tarn_picture_ref(
            unchanged(previous, part, key_of(staging, recipe, part, request.rect)));
        if (!picture && !(picture = read_back(staging, engine, recipe, part, request, error)))
            return NULL;
        *part_of(scene, part) = picture;
    }
    if (scene->blend) {
        scene->finishes = tarn_material_view_finishes(staging->materials);
    } else if (whole && staging->materials && staging->hurried) {
        staging->stale = true;
        scene->blend = tarn_picture_ref(previous ? previous->blend : NULL);
        scene->finishes = scene->blend ? g_array_ref(previous->finishes) : NULL;
    }
    scene->shapes = whole ? fetch_shapes(staging, engine, options, error)
                          : g_array_new(FALSE, FALSE, sizeof(TarnSceneShapes));
    if (!scene->shapes)
        return NULL;
    scene->stale = staging->stale;
    if (!scene->height)
        scene->height = level_ground(grid, whole ? tarn_grid_rect(grid) : options->rect);
    if (scene->view.mapped)
        scene->map = make_map(scene, previous);
    return g_steal_pointer(&scene);
}
