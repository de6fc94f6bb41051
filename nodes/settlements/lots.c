/* Walks along one side of a street, and draws a building for each lot by the rules. */
#include "nodes/settlements/packer.h"

enum { NO_VETO = -1, NOT_IN_DRAW = -2, NO_ROOM = -3, ALL_PLACED = -4 };
enum { EMPTY_LOT_M = 14 };

typedef struct {
    double chance;
    int stop; /* the rule that ruled it out, or one of the above */
    TownSite site;
} Entrant;

typedef struct {
    TownPacker *packer;
    const TownFrontage *frontage;
    TarnShapes *plots;
    double start_m;
    double noted_m; /* up to where a building or an empty lot accounts for it */
    uint32_t name;  /* of this lot */
    int neighbour;  /* the kind that was placed just before, or -1 */
    Entrant *entrants;
} Walk;

static bool takes_part(const Walk *walk, const TownKind *kind)
{
    bool square = town_block(walk->packer, walk->frontage->block)->use == BLOCK_SQUARE;
    return kind->offered && !kind->priority && kind->ratio > 0 &&
           square == (kind->placing == PLACING_SQUARE);
}

static void enter(Walk *walk, int number)
{
    const TownPacker *packer = walk->packer;
    const TownKind *kind = &packer->catalogue->kinds[number];
    Entrant *entrant = &walk->entrants[number];
    double points = 0;
    entrant->chance = 0;
    if (!takes_part(walk, kind))
        entrant->stop = NOT_IN_DRAW;
    else if (kind->most && packer->counts[number] >= kind->most)
        entrant->stop = ALL_PLACED;
    else if (!town_frontage_site(walk->frontage, walk->start_m, 0.7 * kind->width_m, kind->depth_m,
                                 kind->setback_m, &entrant->site))
        entrant->stop = NO_ROOM;
    else
        entrant->stop = town_judge(packer, number, &entrant->site, &points);
    /* Rows run on, and are seldom broken by a house that stands apart. */
    if (kind->placing == PLACING_ROW && walk->neighbour >= 0 &&
        packer->catalogue->kinds[walk->neighbour].placing == PLACING_ROW)
        points += walk->neighbour == number ? 2.5 : 1.5;
    if (entrant->stop == NO_VETO)
        entrant->chance = kind->ratio * exp2(CLAMP(points, -60, 60));
}

static double total_chance(const Walk *walk)
{
    double total = 0;
    for (int i = 0; i < walk->packer->catalogue->kind_count; i++)
        total += walk->entrants[i].chance;
    return total;
}

static int draw_kind(const Walk *walk, uint32_t round)
{
    double ticket = total_chance(walk) * town_chance(walk->name, 20 + round);
    int drawn = -1;
    for (int i = 0; i < walk->packer->catalogue->kind_count && ticket >= 0; i++)
        if (walk->entrants[i].chance > 0) {
            ticket -= walk->entrants[i].chance;
            drawn = i;
        }
    return drawn;
}

/* Tries it at full size, then a little further on, then squeezed. Returns where it ends, or -1. */
static double fit_kind(Walk *walk, int number, TownPlaced *building)
{
    static const double shifts_m[] = {0.06, 0.3, 0.7, 1.3, 2.2};
    static const double squeezes[][2] = {{1, 1}, {1, 0.75}, {0.75, 1}, {0.72, 0.68}};
    const TownKind *kind = &walk->packer->catalogue->kinds[number];
    double size_m[3];
    town_draw_size(kind, walk->name, size_m);
    bool row = kind->placing == PLACING_ROW;
    double lead_m = walk->start_m + kind->gap_m * (0.25 + 0.5 * town_chance(walk->name, 5));
    double setback_m =
        kind->setback_m * (row ? 1 : 0.7 + 0.6 * town_chance(walk->frontage->seed, 6)) +
        (row ? 0 : 2 * kind->variation * kind->setback_m * town_chance(walk->name, 6));
    *building = (TownPlaced){.kind = number, .height_m = size_m[2]};
    walk->entrants[number].stop = NO_ROOM;
    for (size_t i = 0; i < (kind->variation > 0 ? G_N_ELEMENTS(squeezes) : 1); i++)
        for (size_t k = 0; k < G_N_ELEMENTS(shifts_m); k += row ? 1 : 4) {
            double width_m = size_m[0] * squeezes[i][0];
            if (!town_frontage_site(walk->frontage, lead_m + shifts_m[k], width_m,
                                    size_m[1] * squeezes[i][1], setback_m * squeezes[i][1],
                                    &building->site) ||
                town_fit(walk->packer, building) != ROOM_FREE)
                continue;
            double points = 0;
            int veto = town_judge(walk->packer, number, &building->site, &points);
            walk->entrants[number].site = building->site;
            walk->entrants[number].stop =
                veto >= 0 ? veto : town_judge_for_others(walk->packer, number, &building->site);
            return walk->entrants[number].stop >= 0
                       ? -1
                       : lead_m + shifts_m[k] + width_m + kind->gap_m / 2;
        }
    return -1;
}

