/* JSON values held as GVariants, which are immutable and safe to share between threads.
 *
 * A whole number is always an integer, so equal values compare and print alike. Constructors return
 * floating references; functions that take a value to keep sink it. */
#pragma once

#include "core/base/key.h"

/* JSON in C source, without escaped quotes. */
#define JSON(...) #__VA_ARGS__

GVariant *tarn_value_number(double number);
GVariant *tarn_value_numbers(const double *numbers, size_t count);

bool tarn_value_is_number(GVariant *value); /* the is_ functions take NULL */
bool tarn_value_is_text(GVariant *value);
bool tarn_value_is_list(GVariant *value);
bool tarn_value_is_object(GVariant *value);
double tarn_value_as_number(GVariant *value); /* also a toggle, as 0 or 1 */

/* True if value is a list of exactly count numbers, which are then copied. */
bool tarn_value_as_numbers(GVariant *value, double *numbers, size_t count);

/* These return borrowed values, which live as long as their container. */
GVariant *tarn_list_get(GVariant *list, size_t index);
GVariant *tarn_object_get(GVariant *object, const char *key); /* NULL if absent; takes NULL */
GVariant *tarn_object_entry(GVariant *object, size_t index, const char **key);
const char *tarn_object_text(GVariant *object, const char *key); /* NULL unless text */

/* Use this, not g_variant_equal, which may serialise them and so end borrowed values' lives. */
bool tarn_value_equal(GVariant *a, GVariant *b);

TarnKey tarn_value_digest(GVariant *value);

size_t tarn_value_length(GVariant *container); /* takes NULL */

/* A copy of the container with one member replaced or appended; a NULL value removes it. */
GVariant *tarn_object_with(GVariant *object, const char *key, GVariant *value);
GVariant *tarn_list_with(GVariant *list, size_t index, GVariant *value);

#define TARN_OBJECT_BUILDER G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT)
#define TARN_LIST_BUILDER G_VARIANT_BUILDER_INIT((const GVariantType *)"av")
void tarn_object_add(GVariantBuilder *object, const char *key, GVariant *value);
void tarn_object_add_text(GVariantBuilder *object, const char *key, const char *text); /* or NULL */
void tarn_object_add_number(GVariantBuilder *object, const char *key, double number);
void tarn_list_add(GVariantBuilder *list, GVariant *value);

/* Returns a full reference. length may be -1. A byte order mark is skipped. */
GVariant *tarn_json_parse(const char *text, gssize length, GError **error);

/* On one line, with the shortest numbers that read back exactly. */
char *tarn_json_print(GVariant *value);

/* With a line for each member of the containers less than depth deep, and a final newline. */
char *tarn_json_print_lines(GVariant *value, int depth);
