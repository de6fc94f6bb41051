#include "core/base/program.h"

/* The link opens the file that is running, even after another has taken its name. */
static TarnKey digest_program(void)
{
    TarnKey key = tarn_key_add_text((TarnKey){0}, TARN_VERSION);
    g_autoptr(GMappedFile) file = g_mapped_file_new("/proc/self/exe", FALSE, NULL);
    return file
               ? tarn_key_add(key, g_mapped_file_get_contents(file), g_mapped_file_get_length(file))
               : key;
}

TarnKey tarn_key_add_program(TarnKey key)
{
    static TarnKey program;
    static GMutex lock;
    g_mutex_lock(&lock);
    if (!program.low && !program.high)
        program = digest_program();
    g_mutex_unlock(&lock);
    return tarn_key_add(key, &program, sizeof program);
}
