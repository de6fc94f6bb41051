/* Finding a network of few points that follows some paths. Each stretch is split at its worst place
 * until it is near enough, as by Douglas and Peucker (1973). */
#include "core/network/draft.h"
#include "core/network/meeting.h"

static const double station_spacing_m = 3;
static const double least_corner_deg = 3;

/* A place on a path that could become a point. */
typedef struct {
    TarnStation station;
    double arrival[2]; /* the tangent before it, which differs at a corner */
    guint meeting;
    bool kept;
    bool due; /* to be kept once this round's stretches have all been seen */
} Candidate;

typedef struct {
    const TarnFeature *path;
    bool straight;
    GArray *candidates;
} Line;

static Candidate *candidate_at(const Line *line, guint index)
{
    return &g_array_index(line->candidates, Candidate, index);
}

static bool is_polyline(const TarnKnot *knots, guint count)
{
    for (guint i = 0; i + 1 < count; i++)
        if (knots[i].after[0] != 0 || knots[i].after[1] != 0 || knots[i + 1].before[0] != 0 ||
            knots[i + 1].before[1] != 0)
            return false;
    return true;
}

static double corner_deg(const Candidate *candidate)
{
    return remainder(
        tarn_bearing_deg(candidate->arrival) - tarn_bearing_deg(candidate->station.tangent), 360);
}

static Line list_candidates(const TarnShapes *paths, guint feature, const guint *meetings)
{
    const TarnFeature *path = tarn_shapes_feature(paths, feature);
    const TarnKnot *knots = tarn_path_knots(paths, path);
    Line line = {path, is_polyline(knots, path->count),
                 g_array_new(FALSE, FALSE, sizeof(Candidate))};
    g_autoptr(GArray) stations =
        tarn_path_stations(knots, path->count, line.straight ? INFINITY : station_spacing_m);
    for (guint i = 0; i < stations->len; i++) {
        TarnStation station = g_array_index(stations, TarnStation, i);
        bool at_knot = station.t == 0 || station.t == 1;
        TarnStation before =
            station.t == 0 && i > 0 ? tarn_span_at(&knots[station.span - 1], 1) : station;
        Candidate candidate = {station,
                               {before.tangent[0], before.tangent[1]},
                               at_knot ? meetings[path->first + station.span + (guint)station.t]
                                       : TARN_NONE};
        candidate.kept = candidate.meeting != TARN_NONE ||
                         (!line.straight && fabs(corner_deg(&candidate)) > least_corner_deg);
        g_array_append_val(line.candidates, candidate);
    }
    return line;
}

static guint next_kept(const Line *line, guint index)
{
    do
        index++;
    while (index < line->candidates->len && !candidate_at(line, index)->kept);
    return index;
}

/* Keeps the candidate between two that a span misses by the most, if that is too much. */
static bool keep_worst(const Line *line, guint from, guint to, const TarnKnot *span,
                       double tolerance_m)
{
    Candidate *worst = NULL;
    for (guint i = from + 1; i < to; i++) {
        const TarnStation *own = &candidate_at(line, i)->station;
        TarnStation fit = tarn_span_at(span, tarn_span_nearest(span, own->at[0], own->at[1]));
        double miss_m = hypot(fit.at[0] - own->at[0], fit.at[1] - own->at[1]);
        if (!line->path->draped)
            miss_m = MAX(miss_m, fabs(fit.at[2] - own->at[2]));
        /* A point has one width, so a narrow path flares where it meets a wide one. */
        double from_end_m = MIN(own->distance_m - candidate_at(line, from)->station.distance_m,
                                candidate_at(line, to)->station.distance_m - own->distance_m);
        if (from_end_m > 3 * MAX(span[0].width_m, span[1].width_m))
            miss_m = MAX(miss_m, fabsf(fit.width_m - own->width_m) / 4 +
                                     fabsf(fit.bank_deg - own->bank_deg) * own->width_m / 240);
        if (miss_m > tolerance_m) {
            tolerance_m = miss_m;
            worst = candidate_at(line, i);
        }
    }
    if (worst)
        worst->kept = true;
    return worst;
}

static void guess_span(const Line *line, guint from, guint to, TarnKnot span[2])
{
    const Candidate *ends[] = {candidate_at(line, from), candidate_at(line, to)};
    double x = ends[1]->station.at[0] - ends[0]->station.at[0];
    double y = ends[1]->station.at[1] - ends[0]->station.at[1];
    double chord_m = MAX(hypot(x, y), 1e-9);
    for (int side = 0; side < 2; side++) {
        const TarnStation *own = &ends[side]->station;
        const double *tangent = side ? ends[1]->arrival : own->tangent;
        span[side] = (TarnKnot){{own->at[0], own->at[1], own->at[2]},
                                .width_m = own->width_m,
                                .bank_deg = own->bank_deg};
        double length_m = tarn_arc_handle_m(chord_m, (tangent[0] * x + tangent[1] * y) / chord_m);
        for (int axis = 0; axis < 3 && !line->straight; axis++)
            (side ? span[1].before : span[0].after)[axis] =
                (axis < 2 ? tangent[axis] : own->tangent[2]) * (side ? -length_m : length_m);
    }
}

