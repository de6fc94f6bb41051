/* The German catalogue, and that a German locale changes the words and nothing else. */
#include "tests/support/files.h"
#include "tests/support/programs.h"

#include <string.h>

#define GERMAN "de_DE.UTF-8"
#define ENGLISH "C.UTF-8"

/* Every parser of ours, and the GLSL that we write, meets a fraction here. */
static const char project[] =
    "{\"tarn\": 1, \"world\": {\"size_m\": [400.5, 400.5], \"samples\": [33, 33]}, \"nodes\": ["
    "{\"id\": \"slope\", \"type\": \"kernel\", \"params\": {\"code\": "
    "\"#param float rise = 0.125 from 0.01 to 0.5\\nposition.x * rise + 1.5\"}},"
    "{\"id\": \"height\", \"type\": \"output\", \"inputs\": {\"in\": \"slope\"}},"
    "{\"id\": \"drawing\", \"type\": \"import_vector\", \"params\": {\"path\": \"../line.svg\"}},"
    "{\"id\": \"lines\", \"type\": \"output\", \"inputs\": {\"in\": \"drawing.paths\"},"
    " \"params\": {\"role\": \"shapes\"}},"
    "{\"id\": \"map\", \"type\": \"import_vector\", \"inputs\": {\"terrain\": \"slope\"},"
    " \"params\": {\"path\": \"../point.geojson\", \"placement\": \"metres\"}},"
    "{\"id\": \"marks\", \"type\": \"output\", \"inputs\": {\"in\": \"map.points\"},"
    " \"params\": {\"role\": \"shapes\"}}]}";

static const char svg[] =
    "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100.5 100.5'><path fill='none' "
    "stroke='black' stroke-width='1.5' transform='scale(0.75)' d='M10.5,20.25 L80.5,60.75'/></svg>";

static const char geojson[] =
    "{\"type\": \"FeatureCollection\", \"features\": [{\"type\": \"Feature\", \"properties\": "
    "{\"girth\": 0.75}, \"geometry\": {\"type\": \"Point\", \"coordinates\": [100.25, 200.5]}}]}";

/* Each locale works in a folder of its name. */
static char *cli(const char *locale, int expected, const char *arguments)
{
    return g_strdup(
        test_run(expected, "env -C %s LC_ALL=%s tarn-cli %s", locale, locale, arguments));
}

static int set_up(void **state)
{
    g_autofree char *locales = g_canonicalize_filename("locales", NULL);
    g_mkdir(locales, 0700);
    test_run(0, "localedef -i de_DE -f UTF-8 locales/" GERMAN);
    g_setenv("LOCPATH", locales, TRUE);
    test_write_file("line.svg", svg);
    test_write_file("point.geojson", geojson);
    g_mkdir(GERMAN, 0700);
    g_mkdir(ENGLISH, 0700);
    test_write_file(GERMAN "/project.tarn.json", project);
    test_write_file(ENGLISH "/project.tarn.json", project);
    return 0;
}

static void the_catalogue_is_sound_and_complete(void **state)
{
    g_autofree char *source = g_shell_quote(g_getenv("TARN_SOURCE"));
    test_run(0, "env -C %s msgfmt --check -o /dev/null po/de.po", source);
    test_run(0, "env -C %s msgcmp --no-fuzzy-matching po/de.po po/tarn.pot", source);
}

static void the_command_line_speaks_german(void **state)
{
    g_autofree char *help = cli(GERMAN, 0, "build --help");
    test_assert_contains(help, "Alle Ausgaben und manifest.json schreiben");
    test_assert_contains(help, "Der Zielordner");
    g_autofree char *types = cli(GERMAN, 0, "nodes");
    test_assert_contains(types, "Fraktales Rauschen");
    g_autofree char *refusal = cli(GERMAN, 1, "check absent.tarn");
    test_assert_contains(refusal, "kann nicht gelesen werden");
    test_assert_contains(refusal, "Prüfen Sie den Pfad.");
}

static void numbers_keep_their_point(void **state)
{
    assert_string_equal(test_run(0, "env LC_ALL=" GERMAN " locale decimal_point"), ",\n");
    g_autofree char *refusal =
        cli(GERMAN, 1, "eval project.tarn.json slope -o no.f32 --trust --set slope.rise=0.75");
    test_assert_contains(refusal, "eine Zahl von 0.01 bis 0.5");
}

static void assert_prints_the_same(const char *arguments)
{
    g_autofree char *english = cli(ENGLISH, 0, arguments);
    g_autofree char *german = cli(GERMAN, 0, arguments);
    assert_true(strlen(english) > 100);
    assert_true(g_str_equal(english, german));
}

static void what_programs_read_stays_english(void **state)
{
    g_free(cli(ENGLISH, 0, "load project.tarn.json -o stored.tarn"));
    g_free(cli(GERMAN, 0, "load project.tarn.json -o stored.tarn"));
    assert_prints_the_same("dump stored.tarn");
    assert_prints_the_same("nodes --json");
}

static void builds_are_the_same_but_for_their_note(void **state)
{
    static const char build[] = "build project.tarn.json -o out --trust --set slope.rise=0.25 "
                                "--range=-0.5,200.5 --mesh obj --error-m 0.25";
    g_free(cli(ENGLISH, 0, build));
    g_free(cli(GERMAN, 0, build));
    assert_int_equal(count_entries(GERMAN "/out"), count_entries(ENGLISH "/out"));
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GDir) entries = g_dir_open(ENGLISH "/out", 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));) {
        /* The ledger holds the files' times. */
        if (g_str_equal(name, "how-to-import.txt") || g_str_equal(name, ".tarn-ledger"))
            continue;
        g_autofree char *english = g_build_filename(ENGLISH, "out", name, NULL);
        g_autofree char *german = g_build_filename(GERMAN, "out", name, NULL);
        g_autoptr(GBytes) expected = contents_of(english);
        assert_holds(german, expected);
        g_string_append_printf(names, "%s ", name);
    }
    static const char *const kinds[] = {"manifest.json ", ".png ", ".obj ", ".csv ", ".geojson "};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        test_assert_contains(names->str, kinds[i]);

    g_autofree char *marks = text_of(GERMAN "/out/marks.geojson");
    test_assert_contains(marks, "100.25");
    g_autofree char *note = text_of(GERMAN "/out/how-to-import.txt");
    test_assert_contains(note, "33 × 33 Rasterpunkte auf 400.5 × 400.5 m.");
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_catalogue_is_sound_and_complete),
        cmocka_unit_test(the_command_line_speaks_german),
        cmocka_unit_test(numbers_keep_their_point),
        cmocka_unit_test(what_programs_read_stays_english),
        cmocka_unit_test(builds_are_the_same_but_for_their_note),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
