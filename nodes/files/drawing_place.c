#include "nodes/files/drawing_place.h"

#include "core/io/read/one_file.h"

typedef struct {
    const TarnWorld *world;
    TarnDrawing *drawing;
    GArray *places;
    TarnResource *resource; /* for the notes */
    const char *name;
} Placing;

static double (*points_of(const GArray *places))[2]
{
    return (double(*)[2])(void *)places->data;
}

static TarnBox bounds_of(const GArray *places)
{
    TarnBox box = TARN_NO_BOX;
    for (guint i = 0; i < places->len; i++)
        if (!isnan(points_of(places)[i][0] + points_of(places)[i][1]))
            box = tarn_box_union(
                box, tarn_box_around(points_of(places)[i][0], points_of(places)[i][1], 0));
    return box;
}

static double side_of(TarnBox box, int axis)
{
    return box.high[axis] - box.low[axis];
}

static TarnBox box_of_world(const TarnWorld *world)
{
    return (TarnBox){{0, 0}, {world->size_m[0], world->size_m[1]}};
}

static bool touches_world(const Placing *self, const GArray *places)
{
    return tarn_box_touches(bounds_of(places), box_of_world(self->world));
}

/* Scales box round its middle, and puts that in the world's. Returns where it lies then. */
static TarnBox centre(Placing *self, TarnBox box, const double scale[2])
{
    for (int axis = 0; axis < 2; axis++) {
        double offset =
            self->world->size_m[axis] / 2 - (box.low[axis] + box.high[axis]) / 2 * scale[axis];
        for (guint i = 0; i < self->places->len; i++)
            points_of(self->places)[i][axis] =
                points_of(self->places)[i][axis] * scale[axis] + offset;
        box.low[axis] = box.low[axis] * scale[axis] + offset;
        box.high[axis] = box.high[axis] * scale[axis] + offset;
    }
    return box;
}

static void fit(Placing *self, bool stretched)
{
    TarnDrawing *drawing = self->drawing;
    bool paged = side_of(drawing->page, 0) > 0;
    TarnBox box = paged ? drawing->page : bounds_of(self->places);
    double scale[2];
    for (int axis = 0; axis < 2; axis++)
        scale[axis] = self->world->size_m[axis] / side_of(box, axis);
    double even = isfinite(MIN(scale[0], scale[1])) ? MIN(scale[0], scale[1]) : 1;
    for (int axis = 0; axis < 2; axis++)
        scale[axis] = stretched && isfinite(scale[axis]) ? scale[axis] : even;
    drawing->page = centre(self, box, scale);
    for (guint i = 0; i < drawing->paths->knots->len; i++)
        g_array_index(drawing->paths->knots, TarnKnot, i).width_m *=
            (float)sqrt(scale[0] * scale[1]);
    tarn_resource_note(self->resource, false,
                       paged ? _("Its page is laid over the world, and spans %.0f × %.0f m.")
                             : _("It is laid over the world, and spans %.0f × %.0f m."),
                       side_of(drawing->page, 0), side_of(drawing->page, 1));
}

/* To metres on the plane that touches the ellipsoid in their middle. */
static void flatten_degrees(GArray *places)
{
    static const double eccentricity2 = 0.00669437999014;
    TarnBox box = bounds_of(places);
    double longitude = (box.low[0] + box.high[0]) / 2;
    double middle = (box.low[1] + box.high[1]) * G_PI / 360;
    for (guint i = 0; i < places->len; i++) {
        double *point = points_of(places)[i];
        double east = (point[0] - longitude) * G_PI / 180;
        double latitude = point[1] * G_PI / 180;
        double radius = tarn_earth_radius_m / sqrt(1 - eccentricity2 * pow(sin(latitude), 2));
        point[0] = radius * cos(latitude) * sin(east);
        point[1] = radius * ((1 - eccentricity2) * sin(latitude) * cos(middle) -
                             cos(latitude) * cos(east) * sin(middle));
    }
}

static bool to_ground_metres(GArray *places, const TarnCrs *crs, GError **error)
{
    if (!crs->text || crs->kind == TARN_CRS_TRUE_TO_SCALE) {
        for (guint i = 0; crs->text && i < 2 * places->len; i++)
            points_of(places)[i / 2][i % 2] *= crs->unit_m;
        return true;
    }
    if (!tarn_crs_transform(crs->text, TARN_DEGREES, points_of(places), places->len, error))
        return false;
    flatten_degrees(places);
    return true;
}