static void make_first_guess(const Line *line, double tolerance_m)
{
    for (guint from = 0; from + 1 < line->candidates->len;) {
        TarnKnot span[2];
        guint to = next_kept(line, from);
        guess_span(line, from, to, span);
        if (!keep_worst(line, from, to, span, tolerance_m))
            from = to;
    }
}

typedef struct {
    Draft draft;
    GHashTable *met; /* a meeting to its point */
    GArray *owners;  /* by point: the Candidate that it is made from */
} Builder;

static guint point_for(Builder *builder, const Line *line, const Candidate *candidate)
{
    Draft *draft = &builder->draft;
    const TarnStation *station = &candidate->station;
    void *meeting = GUINT_TO_POINTER(candidate->meeting);
    guint point = GPOINTER_TO_UINT(g_hash_table_lookup(builder->met, meeting)) - 1;
    if (point != TARN_NONE) {
        float *width_m = &g_array_index(builder->owners, Candidate, point).station.width_m;
        *width_m = MAX(*width_m, station->width_m);
        draft_set_number(draft, TARN_POINTS, point, "width_m", *width_m);
        return point;
    }
    point = draft_add(draft, TARN_POINTS, NULL);
    g_array_append_vals(builder->owners, candidate, 1);
    if (candidate->meeting != TARN_NONE)
        g_hash_table_insert(builder->met, meeting, GUINT_TO_POINTER(point + 1));
    draft_place(draft, point, station->at[0], station->at[1]);
    draft_set_height(draft, point, !line->path->draped, line->path->draped ? 0 : station->at[2]);
    draft_set_number(draft, TARN_POINTS, point, "width_m", station->width_m);
    draft_set_number(draft, TARN_POINTS, point, "bank_deg", station->bank_deg);
    draft_set_number(draft, TARN_POINTS, point, "falloff_m", station->falloff_m);
    return point;
}

static void aim_end(Builder *builder, guint end, guint point, const double tangent[2])
{
    const Candidate *owner = &g_array_index(builder->owners, Candidate, point);
    double direction_deg = fmod(tarn_bearing_deg(owner->station.tangent) + 360, 360);
    draft_set_text(&builder->draft, TARN_POINTS, point, "handles", "symmetric");
    draft_set_number(&builder->draft, TARN_POINTS, point, "direction_deg", direction_deg);
    draft_aim(&builder->draft, end, tarn_bearing_deg(tangent) + (end % 2 ? 180 : 0), direction_deg);
}

static void add_tag(GString *tags, const char *key, GVariant *value)
{
    if (!tarn_value_is_text(value))
        return;
    g_autofree char *tag =
        g_strconcat(key, *key ? "=" : "", g_variant_get_string(value, NULL), NULL);
    g_string_append_printf(tags, "%s%s", tags->len ? ", " : "",
                           *key ? g_strdelimit(tag, ",", ';') : tag);
}

/* Its own, and KEY=VALUE for each other text that an import brought, such as a name. */
static char *tags_of(const TarnFeature *path)
{
    GString *tags = g_string_new(NULL);
    for (size_t i = 0; i < tarn_value_length(path->attributes); i++) {
        const char *key = NULL;
        GVariant *value = tarn_object_entry(path->attributes, i, &key);
        bool own = g_str_equal(key, "tags");
        for (size_t k = 0; own && tarn_value_is_list(value) && k < tarn_value_length(value); k++)
            add_tag(tags, "", tarn_list_get(value, k));
        if (own || !tarn_network_column(TARN_SEGMENTS, key))
            add_tag(tags, own ? "" : key, value);
    }
    return g_string_free(tags, FALSE);
}

