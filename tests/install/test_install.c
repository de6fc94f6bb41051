/* Installs the build into a scratch folder, moves it, and uses it there. Likewise the pack. */
#include "tests/window/driver.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

static char *printed; /* by the last script, on either stream */

/* Runs lines of bash, which stop at the first that fails. */
G_GNUC_PRINTF(1, 2) static void shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *lines = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *script = g_strconcat("exec 2>&1; tree=\"$PWD/moved tree\"; "
                                          "build=${TARN_CLI%/app/*}; PATH=$tree/bin:$PATH\n",
                                          lines, NULL);
    g_autoptr(GError) error = NULL;
    int status = 0;
    g_clear_pointer(&printed, g_free);
    g_spawn_sync(NULL, (char *[]){"bash", "-euo", "pipefail", "-c", script, NULL}, NULL,
                 G_SPAWN_SEARCH_PATH, NULL, NULL, &printed, NULL, &status, &error);
    assert_no_error(error);
    if (status != 0)
        test_fail("%s\nended with %d:\n%s", lines, WEXITSTATUS(status), printed);
}

static void write_project(const char *path, const char *node)
{
    g_autofree char *json = g_strdup_printf(
        JSON({"tarn": 1, "world": {"size_m": [64, 64], "samples": [17, 17]}, "nodes": [%s]}), node);
    test_write_file(path, json);
}

static int install(void **state)
{
    if (g_file_test("moved tree", G_FILE_TEST_EXISTS))
        return 0;
    shell("meson install -C \"$build\" --no-rebuild --destdir \"$PWD/staged\"\n"
          "program=$(find staged -path '*/bin/tarn-cli')\n"
          "mv \"${program%%/bin/*}\" \"$tree\"\n"
          "test -z \"$(find staged -type f)\"");
    write_project("flat.tarn.json", JSON({"id": "it", "type": "constant", "params": {"value": 7}}));
    write_project("code.tarn.json",
                  JSON({"id": "it", "type": "kernel", "params": {"code": "7.0"}}));
    write_project("mesh.tarn.json", JSON({"id": "it", "type": "stamp", "params": {"objects": [
        {"id": "a", "asset": "roof.obj", "position": [32, 32, 0]}]}}));
    test_write_file("roof.obj", "v -99 7 99\nv 99 7 99\nv 0 7 -99\nf 1 2 3\n");
    return 0;
}

static void assert_gives_seven(const char *program, const char *project)
{
    shell("%s eval %s --trust -o out.f32 && od -An -f -j $((4 * 144)) -N 4 out.f32", program,
          project);
    assert_string_equal(g_strstrip(printed), "7");
}

static void every_module_loads(void **state)
{
    static const char *const endings[] = {"tif", "exr"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        shell("tarn-cli eval flat.tarn.json it -o flat.%s\n"
              "tarn-cli new back.tarn --force --from flat.%s",
              endings[i], endings[i]);
        assert_gives_seven("tarn-cli", "back.tarn dem");
    }
    assert_gives_seven("tarn-cli", "code.tarn.json it");
    assert_gives_seven("tarn-cli", "mesh.tarn.json it");
    shell("LD_DEBUG=files tarn-cli check code.tarn.json");
    test_assert_contains(printed, "moved tree/lib");
    assert_null(strstr(printed, "/modules/"));
}

static void the_samples_and_the_manual_are_whole(void **state)
{
    shell("for part in projects docs app/pictures README.md; do\n"
          "  diff -r -x meson.build -x scenes \"$TARN_SOURCE/$part\" \"$tree/share/tarn/$part\"\n"
          "done\n"
          "tarn-cli check \"$tree/share/tarn/projects/golf-course.tarn.json\"");
}

/* gettext goes by the locale's name, so any locale's data will do under it. */
static void it_is_translated(void **state)
{
    shell("mkdir locales; ln -s /usr/lib/locale/C.utf8 locales/de_DE.UTF-8\n"
          "LOCPATH=$PWD/locales LC_ALL=de_DE.UTF-8 tarn-cli --help");
    test_assert_contains(printed, "BEFEHL");
}

