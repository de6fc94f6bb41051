/* Hand edits last, and change no more of a settlement than they must. */
#include "tests/settlements/towns.h"

#include "core/eval/lock.h"
#include "core/geometry/geojson.h"
#include "nodes/settlements/edit.h"

#include <glib/gstdio.h>

/* Runs a call of nodes/settlements/edit.h on `copy`, and replaces the graph by that. */
#define EDIT(graph, call)                                                                          \
    do {                                                                                           \
        g_autoptr(GError) error = NULL;                                                            \
        TarnGraph *copy = tarn_graph_copy(graph);                                                  \
        call;                                                                                      \
        assert_no_error(error);                                                                    \
        tarn_graph_unref(graph);                                                                   \
        graph = tarn_graph_seal(copy);                                                             \
    } while (0)

static guint size_of(const TarnResource *product)
{
    return ((const TarnShapes *)product->data)->features->len;
}

static TownBuilding first_of(const TarnGraph *graph, const TarnShapes *buildings, const char *kind)
{
    TownBuilding building = {0};
    EACH_FEATURE(it, buildings)
    {
        if (g_str_equal(kind_of(it), kind) &&
            tarn_town_find_building(tarn_graph_find(graph, "it"), buildings, it->id, &building))
            return building;
    }
    test_fail("there is no %s", kind);
}

static TarnResource *fetch_sound(const TarnGraph *graph)
{
    TarnResource *built = test_fetch(graph, "it.buildings");
    g_autoptr(TarnResource) laid = test_fetch(graph, "it.streets");
    assert_nothing_overlaps(built->data, laid->data);
    assert_streets_connect(laid->data);
    assert_grade(laid->data, 0.15);
    return built;
}

static void one_building_is_edited_in_one_stage(void **state)
{
    g_autoptr(TarnGraph) graph = town_on(steep, "town", 1);
    g_autoptr(TarnResource) before = test_fetch(graph, "it.buildings");
    uint64_t stages = tarn_engine_stages_run(test_engine());
    TownBuilding terrace = first_of(graph, before->data, "terrace");
    EDIT(graph, tarn_town_edit_place(copy, "it", &terrace, &error));
    g_autoptr(TarnResource) pinned = test_fetch(graph, "it.buildings");
    assert_int_equal(tarn_engine_stages_run(test_engine()), stages + 1);
    assert_int_equal(count_kept(before->data, pinned->data), size_of(before));
    assert_near(number_in(tarn_town_find_feature(pinned->data, terrace.id), "base_m"),
                terrace.base_m, 0);

    EDIT(graph, tarn_town_edit_delete(copy, "it", &terrace, &error));
    g_autoptr(TarnResource) deleted = test_fetch(graph, "it.buildings");
    assert_int_equal(size_of(deleted), size_of(before) - 1);
    assert_int_equal(count_kept(before->data, deleted->data), size_of(deleted));
    assert_null(tarn_town_find_feature(deleted->data, terrace.id));

    EDIT(graph, tarn_town_edit_remove_row(copy, "it", "edits", terrace.id, &error));
    g_autoptr(TarnResource) restored = test_fetch(graph, "it.buildings");
    assert_int_equal(count_kept(before->data, restored->data), size_of(before));
}

static void edits_survive_later_changes(void **state)
{
    g_autoptr(TarnGraph) graph = town_on(flat, "town", 2);
    g_autoptr(TarnResource) before = test_fetch(graph, "it.buildings");
    TownBuilding church = first_of(graph, before->data, "church");
    TownBuilding gone = first_of(graph, before->data, "terrace");
    TownBuilding house = first_of(graph, before->data, "house");
    church.footprint = (TownOblong){{1000, 560}, {0.6, 0.8}, 16, 34};
    tarn_town_swap_kind(&house, &(TownKind){"inn", .width_m = 25, .depth_m = 11, .height_m = 12});
    EDIT(graph, tarn_town_edit_place(copy, "it", &church, &error);
         tarn_town_edit_place(copy, "it", &house, &error);
         tarn_town_edit_delete(copy, "it", &gone, &error));
    for (int seed = 2; seed < 7; seed++) {
        test_set(&graph, "it.seed=%d", seed);
        g_autoptr(TarnResource) after = fetch_sound(graph);
        const TarnFeature *moved = tarn_town_find_feature(after->data, church.id);
        assert_int_equal(count_of(after->data, "church"), 1);
        assert_near(apart_m(middle_of(moved), church.footprint.centre), 0, 0.001);
        assert_near(number_in(moved, "facing_deg"), 90 + atan2(0.6, 0.8) * 180 / G_PI, 0.001);
        const TarnFeature *swapped = tarn_town_find_feature(after->data, house.id);
        assert_string_equal(kind_of(swapped), "inn");
        assert_near(apart_m(middle_of(swapped), house.footprint.centre), 0, 30);
        assert_null(tarn_town_pick_building(
            after->data, (double[]){gone.footprint.centre.x, gone.footprint.centre.y, 40},
            (double[]){0, 0, -1}));
        if (seed == 2)
            assert_in_range(count_kept(before->data, after->data), size_of(before) - 8,
                            size_of(before) - 3);
    }
}

