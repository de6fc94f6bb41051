/* Has the kernel refuse things to this thread, and to the threads and processes that it starts, for
 * good. It is inline because modules cannot call into the program. False if there is no seccomp. */
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#define CONFINE_LOAD(member)                                                                       \
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define CONFINE_REFUSE BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES)
#define CONFINE_ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define CONFINE_CALL(call) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (call), 0, 1), CONFINE_REFUSE
#define CONFINE_WRITING(call, flags)                                                               \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (call), 0, 4), CONFINE_LOAD(args[flags]),                  \
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_WRONLY | O_RDWR | O_CREAT | O_TRUNC, 0, 1),         \
        CONFINE_REFUSE, CONFINE_ALLOW

static inline bool confine_by(struct sock_filter *filter, unsigned short count)
{
    struct sock_fprog program = {count, filter};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

static inline bool tarn_forbid_sockets(void)
{
    struct sock_filter filter[] = {CONFINE_LOAD(nr), CONFINE_CALL(SYS_socket), CONFINE_ALLOW};
    return confine_by(filter, G_N_ELEMENTS(filter));
}

/* No sockets, no programs, and no change to any file but those that are open already. */
static inline bool tarn_confine_to_reading(void)
{
    /* clang-format off */
    struct sock_filter filter[] = {
        CONFINE_LOAD(nr),
        CONFINE_CALL(SYS_execve), CONFINE_CALL(SYS_execveat), CONFINE_CALL(SYS_truncate),
        CONFINE_CALL(SYS_mkdirat), CONFINE_CALL(SYS_unlinkat), CONFINE_CALL(SYS_renameat2),
        CONFINE_CALL(SYS_linkat), CONFINE_CALL(SYS_symlinkat), CONFINE_WRITING(SYS_openat, 2),
#ifdef SYS_renameat
        CONFINE_CALL(SYS_renameat),
#endif
#ifdef SYS_open /* and the others that newer processors never had */
        CONFINE_CALL(SYS_mkdir), CONFINE_CALL(SYS_rmdir), CONFINE_CALL(SYS_unlink),
        CONFINE_CALL(SYS_rename), CONFINE_CALL(SYS_link), CONFINE_CALL(SYS_symlink),
        CONFINE_CALL(SYS_creat), CONFINE_WRITING(SYS_open, 1),
#endif
        CONFINE_ALLOW};
    /* clang-format on */
    return tarn_forbid_sockets() && confine_by(filter, G_N_ELEMENTS(filter));
}
