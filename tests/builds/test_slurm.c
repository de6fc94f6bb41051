/* A build on a real Slurm of one node, whose daemons this suite starts and stops. They need no
 * credentials, so they listen only on the loopback; where that cannot be had, the suite skips. */
#include "tests/builds/farm.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

enum { SHARDS = 3 };

static GSubprocess *daemons[2];

#define WAIT_FOR(condition)                                                                        \
    for (int tries = 0; !(condition); tries++, g_usleep(50000))                                    \
        if (tries == 2400)                                                                         \
    test_fail("gave up waiting for %s", #condition)

/* Slurm can be told to listen only on the address of the host's name, and on no other one. */
static GInetAddress *loopback_of_host(void)
{
    g_autoptr(GResolver) resolver = g_resolver_get_default();
    g_autolist(GInetAddress) found = g_resolver_lookup_by_name_with_flags(
        resolver, g_get_host_name(), G_RESOLVER_NAME_LOOKUP_FLAGS_IPV4_ONLY, NULL, NULL);
    return found && !found->next && g_inet_address_get_is_loopback(found->data)
               ? g_object_ref(found->data)
               : NULL;
}

static void find_free_ports(GInetAddress *host, int ports[2])
{
    g_autoptr(GSocketListener) listener = g_socket_listener_new();
    for (int i = 0; i < 2; i++) {
        g_autoptr(GSocketAddress) any = g_inet_socket_address_new(host, 0);
        g_autoptr(GSocketAddress) bound = NULL;
        assert_true(g_socket_listener_add_address(listener, any, G_SOCKET_TYPE_STREAM,
                                                  G_SOCKET_PROTOCOL_TCP, NULL, &bound, NULL));
        ports[i] = g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound));
    }
    g_socket_listener_close(listener);
}

static void configure(GInetAddress *host)
{
    int ports[2];
    find_free_ports(host, ports);
    g_autofree char *address = g_inet_address_to_string(host);
    g_autofree char *here = g_get_current_dir();
    g_autofree char *name = g_strndup(g_get_host_name(), strcspn(g_get_host_name(), "."));
    g_autofree char *text = g_strdup_printf(
        "ClusterName=tarn\nSlurmctldHost=%s(%s)\nSlurmctldPort=%d\nSlurmdPort=%d\n"
        "CommunicationParameters=NoCtldInAddrAny,NoInAddrAny\n"
        "AuthType=auth/none\nCredType=cred/none\nProctrackType=proctrack/linuxproc\n"
        "TaskPlugin=task/none\nMpiDefault=none\nMailProg=/bin/true\nSlurmUser=%s\nSlurmdUser=%s\n"
        "StateSaveLocation=%s/state\nSlurmdSpoolDir=%s/spool\nSlurmctldPidFile=%s/slurmctld.pid\n"
        "SlurmdPidFile=%s/slurmd.pid\nSlurmctldLogFile=%s/slurmctld.log\nSlurmdLogFile=%s/"
        "slurmd.log\n"
        "SelectType=select/"
        "cons_tres\nSelectTypeParameters=CR_CPU\nSlurmdParameters=config_overrides\n"
        "SchedulerParameters=batch_sched_delay=0,sched_interval=1\nReturnToService=2\n"
        "NodeName=node NodeHostname=%s NodeAddr=%s CPUs=%d\nPartitionName=all Nodes=node "
        "Default=YES\n",
        name, address, ports[0], ports[1], g_get_user_name(), g_get_user_name(), here, here, here,
        here, here, here, name, address, SHARDS);
    test_write_file("slurm.conf", text);
    g_mkdir("state", 0700);
    g_mkdir("spool", 0700);
    g_autofree char *path = g_build_filename(here, "slurm.conf", NULL);
    g_setenv("SLURM_CONF", path, TRUE);
}