static void a_ray_picks_the_roof_that_it_meets(void **state)
{
    g_autoptr(TarnGraph) graph = town_on(flat, "town", 2);
    g_autoptr(TarnResource) built = test_fetch(graph, "it.buildings");
    TownBuilding church = first_of(graph, built->data, "church");
    Xy at = church.footprint.centre;
    const TarnFeature *picked = tarn_town_pick_building(
        built->data, (double[]){at.x + 40, at.y, 40}, (double[]){0.8, 0, -0.6});
    assert_string_equal(picked->id, church.id);
}

/* Makes a change, and checks that buildings further than reach_m from [1150, 1000] keep their
 * places, that most blocks come from the cache, and that this changes nothing. */
static TarnResource *change_locally(TarnGraph **graph, const char *setting, double reach_m)
{
    g_autoptr(TarnResource) before = test_fetch(*graph, "it.buildings");
    test_set(graph, "%s", setting);
    g_autofree char *notes = notes_of(*graph, "it.buildings");
    TarnResource *after = fetch_sound(*graph);
    g_auto(GStrv) words = g_strsplit(notes, " ", -1); /* N buildings in N blocks, of which N */
    assert_in_range(g_ascii_strtoull(words[7], NULL, 10), 1,
                    g_ascii_strtoull(words[3], NULL, 10) / 2);

    TarnShapes *far = tarn_shapes_new(TARN_DATA_AREAS);
    for (guint i = 0; i < size_of(before); i++)
        if (apart_m(middle_of(tarn_shapes_feature(before->data, i)), (TarnCorner){1150, 1000}) >
            reach_m)
            tarn_shapes_copy_feature(far, before->data, i);
    g_autoptr(TarnResource) sealed = tarn_shapes_seal(far, (TarnKey){0});
    assert_true(size_of(sealed) > size_of(before) / 2);
    assert_in_range(count_kept(far, after->data), size_of(sealed) * 97 / 100, size_of(sealed));
    assert_true(count_kept(before->data, after->data) < size_of(before));

    static const char *const ports[] = {"it.buildings", "it.plots"};
    g_autoptr(GString) texts = g_string_new(NULL);
    for (int i = 0; i < 4; i++) {
        if (i == 2)
            tarn_engine_clear_cache(test_engine());
        g_autoptr(TarnResource) product = test_fetch(*graph, ports[i % 2]);
        g_autoptr(GString) text = tarn_geojson_print(product->data);
        g_string_append(texts, text->str);
    }
    assert_true(texts->len % 2 == 0 &&
                memcmp(texts->str, texts->str + texts->len / 2, texts->len / 2) == 0);
    return after;
}

static TarnGraph *large_town(void)
{
    TarnGraph *graph = town_on(flat, "town", 3);
    test_set(&graph, "it.radius_m=750");
    test_set(&graph, "it.fields=false");
    return graph;
}

static double to_street_m(const TarnGraph *graph, Xy place, Xy *on)
{
    g_autoptr(TarnResource) laid = test_fetch(graph, "it.streets");
    TarnNearest nearest;
    assert_true(tarn_paths_nearest(laid->data, place.x, place.y, 500, &nearest));
    if (on)
        *on = (Xy){nearest.station.at[0], nearest.station.at[1]};
    return nearest.away_m;
}

static void streets_are_drawn_moved_and_erased_locally(void **state)
{
    g_autoptr(TarnGraph) graph = large_town();
    tarn_resource_unref(change_locally(
        &graph, "it.street_edits=" JSON([{"id": "a", "points": [[1100, 940], [1200, 1060]]}]),
                                          220));
    for (int i = 3; i < 8; i++)
        assert_near(to_street_m(graph, (Xy){1100 + 10 * i, 940 + 12 * i}, NULL), 0, 6);

    test_set(&graph, "it.street_edits=[]");
    Xy on;
    to_street_m(graph, (Xy){1150, 1000}, &on);
    g_autofree char *move = g_strdup_printf(
        "it.street_edits=" JSON([{"id": "a", "action": "move", "points": [[%f, %f], [%f, %f]]}]),
                                  on.x, on.y, on.x + 12, on.y + 12);
    tarn_resource_unref(change_locally(&graph, move, 220));
    assert_near(to_street_m(graph, (Xy){on.x + 12, on.y + 12}, NULL), 0, 1.5);

    test_set(&graph, "it.street_edits=[]");
    g_autofree char *erase = g_strdup_printf(
        "it.street_edits=" JSON([{"id": "a", "action": "erase", "points": [[%f, %f]]}]), on.x,
                                 on.y);
    tarn_resource_unref(change_locally(&graph, erase, 220));
    assert_true(to_street_m(graph, on, NULL) > 1);
}

