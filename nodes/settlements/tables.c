#include "nodes/settlements/tables.h"

#include "nodes/node.h"
#include "nodes/settlements/network.h"

const TarnChoice town_presets[] = {{"village", N_("Village")}, {"town", N_("Town")},
                                   {"city", N_("City")},       {"hill_town", N_("Hill town")},
                                   {"harbour", N_("Harbour")}, {0}};

const TarnChoice tarn_town_patterns[] = {{"usual", N_("As usual")},
                                         {"organic", N_("Organic")},
                                         {"radial", N_("Radial")},
                                         {"grid", N_("Grid")},
                                         {"contour", N_("Along the contours")},
                                         {"quarters", N_("Old core, planned quarters")},
                                         {0}};

const TarnChoice town_measures[] = {{"centre", N_("To centre")},
                                    {"edge", N_("Inside edge")},
                                    {"water", N_("To water")},
                                    {"railway", N_("To railway")},
                                    {"street", N_("To street")},
                                    {"junction", N_("To junction")},
                                    {"square", N_("To square")},
                                    {"slope", N_("Slope")},
                                    {"height", N_("Height")},
                                    {"prominence", N_("Prominence")},
                                    {"sun", N_("Sun")},
                                    {"density", N_("Density")},
                                    {"district", N_("In district")},
                                    {"fronts", N_("On street")},
                                    {"corner", N_("On a corner")},
                                    {"frontage", N_("Frontage")},
                                    {"block_size", N_("Block size")},
                                    {"mask", N_("Rule mask")},
                                    {"nearest", N_("To nearest")},
                                    {"count", N_("Count")},
                                    {0}};

#define SIZE(usual) .unit = "m", .initial = (usual), .range = {2, 300}, .slider = {2, 60}
#define MARGIN(usual) .unit = "m", .initial = (usual), .range = {0, 200}, .slider = {0, 50}
#define COUNT TARN_PARAM_INTEGER, .range = {0, 1e6}, .slider = {0, 50}

const TarnParam town_kind_columns[] = {
    {"tags", N_("Tags"), N_("Words by which rules speak of several kinds at once."),
     TARN_PARAM_TEXT},
    {"presets", N_("Presets"),
     N_("The presets that have it, such as “town city”. Empty means all."), TARN_PARAM_TEXT},
    {"width_m", N_("Width"), N_("Of the footprint, along the street."), SIZE(9)},
    {"depth_m", N_("Depth"), N_("Of the footprint, away from the street."), SIZE(8)},
    {"height_m", N_("Height"), N_("To its highest point."), SIZE(8)},
    {"variation", N_("Variation"),
     N_("The share by which each may be larger or smaller. At 0 it is not squeezed to fit, "
        "either."),
     .initial = 0.15, .range = {0, 0.5}},
    {"priority", N_("Priority"),
     N_("Above 0 it is a landmark, which takes the best sites, the highest priority first."),
     COUNT},
    {"ratio", N_("Ratio"), N_("How often it is drawn for an ordinary lot, against the others."),
     .initial = 1, .range = {0, 1e6}, .slider = {0, 20}},
    {"least", N_("Least"), N_("With fewer, a warning says what stopped it."), COUNT},
    {"most", N_("Most"), N_("The greatest count. 0 means no limit."), COUNT},
    {"placing", N_("Stands"), N_("Apart, wall to wall with its neighbours, or on a square."),
     CHOICES({"detached", N_("Detached")}, {"row", N_("In a row")}, {"square", N_("On a square")})},
    {"setback_m", N_("Setback"), N_("From the street's edge to its front."), MARGIN(3)},
    {"gap_m", N_("Gap"), N_("To the next building along the street."), MARGIN(6),
     .shown_if = "placing=detached|square"},
    {"plot_m", N_("Plot"), N_("How far its plot reaches behind it, if there is room."), MARGIN(22)},
    {"garden", N_("Garden"), N_("Whether the plot is a garden, and not a paved yard."),
     TARN_PARAM_TOGGLE, .initial = 1},
    {"mesh", N_("Mesh"), N_("Stretched to the footprint and the height. Its +Z faces the street."),
     TARN_PARAM_FILE},
    {"form", N_("Form"), N_("The building that is generated if there is no mesh."),
     CHOICES({"house", N_("House")}, {"gabled", N_("Gable to the street")},
             {"hipped", N_("Hipped roof")}, {"flat", N_("Flat roof")}, {"barn", N_("Barn")},
             {"farm", N_("Farmyard")}, {"church", N_("Church")}, {"hall", N_("Hall")},
             {"tower", N_("Round tower")}, {"windmill", N_("Windmill")}, {"castle", N_("Castle")},
             {"stall", N_("Stall")})},
    {"wall_colour", N_("Walls"), N_("Of a generated building."), TARN_PARAM_COLOUR,
     .initial_json = "\"#ddd0b8\""},
    {"roof_colour", N_("Roof"), N_("Of a generated building."), TARN_PARAM_COLOUR,
     .initial_json = "\"#94563f\""},
    {0},
};

