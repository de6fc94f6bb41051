/* Landmarks, and the least counts of other kinds: each takes the best site that is left in town. */
#include "nodes/queue.h"
#include "nodes/settlements/packer.h"

typedef struct {
    const TownFrontage *frontage;
    double start_m;
} Spot;

typedef struct {
    TownPacker *packer;
    GArray *spots;
    int kind;
    double squeeze; /* of its footprint */
} Hunt;

static GArray *list_spots(const TownPacker *packer)
{
    enum { SPACING_M = 6, THINNED_M = 12 };
    GArray *spots = g_array_new(FALSE, FALSE, sizeof(Spot));
    for (int i = 0; i < (int)packer->blocks->len; i++) {
        const TownBlock *block = town_block(packer, i);
        bool central = xy_distance(block->middle, packer->plan->brief.centre) < 300;
        for (guint k = 0; k < block->frontages->len && block->use != BLOCK_GREEN; k++) {
            const TownFrontage *frontage = &g_array_index(block->frontages, TownFrontage, k);
            for (int start_m = 1; start_m < frontage->length_m;
                 start_m += central ? SPACING_M : THINNED_M)
                g_array_append_vals(spots, &(Spot){frontage, start_m}, 1);
        }
    }
    return spots;
}

static uint32_t name_of(const Hunt *hunt, const Spot *spot)
{
    return town_hash(town_hash(spot->frontage->seed, (uint32_t)spot->start_m),
                     g_str_hash(hunt->packer->catalogue->kinds[hunt->kind].name));
}

static bool propose(const Hunt *hunt, int number, TownPlaced *building)
{
    const Spot *spot = &g_array_index(hunt->spots, Spot, number);
    const TownKind *kind = &hunt->packer->catalogue->kinds[hunt->kind];
    if ((town_block(hunt->packer, spot->frontage->block)->use == BLOCK_SQUARE) !=
        (kind->placing == PLACING_SQUARE))
        return false;
    double size_m[3];
    town_draw_size(kind, name_of(hunt, spot), size_m);
    *building = (TownPlaced){.kind = hunt->kind, .height_m = size_m[2] * hunt->squeeze};
    return town_frontage_site(spot->frontage, spot->start_m, size_m[0] * hunt->squeeze,
                              size_m[1] * hunt->squeeze, kind->setback_m * pow(hunt->squeeze, 3),
                              &building->site);
}

/* Lower is better. A little chance chooses between equals. Infinite if it is vetoed. */
static float cost_of(const Hunt *hunt, int number, TownPlaced *building)
{
    double points = 0;
    if (!propose(hunt, number, building) ||
        town_judge(hunt->packer, hunt->kind, &building->site, &points) >= 0)
        return INFINITY;
    return (float)(-points -
                   0.3 * town_chance(name_of(hunt, &g_array_index(hunt->spots, Spot, number)), 9));
}

static void place_best(const Hunt *hunt, int wanted)
{
    TownPacker *packer = hunt->packer;
    g_auto(TarnQueue) queue = {0};
    TownPlaced building;
    for (int i = 0; i < (int)hunt->spots->len; i++) {
        float cost = cost_of(hunt, i, &building);
        if (isfinite(cost))
            tarn_queue_add(&queue, cost, i);
    }
    while (queue.count && packer->counts[hunt->kind] < wanted) {
        float queued = 0;
        int next = tarn_queue_take(&queue, &queued);
        float cost = cost_of(hunt, next, &building); /* those just placed may have changed it */
        if (isfinite(cost) && cost > queued)
            tarn_queue_add(&queue, cost, next);
        if (cost > queued || town_fit(packer, &building) != ROOM_FREE ||
            town_judge_for_others(packer, hunt->kind, &building.site) >= 0)
            continue;
        GString *why = g_string_new(_("It took the best free site in town."));
        town_explain_kind(packer, hunt->kind, &building.site, why);
        building.why = g_string_free(why, FALSE);
        town_place(packer, &building);
    }
}

/* Blames the veto that stops it at the most sites where it would fit. */
static char *report(const Hunt *hunt)
{
    const TownPacker *packer = hunt->packer;
    const TownCatalogue *catalogue = packer->catalogue;
    const TownKind *kind = &catalogue->kinds[hunt->kind];
    g_autofree int *stops = g_new0(int, (size_t)catalogue->rule_count + 1);
    int roomy = 0;
    TownPlaced building;
    for (int i = 0; i < (int)hunt->spots->len; i++) {
        if (!propose(hunt, i, &building) || town_fit(packer, &building) != ROOM_FREE)
            continue;
        roomy++;
        int others = town_judge_for_others(packer, hunt->kind, &building.site);
        for (int k = 0; k < catalogue->rule_count; k++) {
            const TownRule *rule = &catalogue->rules[k];
            stops[k] += k == others ||
                        (rule->veto && rule->governs[hunt->kind] &&
                         town_rule_score(rule, town_measure(packer, k, &building.site)) <= 0);
        }
    }
    int worst = 0;
    for (int k = 1; k < catalogue->rule_count; k++)
        worst = stops[k] > stops[worst] ? k : worst;
    if (!stops[worst])
        return g_strdup_printf(_("The required %s found no place (%d of %d stand): no street has "
                                 "room for %g × %g m beside it."),
                               kind->name, packer->counts[hunt->kind], kind->least, kind->width_m,
                               kind->depth_m);
    return g_strdup_printf(_("The required %s found no place (%d of %d stand): the rule %s stopped "
                             "it at %d of the %d sites that have room."),
                           kind->name, packer->counts[hunt->kind], kind->least,
                           catalogue->rules[worst].name, stops[worst], roomy);
}

static void place_kind(Hunt *hunt, GPtrArray *warnings)
{
    const TownKind *kind = &hunt->packer->catalogue->kinds[hunt->kind];
    const int *count = &hunt->packer->counts[hunt->kind];
    place_best(hunt, !kind->priority ? kind->least : kind->most ? kind->most : G_MAXINT);
    for (int i = 0; i < 3 && *count < kind->least && kind->variation > 0; i++) {
        hunt->squeeze *= 0.8;
        place_best(hunt, kind->least);
    }
    if (*count < kind->least)
        g_ptr_array_add(warnings, report(hunt));
}

void town_place_landmarks(TownPacker *packer, GPtrArray *warnings)
{
    const TownCatalogue *catalogue = packer->catalogue;
    g_autoptr(GArray) spots = list_spots(packer);
    g_autofree bool *done = g_new0(bool, (size_t)catalogue->kind_count);
    for (;;) {
        int next = -1;
        for (int i = 0; i < catalogue->kind_count; i++) {
            const TownKind *kind = &catalogue->kinds[i];
            if (!done[i] && kind->offered && (kind->priority || kind->least) &&
                (next < 0 || kind->priority > catalogue->kinds[next].priority))
                next = i;
        }
        if (next < 0)
            return;
        done[next] = true;
        place_kind(&(Hunt){packer, spots, next, 1}, warnings);
    }
}