static void a_street_drawn_apart_is_joined_up(void **state)
{
    g_autoptr(TarnGraph) graph = town_on(steep, "village", 4);
    test_set(&graph,
             "it.street_edits=" JSON([{"id": "a", "points": [[1420, 1300], [1430, 1420]]},
                                              {"id": "lost", "action": "erase", "points": [[5, 5]]}]));
    tarn_resource_unref(fetch_sound(graph));
    assert_near(to_street_m(graph, (Xy){1425, 1360}, NULL), 0, 0.1);
    g_autofree char *notes = notes_of(graph, "it.streets");
    test_assert_contains(notes, "street edit lost does nothing");
}

#define SQUARE "[[1090, 940], [1210, 940], [1210, 1060], [1090, 1060]]"

static void nothing_enters_a_keep_out_area(void **state)
{
    g_autoptr(TarnGraph) graph = large_town();
    g_autoptr(TarnResource) built =
        change_locally(&graph, "it.keep_out=[{\"id\": \"a\", \"outline\": " SQUARE "}]", 260);
    g_autoptr(TarnResource) laid = test_fetch(graph, "it.streets");
    g_autoptr(TarnGeos) geos = tarn_geos_new();
    const GEOSGeometry *area = tarn_geos_polygon(
        geos, (TarnCorner[]){{1090, 940}, {1210, 940}, {1210, 1060}, {1090, 1060}}, 4);
    EACH_FEATURE(building, (TarnShapes *)built->data)
    {
        assert_false(
            GEOSIntersects_r(geos->handle, area, tarn_geos_area(geos, built->data, building)));
    }
    EACH_FEATURE(street, (TarnShapes *)laid->data)
    {
        assert_false(GEOSIntersects_r(geos->handle, area, line_of(geos, laid->data, street)));
    }
}

static void a_district_has_its_own_streets_and_kinds(void **state)
{
    g_autoptr(TarnGraph) graph = large_town();
    g_autoptr(TarnResource) built =
        change_locally(&graph,
                       "it.districts=[{\"id\": \"a\", \"name\": \"works\", \"pattern\": \"grid\", "
                       "\"grid_deg\": 45, \"outline\": " SQUARE "}]",
                       300);
    assert_in_range(count_of(built->data, "warehouse"), 5, 100);
    EACH_FEATURE(building, (TarnShapes *)built->data)
    {
        bool inside =
            fabs(middle_of(building).x - 1150) < 60 && fabs(middle_of(building).y - 1000) < 60;
        assert_int_equal(g_str_equal(tarn_object_text(building->attributes, "district"), "works"),
                         inside);
        assert_true(inside ? !g_str_equal(kind_of(building), "townhouse")
                           : !g_str_equal(kind_of(building), "warehouse"));
    }
}

static void scribble(TarnGraph *graph, GRand *chance, GError **error)
{
    static const char *const patterns[] = {NULL, "grid", "radial", "organic"};
    int action = g_rand_int_range(chance, 0, 5);
    g_autoptr(GArray) line = town_line_new();
    Xy at = {g_rand_double_range(chance, 750, 1200), g_rand_double_range(chance, 750, 1250)};
    for (int i = 0; i < (action == STREET_MOVE ? 2 : 4); i++) {
        town_line_add(line, at);
        at = xy_step(at, xy_bearing(g_rand_double_range(chance, 0, 360)),
                     g_rand_double_range(chance, 0, 130));
    }
    if (action <= STREET_ERASE)
        tarn_town_edit_street(graph, "it", (TownStreetAction)action, NULL, line, error);
    else
        tarn_town_edit_area(graph, "it", patterns[g_rand_int_range(chance, 0, 4)], line, error);
}

static void any_scribbles_leave_it_sound(void **state)
{
    static const TestSurface lands[] = {flat, steep, coastal};
    for (int seed = 0; seed < 9; seed++) {
        g_autoptr(GRand) chance = g_rand_new_with_seed((guint32)seed);
        g_autoptr(TarnGraph) graph = town_on(lands[seed % 3], "town", seed);
        for (int i = 0; i < 14; i++)
            EDIT(graph, scribble(copy, chance, &error));
        g_autoptr(TarnResource) built = fetch_sound(graph);
        assert_true(size_of(built) > 50);
    }
}

