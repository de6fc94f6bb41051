#include "core/io/vector/svg_path.h"

#include "core/io/vector/drawing.h"

#include <string.h>

static const char separators[] = " \t\r\n,";

typedef struct {
    SvgMatrix matrix;
    GArray *subpaths;
    GArray *knots; /* of the subpath under way */
    TarnCorner start, at;
    TarnCorner control; /* the last curve's last, which a smooth one mirrors */
    char curve;         /* 'c' or 'q' if the last command left such a control */
    size_t count;       /* of the knots so far */
    bool astray;        /* a place was too far away to be a number */
} Pen;

bool svg_read_number(const char **text, double *number)
{
    const char *start = *text + strspn(*text, separators);
    if (!*start || !strchr("+-.0123456789", *start))
        return false;
    char *end = NULL;
    *number = g_ascii_strtod(start, &end);
    if (end == start || !(fabs(*number) < 1e12))
        return false;
    *text = end;
    return true;
}

static TarnCorner apply(SvgMatrix m, TarnCorner p)
{
    return (TarnCorner){m.a * p.x + m.c * p.y + m.e, m.b * p.x + m.d * p.y + m.f};
}

static SvgMatrix multiply(SvgMatrix outer, SvgMatrix inner)
{
    TarnCorner origin = apply(outer, (TarnCorner){inner.e, inner.f});
    return (SvgMatrix){outer.a * inner.a + outer.c * inner.b,
                       outer.b * inner.a + outer.d * inner.b,
                       outer.a * inner.c + outer.c * inner.d,
                       outer.b * inner.c + outer.d * inner.d,
                       origin.x,
                       origin.y};
}

static bool make_transform(const char *name, const double *v, int count, SvgMatrix *m)
{
    double angle = v[0] * G_PI / 180;
    double c = cos(angle);
    double s = sin(angle);
    if (g_str_has_prefix(name, "matrix") && count == 6)
        *m = (SvgMatrix){v[0], v[1], v[2], v[3], v[4], v[5]};
    else if (g_str_has_prefix(name, "translate"))
        *m = (SvgMatrix){1, 0, 0, 1, v[0], v[1]};
    else if (g_str_has_prefix(name, "scale"))
        *m = (SvgMatrix){v[0], 0, 0, v[count > 1], 0, 0};
    else if (g_str_has_prefix(name, "rotate"))
        *m = (SvgMatrix){c, s, -s, c, v[1] - c * v[1] + s * v[2], v[2] - s * v[1] - c * v[2]};
    else if (g_str_has_prefix(name, "skewX"))
        *m = (SvgMatrix){1, 0, tan(angle), 1, 0, 0};
    else if (g_str_has_prefix(name, "skewY"))
        *m = (SvgMatrix){1, tan(angle), 0, 1, 0, 0};
    else
        return false;
    return count > 0;
}

bool svg_parse_transform(const char *text, SvgMatrix *matrix, GError **error)
{
    for (;;) {
        const char *name = text + strspn(text, separators);
        if (!*name || g_str_equal(name, "none"))
            return true;
        const char *open = strchr(name, '(');
        double values[6] = {0};
        int count = 0;
        text = open ? open + 1 : "";
        while (count < 6 && svg_read_number(&text, &values[count]))
            count++;
        text += strspn(text, separators);
        SvgMatrix step;
        if (*text++ != ')' || !make_transform(name, values, count, &step))
            return tarn_fail(error, _("the transform “%.40s” is not understood"), name);
        *matrix = multiply(*matrix, step);
    }
}

