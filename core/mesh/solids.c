#include "core/mesh/solids.h"

static guint add_vertex(TarnMesh *mesh, Vector at, Vector normal, uint32_t colour)
{
    TarnVertex vertex = {
        .colour = {(uint8_t)(colour >> 16), (uint8_t)(colour >> 8), (uint8_t)colour, 255}};
    vector_store(at, vertex.at);
    vector_store(normal, vertex.normal);
    return tarn_mesh_add_vertex(mesh, &vertex);
}

static Vector twice_area(Vector a, Vector b, Vector c)
{
    return vector_cross(vector_minus(b, a), vector_minus(c, a));
}

/* Where a ridge or a ring shrinks to a point, some triangles have no area. */
static void add_triangle(TarnMesh *mesh, guint a, guint b, guint c)
{
    if (vector_length(twice_area(VECTOR(tarn_mesh_vertex(mesh, a)->at),
                                 VECTOR(tarn_mesh_vertex(mesh, b)->at),
                                 VECTOR(tarn_mesh_vertex(mesh, c)->at))) > 1e-10)
        tarn_mesh_add_triangle(mesh, a, b, c);
}

void tarn_mesh_add_face(TarnMesh *mesh, const Vector *corners, guint count, uint32_t colour)
{
    Vector normal = vector(0, 0, 0);
    for (guint i = 2; i < count; i++)
        normal = vector_step(normal, twice_area(corners[0], corners[i - 1], corners[i]), 1);
    if (vector_length(normal) < 1e-10)
        return;
    guint first = mesh->vertices->len;
    for (guint i = 0; i < count; i++)
        add_vertex(mesh, corners[i], vector_unit(normal), colour);
    for (guint i = 2; i < count; i++)
        add_triangle(mesh, first, first + i - 1, first + i);
}

/* Bit 0 of a corner's number is its end of the first of three right-handed axes, and so on. */
static void add_block(TarnMesh *mesh, const Vector corners[8], uint32_t colour)
{
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (int i = 0; i < 6; i++)
        tarn_mesh_add_quad(mesh, corners[faces[i][0]], corners[faces[i][1]], corners[faces[i][2]],
                           corners[faces[i][3]], colour);
}

void tarn_mesh_add_box(TarnMesh *mesh, Vector low, Vector high, uint32_t colour)
{
    Vector corners[8];
    for (int i = 0; i < 8; i++)
        for (int axis = 0; axis < 3; axis++)
            corners[i].v[axis] = (i >> axis & 1 ? fmax : fmin)(low.v[axis], high.v[axis]);
    add_block(mesh, corners, colour);
}

static void find_axes(Vector from, Vector to, Vector *left, Vector *up)
{
    Vector along = vector_unit(vector_minus(to, from));
    *left = hypot(along.x, along.y) > 1e-9 ? vector_unit(vector(-along.y, along.x, 0))
                                           : vector(0, 1, 0);
    *up = vector_cross(along, *left);
}

void tarn_mesh_add_beam(TarnMesh *mesh, Vector from, Vector to, double width_m, double height_m,
                        uint32_t colour)
{
    Vector left;
    Vector up;
    find_axes(from, to, &left, &up);
    Vector corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = vector_step(vector_step(i & 1 ? to : from, left, width_m * (i & 2 ? .5 : -.5)),
                                 up, height_m * (i & 4 ? .5 : -.5));
    add_block(mesh, corners, colour);
}

static double turn(TarnCorner a, TarnCorner b, TarnCorner c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool is_ear(const TarnCorner *outline, const GArray *left, const guint ear[3])
{
    TarnCorner a = outline[ear[0]];
    TarnCorner b = outline[ear[1]];
    TarnCorner c = outline[ear[2]];
    for (guint i = 0; i < left->len; i++) {
        guint other = g_array_index(left, guint, i);
        TarnCorner p = outline[other];
        if (other != ear[0] && other != ear[1] && other != ear[2] && turn(a, b, p) >= 0 &&
            turn(b, c, p) >= 0 && turn(c, a, p) >= 0)
            return false;
    }
    return turn(a, b, c) > 0;
}

/* Fills an anticlockwise outline whose vertices start at first, by ear clipping (Meisters 1975). */
static void fill(TarnMesh *mesh, guint first, const TarnCorner *outline, guint count, bool flipped)
{
    g_autoptr(GArray) left = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < count; i++)
        g_array_append_val(left, i);
    for (guint at = 0, misses = 0; left->len > 2; at = (at + 1) % left->len) {
        guint ear[3];
        for (guint k = 0; k < 3; k++)
            ear[k] = g_array_index(left, guint, (at + k) % left->len);
        if (!is_ear(outline, left, ear) && misses++ < left->len)
            continue;
        add_triangle(mesh, first + ear[flipped ? 2 : 0], first + ear[1],
                     first + ear[flipped ? 0 : 2]);
        g_array_remove_index(left, (at + 1) % left->len);
        misses = 0;
    }
}

