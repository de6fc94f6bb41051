/* Starting the process that reads a mesh file, and making a mesh of its records. */
#include "core/base/confine.h"
#include "core/io/module.h"
#include "core/mesh/modules/assimp_module.h"

#include <gmodule.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_SECONDS = 600, MOST_GIB = 8 };

typedef struct {
    FILE *stream;
    const TarnMeshSink *sink;
    GHashTable *embedded; /* GBytes by name, and by * and their number */
    guint embedded_count;
    GHashTable *textures; /* TarnTexture by name */
} Reading;

static void free_texture(void *data)
{
    TarnTexture *texture = data;
    g_clear_pointer(&texture->file, g_bytes_unref);
    g_clear_pointer(&texture->rgba, g_bytes_unref);
    g_free(texture);
}

/* Files name textures by URI, by Windows path, or by where they lay on the artist's machine. */
static GBytes *find_picture(const Reading *self, const char *name)
{
    GBytes *found = g_hash_table_lookup(self->embedded, name);
    if (found)
        return g_bytes_ref(found);
    g_autofree char *path = g_strdelimit(g_strdup(name), "\\", '/');
    g_autofree char *unescaped = g_uri_unescape_string(path, NULL);
    g_autofree char *bare = g_path_get_basename(path);
    const char *guesses[] = {path, unescaped, bare};
    for (size_t i = 0; !found && i < G_N_ELEMENTS(guesses); i++)
        found = guesses[i] ? self->sink->read_beside(self->sink->data, guesses[i]) : NULL;
    return found;
}

static TarnTexture find_texture(Reading *self, const char *name)
{
    TarnTexture *texture = g_hash_table_lookup(self->textures, name);
    if (texture || !*name)
        return texture ? *texture : (TarnTexture){0};
    texture = g_new0(TarnTexture, 1);
    g_hash_table_insert(self->textures, g_strdup(name), texture);
    g_autoptr(GBytes) file = find_picture(self, name);
    if (file)
        picture_decode(file, texture);
    if (!texture->file)
        g_ptr_array_add(self->sink->lost_textures, g_utf8_make_valid(name, -1));
    return *texture;
}

static bool take_picture(Reading *self, const Record *record)
{
    guint number = self->embedded_count++;
    if (!record->count)
        return true;
    g_autofree void *data = g_try_malloc(record->count);
    if (!data || fread(data, record->count, 1, self->stream) != 1)
        return false;
    GBytes *bytes = g_bytes_new_take(g_steal_pointer(&data), record->count);
    g_hash_table_insert(self->embedded, g_strdup_printf("*%u", number), bytes);
    if (!g_hash_table_contains(self->embedded, record->name))
        g_hash_table_insert(self->embedded, g_strdup(record->name), g_bytes_ref(bytes));
    return true;
}

static bool take_piece(Reading *self, const Record *record)
{
    TarnMesh *mesh = self->sink->mesh;
    guint first = mesh->vertices->len;
    if ((size_t)first + record->count > MOST_VERTICES)
        return false;
    TarnTexture texture = find_texture(self, record->name);
    texture.cut_out &= !record->opaque;
    self->sink->use(mesh, &texture, record->two_sided || texture.cut_out);
    g_array_set_size(mesh->vertices, first + record->count);
    if (record->count && fread(tarn_mesh_vertex(mesh, first), sizeof(TarnVertex), record->count,
                               self->stream) != record->count)
        return false;
    for (uint32_t i = 0, corners[3]; i < record->triangles; i++) {
        if (fread(corners, sizeof corners, 1, self->stream) != 1 ||
            MAX(corners[0], MAX(corners[1], corners[2])) >= record->count)
            return false;
        self->sink->add_triangle(mesh, first + corners[0], first + corners[1], first + corners[2]);
    }
    return true;
}

static bool take_records(FILE *stream, const TarnMeshSink *sink, GError **error)
{
    g_autoptr(GHashTable) embedded =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    g_autoptr(GHashTable) textures =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_texture);
    Reading self = {stream, sink, embedded, .textures = textures};
    for (Record record; fread(&record, sizeof record, 1, stream) == 1;) {
        record.name[NAME_BYTES - 1] = '\0';
        if (record.kind == RECORD_END)
            return true;
        if (record.kind == RECORD_FAULT)
            return tarn_codec_fail(error, record.name);
        if (record.kind == RECORD_TOO_LARGE)
            return tarn_codec_fail(error, _("it has too many vertices or levels. Simplify it"));
        if (!(record.kind == RECORD_PICTURE ? take_picture : take_piece)(&self, &record))
            break;
    }
    return tarn_codec_fail(error, _("it is damaged or too large, and Assimp broke down over it. "
                                    "Export it again"));
}

/* The child starts with all of this process's memory, and may take so much more. */
static struct rlimit memory_limit(void)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    g_autofree char *sizes = NULL;
    if (getrlimit(RLIMIT_AS, &limit) == 0 &&
        g_file_get_contents("/proc/self/statm", &sizes, NULL, NULL)) {
        rlim_t bytes = g_ascii_strtoull(sizes, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
        limit.rlim_cur = MIN(limit.rlim_cur, bytes + ((rlim_t)MOST_GIB << 30));
    }
    return limit;
}

G_GNUC_NORETURN static void be_the_child(const char *path, FILE *stream, struct rlimit memory)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM, SIGINT, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
        signal(fatal[i], SIG_DFL);
    int nowhere = open("/dev/null", O_RDWR);
    for (int standard = 0; standard < 3; standard++)
        if (standard != fileno(stream))
            dup2(nowhere, standard);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0);
    setrlimit(RLIMIT_AS, &memory);
    alarm(MOST_SECONDS);
    tarn_confine_to_reading();
    scene_write(path, stream);
    fflush(stream);
    _exit(0);
}

static bool read_mesh(const char *path, const TarnMeshSink *sink, GError **error)
{
    int descriptor = memfd_create("tarn-mesh", MFD_CLOEXEC);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    if (!stream)
        return tarn_codec_fail(error, g_strerror(errno));
    struct rlimit memory = memory_limit();
    pid_t child = fork();
    if (child == 0)
        be_the_child(path, stream, memory);
    bool read = child > 0 || tarn_codec_fail(error, g_strerror(errno));
    while (read && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    rewind(stream);
    read = read && take_records(stream, sink, error);
    fclose(stream);
    return read;
}

G_MODULE_EXPORT const TarnMeshReader tarn_mesh_reader = {read_mesh};
