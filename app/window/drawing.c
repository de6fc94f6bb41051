/* The drawing and formatting functions of widgets.h. */
#include "app/window/widgets.h"

#include <math.h>

GtkWidget *tarn_drawing(int width, int height, GtkDrawingAreaDrawFunc draw, void *data)
{
    GtkWidget *area =
        g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", width, "content-height", height, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw, data, NULL);
    return area;
}

cairo_surface_t *tarn_surface_new(const TarnPicture *picture)
{
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, picture->rect.width, picture->rect.height);
    uint32_t *pixels = (uint32_t *)(void *)cairo_image_surface_get_data(surface);
    for (size_t i = 0; pixels && i < tarn_rect_count(picture->rect); i++) {
        const uint8_t *rgba = picture->rgba + 4 * i;
        pixels[i] = 0;
        for (int c = 0; c < 3; c++) /* over dark grey */
            pixels[i] =
                pixels[i] << 8 | (uint32_t)((rgba[c] * rgba[3] + 48 * (255 - rgba[3])) / 255);
    }
    cairo_surface_mark_dirty(surface);
    return surface;
}

void tarn_paint_surface(cairo_t *cr, cairo_surface_t *surface, double x, double y, double width,
                        double height)
{
    double columns = cairo_image_surface_get_width(surface);
    double rows = cairo_image_surface_get_height(surface);
    double scale = MAX(width / columns, height / rows);
    cairo_save(cr);
    cairo_rectangle(cr, x, y, width, height);
    cairo_clip(cr);
    cairo_translate(cr, x + width / 2, y + height / 2);
    cairo_scale(cr, scale, scale);
    cairo_set_source_surface(cr, surface, -columns / 2, -rows / 2);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_BILINEAR);
    cairo_pattern_set_extend(cairo_get_source(cr), CAIRO_EXTEND_PAD);
    cairo_paint(cr);
    cairo_restore(cr);
}

void tarn_set_colour(cairo_t *cr, uint32_t rgb, double alpha)
{
    cairo_set_source_rgba(cr, (rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0,
                          alpha);
}

void tarn_rounded_box(cairo_t *cr, double x, double y, double width, double height, double radius)
{
    cairo_new_sub_path(cr);
    cairo_arc(cr, x + width - radius, y + radius, radius, -G_PI_2, 0);
    cairo_arc(cr, x + width - radius, y + height - radius, radius, 0, G_PI_2);
    cairo_arc(cr, x + radius, y + height - radius, radius, G_PI_2, G_PI);
    cairo_arc(cr, x + radius, y + radius, radius, G_PI, 3 * G_PI_2);
    cairo_close_path(cr);
}

/* Laying out text costs far more than drawing it, and the same few labels come again and again. */
static PangoLayout *layout_for(const char *text, double size, double most_width)
{
    enum { MOST_KEPT = 4096 };
    static GHashTable *kept;
    static PangoContext *context;
    if (!kept) {
        kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
        context = pango_font_map_create_context(pango_cairo_font_map_get_default());
        pango_context_set_round_glyph_positions(context, FALSE);
    }
    g_autofree char *key = g_strdup_printf("%g %g %s", size, most_width, text);
    PangoLayout *layout = g_hash_table_lookup(kept, key);
    if (layout)
        return layout;
    if (g_hash_table_size(kept) > MOST_KEPT)
        g_hash_table_remove_all(kept);
    g_autofree char *family = NULL;
    g_object_get(gtk_settings_get_default(), "gtk-font-name", &family, NULL);
    PangoFontDescription *font = pango_font_description_from_string(family);
    pango_font_description_set_absolute_size(font, size * PANGO_SCALE);
    layout = pango_layout_new(context);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    pango_layout_set_text(layout, text, -1);
    pango_layout_set_width(layout, most_width > 0 ? (int)(most_width * PANGO_SCALE) : -1);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    g_hash_table_insert(kept, g_steal_pointer(&key), layout);
    return layout;
}

double tarn_draw_text(cairo_t *cr, const char *text, double x, double y, double size, double align,
                      double most_width)
{
    PangoLayout *layout = layout_for(text, size, most_width);
    int width = 0;
    int height = 0;
    pango_layout_get_pixel_size(layout, &width, &height);
    cairo_move_to(cr, x - align * width, y - height / 2.0);
    pango_cairo_show_layout(cr, layout);
    cairo_new_path(cr);
    return width;
}

void tarn_draw_gradient(cairo_t *cr, GVariant *gradient, double width, double height)
{
    float stops[TARN_MAX_STOPS][4];
    int count = tarn_gradient_stops(gradient, stops);
    cairo_pattern_t *ramp = cairo_pattern_create_linear(0, 0, width, 0);
    for (int i = 0; i < count; i++)
        cairo_pattern_add_color_stop_rgb(ramp, stops[i][3], stops[i][0], stops[i][1], stops[i][2]);
    tarn_rounded_box(cr, 0, 0, width, height, 3);
    cairo_set_source(cr, ramp);
    cairo_fill(cr);
    cairo_pattern_destroy(ramp);
}

void tarn_draw_histogram(cairo_t *cr, const TarnPicture *picture, double low, double high,
                         double width, double height)
{
    enum { BINS = 72 };
    float bins[BINS];
    tarn_picture_histogram(picture, low, high, bins, BINS);
    cairo_move_to(cr, 0, height);
    for (int i = 0; i < BINS; i++) {
        double top = height * (1 - sqrtf(bins[i])); /* a root, so that rare values show */
        cairo_line_to(cr, width * i / BINS, top);
        cairo_line_to(cr, width * (i + 1) / BINS, top);
    }
    cairo_line_to(cr, width, height);
    cairo_fill(cr);
}

char *tarn_format_number(double number, const char *unit)
{
    int decimals = number == 0 ? 0 : (int)CLAMP(3 - floor(log10(fabs(number))), 0, 6);
    g_autofree char *digits = g_strdup_printf("%.*f", decimals, number);
    for (size_t end = strlen(digits);
         decimals > 0 && (digits[end - 1] == '0' || digits[end - 1] == '.'); end--) {
        decimals = digits[end - 1] == '.' ? 0 : decimals;
        digits[end - 1] = '\0';
    }
    return g_strconcat(digits, !unit || g_str_equal(unit, "°") ? "" : " ", unit, NULL);
}

char *tarn_format_length(double metres)
{
    return fabs(metres) >= 1000 ? tarn_format_number(round(metres / 10) / 100, "km")
                                : tarn_format_number(metres, "m");
}

char *tarn_format_time(double ms)
{
    return ms >= 1000 ? g_strdup_printf("%.1f s", ms / 1000)
                      : g_strdup_printf(ms < 10 ? "%.1f ms" : "%.0f ms", ms);
}