void tarn_mesh_add_extrusion(TarnMesh *mesh, const TarnCorner *outline, guint count, double from_m,
                             double to_m, bool ends, uint32_t colour)
{
    if (count < 3)
        return;
    bool reversed = tarn_ring_area_m2(outline, count) < 0;
    g_autofree TarnCorner *corners = g_new0(TarnCorner, count);
    for (guint i = 0; i < count; i++)
        corners[i] = outline[reversed ? count - 1 - i : i];
    for (guint i = 0; i < count; i++) {
        TarnCorner a = corners[i];
        TarnCorner b = corners[(i + 1) % count];
        tarn_mesh_add_quad(mesh, vector(from_m, a.x, a.y), vector(from_m, b.x, b.y),
                           vector(to_m, b.x, b.y), vector(to_m, a.x, a.y), colour);
    }
    for (int end = 0; ends && end < 2; end++) {
        guint first = mesh->vertices->len;
        for (guint i = 0; i < count; i++)
            add_vertex(mesh, vector(end ? to_m : from_m, corners[i].x, corners[i].y),
                       vector(end ? 1 : -1, 0, 0), colour);
        fill(mesh, first, corners, count, !end);
    }
}

void tarn_mesh_add_cylinder(TarnMesh *mesh, Vector from, Vector to, double from_radius_m,
                            double to_radius_m, int sides, uint32_t colour)
{
    guint count = (guint)MAX(sides, 3);
    Vector left;
    Vector up;
    find_axes(from, to, &left, &up);
    Vector along = vector_minus(to, from);
    double lean = (from_radius_m - to_radius_m) / MAX(vector_dot(along, along), 1e-12);
    g_autofree Vector *base = g_new(Vector, count); /* backward, since it faces the other way */
    g_autofree Vector *top = g_new(Vector, count);
    guint first = mesh->vertices->len;
    bool smooth = count >= 8;
    for (guint i = 0; i < count; i++) {
        double angle = 2 * G_PI * (i + 0.5) / count;
        Vector out = vector_step(vector_times(left, cos(angle)), up, sin(angle));
        base[count - 1 - i] = vector_step(from, out, from_radius_m);
        top[i] = vector_step(to, out, to_radius_m);
        for (int end = 0; smooth && end < 2; end++)
            add_vertex(mesh, end ? top[i] : base[count - 1 - i],
                       vector_unit(vector_step(out, along, lean)), colour);
    }
    for (guint i = 0; i < count; i++) {
        guint next = (i + 1) % count;
        if (smooth) {
            add_triangle(mesh, first + 2 * i, first + 2 * next, first + 2 * next + 1);
            add_triangle(mesh, first + 2 * i, first + 2 * next + 1, first + 2 * i + 1);
        } else {
            tarn_mesh_add_quad(mesh, base[count - 1 - i], base[count - 1 - next], top[next], top[i],
                               colour);
        }
    }
    tarn_mesh_add_face(mesh, base, count, colour);
    tarn_mesh_add_face(mesh, top, count, colour);
}

static void add_roof_face(TarnMesh *mesh, const TarnRoof *roof, const Vector corners[4])
{
    tarn_mesh_add_face(mesh, corners, 4, roof->colour);
    if (roof->overhang_m > 0)
        tarn_mesh_add_quad(mesh, corners[3], corners[2], corners[1], corners[0],
                           roof->colour >> 1 & 0x7f7f7f);
}

/* Built about the origin with its ridge along x, and then placed. */
void tarn_mesh_add_roof(TarnMesh *mesh, const TarnRoof *roof)
{
    Vector size = vector_minus(roof->high, roof->low);
    double half_length = fabs(roof->along_y ? size.y : size.x) / 2;
    double half_width = fabs(roof->along_y ? size.x : size.y) / 2;
    if (half_width <= 0)
        return;
    double hip = CLAMP(roof->hip_m, 0, half_length);
    double beyond = roof->overhang_m / half_width;
    double x = half_length + (hip > 0 ? hip * beyond : roof->overhang_m);
    double y = half_width + roof->overhang_m;
    double z = -size.z * beyond;
    double ridge = hip > 0 ? half_length - hip : x;
    guint first = mesh->vertices->len;
    for (int side = -1; side < 2; side += 2) {
        Vector peak = vector(side * ridge, 0, size.z);
        Vector eave = vector(side * x, -side * y, z);
        add_roof_face(
            mesh, roof,
            (Vector[]){vector(-eave.x, eave.y, z), eave, peak, vector(-peak.x, 0, size.z)});
        if (hip > 0)
            add_roof_face(mesh, roof, (Vector[]){eave, vector(eave.x, -eave.y, z), peak, peak});
        else
            tarn_mesh_add_face(mesh,
                               (Vector[]){vector(side * half_length, -side * half_width, 0),
                                          vector(side * half_length, side * half_width, 0),
                                          vector(side * half_length, 0, size.z)},
                               3, roof->gable_colour);
    }
    TarnInstance placement = TARN_PLAIN_INSTANCE;
    placement.at[0] = roof->low.x + size.x / 2;
    placement.at[1] = roof->low.y + size.y / 2;
    placement.at[2] = roof->low.z;
    tarn_instance_turn(&placement, roof->along_y ? G_PI / 2 : 0);
    tarn_mesh_place(mesh, first, &placement);
}
