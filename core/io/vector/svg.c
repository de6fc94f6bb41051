/* Reading SVG. Every outline becomes a path, and those that are closed or filled are areas too. */
#include "core/io/vector/drawing.h"
#include "core/io/vector/svg_area.h"
#include "core/io/vector/svg_style.h"

#include <string.h>

enum { DEEPEST = 1024 };

/* What an element hands down to those within it. The strings belong to the reader. */
typedef struct {
    SvgMatrix matrix;
    const char *fill, *stroke, *stroke_width, *fill_rule, *layer;
    bool hidden;
} Style;

typedef struct {
    TarnDrawing *drawing;
    GArray *styles;
    GStringChunk *strings;
    SvgSheet *sheet;
    GString *css;                 /* the text of a style element so far */
    const char **names, **values; /* the attributes of the element at hand */
    guint count;
} Reader;

static const char *attribute(const Reader *self, const char *name)
{
    for (int i = 0; self->names[i]; i++)
        if (g_str_equal(self->names[i], name))
            return self->values[i];
    return NULL;
}

/* In the drawing's own units, which are 96 to the inch. */
static double length_of(const char *text)
{
    static const struct {
        const char *name;
        double size;
    } units[] = {{"mm", 96 / 25.4}, {"cm", 96 / 2.54}, {"in", 96}, {"pt", 96 / 72.0}, {"%", 0}};
    double number = 0;
    if (!text || !svg_read_number(&text, &number))
        return 0;
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_str_has_prefix(text, units[i].name))
            return number * units[i].size;
    return number;
}

static double length(const Reader *self, const char *name)
{
    return length_of(attribute(self, name));
}

static const char *property(Reader *self, const char *name, const char *inherited)
{
    const char *given = attribute(self, name);
    const char *value = given ? g_string_chunk_insert_const(self->strings, given) : inherited;
    return svg_sheet_find(self->sheet, name, attribute(self, "style"), attribute(self, "class"),
                          value);
}

static bool is_painted(const char *paint)
{
    return paint && !g_str_equal(paint, "none");
}

static char *rectangle_data(const Reader *self)
{
    double width = length(self, "width");
    double height = length(self, "height");
    double rx = MIN(length(self, attribute(self, "rx") ? "rx" : "ry"), width / 2);
    double ry = MIN(length(self, attribute(self, "ry") ? "ry" : "rx"), height / 2);
    GString *data = g_string_new(NULL);
    g_string_printf(data, "M%.17g %.17g", length(self, "x") + rx, length(self, "y"));
    static const int ways[][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    for (int i = 0; i < 4; i++) {
        const int *way = ways[i];
        g_string_append_printf(data, "l%.17g %.17g a%.17g %.17g 0 0 1 %.17g %.17g",
                               way[0] * (width - 2 * rx), way[1] * (height - 2 * ry), rx, ry,
                               (way[0] - way[1]) * rx, (way[0] + way[1]) * ry);
    }
    return g_string_free(g_string_append_c(data, 'z'), FALSE);
}

/* NULL if the element is no shape. */
static char *path_data(const Reader *self, const char *element)
{
    const char *points = attribute(self, "points");
    bool circle = g_str_equal(element, "circle");
    if (g_str_equal(element, "path"))
        return g_strdup(attribute(self, "d"));
    if (g_str_equal(element, "rect"))
        return rectangle_data(self);
    if (g_str_equal(element, "line"))
        return g_strdup_printf("M%.17g %.17g %.17g %.17g", length(self, "x1"), length(self, "y1"),
                               length(self, "x2"), length(self, "y2"));
    if (g_str_has_prefix(element, "poly") && points && *points)
        return g_strconcat("M", points, g_str_equal(element, "polygon") ? "z" : "", NULL);
    if (!circle && !g_str_equal(element, "ellipse"))
        return NULL;
    double rx = length(self, circle ? "r" : "rx");
    double ry = length(self, circle ? "r" : "ry");
    return g_strdup_printf("M%.17g %.17g a%.17g %.17g 0 0 0 %.17g 0 %.17g %.17g 0 0 0 %.17g 0z",
                           length(self, "cx") + rx, length(self, "cy"), rx, ry, -2 * rx, rx, ry,
                           2 * rx);
}

static GVariant *attributes_of(const Reader *self, const Style *style)
{
    GVariantBuilder object = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&object, "id", attribute(self, "id"));
    tarn_object_add_text(&object, "label", attribute(self, "inkscape:label"));
    tarn_object_add_text(&object, "class", attribute(self, "class"));
    tarn_object_add_text(&object, "layer", style->layer);
    tarn_object_add_text(&object, "fill", style->fill);
    tarn_object_add_text(&object, "stroke", style->stroke);
    for (int i = 0; self->names[i]; i++)
        if (g_str_has_prefix(self->names[i], "data-"))
            tarn_object_add_text(&object, self->names[i], self->values[i]);
    return g_variant_ref_sink(g_variant_builder_end(&object));
}

