#include "nodes/settlements/catalogue.h"

#include "core/base/new_file.h"
#include "core/mesh/load.h"
#include "nodes/settlements/land.h"
#include "nodes/settlements/network.h"

static char **words_of(const char *text)
{
    g_auto(GStrv) pieces = g_strsplit_set(text, " ,", -1);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **piece = pieces; *piece; piece++)
        if (**piece)
            g_strv_builder_add(words, *piece);
    return g_strv_builder_end(words);
}

static void free_catalogue(void *data)
{
    TownCatalogue *catalogue = data;
    for (int i = 0; i < catalogue->kind_count; i++) {
        g_strfreev(catalogue->kinds[i].tags);
        g_clear_pointer(&catalogue->kinds[i].mesh, tarn_resource_unref);
        g_clear_pointer(&catalogue->kinds[i].rules, g_array_unref);
    }
    for (int i = 0; i < catalogue->rule_count; i++) {
        g_strfreev(catalogue->rules[i].of);
        g_free(catalogue->rules[i].governs);
        g_free(catalogue->rules[i].targets);
    }
    g_free(catalogue->kinds);
    g_free(catalogue->rules);
    g_variant_unref(catalogue->kind_rows);
    g_variant_unref(catalogue->rule_rows);
    g_free(catalogue);
}

static TownKind read_kind(TarnCells row, const char *preset)
{
    g_auto(GStrv) presets = words_of(tarn_cells_text(row, "presets"));
    TownKind kind = {
        .name = tarn_cells_id(row),
        .tags = words_of(tarn_cells_text(row, "tags")),
        .offered = !*presets || g_strv_contains((const char *const *)presets, preset),
        .width_m = tarn_cells_number(row, "width_m"),
        .depth_m = tarn_cells_number(row, "depth_m"),
        .height_m = tarn_cells_number(row, "height_m"),
        .variation = tarn_cells_number(row, "variation"),
        .priority = (int)tarn_cells_number(row, "priority"),
        .least = (int)tarn_cells_number(row, "least"),
        .most = (int)tarn_cells_number(row, "most"),
        .ratio = tarn_cells_number(row, "ratio"),
        .placing = (TownPlacing)tarn_cells_choice(row, "placing"),
        .setback_m = tarn_cells_number(row, "setback_m"),
        .gap_m = tarn_cells_number(row, "gap_m"),
        .plot_m = tarn_cells_number(row, "plot_m"),
        .garden = tarn_cells_number(row, "garden") != 0,
        .form = (TownForm)tarn_cells_choice(row, "form"),
        .rules = g_array_new(FALSE, FALSE, sizeof(int)),
    };
    if (kind.placing == PLACING_ROW)
        kind.gap_m = 0;
    tarn_colour_parse(tarn_cells_text(row, "wall_colour"), kind.wall_colour);
    tarn_colour_parse(tarn_cells_text(row, "roof_colour"), kind.roof_colour);
    return kind;
}

/* A flag for each kind that the words name. No words name them all. */
static bool *kinds_named(TarnResource *resource, const char *rule, char **words)
{
    const TownCatalogue *catalogue = resource->data;
    bool *named = g_new0(bool, (size_t)catalogue->kind_count);
    bool any = false;
    for (int i = 0; i < catalogue->kind_count; i++) {
        const TownKind *kind = &catalogue->kinds[i];
        named[i] = !*words;
        for (char **word = words; *word; word++)
            named[i] |= g_str_equal(*word, kind->name) ||
                        g_strv_contains((const char *const *)kind->tags, *word);
        any |= named[i];
    }
    if (!any)
        tarn_resource_note(
            resource, false,
            _("The rule %s speaks of “%s”, which is no kind or tag in the catalogue."), rule,
            *words);
    return named;
}

static bool read_object(TownRule *rule, GError **error)
{
    if (rule->measure == MEASURE_MASK) {
        guint64 number = 1;
        if (*rule->of &&
            !g_ascii_string_to_unsigned(*rule->of, 10, 1, TOWN_MOST_MASKS, &number, NULL))
            return tarn_fail(error, _("The rule %s needs the number of a rule mask, from 1 to %d."),
                             rule->name, TOWN_MOST_MASKS);
        rule->mask = (int)number - 1;
    }
    if (rule->measure != MEASURE_STREET && rule->measure != MEASURE_FRONTS)
        return true;
    rule->ranks = *rule->of ? 0 : ~0U;
    for (char **word = rule->of; *word; word++) {
        int rank = tarn_param_choice_index(&(TarnParam){.choices = tarn_town_ranks}, *word);
        if (rank < 0)
            return tarn_fail(error,
                             _("The rule %s speaks of “%s”, but a street's class is main, street, "
                               "lane, track or pier."),
                             rule->name, *word);
        rule->ranks |= 1U << rank;
    }
    return true;
}