static void explain_losers(const Walk *walk, bool fully, GString *why)
{
    const TownCatalogue *catalogue = walk->packer->catalogue;
    const char *lead = _("Ruled out: ");
    for (int i = 0; i < catalogue->kind_count; i++) {
        const Entrant *entrant = &walk->entrants[i];
        if (entrant->stop == NO_VETO || entrant->stop == NOT_IN_DRAW)
            continue;
        g_string_append(why, fully || *lead ? "\n" : ", ");
        g_string_append(g_string_append(why, fully ? "" : lead), catalogue->kinds[i].name);
        lead = "";
        g_string_append(why, " (");
        if (entrant->stop >= 0 && fully)
            town_explain_rule(walk->packer, entrant->stop, &entrant->site, why);
        else
            g_string_append(why, entrant->stop == NO_ROOM ? _("no room")
                                 : entrant->stop == ALL_PLACED
                                     ? _("greatest count reached")
                                     : catalogue->rules[entrant->stop].name);
        g_string_append_c(why, ')');
    }
}

static bool build(Walk *walk)
{
    for (int i = 0; i < walk->packer->catalogue->kind_count; i++)
        enter(walk, i);
    for (uint32_t round = 0;; round++) {
        int kind = draw_kind(walk, round);
        if (kind < 0)
            return false;
        TownPlaced building;
        double end_m = fit_kind(walk, kind, &building);
        if (end_m < 0) {
            walk->entrants[kind].chance = 0;
            continue;
        }
        GString *why = g_string_sized_new(512);
        g_string_printf(why, _("It was drawn for this lot with a chance of %ld%%."),
                        lround(100 * walk->entrants[kind].chance / total_chance(walk)));
        town_explain_kind(walk->packer, kind, &building.site, why);
        explain_losers(walk, false, why);
        building.why = g_string_free(why, FALSE);
        town_place(walk->packer, &building);
        walk->start_m = walk->noted_m = end_m;
        walk->neighbour = kind;
        return true;
    }
}

/* Without a reason, it says why each kind lost. */
static void leave_empty(Walk *walk, const char *reason, double step_m)
{
    TownSite site;
    if (walk->start_m >= walk->noted_m &&
        town_frontage_site(walk->frontage, walk->start_m, EMPTY_LOT_M - 1, EMPTY_LOT_M, 0, &site)) {
        g_autoptr(GString) why = g_string_new(reason ? reason : _("No kind may stand here."));
        if (!reason)
            explain_losers(walk, true, why);
        town_add_empty_lot(&site.footprint, why->str, walk->plots);
        walk->noted_m = walk->start_m + EMPTY_LOT_M;
    }
    walk->start_m += step_m;
    walk->neighbour = -1;
}

static void take_step(Walk *walk)
{
    const TownPlan *plan = walk->packer->plan;
    TownSite probe;
    if (!town_frontage_site(walk->frontage, walk->start_m + 0.7, 2, 4, 0.5, &probe)) {
        walk->start_m += 2;
        return;
    }
    TownRoom room = town_plan_room(plan, &probe.footprint);
    double density = town_land_at(&plan->land, LAND_DENSITY, probe.footprint.centre);
    double taken = 0.1 + 0.9 * town_ramp(0.1, 0.33, density);
    if (room == ROOM_BLOCKED)
        walk->start_m += 0.75;
    else if (room != ROOM_FREE)
        leave_empty(walk,
                    room == ROOM_WET        ? _("It is too near the water.")
                    : room == ROOM_KEPT_OUT ? _("It lies in a keep-out area.")
                                            : _("It lies at the world's edge."),
                    2);
    else if (town_chance(walk->name, 4) > taken)
        leave_empty(walk, _("It was left open by chance: toward the edge, ever more lots are."),
                    EMPTY_LOT_M);
    else if (!build(walk))
        leave_empty(walk, NULL, density > 0.4 ? 1.5 : 4);
}

void town_fill_frontage(TownPacker *packer, const TownFrontage *frontage, TarnShapes *plots)
{
    g_autofree Entrant *entrants = g_new0(Entrant, (size_t)packer->catalogue->kind_count);
    Walk walk = {packer, frontage, plots, .neighbour = -1, .entrants = entrants};
    bool any = false;
    for (int i = 0; i < packer->catalogue->kind_count; i++)
        any |= takes_part(&walk, &packer->catalogue->kinds[i]);
    while (any && walk.start_m < frontage->length_m - 2) {
        walk.name = town_hash(frontage->seed, (uint32_t)(2 * walk.start_m));
        take_step(&walk);
    }
}
