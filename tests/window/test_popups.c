/* Tooltips and menus at the moments when GTK would raise a critical, which ends the suite. */
#include "tests/window/driver.h"

#include "app/window/widgets.h"

static const char nodes[] = JSON({"id": "height", "type": "output", "position": [0, 0]});

static GtkWidget *shown_child(const char *type_name, GtkWidget *parent)
{
    GtkWidget *child = gtk_widget_get_first_child(parent);
    while (child &&
           !(gtk_widget_get_mapped(child) && g_str_equal(G_OBJECT_TYPE_NAME(child), type_name)))
        child = gtk_widget_get_next_sibling(child);
    return child;
}

static Point point_of_dock_button(void)
{
    return point_in(
        widget_called(GTK_WIDGET(ui->window), "Dock the layers beside the viewport (F9)"), 0.5,
        0.5);
}

static void a_tooltip_does_not_follow_the_pointer_into_a_dialog(void **state)
{
    driver_open(nodes);
    move_to(point_of_dock_button());
    WAIT_FOR(shown_child("GtkTooltipWindow", GTK_WIDGET(ui->window)));
    tarn_tell(ui->pages, "News", "It comes while the pointer rests.");
    WAIT_FOR(driver_other_window() && gtk_window_is_active(driver_other_window()));
    xdo("key shift");
    assert_null(shown_child("GtkTooltipWindow", GTK_WIDGET(driver_other_window())));
    answer(NULL, "Escape");
}

static void a_menu_for_a_place_out_of_view_opens_in_the_window(void **state)
{
    driver_open(nodes);
    GtkWidget *menu =
        tarn_pop_up(tarn_popover(tarn_label("Far", NULL)), ui->canvas->area, 9000, 9000);
    WAIT_FOR(gtk_widget_get_mapped(menu) && gtk_widget_get_width(menu) > 0);
    Point middle = point_in(menu, 0.5, 0.5);
    assert_true(middle.x < DRIVER_WIDTH && middle.y < DRIVER_HEIGHT);
    gtk_popover_popdown(GTK_POPOVER(menu));
}

static void a_window_closes_with_a_tooltip_pending_in_a_menu(void **state)
{
    driver_open(nodes);
    click_widget(NULL, "3D, map or both");
    static GtkWidget *menu;
    g_set_weak_pointer(
        &menu, GTK_WIDGET(gtk_menu_button_get_popover(GTK_MENU_BUTTON(ui->viewport->show_button))));
    move_to(point_in(menu, 0.5, 0.5));
    gtk_window_close(g_steal_pointer(&ui)->window);
    WAIT_FOR(!menu);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(a_tooltip_does_not_follow_the_pointer_into_a_dialog),
        WINDOW_TEST(a_menu_for_a_place_out_of_view_opens_in_the_window),
        WINDOW_TEST(a_window_closes_with_a_tooltip_pending_in_a_menu),
    };
    return driver_run(tests, G_N_ELEMENTS(tests));
}