/* crs may be NULL, for the world's own. */
static GArray *reprojected(const Placing *self, const char *crs, GError **error)
{
    const TarnGeoreference *place = &self->world->georeference;
    g_autoptr(GArray) places = g_array_copy(self->places);
    if (crs && place->crs &&
        !tarn_crs_transform(crs, place->crs, points_of(places), places->len, error))
        return NULL;
    for (guint i = 0; i < places->len; i++)
        tarn_world_from_crs(place, points_of(places)[i]);
    return g_steal_pointer(&places);
}

static void adopt(Placing *self, GArray *places)
{
    g_array_unref(self->places);
    self->places = g_array_ref(places);
}

static bool place_on_earth(Placing *self, const TarnCrs *crs, GError **error)
{
    const TarnGeoreference *place = &self->world->georeference;
    if (place->crs || (place->unit_m > 0 && crs->kind == TARN_CRS_TRUE_TO_SCALE)) {
        g_autoptr(GArray) places = reprojected(self, crs->text, error);
        if (!places)
            return false;
        if (place->crs || touches_world(self, places)) {
            adopt(self, places);
            tarn_resource_note(self->resource, false, _("It is placed by its coordinates in %s."),
                               crs->name);
            return true;
        }
    }
    if (!to_ground_metres(self->places, crs, error))
        return false;
    TarnBox box = centre(self, bounds_of(self->places), (double[]){1, 1});
    tarn_resource_note(self->resource, true,
                       _("%s is in %s, but the world has no place on the Earth. So it lies in the "
                         "middle, at its true size of %.0f × %.0f m."),
                       self->name, crs->name, side_of(box, 0), side_of(box, 1));
    tarn_resource_offer_choice(self->resource, N_("Fit it into the world"), "placement", "fit");
    return true;
}

static bool fits_degrees(TarnBox box)
{
    return box.low[0] >= -180 && box.high[0] <= 360 && box.low[1] >= -90 && box.high[1] <= 90;
}

/* Small numbers could be either. Degrees land in a world that has a place on the Earth; in any
 * other, they would be a speck if they were metres. */
static bool seems_degrees(const Placing *self)
{
    static const double speck = 2;
    TarnBox box = bounds_of(self->places);
    if (!fits_degrees(box))
        return false;
    g_autoptr(GArray) places =
        self->world->georeference.crs ? reprojected(self, TARN_DEGREES, NULL) : NULL;
    if (places && touches_world(self, places))
        return true;
    bool whole = box.low[0] == round(box.low[0]) && box.low[1] == round(box.low[1]);
    return !touches_world(self, self->places) ||
           (MAX(side_of(box, 0), side_of(box, 1)) < speck && !whole);
}

/* Coordinates that name no system. */
static bool place_by_guess(Placing *self, GError **error)
{
    TarnCrs degrees;
    if (seems_degrees(self))
        return tarn_crs_parse(TARN_DEGREES, &degrees, error) &&
               place_on_earth(self, &degrees, error);
    g_autoptr(GArray) places =
        self->world->georeference.unit_m > 0 ? reprojected(self, NULL, NULL) : NULL;
    if (places && !touches_world(self, self->places) && touches_world(self, places)) {
        adopt(self, places);
        tarn_resource_note(self->resource, false,
                           _("It names no coordinate system, and its numbers fit the world's."));
    } else if (fits_degrees(bounds_of(self->places)) &&
               self->drawing->drawn_in == TARN_DRAWN_IN_DEGREES_IF_THEY_FIT) {
        tarn_resource_note(self->resource, true,
                           _("The numbers in %s are taken as world metres, but could be degrees. "
                             "Set “placement” to metres or “crs” to EPSG:4326 to say which."),
                           self->name);
        tarn_resource_offer_choice(self->resource, N_("They are metres"), "placement", "metres");
    } else {
        tarn_resource_note(self->resource, false, _("Its numbers are taken as world metres."));
    }
    return true;
}

static bool is_unsaid(const TarnDrawing *drawing)
{
    return drawing->drawn_in == TARN_DRAWN_UNSAID ||
           drawing->drawn_in == TARN_DRAWN_IN_DEGREES_IF_THEY_FIT;
}

static bool fail_to_place(GError **error, const char *path, const GError *cause)
{
    g_autofree char *what = g_strdup_printf(_("Cannot place %s"), path);
    tarn_codec_explain(error, what, cause);
    return false;
}

