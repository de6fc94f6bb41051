/* A drawn network: points, and the cubic Bezier segments between them.
 *
 * It is stored as two tables whose rows have random ids, so that two people's edits merge. This is
 * the same read into arrays. It is immutable, and may cross threads. */
#pragma once

#include "core/geometry/bezier.h"
#include "core/geometry/ground.h"
#include "core/graph/node.h"

extern const TarnParam tarn_point_columns[], tarn_segment_columns[];

/* clang-format off */
#define TARN_NETWORK_PARAMS \
    {"points", N_("Points"), N_("The places that the paths run through."), TARN_PARAM_TABLE, \
     .columns = tarn_point_columns, .own_editor = true}, \
    {"segments", N_("Segments"), N_("The curves from point to point."), TARN_PARAM_TABLE, \
     .columns = tarn_segment_columns, .own_editor = true}
/* clang-format on */

#define TARN_NONE G_MAXUINT /* no point, segment or end */

typedef enum { TARN_POINTS, TARN_SEGMENTS } TarnNetworkTable;
typedef enum { TARN_HANDLES_AUTO, TARN_HANDLES_SYMMETRIC, TARN_HANDLES_FREE } TarnHandles;

/* Borrowed from a table. */
typedef struct {
    GVariant *boxed; /* as the table holds it */
    GVariant *cells;
    const char *id;
} TarnNetworkRow;

typedef struct {
    TarnNetworkRow row;
    double at[2];
    double z_m;
    float width_m, bank_deg, falloff_m, direction_deg;
    bool own_height;
    TarnHandles handles;
} TarnPoint;

/* Pairs are for `from` and `to`. */
typedef struct {
    TarnNetworkRow row;
    const char *point_ids[2];
    const char *type, *tags; /* interned */
    float handle_m[2], turn_deg[2];
    TarnFooting footing;
    bool straight, carves, one_way;
} TarnSegment;

/* How the rows are joined. An end is 2 * its segment, plus 1 for `to`. */
typedef struct {
    GVariant *tables[2]; /* that hold the ids */
    GHashTable *indexes[2];
    guint *end_points;        /* by end; TARN_NONE for both of a segment that is loose */
    guint *first_ends, *ends; /* each point's ends; the former has one entry more than the points */
    guint loose_count;        /* of segments without two different points */

    /* A chain is a run of like segments, head to tail, with no branch between. */
    guint chain_count;
    guint *chain_starts, *chained; /* likewise: each chain's segments */
    guint *chain_of;               /* by segment */
} TarnJoints;

typedef struct {
    GVariant *tables[2];
    guint point_count, segment_count;
    TarnPoint *points;
    TarnSegment *segments;
    TarnJoints *joints; /* shared for as long as edits change only shapes */
} TarnNetwork;

bool tarn_node_holds_network(const TarnNode *node);

/* The tables must be legal. earlier, which may be NULL, spares reading the rows that it shares. */
TarnNetwork *tarn_network_read(GVariant *points, GVariant *segments, const TarnNetwork *earlier);
TarnNetwork *tarn_network_new(void); /* empty */
TarnNetwork *tarn_network_of_node(const TarnNode *node, const TarnNetwork *earlier);
TarnNetwork *tarn_network_ref(const TarnNetwork *network);
void tarn_network_unref(TarnNetwork *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnNetwork, tarn_network_unref)

guint tarn_network_find(const TarnNetwork *network, TarnNetworkTable table, const char *id);
const TarnParam *tarn_network_column(TarnNetworkTable table, const char *key);

static inline guint tarn_network_count(const TarnNetwork *network, TarnNetworkTable table)
{
    return table == TARN_POINTS ? network->point_count : network->segment_count;
}

static inline const TarnNetworkRow *tarn_network_row(const TarnNetwork *network,
                                                     TarnNetworkTable table, guint index)
{
    return table == TARN_POINTS ? &network->points[index].row : &network->segments[index].row;
}

static inline guint tarn_point_degree(const TarnNetwork *network, guint point)
{
    return network->joints->first_ends[point + 1] - network->joints->first_ends[point];
}

static inline guint tarn_point_end(const TarnNetwork *network, guint point, guint number)
{
    return network->joints->ends[network->joints->first_ends[point] + number];
}

static inline guint tarn_end_point(const TarnNetwork *network, guint end)
{
    return network->joints->end_points[end];
}

/* joints.c */
TarnJoints *tarn_joints_new(const TarnNetwork *network);
void tarn_joints_unref(TarnJoints *joints);
bool tarn_segments_are_alike(const TarnSegment *a, const TarnSegment *b); /* but for their shapes */

/* curve.c. Segments must not be loose. Without a ground, it is level at 0. */

/* The end by which a path goes on through this one's point, or TARN_NONE. */
guint tarn_end_partner(const TarnNetwork *network, guint end);

/* Of length 1, from the point into the segment. */
void tarn_end_direction(const TarnNetwork *network, guint end, double outward[2]);

double tarn_point_direction_deg(const TarnNetwork *network, guint point);
double tarn_point_height_m(const TarnNetwork *network, guint point, const TarnGround *ground);

/* Its two knots, with level handles, which are zero if it is straight. */
void tarn_segment_span(const TarnNetwork *network, guint segment, const TarnGround *ground,
                       TarnKnot span[2]);

/* Whether its height comes from the ground between its points too. */
bool tarn_segment_follows(const TarnNetwork *network, guint segment);

/* The rise per metre from the point into the segment. spacing_m is as for tarn_path_extend. */
double tarn_end_grade(const TarnNetwork *network, guint end, const TarnGround *ground,
                      double spacing_m);

/* As tarn_segment_span, with the handles at those grades, for a segment that does not follow. */
void tarn_segment_graded_span(const TarnNetwork *network, guint segment, const TarnGround *ground,
                              TarnKnot span[2]);

/* An automatic handle's length, from the cosine of its angle to the chord. If both ends turn alike,
 * it makes an arc of a circle. */
static inline double tarn_arc_handle_m(double chord_m, double along)
{
    return 2 * chord_m / (3 + 3 * MAX(along, 0));
}

static inline double tarn_bearing_deg(const double direction[2])
{
    return atan2(direction[0], direction[1]) * 180 / G_PI;
}

/* paths.c */

typedef struct {
    const TarnNetwork *network;
    const TarnShapes *paths;
} TarnTraced;

/* A path for each chain. Without a ground, those that only follow it are marked as draped. earlier
 * may be NULL, or was traced on the same ground; its chains that no edit has reached are copied. */
TarnShapes *tarn_network_trace(const TarnNetwork *network, const TarnGround *ground,
                               double spacing_m, const TarnTraced *earlier);
