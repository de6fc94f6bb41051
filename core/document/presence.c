/* A presence is a shared lock on one byte of an empty file, at an offset made from the project's
 * path. So nothing is written, and nothing is left to clear away. */
#include "core/document/presence.h"

#include "core/base/key.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

struct TarnPresence {
    int descriptor; /* or -1 */
    off_t offset;
};

static struct flock lock_of(const TarnPresence *presence, short type)
{
    return (struct flock){
        .l_type = type, .l_whence = SEEK_SET, .l_start = presence->offset, .l_len = 1};
}

TarnPresence *tarn_presence_new(const char *project_path)
{
    g_autofree char *folder = g_build_filename(g_get_user_state_dir(), "tarn", NULL);
    g_autofree char *path = g_build_filename(folder, "open.lock", NULL);
    g_mkdir_with_parents(folder, 0700);
    char *real = realpath(project_path, NULL);
    TarnKey key = tarn_key_add_text((TarnKey){0}, real ? real : project_path);
    free(real);
    TarnPresence *presence = g_new(TarnPresence, 1);
    *presence = (TarnPresence){open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600),
                               (off_t)(key.low >> (66 - 8 * sizeof(off_t)))};
    struct flock lock = lock_of(presence, F_RDLCK);
    if (presence->descriptor >= 0)
        fcntl(presence->descriptor, F_OFD_SETLK, &lock);
    return presence;
}

void tarn_presence_free(TarnPresence *presence)
{
    if (presence->descriptor >= 0)
        close(presence->descriptor);
    g_free(presence);
}

bool tarn_presence_has_company(const TarnPresence *presence)
{
    struct flock lock = lock_of(presence, F_WRLCK);
    return presence->descriptor >= 0 && fcntl(presence->descriptor, F_OFD_GETLK, &lock) == 0 &&
           lock.l_type != F_UNLCK;
}