static void add_shape(Reader *self, const char *data, const Style *style, GError **error)
{
    g_autoptr(GArray) subpaths = svg_parse_path(data, style->matrix, error);
    if (!subpaths)
        return;
    g_autoptr(GVariant) attributes = attributes_of(self, style);
    g_autofree char *number = g_strdup_printf("%u", ++self->count);
    const char *id = attribute(self, "id") ? attribute(self, "id") : number;
    SvgMatrix m = style->matrix;
    double width = is_painted(style->stroke) * length_of(style->stroke_width) *
                   sqrt(fabs(m.a * m.d - m.b * m.c));
    for (guint i = 0; i < subpaths->len; i++) {
        GArray *knots = g_array_index(subpaths, SvgSubpath, i).knots;
        for (guint k = 0; k < knots->len; k++)
            g_array_index(knots, TarnKnot, k).width_m = (float)fmin(fmax(width, 0), 1e12);
        g_autofree char *part = i ? g_strdup_printf("%s.%u", id, i + 1) : g_strdup(id);
        tarn_shapes_add_path(self->drawing->paths, part, attributes,
                             (const TarnKnot *)(void *)knots->data, knots->len)
            ->draped = true;
    }
    SvgFill fill = {g_strcmp0(style->fill_rule, "evenodd") == 0,
                    is_painted(style->fill) || (!style->fill && !is_painted(style->stroke))};
    if (svg_add_area(self->drawing->areas, subpaths, fill, id, attributes, error))
        tarn_drawing_check_size(self->drawing, 0, error);
}

static void read_page(Reader *self)
{
    const char *text = attribute(self, "viewBox");
    double box[4] = {0, 0, length(self, "width"), length(self, "height")};
    for (int i = 0; text && i < 4; i++)
        svg_read_number(&text, &box[i]);
    if (box[2] > 0 && box[3] > 0)
        self->drawing->page = (TarnBox){{box[0], -box[1] - box[3]}, {box[0] + box[2], -box[1]}};
}

static const char *without_prefix(const char *element)
{
    return g_str_has_prefix(element, "svg:") ? element + strlen("svg:") : element;
}

static void start_element(GMarkupParseContext *context, const char *element, const char **names,
                          const char **values, void *data, GError **error)
{
    static const char *const undrawn[] = {"defs",    "clipPath", "mask",     "marker",
                                          "pattern", "symbol",   "metadata", NULL};
    static const char *const unread[] = {"text", "use", "image", "flowRoot", NULL};
    Reader *self = data;
    self->names = names;
    self->values = values;
    element = without_prefix(element);
    if (self->styles->len == 1 && !g_str_equal(element, "svg")) {
        tarn_fail(error, _("it is XML, but not SVG"));
        return;
    }
    if (self->styles->len > DEEPEST) {
        tarn_fail(error, _("its groups are nested over %d deep"), DEEPEST);
        return;
    }
    if (self->styles->len == 1)
        read_page(self);
    Style style = g_array_index(self->styles, Style, self->styles->len - 1);
    style.fill = property(self, "fill", style.fill);
    style.stroke = property(self, "stroke", style.stroke);
    style.stroke_width = property(self, "stroke-width", style.stroke_width);
    style.fill_rule = property(self, "fill-rule", style.fill_rule);
    style.hidden |= g_strv_contains(undrawn, element) || !is_painted(property(self, "display", ""));
    const char *label = attribute(self, "inkscape:label");
    if (g_str_equal(element, "g") && (label || (!style.layer && attribute(self, "id"))))
        style.layer = g_string_chunk_insert(self->strings, label ? label : attribute(self, "id"));
    const char *transform = attribute(self, "transform");
    if (transform && !style.hidden && !svg_parse_transform(transform, &style.matrix, error))
        return;
    g_array_append_val(self->styles, style);
    g_autofree char *path = style.hidden ? NULL : path_data(self, element);
    self->drawing->skipped += !style.hidden && g_strv_contains(unread, element);
    if (path)
        add_shape(self, path, &style, error);
}

