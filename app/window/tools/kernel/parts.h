/* The parts of the tool for kernel nodes. */
#pragma once

#include "app/window/session.h"

/* code_view.c: text with line numbers and some colour. */
GtkWidget *code_view_new(const char *code);
char *code_view_text(GtkWidget *view);
void code_view_mark_line(GtkWidget *view, int line); /* as faulty; 0 marks none */

/* consent.c: from now on, asks once about each code that arrives and is not trusted. */
void consent_watch(TarnSession *session);
void consent_give(TarnSession *session, const char *code);