const TarnParam town_rule_columns[] = {
    {"for", N_("For"), N_("The kinds or tags that it governs. Empty means all."), TARN_PARAM_TEXT},
    {"measure", N_("Measure"), N_("What is measured at the footprint's middle."), TARN_PARAM_CHOICE,
     .choices = town_measures},
    {"of", N_("Of"), N_("Street classes, districts, kinds or tags; or the number of a rule mask."),
     TARN_PARAM_TEXT, .shown_if = "measure=street|district|fronts|mask|nearest|count"},
    {"within_m", N_("Within"), N_("The radius in which they are counted."), .unit = "m",
     .initial = 100, .range = {1, 1e4}, .slider = {10, 500}, .shown_if = "measure=count"},
    {"low", N_("From"),
     N_("The start of the range, in the measure's unit. For yes or no, 1 is yes."),
     .range = {-1e6, 1e6}, .slider = {0, 500}},
    {"high", N_("To"), N_("The end of the range. A million means no end."), .initial = 1e6,
     .range = {-1e6, 1e6}, .slider = {0, 500}},
    {"effect", N_("Effect"), N_("A veto forbids every site where it is not met at all."),
     CHOICES({"veto", N_("Veto")}, {"weight", N_("Weight")})},
    {"weight", N_("Weight"),
     N_("Each point doubles the kind's chance where it is met, and each negative one halves it."),
     .initial = 1, .range = {-20, 20}, .slider = {-5, 5}, .shown_if = "effect=weight"},
    {"shape", N_("Shape"), N_("Whether it is met in the range, or as far as a curve over it says."),
     CHOICES({"range", N_("Range")}, {"curve", N_("Curve")})},
    {"curve", N_("Curve"), N_("How well it is met, from the range's start to its end."),
     TARN_PARAM_CURVE, .initial_json = "[[0, 1], [1, 0]]", .shown_if = "shape=curve"},
    {0},
};

#define OUTLINE_COLUMN                                                                             \
    {                                                                                              \
        "outline", N_("Outline"), N_("Its corners."), TARN_PARAM_POSITIONS, .unit = "m"            \
    }

const TarnParam town_district_columns[] = {
    {"name", N_("Name"),
     N_("What rules call it. The usual ones know centre, inner, suburb, country, waterfront and "
        "works."),
     TARN_PARAM_TEXT},
    {"pattern", N_("Pattern"), N_("Of its streets. As usual keeps the town's."), TARN_PARAM_CHOICE,
     .choices = tarn_town_patterns},
    {"grid_deg", N_("Grid direction"), N_("The bearing of the blocks' long sides."), .unit = "°",
     .range = {-360, 360}, .slider = {0, 180}, .shown_if = "pattern=grid"},
    {"density", N_("Density"), N_("0.3 is a suburb and 1 a city's heart. 0 keeps the town's."),
     .range = {0, 1}},
    {"block_size", N_("Block size"), N_("Multiplies the distance between its streets."),
     .initial = 1, .range = {0.5, 4}},
    OUTLINE_COLUMN,
    {0},
};

const TarnParam town_keep_out_columns[] = {OUTLINE_COLUMN, {0}};

const TarnParam town_street_edit_columns[] = {
    {"action", N_("Action"), N_("What is done."),
     CHOICES({"draw", N_("Draw")}, {"move", N_("Move")}, {"erase", N_("Erase")})},
    {"class", N_("Class"), N_("Of a drawn street."), TARN_PARAM_CHOICE, .choices = tarn_town_ranks,
     .initial = RANK_STREET, .shown_if = "action=draw"},
    {"points", N_("Points"),
     N_("A drawn street's course; where a street is moved from and to; or where it is erased."),
     TARN_PARAM_POSITIONS, .unit = "m"},
    {0},
};

#define OWN_SIZE .unit = "m", .range = {0, 450}, .slider = {0, 60}, .shown_if = "action=place"

const TarnParam tarn_town_edit_columns[] = {
    {"action", N_("Action"), N_("Whether a building stands here, or none does."),
     CHOICES({"place", N_("Place")}, {"delete", N_("Delete")})},
    {"kind", N_("Kind"), N_("From the catalogue."), TARN_PARAM_TEXT, .initial_json = "\"house\"",
     .shown_if = "action=place"},
    {"position", N_("Position"), N_("Of its middle."), TARN_PARAM_POSITION, .unit = "m"},
    {"facing_deg", N_("Facing"), N_("The bearing that its front looks to."), .unit = "°",
     .initial = 180, .range = {-360, 360}, .slider = {0, 360}, .shown_if = "action=place"},
    {"width_m", N_("Width"), N_("0 takes the kind's."), OWN_SIZE},
    {"depth_m", N_("Depth"), N_("0 takes the kind's."), OWN_SIZE},
    {"height_m", N_("Height"), N_("0 takes the kind's."), OWN_SIZE},
    {0},
};
