/* Run by the build: writes each node type's parameter block as FOLDER/params/KEY.glsl.
 * A file that would not change is left alone, so that its kernels are not compiled again. */
#include "nodes/nodes.h"

#include <string.h>

static bool write_if_changed(const char *path, const char *text, GError **error)
{
    g_autofree char *old = NULL;
    g_file_get_contents(path, &old, NULL, NULL);
    return g_strcmp0(old, text) == 0 || g_file_set_contents(path, text, -1, error);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        g_printerr("Usage: %s FOLDER STAMP\n", argv[0]);
        return 2;
    }
    tarn_nodes_register();
    g_autofree char *folder = g_build_filename(argv[1], "params", NULL);
    g_mkdir_with_parents(folder, 0777);
    g_autoptr(GString) all = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    GPtrArray *types = tarn_registry_every_version();
    for (guint i = 0; i < types->len && !error; i++) {
        const TarnNodeType *type = types->pdata[i];
        g_autofree char *glsl = tarn_type_glsl(type);
        g_autofree char *path =
            type->version > 1 ? g_strdup_printf("%s/%s_%d.glsl", folder, type->key, type->version)
                              : g_strdup_printf("%s/%s.glsl", folder, type->key);
        write_if_changed(path, glsl, &error);
        g_string_append(all, glsl);
    }
    if (error || !write_if_changed(argv[2], all->str, &error)) {
        g_printerr("%s\n", error->message);
        return 1;
    }
    return 0;
}