static bool place(Placing *self, const TarnNode *node, GError **error)
{
    TarnDrawing *drawing = self->drawing;
    int placement = tarn_node_choice(node, "placement");
    const char *chosen = tarn_node_text(node, "crs");
    bool plain = g_ascii_strcasecmp(chosen, "none") == 0;
    bool unsaid = is_unsaid(drawing);
    TarnCrs crs = plain ? (TarnCrs){0} : drawing->crs;
    if (*chosen && !plain && !tarn_crs_parse(chosen, &crs, error))
        return false;
    if (placement == TARN_DRAWING_AS_METRES) {
        /* A page is measured from its lower left corner. */
        for (guint i = 0; side_of(drawing->page, 0) > 0 && i < 2 * self->places->len; i++)
            points_of(self->places)[i / 2][i % 2] -= drawing->page.low[i % 2];
        drawing->page = TARN_NO_BOX;
        return true;
    }
    if (placement != TARN_DRAWING_AUTO || (drawing->drawn_in == TARN_DRAWN_ON_PAGE && !crs.text)) {
        if (!*chosen && unsaid && seems_degrees(self))
            tarn_crs_parse(TARN_DEGREES, &crs, NULL);
        if (!to_ground_metres(self->places, &crs, error))
            return false;
        fit(self, placement == TARN_DRAWING_STRETCHED);
        return true;
    }
    drawing->page = TARN_NO_BOX;
    if (crs.text)
        return place_on_earth(self, &crs, error);
    return plain || !unsaid || place_by_guess(self, error);
}

static bool check_places(const GArray *places, GError **error)
{
    for (guint i = 0; i < places->len; i++)
        if (!(fabs(points_of(places)[i][0]) + fabs(points_of(places)[i][1]) < 1e12))
            return tarn_fail(error, _("some of its coordinates have no place in the world's "
                                      "system. Check its “crs”, or crop it first"));
    return true;
}

static void describe(const Placing *self)
{
    const TarnDrawing *drawing = self->drawing;
    tarn_resource_note(self->resource, false, _("Paths: %u. Areas: %u. Points: %u."),
                       drawing->paths->features->len, drawing->areas->features->len,
                       drawing->points->instances->len);
    if (drawing->skipped)
        tarn_resource_note(self->resource, true,
                           drawing->drawn_in == TARN_DRAWN_ON_PAGE
                               ? _("%s has text, clones or pictures (%u), which are left out. "
                                   "Convert them to paths.")
                               : _("%s has shapes with too few points (%u), which are left out."),
                           self->name, drawing->skipped);
    if (!self->places->len)
        tarn_resource_note(self->resource, true, _("%s holds no shapes."), self->name);
}

static TarnKey add_features(TarnKey key, const TarnShapes *shapes)
{
    for (guint i = 0; i < shapes->features->len; i++) {
        const TarnFeature *feature = tarn_shapes_feature(shapes, i);
        g_autofree char *json = tarn_json_print(feature->attributes);
        key = tarn_key_add_text(tarn_key_add_text(key, json), feature->id);
        key = tarn_key_add(key, (guint[]){feature->count, feature->draped}, 2 * sizeof(guint));
    }
    for (guint i = 0; i < shapes->knots->len; i++) {
        const TarnKnot *knot = &g_array_index(shapes->knots, TarnKnot, i);
        key = tarn_key_add(key, (double[]){knot->at[2], knot->width_m}, 2 * sizeof(double));
    }
    for (guint i = 0; i < shapes->rings->len; i++) {
        const TarnRing *ring = &g_array_index(shapes->rings, TarnRing, i);
        key = tarn_key_add(key, (guint[]){ring->count, ring->hole}, 2 * sizeof(guint));
    }
    for (guint i = 0; i < shapes->kinds->len; i++) {
        g_autofree char *json = tarn_json_print(tarn_shapes_kind(shapes, i)->attributes);
        key = tarn_key_add_text(key, json);
    }
    return tarn_key_add(key, shapes->instances->data,
                        shapes->instances->len * sizeof(TarnInstance));
}

static TarnKey digest_of(const TarnPlacedDrawing *placed, const GArray *places)
{
    const TarnDrawing *drawing = placed->drawing;
    TarnKey key = tarn_key_add((TarnKey){drawing->rough_heights}, placed->frame.corners,
                               sizeof placed->frame.corners);
    key = tarn_key_add(key, places->data, places->len * sizeof(double[2]));
    return add_features(add_features(add_features(key, drawing->paths), drawing->areas),
                        drawing->points);
}

static void free_placed(void *data)
{
    tarn_drawing_free(((TarnPlacedDrawing *)data)->drawing);
    g_free(data);
}

