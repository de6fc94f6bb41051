/* The options that describe a build, which the commands build and submit both take. */
#pragma once

#include "app/cli/cli.h"

extern char *cli_build_folder;

gboolean cli_on_build_option(const char *option, const char *value, void *data, GError **error);

/* clang-format off */
#define BUILD_OPTION(name, help, value) \
    {name, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, (void *)cli_on_build_option, help, value}
#define BUILD_FLAG(name, help) \
    {name, 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, (void *)cli_on_build_option, help}

#define CLI_BUILD_OPTIONS \
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &cli_build_folder, N_("The folder to write into"), "DIR"}, \
    BUILD_OPTION("profile", N_("Start from a build profile of the project"), "NAME"), \
    BUILD_OPTION("target", N_("generic, unreal, unity, terrain3d, hterrain or gltf"), "TARGET"), \
    BUILD_OPTION("size", N_("Samples along the longer side, or both sides"), "N|WxH"), \
    BUILD_OPTION("tiles", N_("Split the files into columns and rows"), "CxR"), \
    BUILD_FLAG("butted", N_("Generic tiles share no edges")), \
    BUILD_OPTION("region", N_("Build only the rectangle between two corners, in metres"), "X,Y,X,Y"), \
    BUILD_OPTION("backdrop", N_("Stitch a mesh of this size round the region"), "N"), \
    BUILD_OPTION("backdrop-error-m", N_("How far the backdrop may stray"), "M"), \
    BUILD_OPTION("heights", N_("png, raw, exr or tiff"), "FORMAT"), \
    BUILD_OPTION("range", N_("What 0 and 65535 stand for; or fit, or keep"), "LOW,HIGH"), \
    BUILD_OPTION("headroom", N_("The share of the relief that a kept range adds"), "SHARE"), \
    BUILD_FLAG("clip", N_("Flatten heights beyond the range, and go on")), \
    BUILD_OPTION("weights", N_("Materials as separate, splat or control"), "FORMAT"), \
    BUILD_OPTION("most-materials", N_("How many materials may meet at a sample"), "N"), \
    BUILD_FLAG("surfaces", N_("Also write a map of surface types, for physics")), \
    BUILD_OPTION("normals", N_("A normal map: usual, green_up or green_down"), "KIND"), \
    BUILD_OPTION("normals-size", N_("The normal map's own size"), "N"), \
    BUILD_OPTION("mesh", N_("The terrain as a mesh too: glb or obj"), "FORMAT"), \
    BUILD_OPTION("error-m", N_("How far the mesh may stray"), "M"), \
    BUILD_OPTION("lods", N_("Levels of detail, each with twice the error"), "N"), \
    BUILD_OPTION("collision-m", N_("A collision mesh with this error"), "M"), \
    BUILD_OPTION("variations", N_("Build this many seed variations"), "N"), \
    BUILD_OPTION("cache", N_("Keep the global stages in this folder"), "DIR"), \
    BUILD_OPTION("tile", N_("Evaluate in tiles of this many samples a side"), "N")
/* clang-format on */

/* Those that were given, but for the folder, as --NAME=VALUE or --NAME. Borrowed. */
const GPtrArray *cli_build_words(void);

typedef struct {
    TarnGraph *graph;
    TarnNode *profile; /* sealed */
    char *folder;      /* or NULL */
} CliBuild;

/* Reads the project, and refuses settings that will not do. It needs no device. */
CliBuild *cli_build_read(const char *project, bool needs_folder, GError **error);
void cli_build_free(CliBuild *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CliBuild, cli_build_free)
