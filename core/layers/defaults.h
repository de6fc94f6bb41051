/* What a new node starts with, so that it shows something sensible at once. */
#pragma once

#include "core/layers/edit.h"

/* Heights add up, masks narrow each other down, and colours cover. */
void tarn_layers_choose_blend(TarnGraph *graph, const char *id, TarnSlotKind kind);

/* Types' defaults suit a world of 8 km. In a smaller one this shrinks a new node's lengths, but for
 * those of things that have a size of their own, such as a road or a house. An analyser gets a
 * scale, so that a build selects what the preview does. */
void tarn_edit_suit_to_world(TarnGraph *graph, const char *id);

/* The span of such a length's slider shrinks too, and a generator's heights in a mask are about 1.
 * False if the parameter keeps its own span. */
bool tarn_suited_slider(const TarnLayers *layers, const TarnRow *row, const TarnParam *param,
                        double span[2]);

/* As tarn_edit_apply_preset, but a generator's lengths shrink likewise. */
bool tarn_edit_apply_suited_preset(TarnGraph *graph, const char *id, GVariant *values,
                                   GError **error);

/* A second Road becomes Road 2, so that references tell them apart. Analysers keep their title. */
void tarn_edit_number_node(TarnGraph *graph, const char *id);

/* Renames a node. A material that has no colour yet gets the one that its name suggests. */
void tarn_edit_name_node(TarnGraph *graph, const char *id, const char *name);

/* As "Asphalt" and "Road" do. */
bool tarn_names_suggest_same_ground(const char *a, const char *b);