static guint add_segment(Draft *draft, const Line *line)
{
    static const char *const toggles[] = {"carves", "one_way"};
    guint segment = draft_add(draft, TARN_SEGMENTS, NULL);
    const char *type = tarn_object_text(line->path->attributes, "type");
    g_autofree char *tags = tags_of(line->path);
    if (type)
        draft_set_text(draft, TARN_SEGMENTS, segment, "type", type);
    draft_set_text(draft, TARN_SEGMENTS, segment, "tags", tags);
    draft_set_text(draft, TARN_SEGMENTS, segment, "structure",
                   tarn_footings[line->path->footing].key);
    draft_set(draft, TARN_SEGMENTS, segment, "straight", g_variant_new_boolean(line->straight));
    for (size_t i = 0; i < G_N_ELEMENTS(toggles); i++) {
        GVariant *value = tarn_object_get(line->path->attributes, toggles[i]);
        if (value && g_variant_is_of_type(value, G_VARIANT_TYPE_BOOLEAN))
            draft_set(draft, TARN_SEGMENTS, segment, toggles[i], value);
    }
    return segment;
}

/* Each stretch between kept candidates makes one segment, in order. */
static TarnNetwork *build(const Line *lines, guint count)
{
    TarnNetwork *network = tarn_network_new();
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) owners = g_array_new(FALSE, FALSE, sizeof(Candidate));
    Builder builder = {{&network}, met, owners};
    for (const Line *line = lines; line < lines + count; line++) {
        guint points[] = {0, point_for(&builder, line, candidate_at(line, 0))};
        for (guint from = 0, to = 0; (to = next_kept(line, from)) < line->candidates->len;
             from = to) {
            points[0] = points[1];
            points[1] = point_for(&builder, line, candidate_at(line, to));
            guint segment = add_segment(&builder.draft, line);
            for (guint side = 0; side < 2; side++) {
                draft_attach(&builder.draft, 2 * segment + side, points[side]);
                if (!line->straight)
                    aim_end(&builder, 2 * segment + side, points[side],
                            side ? candidate_at(line, to)->arrival
                                 : candidate_at(line, from)->station.tangent);
            }
        }
    }
    draft_finish(&builder.draft);
    return network;
}

/* With a margin for the rounding of exported points. */
static bool keeps_limits(const TarnKnot *span, const TarnFitLimits *limits)
{
    enum { SAMPLES = 16 };
    for (int i = 0; i <= SAMPLES; i++) {
        TarnStation station = tarn_span_at(span, (double)i / SAMPLES);
        if ((limits->max_grade > 0 && fabs(station.tangent[2]) > 0.993 * limits->max_grade) ||
            fabs(station.curvature) * limits->min_radius_m > 0.995)
            return false;
    }
    return true;
}

/* Halves a stretch; or a far longer neighbour, since that sets the grade at their point. */
static bool halve_near(const Line *line, guint from, guint to)
{
    guint before = from;
    while (before > 0 && !candidate_at(line, --before)->kept)
        continue;
    guint after = MIN(next_kept(line, to), line->candidates->len - 1);
    guint most = 3 * (to - from);
    guint middle = from - before > most ? (before + from) / 2
                   : after - to > most  ? (to + after) / 2
                                        : (from + to) / 2;
    bool added = !candidate_at(line, middle)->due && !candidate_at(line, middle)->kept;
    candidate_at(line, middle)->due = true;
    return added;
}

/* A network's grades come from its neighbouring points, so only the whole shows how near it is. */
static bool refine(const Line *lines, guint count, const TarnNetwork *network,
                   const TarnFitLimits *limits)
{
    bool refined = false;
    guint segment = 0;
    for (const Line *line = lines; line < lines + count; line++) {
        for (guint from = 0, to = 0; (to = next_kept(line, from)) < line->candidates->len;
             from = to, segment++) {
            if (line->straight || tarn_end_point(network, 2 * segment) == TARN_NONE)
                continue;
            TarnKnot span[2];
            tarn_segment_graded_span(network, segment, NULL, span);
            refined |= keep_worst(line, from, to, span, limits->tolerance_m) ||
                       (!keeps_limits(span, limits) && halve_near(line, from, to));
        }
        for (guint i = 0; i < line->candidates->len; i++)
            candidate_at(line, i)->kept |= candidate_at(line, i)->due;
    }
    return refined;
}

TarnNetwork *tarn_network_from_paths(const TarnShapes *paths, const TarnFitLimits *limits)
{
    guint count = paths->features->len;
    g_autofree guint *meetings = tarn_paths_meetings(paths);
    g_autofree Line *lines = g_new0(Line, count + 1);
    for (guint i = 0; i < count; i++) {
        lines[i] = list_candidates(paths, i, meetings);
        make_first_guess(&lines[i], limits->tolerance_m);
    }
    TarnNetwork *network = build(lines, count);
    while (refine(lines, count, network, limits)) {
        tarn_network_unref(network);
        network = build(lines, count);
    }
    tarn_network_delete_loose(&network); /* stretches of no length */
    for (guint i = 0; i < count; i++)
        g_array_unref(lines[i].candidates);
    return network;
}
