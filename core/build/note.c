/* The numbers to type into an engine, under the names that its importer gives them, and the note
 * that holds them. Both are made from the manifest alone. */
#include "core/build/ledger.h"
#include "core/build/run.h"

const char *const note_file_name = "how-to-import.txt";

static double number_at(GVariant *object, const char *key, size_t index)
{
    GVariant *value = tarn_object_get(object, key);
    if (tarn_value_is_list(value))
        value = index < tarn_value_length(value) ? tarn_list_get(value, index) : NULL;
    return tarn_value_as_number(value);
}

GVariant *tarn_manifest_read(const char *path)
{
    g_autoptr(GVariant) manifest = read_json_file(path);
    const char *target = tarn_object_text(manifest, "target");
    if (!target || !tarn_object_get(manifest, "outputs"))
        return NULL;
    GVariant *parts[] = {tarn_object_get(manifest, "height"), tarn_object_get(manifest, target)};
    bool sound = (!parts[0] || tarn_value_is_object(parts[0])) &&
                 (!parts[1] || tarn_value_is_object(parts[1]));
    return sound ? g_steal_pointer(&manifest) : NULL;
}

static void add_text(GArray *numbers, const char *label, char *value)
{
    TarnEngineNumber number = {g_strdup(label), value};
    g_array_append_val(numbers, number);
}

/* Engines keep floats, for which nine digits are enough. */
static void add(GArray *numbers, const char *label, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    add_text(numbers, label, g_strdup(g_ascii_formatd(text, sizeof text, "%.10g", value + 0.0)));
}

static void add_pair(GArray *numbers, const char *label, double first, double second)
{
    add_text(numbers, label, g_strdup_printf("%.0f × %.0f", first, second));
}

static void add_unreal(GArray *numbers, GVariant *engine)
{
    add(numbers, "Scale X", number_at(engine, "scale", 0));
    add(numbers, "Scale Y", number_at(engine, "scale", 1));
    add(numbers, "Scale Z", number_at(engine, "scale", 2));
    add(numbers, "Location Z", number_at(engine, "location_z", 0));
    double quads = number_at(engine, "section_quads", 0);
    double sections = number_at(engine, "sections", 0);
    add_pair(numbers, "Section Size", quads, quads);
    add_pair(numbers, "Sections Per Component", sections, sections);
    add_pair(numbers, "Number of Components", number_at(engine, "components", 0),
             number_at(engine, "components", 1));
}

static void add_unity(GArray *numbers, GVariant *engine)
{
    add(numbers, "Resolution", number_at(engine, "resolution", 0));
    add(numbers, "Terrain Size X", number_at(engine, "size", 0));
    add(numbers, "Terrain Size Y", number_at(engine, "size", 1));
    add(numbers, "Terrain Size Z", number_at(engine, "size", 2));
    add(numbers, "Position Y", number_at(engine, "position_y", 0));
}

static bool is_whole_numbers(GVariant *height)
{
    const char *format = tarn_object_text(height, "format");
    return !g_strcmp0(format, "png") || !g_strcmp0(format, "raw");
}

static void add_terrain3d(GArray *numbers, GVariant *engine, GVariant *height, bool tiled)
{
    double spacing = number_at(engine, "vertex_spacing", 0);
    add(numbers, "Vertex Spacing", spacing);
    add(numbers, "Region Size", number_at(engine, "region_size", 0));
    add(numbers, "Import Position X", number_at(engine, "position", 0));
    add(numbers, "Import Position Z", number_at(engine, "position", 1));
    if (tiled) {
        add(numbers, _("Added to X for each x"), spacing * number_at(engine, "size", 0));
        add(numbers, _("Added to Z for each y"), spacing * number_at(engine, "size", 1));
    }
    if (!is_whole_numbers(height))
        return;
    add(numbers, "R16 Range X", number_at(height, "min_m", 0));
    add(numbers, "R16 Range Y", number_at(height, "max_m", 0));
    add_pair(numbers, "R16 Size", number_at(engine, "size", 0), number_at(engine, "size", 1));
}

