/* Small pieces that the panels are made of. */
#pragma once

#include "core/view/picture.h"

#include <adwaita.h>

#define on(instance, signal, function, data)                                                       \
    g_signal_connect_swapped(instance, signal, G_CALLBACK(function), data)

/* Boxes of the children before NULL. */
GtkWidget *tarn_row(int spacing, ...) G_GNUC_NULL_TERMINATED;
GtkWidget *tarn_column(int spacing, ...) G_GNUC_NULL_TERMINATED;
void tarn_box_clear(GtkWidget *box);
void tarn_append(GtkWidget *box, GtkWidget *child);
GtkWidget *tarn_scrolled(GtkWidget *child);
GtkWidget *tarn_spacer(void);

/* These return widget. classes are separated by spaces. */
GtkWidget *tarn_styled(GtkWidget *widget, const char *classes);
GtkWidget *tarn_named(GtkWidget *widget, const char *name); /* its tooltip and accessible name */
GtkWidget *tarn_expanding(GtkWidget *widget);
void tarn_set_class(GtkWidget *widget, const char *class, bool present);

GtkWidget *tarn_label(const char *text,
                      const char *classes); /* left-aligned, and may be cut short */
GtkWidget *tarn_paragraph(const char *text, const char *classes);
GtkWidget *tarn_icon_button(const char *icon, const char *name, const char *action);
GtkWidget *tarn_icon_toggle(const char *icon, const char *name);

/* Appends a section that folds, and returns the box for its rows. flipped holds the interned titles
 * of those that the user has opened or closed, so that they stay so when they are made anew. */
GtkWidget *tarn_section_add(GtkWidget *box, const char *title, bool open, GHashTable *flipped);

/* A button whose popover is filled anew each time that it opens. */
typedef GtkWidget *(*TarnFill)(void *data);
GtkWidget *tarn_menu_button(const char *icon, const char *label, const char *name, TarnFill fill,
                            void *data);

/* Such a button that shows the current choice. */
GtkWidget *tarn_choice_button(const char *name, TarnFill fill, void *data);
void tarn_choice_button_show(GtkWidget *button, const char *choice);
GtkWidget *tarn_field_label(const char *text, const char *help);
GtkWidget *tarn_number_entry(const char *name, double value, double least, double most,
                             guint decimals);

/* An entry for such a popover, which closes before the function runs. The function gets data and
 * a copy of text. */
typedef void (*TarnChosen)(void *data, const char *text);
GtkWidget *tarn_menu_item(const char *label, TarnChosen chosen, void *data, const char *text);
GtkWidget *tarn_choices_menu(const TarnChoice *choices, TarnChosen chosen, void *data);

/* Shows a popover at a place in a widget, and disposes of it when it closes. */
GtkWidget *tarn_pop_up(GtkWidget *popover, GtkWidget *parent, double x, double y);
GtkWidget *tarn_popover(GtkWidget *child);

GtkWidget *tarn_drop_down(const TarnChoice *choices, const char *name);

/* Accepts what is being typed in a field of this widget's window, as Enter would. */
void tarn_finish_typing(GtkWidget *widget);

/* Shows an AdwMessageDialog with Cancel and one other response, which is the default. */
GtkWidget *tarn_dialog(GtkWidget *parent, const char *heading, GtkWidget *content,
                       const char *response, const char *label);

/* Asks a question with the responses "cancel", "other" and "usual", which is the default. answered
 * takes data and the response. Returns the dialog. */
GtkWidget *tarn_ask_either(GtkWidget *parent, const char *heading, const char *body,
                           const char *other, const char *usual, GCallback answered, void *data);

/* Asks for a line of text in a dialog. */
void tarn_ask_text(GtkWidget *parent, const char *heading, const char *initial, TarnChosen chosen,
                   void *data);

/* Asks for a file or a folder. patterns are separated by spaces, or NULL. start is where to begin,
 * or for saving the name to suggest; or NULL. */
void tarn_ask_file(GtkWidget *parent, const char *title, GtkFileChooserAction action,
                   const char *patterns, const char *start, TarnChosen chosen, void *data);

void tarn_tell(GtkWidget *parent, const char *heading, const char *body);

GtkEventController *tarn_add_controller(GtkWidget *widget, void *controller);
GdkModifierType tarn_modifiers(void *controller);

/* Drawing. */
GtkWidget *tarn_drawing(int width, int height, GtkDrawingAreaDrawFunc draw, void *data);
cairo_surface_t *tarn_surface_new(const TarnPicture *picture);
void tarn_paint_surface(cairo_t *cr, cairo_surface_t *surface, double x, double y, double width,
                        double height);
void tarn_set_colour(cairo_t *cr, uint32_t rgb, double alpha);
void tarn_rounded_box(cairo_t *cr, double x, double y, double width, double height, double radius);

/* One line, centred on y. align is 0 for left, 0.5 or 1; most_width is 0 for any. Returns its
 * width. */
double tarn_draw_text(cairo_t *cr, const char *text, double x, double y, double size, double align,
                      double most_width);
void tarn_draw_gradient(cairo_t *cr, GVariant *gradient, double width, double height);
void tarn_draw_histogram(cairo_t *cr, const TarnPicture *picture, double low, double high,
                         double width, double height);

/* With as many digits as are worth showing, and its unit, which may be NULL. */
char *tarn_format_number(double number, const char *unit);
char *tarn_format_length(double metres);
char *tarn_format_time(double ms);

enum { TARN_ACCENT = 0x5fb3d9, TARN_ALARM = 0xf0685e, TARN_AMBER = 0xf2b84b, TARN_INK = 0xe6e8ea };
