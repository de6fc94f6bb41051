/* The flat map: the shaded land, with its rivers and lakes and the paths of its layers. */
#include "app/window/viewport/viewport.h"

#include "app/window/widgets.h"

enum { WATER_BLUE = 0x3f7396 };

/* How much of the ground the water hides. A stream must show, so little depth is needed. */
static cairo_surface_t *water_mask_new(const TarnPicture *water)
{
    static const float opaque_m = 0.25f;
    TarnRect rect = water->rect;
    cairo_surface_t *mask = cairo_image_surface_create(CAIRO_FORMAT_A8, rect.width, rect.height);
    uint8_t *cover = cairo_image_surface_get_data(mask);
    size_t stride = (size_t)cairo_image_surface_get_stride(mask);
    const float *depth_m = water->values;
    for (size_t y = 0; cover && y < (size_t)rect.height; y++)
        for (size_t x = 0; x < (size_t)rect.width; x++, depth_m++)
            cover[y * stride + x] = *depth_m > 0 ? (uint8_t)(235 * MIN(*depth_m / opaque_m, 1)) : 0;
    cairo_surface_mark_dirty(mask);
    return mask;
}

static cairo_surface_t *surface_of(TarnViewport *self, MapLayer layer, const TarnPicture *picture)
{
    if (!self->map_surfaces[layer] || !tarn_key_equal(&self->map_keys[layer], &picture->key)) {
        g_clear_pointer(&self->map_surfaces[layer], cairo_surface_destroy);
        self->map_surfaces[layer] =
            layer == MAP_WATER ? water_mask_new(picture) : tarn_surface_new(picture);
        self->map_keys[layer] = picture->key;
    }
    return self->map_surfaces[layer];
}

static void draw_layer(const Pane *pane, cairo_t *cr, const TarnWorld *world, MapLayer layer,
                       const TarnPicture *picture)
{
    if (!picture)
        return;
    TarnRect rect = picture->rect;
    double corner[2];
    pane_from_ground(pane, (double[]){0, world->size_m[1]}, corner);
    cairo_save(cr);
    cairo_translate(cr, corner[0], corner[1]);
    cairo_scale(cr, pane_pixels_per_m(pane) * tarn_world_step_m(world, picture->grid, 0),
                pane_pixels_per_m(pane) * tarn_world_step_m(world, picture->grid, 1));
    cairo_rectangle(cr, rect.x, rect.y, rect.width - 1, rect.height - 1);
    cairo_set_source_surface(cr, surface_of(pane->viewport, layer, picture), rect.x - 0.5,
                             rect.y - 0.5);
    cairo_pattern_t *pattern = cairo_pattern_reference(cairo_get_source(cr));
    cairo_pattern_set_filter(pattern,
                             pane->viewport->hurried ? CAIRO_FILTER_BILINEAR : CAIRO_FILTER_GOOD);
    if (layer == MAP_WATER) {
        cairo_clip(cr);
        tarn_set_colour(cr, WATER_BLUE, 1);
        cairo_mask(cr, pattern);
    } else {
        cairo_fill(cr);
    }
    cairo_pattern_destroy(pattern);
    cairo_restore(cr);
}

/* Each layer's first paths. A river has its water, and the active node its own outlines. */
static void draw_paths(const Pane *pane, cairo_t *cr)
{
    const TarnSession *session = pane->viewport->session;
    const TarnNode *last = NULL;
    for (guint i = 0; i < session->scene->shapes->len; i++) {
        const TarnSceneShapes *entry = &g_array_index(session->scene->shapes, TarnSceneShapes, i);
        const TarnNode *node = tarn_graph_find(session->graph, entry->port.node);
        const TarnShapes *shapes = entry->product->data;
        if (!node || node == last || node == tarn_session_active(session) ||
            shapes->type != TARN_DATA_PATHS || !tarn_node_is_layer(node) ||
            tarn_type_output_index(node->type, "water_depth") >= 0)
            continue;
        pane_draw_faint_paths(pane, cr, shapes);
        last = node;
    }
}

void pane_draw_map(const Pane *pane, cairo_t *cr)
{
    const TarnScene *scene = pane->viewport->session->scene;
    const TarnScene *detail = pane->viewport->session->detail;
    tarn_set_colour(cr, 0x202327, 1);
    cairo_paint(cr);
    if (!scene)
        return;
    draw_layer(pane, cr, &scene->world, MAP_WHOLE, scene->map);
    if (detail)
        draw_layer(pane, cr, &detail->world, MAP_DETAIL, detail->map);
    if (scene->paint && scene->paint->values) /* a heat map is to be read */
        return;
    draw_layer(pane, cr, &scene->world, MAP_WATER, scene->water);
    draw_paths(pane, cr);
}