static TarnResource *decode(const char *path, TarnLoading *loading, GError **error)
{
    TarnDrawing *drawing = tarn_drawing_read(path, error);
    if (!drawing)
        return NULL;
    TarnPlacedDrawing *placed = g_new0(TarnPlacedDrawing, 1);
    placed->drawing = drawing;
    g_autoptr(TarnResource) resource = tarn_resource_new((TarnKey){0}, placed, 0, free_placed);
    g_autofree char *name = g_filename_display_basename(path);
    Placing self = {&loading->graph->world, drawing, tarn_drawing_places(drawing), resource, name};
    describe(&self);
    g_autoptr(GError) cause = NULL;
    bool done = !self.places->len ||
                (place(&self, loading->node, &cause) && check_places(self.places, &cause));
    g_autoptr(GArray) places = self.places;
    if (!done) {
        fail_to_place(error, path, cause);
        return NULL;
    }
    tarn_drawing_set_places(drawing, places);
    placed->frame = tarn_frame_of_box(!places->len                    ? box_of_world(self.world)
                                      : side_of(drawing->page, 0) > 0 ? drawing->page
                                                                      : bounds_of(places));
    resource->digest = digest_of(placed, places);
    resource->bytes = places->len * sizeof(TarnKnot);
    return g_steal_pointer(&resource);
}

TarnResource *tarn_drawing_load(TarnLoading *loading, GError **error)
{
    const TarnWorld *world = &loading->graph->world;
    const TarnGeoreference *place = &world->georeference;
    double numbers[] = {tarn_node_choice(loading->node, "placement"),
                        world->size_m[0],
                        world->size_m[1],
                        place->origin[0],
                        place->origin[1],
                        place->unit_m};
    TarnKey key =
        tarn_key_add_text(tarn_key_add((TarnKey){0}, numbers, sizeof numbers), place->crs);
    key = tarn_key_add_text(key, tarn_node_text(loading->node, "crs"));
    g_autofree char *path =
        tarn_graph_resolve_path(loading->graph, tarn_node_text(loading->node, "path"));
    key = tarn_key_add_side_files(key, path);
    if (!tarn_check_local(tarn_node_text(loading->node, "path"), error) ||
        !tarn_adjustment_check(loading->node, error))
        return NULL;
    return tarn_loading_file(loading, "path", key, decode, error);
}

static bool to_own_system(GArray *places, const TarnCrs *crs, TarnGeoreference *place,
                          GError **error)
{
    *place = (TarnGeoreference){crs->text, .unit_m = crs->unit_m};
    if (crs->kind == TARN_CRS_TRUE_TO_SCALE)
        return true;
    TarnBox box = bounds_of(places);
    double middle[] = {(box.low[0] + box.high[0]) / 2, (box.low[1] + box.high[1]) / 2};
    if (!tarn_crs_transform(crs->text, TARN_DEGREES, &middle, 1, error))
        return false;
    *place = (TarnGeoreference){tarn_crs_local(middle), .unit_m = 1};
    return tarn_crs_transform(crs->text, place->crs, points_of(places), places->len, error);
}

bool tarn_drawing_own_world(const TarnNode *node, const char *path, TarnWorld *world,
                            GError **error)
{
    static const double margin = 0.05;
    static const double least_margin_m = 50;
    g_autoptr(TarnDrawing) drawing = tarn_drawing_read(path, error);
    if (!drawing)
        return false;
    g_autoptr(GArray) places = tarn_drawing_places(drawing);
    const char *chosen = tarn_node_text(node, "crs");
    TarnCrs crs = *chosen ? (TarnCrs){.unit_m = 1} : drawing->crs;
    if (!*chosen && is_unsaid(drawing) && seems_degrees(&(Placing){world, drawing, places}))
        chosen = TARN_DEGREES;
    g_autoptr(GError) cause = NULL;
    TarnGeoreference place = {.unit_m = 1};
    if ((*chosen && g_ascii_strcasecmp(chosen, "none") != 0 &&
         !tarn_crs_parse(chosen, &crs, &cause)) ||
        (crs.text && places->len && !to_own_system(places, &crs, &place, &cause)))
        return fail_to_place(error, path, cause);
    TarnBox box = bounds_of(places);
    double longer = MAX(side_of(box, 0), side_of(box, 1));
    bool far = MAX(fabs(box.low[0]), fabs(box.low[1])) > MAX(longer, 1e5);
    if (drawing->drawn_in == TARN_DRAWN_ON_PAGE || !places->len) {
        longer = MAX(side_of(drawing->page, 0), side_of(drawing->page, 1));
        for (int axis = 0; axis < 2 && longer > 0; axis++)
            world->size_m[axis] *= side_of(drawing->page, axis) / longer;
    } else {
        box = tarn_box_grow(box, MAX(margin * longer, least_margin_m / place.unit_m));
        for (int axis = 0; axis < 2; axis++) {
            place.origin[axis] = crs.text || far ? floor(box.low[axis]) : 0;
            world->size_m[axis] =
                ceil(MAX(box.high[axis] - place.origin[axis], least_margin_m) * place.unit_m);
        }
        world->georeference = crs.text || far ? place : (TarnGeoreference){0};
    }
    world->samples = tarn_world_grid(world, tarn_grid_longer(world->samples));
    return true;
}