static bool read_rule(TarnResource *resource, int number, GError **error)
{
    TownCatalogue *catalogue = resource->data;
    TarnCells row = tarn_cells_at(town_rule_columns, catalogue->rule_rows, (size_t)number);
    TownRule *rule = &catalogue->rules[number];
    g_auto(GStrv) subjects = words_of(tarn_cells_text(row, "for"));
    *rule = (TownRule){tarn_cells_id(row),
                       (TownMeasure)tarn_cells_choice(row, "measure"),
                       words_of(tarn_cells_text(row, "of")),
                       .governs = kinds_named(resource, tarn_cells_id(row), subjects),
                       .low = tarn_cells_number(row, "low"),
                       .high = tarn_cells_number(row, "high"),
                       .veto = g_str_equal(tarn_cells_text(row, "effect"), "veto"),
                       .weight = tarn_cells_number(row, "weight")};
    if (g_str_equal(tarn_cells_text(row, "shape"), "curve"))
        rule->curve_count = tarn_curve_points(tarn_cells_value(row, "curve"), rule->curve);
    if (rule->low > rule->high)
        return tarn_fail(error, _("The range of the rule %s ends before it starts."), rule->name);
    if (rule->measure == MEASURE_NEAREST || rule->measure == MEASURE_COUNT) {
        bool open = rule->high >= TOWN_FAR_M && !rule->curve_count;
        rule->targets = kinds_named(resource, rule->name, rule->of);
        rule->reach_m = rule->measure == MEASURE_COUNT ? tarn_cells_number(row, "within_m")
                                                       : MAX(open ? rule->low : rule->high, 0) + 1;
    }
    for (int i = 0; i < catalogue->kind_count; i++) {
        GArray *rules = catalogue->kinds[i].rules;
        if (rule->governs[i])
            g_array_insert_val(rules, rule->veto && rule->reach_m == 0 ? 0 : rules->len, number);
    }
    return read_object(rule, error);
}

GVariant *town_catalogue_read(const char *path, GError **error)
{
    static const TarnParam tables[] = {
        {"catalogue", .type = TARN_PARAM_TABLE, .columns = town_kind_columns},
        {"rules", .type = TARN_PARAM_TABLE, .columns = town_rule_columns}};
    g_autoptr(GBytes) file = tarn_file_read(path, error);
    if (!file)
        return NULL;
    g_autoptr(GVariant) both =
        tarn_json_parse(g_bytes_get_data(file, NULL), (gssize)g_bytes_get_size(file), error);
    bool valid = both != NULL;
    for (size_t i = 0; valid && i < G_N_ELEMENTS(tables); i++) {
        GVariant *table = tarn_object_get(both, tables[i].key);
        valid = table ? tarn_param_check(&tables[i], table, error)
                      : tarn_fail(error, _("It has no member “%s”."), tables[i].key);
    }
    if (!valid)
        g_prefix_error(error, _("Cannot read the catalogue %s: "), path);
    return valid ? g_steal_pointer(&both) : NULL;
}

static TarnResource *decode(const char *path, TarnLoading *loading, GError **error)
{
    GVariant *both = town_catalogue_read(path, error);
    return both ? tarn_resource_new((TarnKey){0}, both, 1 << 16, (GDestroyNotify)g_variant_unref)
                : NULL;
}

/* A file's meshes are found from its own folder. */
static TarnResource *find_mesh(TarnLoading *loading, const char *path, GError **error)
{
    const char *file = tarn_node_text(loading->node, "catalogue_file");
    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *whole =
        *file && !g_path_is_absolute(path) ? g_build_filename(folder, path, NULL) : g_strdup(path);
    return tarn_loading_mesh(loading, whole, error);
}

static bool load_mesh(TarnLoading *loading, TarnResource *resource, TownKind *kind,
                      const char *path, GError **error)
{
    kind->mesh = find_mesh(loading, path, error);
    if (!kind->mesh) {
        g_prefix_error(error, _("The kind %s: "), kind->name);
        return false;
    }
    resource->digest = tarn_key_add(resource->digest, &kind->mesh->digest, sizeof(TarnKey));
    for (guint i = 0; i < kind->mesh->notes->len; i++)
        tarn_notes_add(resource->notes, &g_array_index(kind->mesh->notes, TarnNote, i));
    return true;
}

