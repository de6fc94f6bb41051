/* A popover that finds one of many things as you type. */
#pragma once

#include "app/window/session.h"

typedef struct {
    char *value; /* what the caller gets back */
    char *title, *section, *help, *keywords;
    const char *picture; /* a node type's key, or NULL */
    bool unlisted;       /* it shows only in a search */
} TarnPick;

typedef void (*TarnPicked)(void *data, const char *value);

GArray *tarn_picks_new(void);
/* Returns the new pick, which holds until the next is added. */
TarnPick *tarn_picks_add(GArray *picks, const char *value, const char *title, const char *section,
                         const char *help);
void tarn_picks_add_type(GArray *picks, const TarnNodeType *type);

/* The personal library's groups. Their values start with the prefix. */
void tarn_picks_add_library(GArray *picks);
#define TARN_LIBRARY_PREFIX "library:"

/* Takes picks. As a gallery it shows pictures in a grid, else a list. Returns the search field. */
GtkWidget *tarn_picker_show(GtkWidget *parent, double x, double y, GArray *picks, bool gallery,
                            TarnPicked picked, void *data);
