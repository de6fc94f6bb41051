#include "nodes/files/adjustment.h"

#include <string.h>

const char *const tarn_crop_keys[2][2] = {{"crop_west_pct", "crop_east_pct"},
                                          {"crop_south_pct", "crop_north_pct"}};

const char *const tarn_shift_keys[2] = {"shift_east_m", "shift_north_m"};

static TarnBox kept_by(const TarnNode *node)
{
    TarnBox kept;
    for (int axis = 0; axis < 2; axis++) {
        kept.low[axis] = tarn_node_number(node, tarn_crop_keys[axis][0]) / 100;
        kept.high[axis] = 1 - tarn_node_number(node, tarn_crop_keys[axis][1]) / 100;
    }
    return kept;
}

TarnAdjustment tarn_adjustment_of(const TarnNode *node, const TarnWorld *world)
{
    double angle = remainder(tarn_node_number(node, "turn_deg"), 360) * G_PI / 180;
    double scale = tarn_node_number(node, "scale");
    return (TarnAdjustment){
        kept_by(node),
        {world->size_m[0] / 2, world->size_m[1] / 2},
        {tarn_node_number(node, tarn_shift_keys[0]), tarn_node_number(node, tarn_shift_keys[1])},
        {scale * cos(angle), -scale * sin(angle)}};
}

bool tarn_adjustment_check(const TarnNode *node, GError **error)
{
    TarnBox kept = kept_by(node);
    for (int axis = 0; axis < 2; axis++)
        if (kept.low[axis] >= kept.high[axis])
            return tarn_fail(error, _("The crop leaves nothing. Lower “%s” or “%s”."),
                             tarn_crop_keys[axis][0], tarn_crop_keys[axis][1]);
    return true;
}

bool tarn_adjustment_crops(const TarnAdjustment *adjustment)
{
    const TarnBox *kept = &adjustment->kept;
    return kept->low[0] > 0 || kept->low[1] > 0 || kept->high[0] < 1 || kept->high[1] < 1;
}

bool tarn_adjustment_moves(const TarnAdjustment *adjustment)
{
    return adjustment->shift[0] != 0 || adjustment->shift[1] != 0 || adjustment->x_axis[0] != 1 ||
           adjustment->x_axis[1] != 0;
}

void tarn_adjustment_turn(const TarnAdjustment *adjustment, double vector[2])
{
    const double *axis = adjustment->x_axis;
    double x = vector[0];
    vector[0] = axis[0] * x - axis[1] * vector[1];
    vector[1] = axis[1] * x + axis[0] * vector[1];
}

void tarn_adjustment_apply(const TarnAdjustment *adjustment, double point[2])
{
    if (!tarn_adjustment_moves(adjustment))
        return;
    for (int axis = 0; axis < 2; axis++)
        point[axis] -= adjustment->pivot[axis];
    tarn_adjustment_turn(adjustment, point);
    for (int axis = 0; axis < 2; axis++)
        point[axis] += adjustment->pivot[axis] + adjustment->shift[axis];
}

void tarn_adjustment_undo(const TarnAdjustment *adjustment, double point[2])
{
    const double *axis = adjustment->x_axis;
    double square = axis[0] * axis[0] + axis[1] * axis[1];
    double x = point[0] - adjustment->pivot[0] - adjustment->shift[0];
    double y = point[1] - adjustment->pivot[1] - adjustment->shift[1];
    point[0] = adjustment->pivot[0] + (axis[0] * x + axis[1] * y) / square;
    point[1] = adjustment->pivot[1] + (axis[0] * y - axis[1] * x) / square;
}

TarnImportFrame tarn_frame_of_box(TarnBox box)
{
    return (TarnImportFrame){{{{box.low[0], box.low[1]}, {box.high[0], box.low[1]}},
                              {{box.low[0], box.high[1]}, {box.high[0], box.high[1]}}}};
}

void tarn_frame_point(const TarnImportFrame *frame, double east_share, double north_share,
                      double point[2])
{
    for (int axis = 0; axis < 2; axis++) {
        double edges[2];
        for (int north = 0; north < 2; north++)
            edges[north] = frame->corners[north][0][axis] * (1 - east_share) +
                           frame->corners[north][1][axis] * east_share;
        point[axis] = edges[0] * (1 - north_share) + edges[1] * north_share;
    }
}

bool tarn_check_local(const char *path, GError **error)
{
    return (!strstr(path, "://") && !g_str_has_prefix(path, "/vsi")) ||
           tarn_fail(error,
                     _("%s is not a file on this computer, and Tarn never fetches from the network "
                       "or opens GDAL's virtual paths. Download or unpack it, and import that."),
                     path);
}
