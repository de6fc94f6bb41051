/* GtkFlowBox would give every column one width, and take the keys from the viewport. */
#include "app/window/wrapping.h"

enum { GAP = 2 };

/* Of the largest child, and of all in one line. */
typedef struct {
    int widest, tallest, total;
} Sizes;

static int natural_size(GtkWidget *child, GtkOrientation orientation)
{
    int size = 0;
    gtk_widget_measure(child, orientation, -1, NULL, &size, NULL, NULL);
    return size;
}

static Sizes sizes_in(GtkWidget *row)
{
    Sizes sizes = {0};
    for (GtkWidget *child = gtk_widget_get_first_child(row); child;
         child = gtk_widget_get_next_sibling(child)) {
        if (!gtk_widget_should_layout(child))
            continue;
        int width = natural_size(child, GTK_ORIENTATION_HORIZONTAL);
        sizes.widest = MAX(sizes.widest, width);
        sizes.tallest = MAX(sizes.tallest, natural_size(child, GTK_ORIENTATION_VERTICAL));
        sizes.total += width + (sizes.total ? GAP : 0);
    }
    return sizes;
}

/* Returns the height. */
static int lay_out(GtkWidget *row, int width, bool places)
{
    GtkAllocation box = {.height = sizes_in(row).tallest};
    for (GtkWidget *child = gtk_widget_get_first_child(row); child;
         child = gtk_widget_get_next_sibling(child)) {
        if (!gtk_widget_should_layout(child))
            continue;
        box.width = natural_size(child, GTK_ORIENTATION_HORIZONTAL);
        if (box.x && box.x + box.width > width) {
            box.x = 0;
            box.y += box.height + GAP;
        }
        if (places)
            gtk_widget_size_allocate(child, &box, -1);
        box.x += box.width + GAP;
    }
    return box.y + box.height;
}

static GtkSizeRequestMode request_mode(GtkWidget *row)
{
    return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void measure(GtkWidget *row, GtkOrientation orientation, int for_size, int *least,
                    int *natural, int *least_baseline, int *natural_baseline)
{
    Sizes sizes = sizes_in(row);
    bool across = orientation == GTK_ORIENTATION_HORIZONTAL;
    *natural = across ? sizes.total : lay_out(row, for_size < 0 ? sizes.total : for_size, false);
    *least = across ? sizes.widest : *natural;
    *least_baseline = *natural_baseline = -1;
}

static void allocate(GtkWidget *row, int width, int height, int baseline)
{
    lay_out(row, width, true);
}

GtkWidget *tarn_wrapping_row(void)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    gtk_widget_set_layout_manager(row, gtk_custom_layout_new(request_mode, measure, allocate));
    return row;
}
