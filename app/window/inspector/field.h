/* The widgets that edit one parameter of one node, made from its description. */
#pragma once

#include "app/window/session.h"

typedef struct TarnParamField TarnParamField;

struct TarnParamField {
    TarnSession *session;
    const char *id;
    const TarnParam *param;
    const TarnParam *table; /* if param is one of its columns, */
    size_t row;             /* in this row */
    GtkWidget *widget, *label, *controls[3];
    void (*show)(TarnParamField *, GVariant *value);
    bool showing; /* the widgets are being set, not edited */
    int stop;     /* the chosen point of a curve or a gradient */

    /* For a value that a tool keeps, instead of a parameter. set gets NULL for the default. */
    GVariant *(*get)(const TarnParamField *);
    void (*set)(TarnParamField *, GVariant *value);
    void *owner;
};

/* Appends a labelled row to box, and its fields, which the widgets own, to fields. */
void tarn_param_row_add(GtkWidget *box, GPtrArray *fields, TarnSession *session,
                        const TarnNode *node, const TarnParam *param);

/* Only the control, with no label. It is the field's widget, and owns it. */
TarnParamField *tarn_field_new(TarnParamField model);
bool tarn_param_needs_room(const TarnParam *param);

void tarn_field_refresh(TarnParamField *field);
GVariant *tarn_field_value(const TarnParamField *field);     /* NULL if its node is gone */
void tarn_field_set(TarnParamField *field, GVariant *value); /* NULL restores the default */

extern const TarnParam tarn_position_axes[2];

/* stops.c: the editor of a curve or a gradient. */
GtkWidget *tarn_stops_editor_new(TarnParamField *field);

/* places.c: the editor of a list of positions. */
GtkWidget *tarn_places_editor_new(TarnParamField *field);

/* table.c */
void tarn_table_open(TarnSession *session, const TarnNode *node, const TarnParam *table);
void tarn_table_add_row(TarnParamField *table);
