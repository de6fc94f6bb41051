/* The user's settings and recent files, kept in their configuration folder. */
#pragma once

#include "app/window/session.h"

char *tarn_preference_text(const char *key); /* "" if it is not set */
int tarn_preference_number(const char *key);
void tarn_preference_set(const char *key, const char *value);
void tarn_preference_set_number(const char *key, int number);

GStrv tarn_recent_files(void);
void tarn_recent_add(const char *path);

void tarn_preferences_show(TarnSession *session, GtkWindow *parent);