static double rolling(double x, double y)
{
    return 60 + 14 * sin(x / 260) * cos(y / 310) + 4 * sin(x / 90 + y / 130);
}

static TarnCorner knoll;

static double rolling_with_a_knoll(double x, double y)
{
    return rolling(x, y) + 8 * fmax(1 - hypot(x - knoll.x, y - knoll.y) / 50, 0);
}

/* Wherever it rises, on a main street or beside the square. */
static void a_knoll_changes_only_its_neighbourhood(void **state)
{
    g_autoptr(TarnGraph) graph = large_town();
    test_set(&graph, "land.which=%d", test_surface(rolling));
    g_autoptr(TarnResource) before = test_fetch(graph, "it.buildings");
    for (int i = 0; i < 8; i++) {
        knoll = (TarnCorner){1000 + (130 + 40 * i) * cos(2.4 * i),
                             1000 + (130 + 40 * i) * sin(2.4 * i)};
        test_set(&graph, "land.which=%d", test_surface(rolling_with_a_knoll));
        tarn_engine_clear_cache(test_engine());
        g_autoptr(TarnResource) after = fetch_sound(graph);
        assert_in_range(count_kept(before->data, after->data), size_of(before) * 85 / 100,
                        size_of(before) - 1);
    }
}

static void a_catalogue_is_shared_through_a_file(void **state)
{
    g_autoptr(TarnGraph) first = town_on(flat, "village", 1);
    test_write_file("hut.obj", "v 0 0 0\nv 1 0 0\nv 1 1 1\nf 1 2 3\n");
    test_set(&first, "it.catalogue=" JSON([{"id": "hut", "mesh": "hut.obj"}]));
    assert_int_equal(g_mkdir("shared", 0700), 0);
    g_autofree char *path = g_canonicalize_filename("shared/huts.json", NULL);
    EDIT(first, tarn_town_edit_share_catalogue(copy, "it", path, &error));
    g_autoptr(TarnGraph) second = town_on(flat, "village", 2);
    test_set(&second, "it.catalogue_file=shared/huts.json");
    g_autoptr(TarnResource) shared = test_fetch(second, "it.buildings");
    assert_true(size_of(shared) > 50);
    assert_int_equal(count_of(shared->data, "hut"), size_of(shared));

    EDIT(second, tarn_town_edit_own_catalogue(copy, "it", &error));
    assert_int_equal(g_remove(path), 0);
    g_autoptr(TarnResource) own = test_fetch(second, "it.buildings");
    assert_int_equal(count_kept(shared->data, own->data), size_of(shared));
}

static void a_locked_town_outlasts_its_land(void **state)
{
    g_autoptr(TarnGraph) graph = town_on(flat, "village", 1);
    g_autoptr(TarnResource) before = test_fetch(graph, "it.buildings");
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnBlobs) lock = tarn_lock_compute(graph, "it", (TarnGrid){65, 65}, test_engine(),
                                                  shelf, &(TarnRequest){0}, NULL);
    EDIT(graph, tarn_edit_lock_result(copy, "it", lock));
    test_set(&graph, "land.which=%d", test_surface(steep));
    g_autoptr(TarnResource) after = test_fetch(graph, "it.buildings");
    assert_int_equal(count_kept(before->data, after->data), size_of(before));
    g_autoptr(TarnResource) placed = test_fetch(graph, "it.instances");
    assert_int_equal(((TarnShapes *)placed->data)->instances->len, size_of(before));
    g_autoptr(TestField) levelled = test_evaluate(graph, "it", 501, 501);
    Xy church = first_of(graph, after->data, "church").footprint.centre;
    assert_near(test_at_m(levelled, church.x, church.y), flat(0, 0), 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_building_is_edited_in_one_stage),
                                       cmocka_unit_test(edits_survive_later_changes),
                                       cmocka_unit_test(a_ray_picks_the_roof_that_it_meets),
                                       cmocka_unit_test(streets_are_drawn_moved_and_erased_locally),
                                       cmocka_unit_test(a_street_drawn_apart_is_joined_up),
                                       cmocka_unit_test(nothing_enters_a_keep_out_area),
                                       cmocka_unit_test(a_district_has_its_own_streets_and_kinds),
                                       cmocka_unit_test(any_scribbles_leave_it_sound),
                                       cmocka_unit_test(a_knoll_changes_only_its_neighbourhood),
                                       cmocka_unit_test(a_catalogue_is_shared_through_a_file),
                                       cmocka_unit_test(a_locked_town_outlasts_its_land)};
    test_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
