/* A tool is offered keys one by one, so it looks its commands up itself. */
#pragma once

#include "app/window/commands.h"

const TarnCommand *tarn_commands_find(const TarnCommand *commands, guint key,
                                      GdkModifierType modifiers); /* or NULL */

extern const TarnCommand *const tarn_object_commands;