static void curve_to(Pen *pen, TarnCorner first, TarnCorner second, TarnCorner end)
{
    TarnCorner p[] = {apply(pen->matrix, pen->at), apply(pen->matrix, first),
                      apply(pen->matrix, second), apply(pen->matrix, end)};
    pen->at = end;
    double reach = 0;
    for (int i = 1; i < 4; i++)
        reach += hypot(p[i].x - p[0].x, p[i].y - p[0].y);
    pen->astray |= !(reach + fabs(p[0].x) + fabs(p[0].y) < 1e13);
    if (reach == 0 || pen->astray)
        return;
    pen->count += pen->knots ? 1 : 2;
    if (!pen->knots) {
        pen->knots = g_array_new(FALSE, FALSE, sizeof(TarnKnot));
        TarnKnot knot = {{p[0].x, p[0].y}};
        g_array_append_val(pen->knots, knot);
    }
    TarnKnot *last = &g_array_index(pen->knots, TarnKnot, pen->knots->len - 1);
    last->after[0] = p[1].x - p[0].x;
    last->after[1] = p[1].y - p[0].y;
    TarnKnot knot = {{p[3].x, p[3].y}, {p[2].x - p[3].x, p[2].y - p[3].y}};
    g_array_append_val(pen->knots, knot);
}

static void line_to(Pen *pen, TarnCorner end)
{
    curve_to(pen, pen->at, end, end);
}

static void lift(Pen *pen, bool closing)
{
    /* Relative moves add up their rounding, so a ring may miss its start by a hair. */
    double miss = hypot(pen->at.x - pen->start.x, pen->at.y - pen->start.y);
    bool returned = miss <= 1e-9 * (1 + fabs(pen->start.x) + fabs(pen->start.y));
    if (closing && !returned)
        line_to(pen, pen->start);
    pen->at = closing ? pen->start : pen->at;
    SvgSubpath subpath = {g_steal_pointer(&pen->knots), closing || returned};
    if (!subpath.knots)
        return;
    TarnKnot *knots = (TarnKnot *)(void *)subpath.knots->data;
    if (subpath.closed)
        memcpy(knots[subpath.knots->len - 1].at, knots[0].at, sizeof knots->at);
    g_array_append_val(pen->subpaths, subpath);
}

/* As in SVG 1.1, appendix F.6: on the unit circle, in cubic pieces of at most 45°. */
static void arc_to(Pen *pen, const double *v, TarnCorner end)
{
    double rx = fabs(v[0]);
    double ry = fabs(v[1]);
    double c = cos(v[2] * G_PI / 180);
    double s = sin(v[2] * G_PI / 180);
    TarnCorner half = {(pen->at.x - end.x) / 2, (pen->at.y - end.y) / 2};
    TarnCorner p = {(c * half.x + s * half.y) / rx, (c * half.y - s * half.x) / ry};
    double length = hypot(p.x, p.y);
    if (!(length >= 1e-12 && length < 1e100)) {
        line_to(pen, end);
        return;
    }
    double grow = MAX(length, 1);
    p = (TarnCorner){p.x / grow, p.y / grow};
    double k = (v[3] == v[4] ? -1 : 1) * sqrt(MAX(pow(grow / length, 2) - 1, 0));
    TarnCorner centre = {k * p.y, -k * p.x};
    SvgMatrix ellipse = {c * rx * grow, s * rx * grow,  -s * ry * grow,
                         c * ry * grow, end.x + half.x, end.y + half.y};
    ellipse = multiply(ellipse, (SvgMatrix){1, 0, 0, 1, centre.x, centre.y});
    double from = atan2(p.y - centre.y, p.x - centre.x);
    double sweep = atan2(-p.y - centre.y, -p.x - centre.x) - from;
    if (v[4] != 0 ? sweep < 0 : sweep > 0)
        sweep += v[4] != 0 ? 2 * G_PI : -2 * G_PI;
    int pieces = MAX((int)ceil(fabs(sweep) / (G_PI / 4) - 1e-9), 1);
    double h = 4 * tan(sweep / pieces / 4) / 3;
    for (int i = 0; i < pieces; i++) {
        double a = from + sweep * i / pieces;
        double b = a + sweep / pieces;
        curve_to(pen, apply(ellipse, (TarnCorner){cos(a) - h * sin(a), sin(a) + h * cos(a)}),
                 apply(ellipse, (TarnCorner){cos(b) + h * sin(b), sin(b) - h * cos(b)}),
                 i + 1 < pieces ? apply(ellipse, (TarnCorner){cos(b), sin(b)}) : end);
    }
}

