#include "nodes/outlines/edges.h"
#include "nodes/outlines/outline.h"

#include <string.h>

enum { EQUALS, CONTAINS, BELOW, ABOVE, EXISTS };

static const TarnParam params[] = {
    {"attribute", N_("Attribute"),
     N_("Its name. Left empty, any attribute may pass the test. “id” is each shape's own id."),
     TARN_PARAM_TEXT},
    {"test", N_("Test"), N_("What the attribute must be. Text is compared without regard to case."),
     CHOICES({"equals", N_("Is")}, {"contains", N_("Contains")}, {"below", N_("Is less than")},
             {"above", N_("Is more than")}, {"exists", N_("Is set")})},
    {"value", N_("Value"),
     N_("One value, or several with commas between. Left empty, every value passes."),
     TARN_PARAM_TEXT, .shown_if = "test=equals|contains"},
    {"limit", N_("Limit"), N_("The number to compare with."), .range = {-1e15, 1e15},
     .slider = {0, 100}, .shown_if = "test=below|above"},
    INVERT_PARAM,
    {0},
};

typedef struct {
    const char *attribute;
    int test;
    double limit;
    GPtrArray *wanted; /* folded texts */
    GPtrArray *seen;   /* the first few values of the attribute, */
    GPtrArray *names;  /* and of all attributes, the first few names */
} Query;

enum { MOST_LISTED = 12 };

static void remember(GPtrArray *list, const char *text)
{
    if (list->len <= MOST_LISTED &&
        !g_ptr_array_find_with_equal_func(list, text, g_str_equal, NULL))
        g_ptr_array_add(list, g_strdup(text));
}

static char *fold(const char *text)
{
    return g_strstrip(g_utf8_casefold(text, -1));
}

/* NAN if it is no number. Files often hold numbers as text. */
static double number_in(const char *text)
{
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    return end != text && !*end ? number : NAN;
}

static bool text_passes(const Query *query, const char *text)
{
    g_autofree char *folded = fold(text);
    if (query->test == BELOW || query->test == ABOVE)
        return query->test == BELOW ? number_in(folded) < query->limit
                                    : number_in(folded) > query->limit;
    bool passes = query->test == EXISTS || !query->wanted->len;
    for (guint i = 0; i < query->wanted->len && !passes; i++) {
        const char *wanted = query->wanted->pdata[i];
        passes = query->test == CONTAINS
                     ? strstr(folded, wanted) != NULL
                     : g_str_equal(folded, wanted) || number_in(folded) == number_in(wanted);
    }
    return passes;
}

static bool attribute_passes(const Query *query, const char *name, const char *text)
{
    if (*query->attribute && g_ascii_strcasecmp(name, query->attribute) != 0)
        return false;
    if (*query->attribute)
        remember(query->seen, text);
    return text_passes(query, text);
}

/* A list, such as a path's tags, passes if one of its members does. */
static bool any_passes(const Query *query, GVariant *attributes)
{
    bool passes = false;
    for (size_t i = 0; i < tarn_value_length(attributes); i++) {
        const char *name = NULL;
        GVariant *value = tarn_object_entry(attributes, i, &name);
        bool list = tarn_value_is_list(value);
        remember(query->names, name);
        for (size_t k = 0; k < (list ? tarn_value_length(value) : 1); k++) {
            GVariant *member = list ? tarn_list_get(value, k) : value;
            g_autofree char *json = tarn_value_is_text(member) ? NULL : tarn_json_print(member);
            if (g_strcmp0(json, "null") != 0)
                passes |=
                    attribute_passes(query, name, json ? json : g_variant_get_string(member, NULL));
        }
    }
    return passes;
}

