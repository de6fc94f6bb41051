#include "app/window/tools/objects/keys.h"

static bool has_key(const TarnCommand *command, guint key, GdkModifierType modifiers)
{
    g_auto(GStrv) each = g_strsplit(command->keys, "|", -1);
    for (char **text = each; *text; text++) {
        guint own = 0;
        GdkModifierType own_modifiers = 0;
        gtk_accelerator_parse(*text, &own, &own_modifiers);
        if (own == gdk_keyval_to_lower(key) && own_modifiers == modifiers)
            return true;
    }
    return false;
}

const TarnCommand *tarn_commands_find(const TarnCommand *commands, guint key,
                                      GdkModifierType modifiers)
{
    while (commands->label && !has_key(commands, key, modifiers))
        commands++;
    return commands->label ? commands : NULL;
}