static void add_hterrain(GArray *numbers, GVariant *engine, GVariant *height)
{
    add(numbers, "Map Scale X", number_at(engine, "map_scale", 0));
    add(numbers, "Map Scale Z", number_at(engine, "map_scale", 2));
    if (!is_whole_numbers(height))
        return;
    add(numbers, "Min Height", number_at(height, "min_m", 0));
    add(numbers, "Max Height", number_at(height, "max_m", 0));
}

static void add_plain(GArray *numbers, GVariant *manifest, GVariant *height)
{
    add(numbers, _("Metres from west to east"), number_at(manifest, "size_m", 0));
    add(numbers, _("Metres from south to north"), number_at(manifest, "size_m", 1));
    if (!height)
        return;
    bool whole = is_whole_numbers(height);
    add(numbers, whole ? _("Metres at 0") : _("Lowest, in metres"), number_at(height, "min_m", 0));
    add(numbers, whole ? _("Metres at 65535") : _("Highest, in metres"),
        number_at(height, "max_m", 0));
}

static void clear_number(void *data)
{
    g_free(((TarnEngineNumber *)data)->label);
    g_free(((TarnEngineNumber *)data)->value);
}

GArray *tarn_manifest_numbers(GVariant *manifest)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(TarnEngineNumber));
    g_array_set_clear_func(numbers, clear_number);
    const char *target = tarn_object_text(manifest, "target");
    GVariant *engine = tarn_object_get(manifest, target);
    GVariant *height = tarn_object_get(manifest, "height");
    if (!engine)
        add_plain(numbers, manifest, height);
    else if (g_str_equal(target, "unreal"))
        add_unreal(numbers, engine);
    else if (g_str_equal(target, "unity"))
        add_unity(numbers, engine);
    else if (g_str_equal(target, "terrain3d"))
        add_terrain3d(numbers, engine, height, tarn_object_get(manifest, "tiles") != NULL);
    else
        add_hterrain(numbers, engine, height);
    return numbers;
}

static const char *steps_for(const char *target)
{
    if (g_str_equal(target, "unreal"))
        return _(
            "In Landscape mode choose Import from File, leave Flip Y Axis off, and type these.\n"
            "Afterwards set the landscape's Location X and Y to 0. +X is east and +Y south.");
    if (g_str_equal(target, "unity"))
        return _("In a terrain's settings choose Import Raw: 16 bits, byte order Windows, Flip\n"
                 "Vertically off. The sizes are those of one tile. +X is east and +Z north.\n"
                 "Import splat, hole and normal maps as linear data.");
    if (g_str_equal(target, "terrain3d"))
        return _("Set the spacing and the region size first, then import with a scale of 1 and an\n"
                 "offset of 0. Never convert or filter the control map. +X is east and +Z south.");
    if (g_str_equal(target, "hterrain"))
        return _("Choose Import maps. A RAW file has 16 bits and is little-endian. Holes go in as\n"
                 "the colour map. Leave Centered off. +X is east and +Z south.");
    if (g_str_equal(target, "gltf"))
        return _("The meshes are in metres and already in place: +X is east, +Y up and -Z north.");
    return _("The first row is the northern edge, and the outer samples lie on the land's edges.");
}

static const char *first_file(GVariant *output)
{
    return g_variant_get_string(tarn_list_get(tarn_object_get(output, "files"), 0), NULL);
}

static void print_materials(GString *text, GVariant *materials)
{
    if (materials)
        g_string_append_printf(text, "\n%s\n",
                               _("Materials, in the order of the engine's layers:"));
    for (size_t i = 0; i < tarn_value_length(materials); i++) {
        GVariant *material = tarn_list_get(materials, i);
        g_autofree char *name =
            g_strdelimit(g_strdup(tarn_object_text(material, "name")), "\r\n", ' ');
        const char *channel = tarn_object_text(material, "channel");
        g_string_append_printf(text, "  %zu  %s: %s%s%s\n", i, name, first_file(material),
                               channel ? ", " : "", channel ? channel : "");
    }
}

