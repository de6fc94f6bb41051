/* The stacks in a column, with an arrow from each to those that read it. */
#include "app/window/layers/panel.h"

#include "app/window/widgets.h"

#include <math.h>

enum { LINE = 34 };

static GPtrArray *list_roots(const TarnSession *session)
{
    GPtrArray *roots = g_ptr_array_new();
    for (guint i = 0; i < session->layers->stacks->len; i++) {
        const TarnRow *top = tarn_stack_row(session->layers->stacks->pdata[i], 0);
        if (!top->node->type ||
            (top->node->type->output_count && !tarn_node_only_passes_on(top->node)))
            g_ptr_array_add(roots, (void *)top);
    }
    return roots;
}

static void draw_arrow(cairo_t *cr, guint from, guint to, double width)
{
    double start = (from + 0.5) * LINE + 5;
    double end = (to + 0.5) * LINE - 5;
    double bulge = MIN(22 + 16 * fabs((double)from - to), 1.3 * width);
    tarn_set_colour(cr, from == 0 ? 0xd9b36c : TARN_ACCENT, 0.9);
    cairo_set_line_width(cr, 1.5);
    cairo_move_to(cr, 2, start);
    cairo_curve_to(cr, bulge, start, bulge, end, 8, end);
    cairo_stroke(cr);
    cairo_move_to(cr, 1, end);
    cairo_rel_line_to(cr, 8, -4);
    cairo_rel_line_to(cr, 0, 8);
    cairo_fill(cr);
}

static void draw_arrows(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
    const TarnSession *session = data;
    g_autoptr(GPtrArray) roots = list_roots(session);
    g_autoptr(GHashTable) drawn = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < tarn_graph_count(session->graph); i++) {
        const TarnRow *row = &session->layers->rows[i];
        for (guint k = 0; k < row->references->len; k++) {
            const TarnRow *source =
                tarn_layers_row(session->layers, ((TarnLink *)row->references->pdata[k])->from);
            guint from = 0;
            guint to = 0;
            if (source && g_ptr_array_find(roots, tarn_row_root(source), &from) &&
                g_ptr_array_find(roots, tarn_row_root(row), &to) && from != to &&
                g_hash_table_add(drawn, GUINT_TO_POINTER(from * roots->len + to)))
                draw_arrow(cr, from, to, width);
        }
    }
}

static void jump(void *session, const char *id)
{
    tarn_session_select(session, id);
}

GtkWidget *tarn_overview_new(void *session)
{
    g_autoptr(GPtrArray) roots = list_roots(session);
    GtkWidget *names = tarn_column(0, NULL);
    for (guint i = 0; i < roots->len; i++) {
        const TarnNode *node = ((TarnRow *)roots->pdata[i])->node;
        GtkWidget *item = tarn_menu_item(tarn_node_title(node), jump, session, node->id);
        gtk_widget_set_size_request(item, 140, LINE);
        tarn_append(names, item);
    }
    return tarn_column(
        4, tarn_label(_("Arrows point to the reader"), "section"),
        tarn_row(0, names, tarn_drawing(130, LINE * (int)roots->len, draw_arrows, session), NULL),
        NULL);
}