/* What a shape has beside its attributes counts as one of them, as it does in GeoJSON. */
static bool shape_passes(const Query *query, const TarnShapes *shapes, guint index)
{
    bool passes = !*query->attribute && !query->wanted->len && query->test <= CONTAINS;
    if (shapes->type == TARN_DATA_POINTS) {
        const TarnKind *kind = tarn_shapes_kind(shapes, tarn_shapes_instance(shapes, index)->kind);
        passes |= any_passes(query, kind->attributes);
        return passes | attribute_passes(query, "kind", kind->name ? kind->name : "");
    }
    const TarnFeature *feature = tarn_shapes_feature(shapes, index);
    passes |= any_passes(query, feature->attributes);
    if (g_str_equal(query->attribute, "id") && !tarn_object_get(feature->attributes, "id"))
        passes |= attribute_passes(query, "id", feature->id);
    if (shapes->type == TARN_DATA_PATHS)
        passes |= attribute_passes(query, "structure", tarn_footings[feature->footing].key);
    return passes;
}

static TarnShapes *new_like(const TarnShapes *model)
{
    TarnShapes *shapes = tarn_shapes_new(model->type);
    for (guint i = 0; i < model->kinds->len; i++) {
        const TarnKind *kind = tarn_shapes_kind(model, i);
        tarn_shapes_add_kind(shapes, kind->name, kind->mesh, kind->attributes);
    }
    return shapes;
}

static char *join(const GPtrArray *list)
{
    GString *text = g_string_new(list->len ? NULL : _("none"));
    for (guint i = 0; i < list->len; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "",
                               i < MOST_LISTED ? (char *)list->pdata[i] : "…");
    return g_string_free(text, FALSE);
}

/* It says what there is to choose from, since nothing else shows a file's attributes. */
static void describe(TarnResource *product, const Query *query, guint total)
{
    guint count = tarn_shapes_size(product->data);
    g_autofree char *list = join(query->seen->len ? query->seen : query->names);
    tarn_resource_note(product, total && !count,
                       query->seen->len ? _("%u of %u are selected. The attribute's values: %s.")
                                        : _("%u of %u are selected. Their attributes: %s."),
                       count, total, list);
}

static void select_shapes(TarnRun *run)
{
    const TarnShapes *shapes = tarn_run_shapes(run, 0);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) seen = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *attribute = g_strstrip(g_strdup(tarn_node_text(run->node, "attribute")));
    Query query = {attribute,
                   tarn_node_choice(run->node, "test"),
                   tarn_node_number(run->node, "limit"),
                   wanted,
                   seen,
                   names};
    const char *value = tarn_node_text(run->node, "value");
    g_auto(GStrv) values = g_strsplit(value, ",", -1);
    for (char **one = values; *one; one++)
        if (*g_strstrip(*one))
            g_ptr_array_add(wanted, fold(*one));
    if (wanted->len > 1) /* the comma may be part of it */
        g_ptr_array_add(wanted, fold(value));

    TarnShapes *sides[] = {new_like(shapes), new_like(shapes)};
    bool invert = tarn_node_number(run->node, "invert") != 0;
    for (guint i = 0; i < tarn_shapes_size(shapes); i++) {
        TarnShapes *side = sides[shape_passes(&query, shapes, i) == invert];
        if (shapes->type == TARN_DATA_POINTS)
            tarn_shapes_add_instance(side, tarn_shapes_instance(shapes, i));
        else
            tarn_shapes_copy_feature(side, shapes, i);
    }
    describe(tarn_run_yield_shapes(run, 0, sides[0]), &query, tarn_shapes_size(shapes));
    tarn_run_yield_shapes(run, 1, sides[1]);
}

static void expand(TarnExpansion *expansion)
{
    tarn_expand_from_shapes(expansion, select_shapes);
}

const TarnNodeType tarn_select_attribute_type = {
    "select_attribute",
    .label = N_("Select by attribute"),
    .family = N_("Outlines"),
    .keywords = "filter query where property tag kind split",
    .help =
        N_("Keeps the areas, paths or points whose attribute has a value, such as every “bunker”."),
    .role = TARN_ROLE_PLAIN,
    .inputs = PORTS(SHAPES_INPUT(N_("What to choose from."))),
    .outputs = PORTS({"out", N_("Selected"), N_("Those that pass the test."), TARN_DATA_SHAPES},
                     {"rest", N_("Rest"), N_("All the others."), TARN_DATA_SHAPES}),
    .params = params,
    .expand = expand,
};
