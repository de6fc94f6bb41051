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

/* The light and the materials' weights gain too little from a large grid for what it costs. */
static TarnGrid grid_of(const TarnWorld *world, TarnEngine *engine, int part, TarnGrid grid)
{
    enum { MOST = 2049, SOFTWARE_LIGHT = 1025, MOST_SOFTWARE_LIGHT = 1200 };
    if (part == LIGHT && tarn_gpu_info(tarn_engine_gpu(engine))->software)
        return tarn_grid_longer(grid) > MOST_SOFTWARE_LIGHT ? tarn_world_grid(world, SOFTWARE_LIGHT)
                                                            : grid;
    bool capped = part == LIGHT || part == BLEND;
    return capped && tarn_grid_longer(grid) > MOST ? tarn_world_grid(world, MOST) : grid;
}

static TarnRecipe *recipe_of(TarnStaging *self, TarnEngine *engine, int part, TarnGrid grid)
{
    if (part == BLEND && self->hurried) /* the last scene's will do until the gesture ends */
        return NULL;
    grid = grid_of(&self->snapshot->graph->world, engine, part, grid);
    if (is_of_materials(self, part))
        return tarn_material_view_recipe(self->materials, grid);
    int count = 0;
    while (count < MOST_PORTS && self->ports[part][count].node)
        count++;
    if (count && self->hurried)
        return tarn_engine_hasty_recipe(engine, self->snapshot, self->ports[part], count, grid,
                                        &self->stale);
    return count ? tarn_recipe_new(self->snapshot, self->ports[part], count, grid, NULL) : NULL;
}

static TarnKey manner_of(const TarnStaging *self, int part, TarnRect rect)
{
    int facts[] = {part,       part == PAINT ? (int)self->paint_meaning : 0,
                   rect.x,     rect.y,
                   rect.width, rect.height};
    TarnKey key = tarn_key_add((TarnKey){0}, facts, sizeof facts);
    return is_of_materials(self, part) ? tarn_material_view_key(self->materials, key) : key;
}

static TarnKey key_of(const TarnRecipe *recipe, TarnKey manner)
{
    return tarn_key_add(tarn_recipe_key(recipe), &manner, sizeof manner);
}

static TarnPicture **part_of(const TarnScene *scene, int part)
{
    TarnPicture *const *parts[] = {[HEIGHT] = &scene->height,
                                   [PAINT] = &scene->paint,
                                   [LIGHT] = &scene->light,
                                   [WATER] = &scene->water,
                                   [BLEND] = &scene->blend};
    return (TarnPicture **)parts[part];
}

/* The previous scene's picture, if it is the same or only local edits lie between; else NULL. */
static TarnPicture *forerunner(const TarnScene *previous, int part, const TarnRecipe *recipe,
                               TarnKey manner)
{
    TarnPicture *old = previous ? *part_of(previous, part) : NULL;
    return old && old->edition && tarn_key_equal(&old->manner, &manner) &&
                   tarn_edition_is_near(old->edition, recipe)
               ? old
               : NULL;
}

static int part_count(TarnRect rect)
{
    return tarn_rect_is_empty(rect) ? PART_COUNT : LIGHT;
}

double tarn_staging_estimate(TarnStaging *staging, TarnEngine *engine, TarnGrid grid, TarnRect rect,
                             const TarnScene *previous)
{
    /* Reading a sample back takes far longer on a real GPU than copying it there. */
    double reading = tarn_gpu_info(tarn_engine_gpu(engine))->software ? 3 : 150;
    double most = 0; /* the parts mostly share their stages */
    double work = 0;
    for (int part = 0; part < part_count(rect); part++) {
        g_autoptr(TarnRecipe) recipe = recipe_of(staging, engine, part, grid);
        if (!recipe)
            continue;
        TarnRect read = tarn_rect_is_empty(rect) ? tarn_grid_rect(recipe->grid) : rect;
        TarnKey manner = manner_of(staging, part, read);
        TarnKey key = key_of(recipe, manner);
        const TarnPicture *old = forerunner(previous, part, recipe, manner);
        if (old && tarn_key_equal(&old->key, &key))
            continue;
        most = MAX(most, tarn_engine_estimate_rect(engine, recipe, read));
        /* A forerunner is copied, which costs about a tenth of reading one plane. */
        work += reading * (double)tarn_rect_count(read) * (old ? 0.1 : recipe->targets->len);
    }
    return most + work;
}

/* Where the waters of several nodes overlap, the deepest shows. */
static void fill_water(const TarnPortName *ports, TarnPicture *picture, float **planes, int count)
{
    static const float fastest_m_s = 4;
    size_t samples = tarn_rect_count(picture->rect);
    int east = 0; /* the plane of the first velocity, which gathers the others; north follows it */
    for (int k = 0; k < count;) {
        float **own = planes + k;
        bool moves = k + 1 < count && ports[k + 1].node == ports[k].node;
        east = moves && !east ? k + 1 : east;
        k += moves ? WATER_PORTS : 1;
        for (size_t i = 0; own != planes && i < samples; i++) {
            for (int c = 0; moves && own[0][i] > planes[0][i] && c < 2; c++)
                planes[east + c][i] = own[1 + c][i];
            planes[0][i] = MAX(planes[0][i], own[0][i]);
        }
    }
    for (size_t i = 0; east && i < samples; i++)
        for (int c = 0; c < 2; c++)
            planes[east + c][i] = 128.0f / 255 + planes[east + c][i] / fastest_m_s / 2;
    if (east)
        tarn_picture_pack(picture, planes + east, 2);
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
                              int part, TarnKey key, TarnRequest request, GError **error)
{
    g_autoptr(TarnPicture) picture = tarn_picture_new(key, recipe->grid, request.part);
    g_autoptr(GPtrArray) planes = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < recipe->targets->len; i++)
        g_ptr_array_add(planes, g_new(float, tarn_rect_count(request.part)));
    request.results = (float **)planes->pdata;
    if (!tarn_engine_run(engine, recipe, &request, error))
        return NULL;
    fill_picture(self, part, picture, (float **)planes->pdata, (int)planes->len);
    return g_steal_pointer(&picture);
}