static TarnCorner toward(TarnCorner from, TarnCorner to, double share)
{
    return (TarnCorner){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

static void draw(Pen *pen, char command, const double *v, int count)
{
    char kind = g_ascii_tolower(command);
    TarnCorner base = command == kind ? pen->at : (TarnCorner){0};
    TarnCorner end = kind == 'h'   ? (TarnCorner){base.x + v[0], pen->at.y}
                     : kind == 'v' ? (TarnCorner){pen->at.x, base.y + v[0]}
                                   : (TarnCorner){base.x + v[count - 2], base.y + v[count - 1]};
    TarnCorner given = {base.x + v[0], base.y + v[1]};
    char curve = strchr("cs", kind) ? 'c' : strchr("qt", kind) ? 'q' : '\0';
    TarnCorner mirrored = curve == pen->curve ? toward(pen->control, pen->at, 2) : pen->at;
    pen->curve = curve;
    if (kind == 'm') {
        lift(pen, false);
        pen->start = pen->at = end;
    } else if (curve == 'c') {
        pen->control = (TarnCorner){base.x + v[count - 4], base.y + v[count - 3]};
        curve_to(pen, kind == 'c' ? given : mirrored, pen->control, end);
    } else if (curve == 'q') {
        pen->control = kind == 'q' ? given : mirrored;
        curve_to(pen, toward(pen->at, pen->control, 2.0 / 3), toward(end, pen->control, 2.0 / 3),
                 end);
    } else if (kind == 'a') {
        arc_to(pen, v, end);
    } else {
        line_to(pen, end);
    }
}

/* Returns how many it read, or 0. An arc's two flags need nothing between them. */
static int read_arguments(const char **text, char command, double *values)
{
    static const char commands[] = "mlhvcsqta";
    static const int counts[] = {2, 2, 1, 1, 6, 4, 4, 2, 7};
    const char *known = command ? strchr(commands, g_ascii_tolower(command)) : NULL;
    int count = known ? counts[known - commands] : 0;
    for (int i = 0; i < count; i++) {
        *text += strspn(*text, separators);
        if (*known == 'a' && (i == 3 || i == 4) && (**text == '0' || **text == '1'))
            values[i] = *(*text)++ - '0';
        else if (!svg_read_number(text, &values[i]))
            return 0;
    }
    return count;
}

static void clear_subpath(void *subpath)
{
    g_array_unref(((SvgSubpath *)subpath)->knots);
}

static bool draw_all(Pen *pen, const char *data, GError **error)
{
    char command = '\0';
    while (*(data += strspn(data, separators))) {
        const char *start = data;
        if (g_ascii_isalpha(*data))
            command = *data++;
        double values[7] = {0};
        int count = read_arguments(&data, command, values);
        if (count)
            draw(pen, command, values, count);
        else if (g_ascii_tolower(command) == 'z')
            lift(pen, true);
        else
            return tarn_fail(error, _("a path is damaged at “%.24s”"), start);
        if (pen->astray)
            return tarn_fail(error, _("a path lies far off the page at “%.24s”"), start);
        if (!tarn_check_drawn_points(pen->count, error))
            return false;
        if (!count)
            command = pen->curve = '\0';
        else if (g_ascii_tolower(command) == 'm')
            command = command == 'm' ? 'l' : 'L';
    }
    return true;
}

GArray *svg_parse_path(const char *data, SvgMatrix matrix, GError **error)
{
    g_autoptr(GArray) subpaths = g_array_new(FALSE, FALSE, sizeof(SvgSubpath));
    g_array_set_clear_func(subpaths, clear_subpath);
    Pen pen = {matrix, subpaths};
    bool drawn = draw_all(&pen, data, error);
    lift(&pen, false);
    return drawn ? g_steal_pointer(&subpaths) : NULL;
}