/* A town is dozens of files, of which a first import needs only one. */
static void print_objects(GString *text, GVariant *outputs)
{
    bool any = false;
    for (size_t i = 0; i < tarn_value_length(outputs); i++) {
        GVariant *scenes = tarn_object_get(tarn_list_get(outputs, i), "scenes");
        if (!tarn_value_length(scenes))
            continue;
        if (!any)
            g_string_append_printf(
                text, "\n%s\n",
                _("Objects, all in place. To place them yourself, use the .csv list of the same\n"
                  "name, and the .glb file of each model that it names."));
        g_string_append_printf(text, "  %s%s\n",
                               g_variant_get_string(tarn_list_get(scenes, 0), NULL),
                               tarn_value_length(scenes) > 1 ? ", …" : "");
        any = true;
    }
}

/* Meshes start from the world's south-west corner, which is not where every engine's terrain does.
 */
static void print_mesh_place(GString *text, GVariant *manifest)
{
    GVariant *outputs = tarn_object_get(manifest, "outputs");
    bool any = false;
    for (size_t i = 0; i < tarn_value_length(outputs); i++)
        any |= tarn_object_get(tarn_list_get(outputs, i), "lods") ||
               tarn_object_get(tarn_list_get(outputs, i), "scenes");
    double east_m = 0 - number_at(manifest, "origin_m", 0);
    double south_m = number_at(manifest, "origin_m", 1);
    if (any && (east_m != 0 || south_m != 0))
        g_string_append_printf(
            g_string_append_c(text, '\n'),
            _("Move glTF and OBJ files %.10g m east and %.10g m south. Lists and "
              "waypoints are in the engine's own axes.\n"),
            east_m, south_m);
}

char *note_print(GVariant *manifest)
{
    GString *text = g_string_new(NULL);
    GVariant *height = tarn_object_get(manifest, "height");
    GVariant *tiles = tarn_object_get(manifest, "tiles");
    g_string_append_printf(text, _("%.0f × %.0f samples over %.10g × %.10g m.\n"),
                           number_at(manifest, "samples", 0), number_at(manifest, "samples", 1),
                           number_at(manifest, "size_m", 0), number_at(manifest, "size_m", 1));
    if (tiles)
        g_string_append_printf(text,
                               number_at(tiles, "shared_edges", 0) != 0
                                   ? _("%.0f × %.0f tiles, which share their edges.\n")
                                   : _("%.0f × %.0f tiles, which share no edges.\n"),
                               number_at(tiles, "count", 0), number_at(tiles, "count", 1));
    if (height)
        g_string_append_printf(text, _("Heights: %s\n"), first_file(height));
    g_string_append_printf(text, "\n%s\n\n", steps_for(tarn_object_text(manifest, "target")));
    g_autoptr(GArray) numbers = tarn_manifest_numbers(manifest);
    for (guint i = 0; i < numbers->len; i++) {
        const TarnEngineNumber *number = &g_array_index(numbers, TarnEngineNumber, i);
        g_string_append_printf(text, "  %-28s %s\n", number->label, number->value);
    }
    print_materials(text, tarn_object_get(manifest, "materials"));
    print_objects(text, tarn_object_get(manifest, "outputs"));
    print_mesh_place(text, manifest);
    GVariant *warnings = tarn_object_get(manifest, "warnings");
    for (size_t i = 0; i < tarn_value_length(warnings); i++)
        g_string_append_printf(text, "\n%s\n",
                               g_variant_get_string(tarn_list_get(warnings, i), NULL));
    return g_string_free(text, FALSE);
}
