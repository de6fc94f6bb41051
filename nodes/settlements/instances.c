/* Buildings and bridges as points with meshes. */
#include "nodes/settlements/buildings.h"
#include "nodes/settlements/chance.h"
#include "nodes/settlements/houses.h"
#include "nodes/settlements/results.h"

/* The kind of point that stands for one variant of a kind of building, and its mesh's extent. */
typedef struct {
    bool known;
    guint kind;
    double low[3], size[3];
} Model;

static TarnResource *house_of(TarnRun *run, const TownKind *kind, int variant)
{
    double recipe[] = {kind->form,           variant,
                       kind->width_m,        kind->depth_m,
                       kind->height_m,       kind->wall_colour[0],
                       kind->wall_colour[1], kind->wall_colour[2],
                       kind->roof_colour[0], kind->roof_colour[1],
                       kind->roof_colour[2]};
    TarnKey digest = tarn_key_add(tarn_key_add_text((TarnKey){0}, "house"), recipe, sizeof recipe);
    g_autoptr(TarnResource) holder = tarn_run_recall(run, digest);
    if (!holder) {
        TarnResource *mesh = tarn_mesh_seal(town_house_new(kind, variant));
        holder = tarn_resource_new(digest, mesh, mesh->bytes, (GDestroyNotify)tarn_resource_unref);
        tarn_run_remember(run, holder);
    }
    return tarn_resource_ref(holder->data);
}

static Model make_model(TarnRun *run, TarnShapes *points, const TownKind *kind, int variant)
{
    g_autoptr(TarnResource) mesh =
        kind->mesh ? tarn_resource_ref(kind->mesh) : house_of(run, kind, variant);
    Model model = {true,
                   tarn_shapes_add_kind(points, kind->name, mesh, NULL),
                   {-kind->width_m / 2, -kind->depth_m / 2, 0},
                   {kind->width_m, kind->depth_m, kind->height_m}};
    for (int axis = 0; axis < 3 && kind->mesh; axis++) {
        const TarnMesh *own = mesh->data;
        model.low[axis] = own->low[axis];
        model.size[axis] = MAX(own->high[axis] - own->low[axis], 1e-6);
    }
    return model;
}

static TarnInstance fit_model(const Model *model, const TownOblong *footprint,
                              const TownLabel *label)
{
    TarnInstance instance = TARN_PLAIN_INSTANCE;
    double size_m[] = {footprint->width_m, footprint->depth_m, label->height_m};
    double corner[3]; /* of the mesh's box, from its origin */
    for (int axis = 0; axis < 3; axis++) {
        instance.scale[axis] = (float)(size_m[axis] / model->size[axis]);
        corner[axis] = model->low[axis] * size_m[axis] / model->size[axis];
    }
    Xy offset =
        xy_times(footprint->along, (Xy){corner[0] + size_m[0] / 2, corner[1] + size_m[1] / 2});
    instance.at[0] = footprint->centre.x - offset.x;
    instance.at[1] = footprint->centre.y - offset.y;
    instance.at[2] = label->base_m - corner[2];
    instance.kind = model->kind;
    tarn_instance_turn(&instance, atan2(footprint->along.y, footprint->along.x));
    return instance;
}

static void add_buildings(TarnRun *run, const TarnShapes *buildings, TarnShapes *points)
{
    /* A locked settlement may hold kinds that the catalogue has lost. */
    static const TownKind lost = {"building",
                                  .width_m = 10,
                                  .depth_m = 9,
                                  .height_m = 9,
                                  .wall_colour = {0.8F, 0.8F, 0.8F},
                                  .roof_colour = {0.5F, 0.5F, 0.5F}};
    const TownCatalogue *catalogue = run->resource->data;
    g_autofree TownLabel *labels = town_building_labels(run, buildings);
    g_autofree Model *models = g_new0(Model, (size_t)(catalogue->kind_count + 1) * TOWN_VARIANTS);
    for (guint i = 0; i < buildings->features->len; i++) {
        const TarnFeature *building = tarn_shapes_feature(buildings, i);
        TownLabel label = labels[i];
        int number = tarn_town_catalogue_find(catalogue, label.kind);
        const TownKind *kind = number < 0 ? &lost : &catalogue->kinds[number];
        uint32_t id = town_hash(0, g_str_hash(building->id));
        int variant = kind->mesh || kind->most == 1 ? 0 : (int)(id % TOWN_VARIANTS);
        Model *model = &models[(number + 1) * TOWN_VARIANTS + variant];
        if (!model->known)
            *model = make_model(run, points, kind, variant);
        TownOblong footprint = town_building_footprint(buildings, building);
        TarnInstance instance = fit_model(model, &footprint, &label);
        instance.id = id;
        for (int channel = 0; channel < 3 && !kind->mesh; channel++)
            instance.tint[channel] = (float)(1 - 0.16 * town_chance(id, 1));
        tarn_shapes_add_instance(points, &instance);
    }
}

static void add_span(TarnShapes *points, guint kind, const TarnKnot *span)
{
    Xy from = xy_of(span[0].at);
    Xy to = xy_of(span[1].at);
    Xy along = xy_toward(from, to);
    double pitch = atan2(span[1].at[2] - span[0].at[2], xy_distance(from, to));
    TarnInstance deck = TARN_PLAIN_INSTANCE;
    tarn_instance_orient(
        &deck, (const double[3][3]){{along.x * cos(pitch), along.y * cos(pitch), sin(pitch)},
                                    {-along.y, along.x, 0},
                                    {-along.x * sin(pitch), -along.y * sin(pitch), cos(pitch)}});
    for (int axis = 0; axis < 3; axis++)
        deck.at[axis] = (span[0].at[axis] + span[1].at[axis]) / 2;
    deck.scale[0] = (float)(xy_distance(from, to) / cos(pitch) + 0.4);
    deck.scale[1] = span->width_m;
    deck.id = town_hash_place(1, xy_mix(from, to, 0.5), 0.1);
    deck.kind = kind;
    tarn_shapes_add_instance(points, &deck);
}

static void add_bridges(const TarnShapes *streets, TarnShapes *points)
{
    guint kinds[] = {G_MAXUINT, G_MAXUINT};
    for (guint i = 0; i < streets->features->len; i++) {
        const TarnFeature *street = tarn_shapes_feature(streets, i);
        if (street->footing != TARN_ON_BRIDGE || tarn_object_get(street->attributes, "arrives"))
            continue; /* a road that arrives brings its own */
        bool pier = g_strcmp0(tarn_object_text(street->attributes, "class"), "pier") == 0;
        if (kinds[pier] == G_MAXUINT) {
            g_autoptr(TarnResource) mesh = tarn_mesh_seal(town_deck_new(pier));
            kinds[pier] = tarn_shapes_add_kind(points, pier ? "pier" : "bridge", mesh, NULL);
        }
        for (guint k = 0; k + 1 < street->count; k++)
            add_span(points, kinds[pier], tarn_path_knots(streets, street) + k);
    }
}

static void run_instances(TarnRun *run)
{
    TarnShapes *points = tarn_shapes_new(TARN_DATA_POINTS);
    add_buildings(run, tarn_run_shapes(run, 0), points);
    add_bridges(tarn_run_shapes(run, 1), points);
    tarn_run_yield_shapes(run, 0, points);
}

TarnPlane town_expand_instances(TarnExpansion *expansion, const TownProducts *products)
{
    return tarn_expand_stage(
        expansion, &(TarnStageSpec){"settlements/instances", run_instances,
                                    .inputs = {{products->buildings}, {products->streets}},
                                    .products = true, .params = "catalogue"});
}