static void end_element(GMarkupParseContext *context, const char *element, void *data,
                        GError **error)
{
    Reader *self = data;
    g_array_set_size(self->styles, self->styles->len - 1);
    svg_sheet_add(self->sheet, self->css->str);
    g_string_truncate(self->css, 0);
}

static void read_text(GMarkupParseContext *context, const char *text, gsize size, void *data,
                      GError **error)
{
    const char *element = g_markup_parse_context_get_element(context);
    if (element && g_str_equal(without_prefix(element), "style"))
        g_string_append_len(((Reader *)data)->css, text, (gssize)size);
}

/* GMarkup knows none of the entities that Illustrator declares. Only short ones of plain text are
 * taken, so none can name a file or another entity. */
static GHashTable *declared_entities(const char *text)
{
    GHashTable *entities = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GRegex) entity =
        g_regex_new("<!ENTITY\\s+(\\S{1,64})\\s+\"([^\"&<]{0,256})\"", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(entity, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_hash_table_insert(entities, g_match_info_fetch(match, 1), g_match_info_fetch(match, 2));
    return entities;
}

static GString *with_entities_replaced(const char *text, GError **error)
{
    enum { MOST_ADDED_MIB = 64 };
    g_autoptr(GHashTable) entities = declared_entities(text);
    g_autoptr(GString) plain = g_string_new(NULL);
    size_t added = 0;
    for (const char *start; (start = strchr(text, '&'));) {
        const char *end = start + 1 + strcspn(start + 1, "&;");
        g_autofree char *name = g_strndup(start + 1, (size_t)(end - start - 1));
        const char *value = *end == ';' ? g_hash_table_lookup(entities, name) : NULL;
        g_string_append_len(plain, text, (value ? start : end) - text);
        g_string_append(plain, value ? value : "");
        text = value ? end + 1 : end;
        added += value ? strlen(value) : 0;
        if (added >> 20 >= MOST_ADDED_MIB) {
            tarn_fail(error, _("its entities stand for over %d MiB of text"), MOST_ADDED_MIB);
            return NULL;
        }
    }
    return g_string_append(g_steal_pointer(&plain), text);
}

/* GMarkup takes only UTF-8. */
static GString *plain_text(GBytes *bytes, GError **error)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    data = data ? data : "";
    bool wide = size >= 2 && (memcmp(data, "\xFF\xFE", 2) == 0 || memcmp(data, "\xFE\xFF", 2) == 0);
    const char *encoding = wide                                    ? "UTF-16"
                           : g_utf8_validate_len(data, size, NULL) ? "UTF-8"
                                                                   : "WINDOWS-1252";
    g_autofree char *utf8 = g_convert(data, (gssize)size, "UTF-8", encoding, NULL, NULL, error);
    return utf8 ? with_entities_replaced(utf8 + (g_str_has_prefix(utf8, "\xEF\xBB\xBF") ? 3 : 0),
                                         error)
                : NULL;
}

bool tarn_drawing_add_svg(TarnDrawing *drawing, GBytes *bytes, GError **error)
{
    static const GMarkupParser parser = {start_element, end_element, read_text};
    g_autoptr(GString) text = plain_text(bytes, error);
    g_autoptr(SvgSheet) sheet = svg_sheet_new();
    g_autoptr(GString) css = g_string_new(NULL);
    g_autoptr(GArray) styles = g_array_new(FALSE, FALSE, sizeof(Style));
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
    Style root = {{1, 0, 0, -1, 0, 0}, .stroke_width = "1"}; /* SVG's y runs down */
    g_array_append_val(styles, root);
    Reader reader = {drawing, styles, strings, sheet, css};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(
        &parser, G_MARKUP_TREAT_CDATA_AS_TEXT | G_MARKUP_PREFIX_ERROR_POSITION, &reader, NULL);
    drawing->drawn_in = TARN_DRAWN_ON_PAGE;
    return text && g_markup_parse_context_parse(context, text->str, (gssize)text->len, error) &&
           g_markup_parse_context_end_parse(context, error);
}