static bool read_kinds(TarnLoading *loading, TarnResource *resource, GError **error)
{
    TownCatalogue *catalogue = resource->data;
    const char *preset = tarn_node_text(loading->node, "preset");
    bool any = false;
    for (int i = 0; i < catalogue->kind_count; i++) {
        TarnCells row = tarn_cells_at(town_kind_columns, catalogue->kind_rows, (size_t)i);
        TownKind *kind = &catalogue->kinds[i];
        *kind = read_kind(row, preset);
        any |= kind->offered;
        if (kind->most && kind->least > kind->most)
            return tarn_fail(error, _("The kind %s has a least count above its greatest."),
                             kind->name);
        const char *mesh = tarn_cells_text(row, "mesh");
        if (*mesh && !load_mesh(loading, resource, kind, mesh, error))
            return false;
    }
    if (!catalogue->kind_count)
        return tarn_fail(error, _("The catalogue is empty. Add a kind of building, or reset it."));
    return any || tarn_fail(error, _("The catalogue has no kind for the preset %s."), preset);
}

static bool has_current_meshes(TarnLoading *loading, const TownCatalogue *catalogue)
{
    for (int i = 0; i < catalogue->kind_count; i++) {
        if (!catalogue->kinds[i].mesh)
            continue;
        TarnCells row = tarn_cells_at(town_kind_columns, catalogue->kind_rows, (size_t)i);
        g_autoptr(TarnResource) mesh = find_mesh(loading, tarn_cells_text(row, "mesh"), NULL);
        if (mesh != catalogue->kinds[i].mesh)
            return false;
    }
    return true;
}

TarnResource *town_catalogue_load(TarnLoading *loading, GError **error)
{
    const TarnNode *node = loading->node;
    bool shared = *tarn_node_text(node, "catalogue_file");
    g_autoptr(TarnResource) file =
        shared ? tarn_loading_file(loading, "catalogue_file", (TarnKey){0}, decode, error) : NULL;
    if (shared && !file)
        return NULL;
    TarnKey digest = tarn_key_add_text((TarnKey){0}, tarn_node_text(node, "preset"));
    GVariant *tables[2];
    for (int i = 0; i < 2; i++) {
        const char *key = i ? "rules" : "catalogue";
        tables[i] = file ? tarn_object_get(file->data, key) : tarn_node_value(node, key);
        TarnKey own = tarn_value_digest(tables[i]);
        digest = tarn_key_add(digest, &own, sizeof own);
    }
    g_autoptr(TarnResource) known = tarn_loading_recall(loading, digest);
    if (known && has_current_meshes(loading, known->data))
        return g_steal_pointer(&known);
    size_t kinds = tarn_value_length(tables[0]);
    size_t rules = tarn_value_length(tables[1]);
    TownCatalogue *catalogue = g_new(TownCatalogue, 1);
    *catalogue =
        (TownCatalogue){g_new0(TownKind, kinds),  g_new0(TownRule, rules), (int)kinds, (int)rules,
                        g_variant_ref(tables[0]), g_variant_ref(tables[1])};
    g_autoptr(TarnResource) resource = tarn_resource_new(
        digest, catalogue, kinds * sizeof(TownKind) + rules * sizeof(TownRule), free_catalogue);
    bool valid = read_kinds(loading, resource, error);
    for (int i = 0; valid && i < catalogue->rule_count; i++)
        valid = read_rule(resource, i, error);
    if (valid)
        tarn_loading_keep(loading, digest, resource);
    return valid ? g_steal_pointer(&resource) : NULL;
}

int tarn_town_catalogue_find(const TownCatalogue *catalogue, const char *kind)
{
    for (int i = 0; kind && i < catalogue->kind_count; i++)
        if (g_str_equal(catalogue->kinds[i].name, kind))
            return i;
    return -1;
}

double town_rule_score(const TownRule *rule, double value)
{
    value = MIN(value, TOWN_FAR_M);
    if (!rule->curve_count)
        return value >= rule->low && value <= rule->high;
    double along = (value - rule->low) / MAX(rule->high - rule->low, 1e-9);
    return tarn_curve_at((float(*)[4])rule->curve, rule->curve_count, (float)CLAMP(along, 0, 1));
}