static void start_slurm(void)
{
    g_autofree char *path = g_strconcat(g_getenv("PATH"), ":/usr/sbin", NULL);
    g_setenv("PATH", path, TRUE);
    static const char *const programs[] = {"slurmctld", "slurmd", "sbatch"};
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_autofree char *found = g_find_program_in_path(programs[i]);
        if (!found)
            skip();
    }
    g_autoptr(GInetAddress) host = loopback_of_host();
    if (!host)
        skip();
    configure(host);
    GSubprocessFlags quiet = G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE;
    daemons[0] = test_start("slurmctld -D", quiet);
    daemons[1] = test_start("slurmd -D -N node", quiet);
    WAIT_FOR(g_str_has_prefix(test_run(-1, "sinfo --noheader --format=%%T"), "idle"));
}

static int stop_slurm(void **state)
{
    if (daemons[1])
        test_run(-1, "scancel --partition=all");
    for (int i = 2; i-- > 0;)
        if (daemons[i]) {
            g_subprocess_send_signal(daemons[i], SIGTERM);
            g_subprocess_wait(daemons[i], NULL, NULL);
            g_clear_object(&daemons[i]);
        }
    return 0;
}

/* The process of one of the array's jobs, once it has become tarn-cli; else 0. */
static pid_t find_worker(long array, int shard)
{
    long job =
        strtol(test_run(0, "squeue --noheader --array --format=%%A --jobs=%ld_%d", array, shard),
               NULL, 10);
    g_auto(GStrv) lines = g_strsplit(test_run(-1, "scontrol listpids %ld", job), "\n", -1);
    for (char **line = lines; *line; line++) {
        long pid = strtol(*line, NULL, 10);
        g_autofree char *path = g_strdup_printf("/proc/%ld/comm", pid);
        g_autofree char *name = NULL;
        if (pid > 0 && g_file_get_contents(path, &name, NULL, NULL) &&
            g_str_has_prefix(name, "tarn-cli"))
            return (pid_t)pid;
    }
    return 0;
}

static bool scratch_has(const char *part)
{
    g_autoptr(GDir) entries = g_dir_open("farm's out/.tarn-scratch", 0, NULL);
    const char *name = g_dir_read_name(entries);
    while (name && !strstr(name, part))
        name = g_dir_read_name(entries);
    return name != NULL;
}

/* The shards wait for the build's lock until the victim is known. It dies after its first block,
 * which starts at row 128. */
static void kill_shard_at_work(long array)
{
    int lock = open("farm's out/.tarn-scratch/.lock", O_RDWR | O_CLOEXEC);
    assert_int_equal(flock(lock, LOCK_EX), 0);
    test_run(0, "scontrol release %ld", array);
    WAIT_FOR(g_file_test("farm's out/.tarn-farm/shard-1.log", G_FILE_TEST_EXISTS));
    pid_t victim = 0;
    WAIT_FOR((victim = find_worker(array, 1)));
    close(lock);
    for (int tries = 0; tries < 100000 && !scratch_has(".0_128_"); tries++)
        g_usleep(1000);
    assert_true(victim > 0 && kill(victim, SIGKILL) == 0);
}

static void test_a_killed_shard_is_run_again(void **state)
{
    static const char settings[] = "--target unity --size 385 --tiles 3x3 --set land.seed=5";
    start_slurm();
    write_farm_project("p.tarn.json");
    const char *jobs = test_run(
        0, "tarn-cli submit p.tarn.json -o \"farm's out\" --shards %d %s --tile 16 --sbatch=--hold",
        SHARDS, settings);
    long prepare = strtol(strstr(jobs, "prepare ") + strlen("prepare "), NULL, 10);
    long array = strtol(strstr(jobs, "shards ") + strlen("shards "), NULL, 10);
    test_run(0, "scontrol release %ld", prepare);
    WAIT_FOR(!*test_run(0, "squeue --noheader --name=tarn-prepare"));
    assert_true(count_entries("farm's out/.tarn-scratch/.cache") > 0);

    kill_shard_at_work(array);
    WAIT_FOR(!*test_run(0, "squeue --noheader"));
    assert_int_equal(count_shown("farm's out"), 0);

    test_run(0, "sbatch --array=1 \"farm's out/.tarn-farm/shard.sh\"");
    WAIT_FOR(!*test_run(0, "squeue --noheader"));
    test_run(0, "tarn-cli build p.tarn.json -o whole %s", settings);
    assert_same_build("farm's out", "whole");
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(test_a_killed_shard_is_run_again, stop_slurm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
