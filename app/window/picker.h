/* A popover that finds one of many things as you type. */
#pragma once

#include "app/window/session.h"

typedef struct {
    char *value; /* what the caller gets back */
    char *title, *section, *help, *keywords;
    const char *picture; /* a node type's key, or NULL */
} TarnPick;

typedef void (*TarnPicked)(void *data, const char *value);

GArray *tarn_picks_new(void);
void tarn_picks_add(GArray *picks, const char *value, const char *title, const char *section,
                    const char *help);
void tarn_picks_add_type(GArray *picks, const TarnNodeType *type);

/* The personal library's groups. Their values start with the prefix. */
void tarn_picks_add_library(GArray *picks);
#define TARN_LIBRARY_PREFIX "library:"

/* Takes picks. As a gallery it shows pictures in a grid, else a list. */
void tarn_picker_show(GtkWidget *parent, double x, double y, GArray *picks, bool gallery,
                      TarnPicked picked, void *data);

/* How well a pick matches what was typed: above 0, or 0 for not at all. */
int tarn_pick_score(const TarnPick *pick, const char *typed);