static TarnPicture *revise(const TarnStaging *self, int part, const TarnPicture *old,
                           const TarnPicture *piece)
{
    TarnPicture *picture = tarn_picture_revise(old, piece);
    TarnMeaning meaning = is_of_materials(self, part) ? TARN_MEANS_MASK : self->paint_meaning;
    /* Any other heat map takes its scale from all of its values. */
    if (part == PAINT && picture->values &&
        !(tarn_picture_is_mask(old, meaning) && tarn_picture_is_mask(picture, meaning))) {
        tarn_picture_paint_heat(picture, meaning);
        picture->before = (TarnKey){0};
    }
    return picture;
}

/* Reads back only what differs from the previous scene. */
static TarnPicture *make_picture(const TarnStaging *self, TarnEngine *engine,
                                 const TarnRecipe *recipe, int part, TarnRequest request,
                                 const TarnScene *previous, GError **error)
{
    TarnKey manner = manner_of(self, part, request.rect);
    TarnKey key = key_of(recipe, manner);
    TarnPicture *old = forerunner(previous, part, recipe, manner);
    if (old && tarn_key_equal(&old->key, &key))
        return tarn_picture_ref(old);
    request.part =
        old ? tarn_rect_intersect(request.rect,
                                  tarn_engine_changed_since(engine, recipe, old->edition, &request))
            : request.rect;
    if (tarn_rect_is_empty(request.part)) /* the request still brings the cache up to date */
        request.part = (TarnRect){request.rect.x, request.rect.y, 1, 1};
    g_autoptr(TarnPicture) piece = read_back(self, engine, recipe, part, key, request, error);
    if (!piece)
        return NULL;
    TarnPicture *picture = old && !tarn_rect_contains(request.part, request.rect)
                               ? revise(self, part, old, piece)
                               : tarn_picture_ref(piece);
    picture->manner = manner;
    picture->edition = tarn_edition_new(recipe);
    return picture;
}

static TarnPicture *level_ground(TarnGrid grid, TarnRect rect)
{
    TarnPicture *picture =
        tarn_picture_new(tarn_key_add((TarnKey){0}, &rect, sizeof rect), grid, rect);
    tarn_picture_take_values(picture, g_new0(float, tarn_rect_count(rect)));
    return picture;
}

/* Adds the part in which a picture differs from the previous scene's. */
static TarnRect with_change(TarnRect changed, const TarnPicture *picture, const TarnPicture *old)
{
    if (tarn_picture_equal(picture, old))
        return changed;
    if (!picture || !old || !tarn_key_equal(&picture->before, &old->key))
        return tarn_grid_rect((picture ? picture : old)->grid);
    TarnRect part = picture->changed;
    return tarn_rect_union(changed, (TarnRect){picture->rect.x + part.x, picture->rect.y + part.y,
                                               part.width, part.height});
}

static TarnPicture *make_map(const TarnScene *scene, const TarnScene *previous)
{
    const TarnPicture *height = scene->height;
    TarnKey key =
        scene->paint ? tarn_key_add(height->key, &scene->paint->key, sizeof key) : height->key;
    TarnPicture *old = previous ? previous->map : NULL;
    if (old && tarn_key_equal(&old->key, &key))
        return tarn_picture_ref(old);
    TarnRect part = height->rect;
    if (old && tarn_grid_equal(old->grid, height->grid) && previous->height->low == height->low &&
        previous->height->high == height->high) {
        TarnRect changed = with_change(with_change((TarnRect){0}, height, previous->height),
                                       scene->paint, previous->paint);
        part = tarn_rect_intersect(part, tarn_rect_grow(changed, 1, 1, height->grid));
    }
    g_autoptr(TarnPicture) piece = tarn_picture_new(key, height->grid, part);
    piece->rgba = tarn_picture_shade_part(height, &scene->world, scene->paint, part);
    return tarn_rect_contains(part, height->rect) ? g_steal_pointer(&piece)
                                                  : tarn_picture_revise(old, piece);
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
    for (int part = 0; part < part_count(options->rect); part++) {
        g_autoptr(TarnRecipe) recipe = recipe_of(staging, engine, part, grid);
        if (!recipe)
            continue;
        TarnRequest request = *options;
        request.patched = scene->patched;
        request.rect = whole ? tarn_grid_rect(recipe->grid) : options->rect;
        if (!(*part_of(scene, part) =
                  make_picture(staging, engine, recipe, part, request, previous, error)))
            return NULL;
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
