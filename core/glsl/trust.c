#include "core/glsl/trust.h"

#include <stdio.h>

static GMutex lock;
static GHashTable *digests;
static bool all_trusted;

static char *list_path(void)
{
    return g_build_filename(g_get_user_state_dir(), "tarn", "trusted-code", NULL);
}

/* Not a TarnKey: other code with the same one could be made on purpose. */
static char *digest_of(const char *code)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, code, -1);
}

static GHashTable *known_digests(void)
{
    if (digests)
        return digests;
    digests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *path = list_path();
    g_autofree char *text = NULL;
    g_auto(GStrv) lines =
        g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n", -1);
    for (char **line = lines; *line; line++)
        g_hash_table_add(digests, g_strdup(*line));
    return digests;
}

bool tarn_code_is_trusted(const char *code)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autofree char *digest = digest_of(code);
    return all_trusted || g_hash_table_contains(known_digests(), digest);
}

void tarn_trust_code(const char *code)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autofree char *digest = digest_of(code);
    if (!g_hash_table_add(known_digests(), g_strdup(digest)))
        return;
    g_autofree char *path = list_path();
    g_autofree char *folder = g_path_get_dirname(path);
    FILE *list = g_mkdir_with_parents(folder, 0700) == 0 ? fopen(path, "ae") : NULL;
    if (list) {
        fprintf(list, "%s\n", digest);
        fclose(list);
    }
}

void tarn_trust_all_code(void)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    all_trusted = true;
}

bool tarn_all_code_is_trusted(void)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return all_trusted;
}