static void the_man_page_has_every_command_and_option(void **state)
{
    shell("cd \"$tree/share/man/man1\"; groff -man -ww -z tarn.1 tarn-cli.1");
    assert_string_equal(printed, "");
    shell("groff -man -Tutf8 -P-cbou \"$tree/share/man/man1/tarn-cli.1\"");
    g_autofree char *page = g_steal_pointer(&printed);
    shell("for command in $(tarn-cli --help | awk '/^  /{print $1}'); do\n"
          "  echo \"   $command\"\n"
          "  tarn-cli \"$command\" --help | sed -n '/--help/!s/^  \\(-., "
          "\\)\\?\\(--[a-z-]*\\).*/\\2/p'\n"
          "done");
    g_auto(GStrv) names = g_strsplit(g_strchomp(printed), "\n", -1);
    assert_true(g_strv_contains((const char *const *)names, "--shard"));
    for (char **name = names; *name; name++)
        test_assert_contains(page, *name);
}

static void the_shells_complete(void **state)
{
    static const char *const cases[][2] = {{"bu", "build"},
                                           {"build x --targ", "--target"},
                                           {"build x --target un", "unity unreal"},
                                           {"render x --look cl", "clay"},
                                           {"describe z", "zsh"},
                                           {"build x -o mov", "moved tree"},
                                           {"eval x y -o roo", "roof.obj"},
                                           {"dump mes", "mesh.tarn.json"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        shell(". \"$tree/share/bash-completion/completions/tarn-cli\"\n"
              "COMP_WORDS=(tarn-cli %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
              "set +e; _tarn_cli; printf '%%s\\n' \"${COMPREPLY[@]}\" | sort | paste -sd ' '",
              cases[i][0]);
        assert_string_equal(g_strchomp(printed), cases[i][1]);
        shell("fish --no-config -c 'source $argv[1]; complete -C \"tarn-cli %s\"' "
              "\"$tree/share/fish/vendor_completions.d/tarn-cli.fish\" | cut -f1 | sort | paste "
              "-sd ' '",
              cases[i][0]);
        test_assert_contains(printed, cases[i][1]);
    }
    shell("zsh -n \"$tree\"/share/zsh/*/_tarn-cli");
}

static void the_window_opens_its_manual(void **state)
{
    shell("tarn --version");
    assert_string_equal(printed, "tarn " TARN_VERSION "\n");
    shell("await() {\n"
          "  for _ in {1..600}; do\n"
          "    [[ $(xdotool getactivewindow getwindowname 2>&1) != $1 ]] || return 0\n"
          "    sleep 0.2\n"
          "  done\n"
          "  echo \"No window is called $1\"; false\n"
          "}\n"
          "tarn flat.tarn.json & trap \"kill $!\" EXIT\n"
          "await 'flat*'; xdotool key F1\n"
          "await '*Tarn help'; xdotool type 'command line'; xdotool key Return\n"
          "await 'Command line*'");
}

static void the_pack_runs_and_says_what_it_lacks(void **state)
{
    shell("libdir=$(cd \"$tree\"; find . -name libtarn-exr.so -printf '%%h')\n"
          "\"$TARN_SOURCE/scripts/pack\" \"$PWD/a pack\" \"$TARN_CLI\" \"${libdir%%/tarn}\" "
          "\"$build\"/core/*/modules/*.so\n"
          "mv 'a pack' pack; pack/bin/tarn-cli eval flat.tarn.json it -o packed.exr");
    test_assert_contains(printed, "TARN_PACK_ALL=1");
    assert_gives_seven("pack/bin/tarn-cli", "flat.tarn.json it");
    shell("! pack/bin/tarn-cli check code.tarn.json");
    test_assert_contains(printed, "TARN_PACK_ALL=1");
}

#define INSTALLED(function) cmocka_unit_test_setup(function, install)

int main(void)
{
    const struct CMUnitTest tests[] = {
        INSTALLED(every_module_loads),
        INSTALLED(the_samples_and_the_manual_are_whole),
        INSTALLED(it_is_translated),
        INSTALLED(the_man_page_has_every_command_and_option),
        INSTALLED(the_shells_complete),
        INSTALLED(the_window_opens_its_manual),
        INSTALLED(the_pack_runs_and_says_what_it_lacks),
    };
    return driver_run(tests, G_N_ELEMENTS(tests));
}
