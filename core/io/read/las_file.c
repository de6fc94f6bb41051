#include "core/io/read/las_file.h"

#include <math.h>

enum { CHUNK_BYTES = 1 << 20, FIRST_NEW_FORMAT = 6 };

/* Where the public header keeps its fields. */
enum {
    VERSION_MINOR = 25,
    HEADER_BYTES = 94,
    POINTS_START = 96,
    RECORD_COUNT = 100,
    POINT_FORMAT = 104,
    POINT_BYTES = 105,
    OLD_POINT_COUNT = 107,
    SCALES = 131,
    OFFSETS = 155,
    OLD_HEADER_END = 227,
    LATE_RECORDS_START = 235,
    LATE_RECORD_COUNT = 243,
    POINT_COUNT = 247,
    NEW_HEADER_END = 255,
};

void las_close(LasFile *las)
{
    g_clear_pointer(&las->file, tarn_binary_close);
    g_free(las->crs);
    g_free(las);
}

static double unit_of_code(uint64_t code)
{
    return code == 9001 ? 1 : code == 9002 ? 0.3048 : code == 9003 ? 1200.0 / 3937 : 0;
}

static void read_geotiff_keys(LasFile *las, const uint8_t *keys, size_t size)
{
    enum { MODEL = 1024, GEOGRAPHIC = 2048, PROJECTED = 3072, LINEAR = 3076, VERTICAL = 4099 };
    enum { KEY_BYTES = 8, USER_DEFINED = 32767, IN_DEGREES = 2 };
    bool degrees = false;
    for (const uint8_t *key = keys + KEY_BYTES; key + KEY_BYTES <= keys + size; key += KEY_BYTES) {
        uint64_t id = tarn_unsigned_at(key, 2);
        uint64_t value = tarn_unsigned_at(key + 6, 2);
        degrees |= id == MODEL && value == IN_DEGREES;
        if (id == (degrees ? GEOGRAPHIC : PROJECTED) && value && value < USER_DEFINED && !las->crs)
            las->crs = g_strdup_printf("EPSG:%d", (int)value);
        if (id == LINEAR || id == VERTICAL)
            las->unit_m[id == VERTICAL] = unit_of_code(value);
    }
}

static void read_wkt(LasFile *las, const char *wkt)
{
    g_free(las->crs);
    las->crs = *wkt ? g_utf8_make_valid(wkt, -1) : NULL;
    g_autofree char *lower = g_ascii_strdown(wkt, -1);
    const char *vertical =
        strstr(lower, "vert_cs[") ? strstr(lower, "vert_cs[") : strstr(lower, "vertcrs[");
    const char *unit = vertical ? strstr(vertical, "unit[") : NULL;
    const char *comma = unit ? strchr(unit, ',') : NULL;
    double unit_m = comma ? g_ascii_strtod(comma + 1, NULL) : 0;
    if (unit_m > 1e-4 && unit_m < 1e4)
        las->unit_m[1] = unit_m;
}

/* Variable length records. Those after the points have a wider field for their length. */
static bool read_records(LasFile *las, uint64_t at, uint64_t count, size_t length_bytes,
                         GError **error)
{
    enum { USER = 2, ID = 18, LENGTH = 20, DESCRIPTION_BYTES = 32, WKT = 2112, KEYS = 34735 };
    size_t head_bytes = LENGTH + length_bytes + DESCRIPTION_BYTES;
    for (uint64_t i = 0; i < count; i++) {
        g_autofree uint8_t *head = tarn_binary_read(las->file, at, head_bytes, error);
        if (!head)
            return false;
        uint64_t id = tarn_unsigned_at(head + ID, 2);
        uint64_t length = MIN(tarn_unsigned_at(head + LENGTH, length_bytes), las->file->length);
        at += head_bytes + length;
        if (!g_str_has_prefix((char *)head + USER, "LASF_Projection") || length > CHUNK_BYTES)
            continue;
        g_autofree uint8_t *body = tarn_binary_read(las->file, at - length, length, error);
        if (!body)
            return false;
        if (id == WKT)
            read_wkt(las, (char *)body);
        else if (id == KEYS)
            read_geotiff_keys(las, body, length);
    }
    return true;
}

static bool check_layout(const LasFile *las, GError **error)
{
    enum { COMPRESSED = 0xC0, LAST_FORMAT = 10, SHORTEST_RECORD = 20 };
    if (las->format & COMPRESSED)
        return tarn_fail(error, _("it is LAZ, which is compressed, and Tarn reads only LAS. Unpack "
                                  "it first, with “laszip -i in.laz -o out.las” or “pdal translate "
                                  "in.laz out.las”"));
    bool sound = las->format <= LAST_FORMAT && las->record_bytes >= SHORTEST_RECORD &&
                 las->start <= las->file->length &&
                 las->count <= (las->file->length - las->start) / las->record_bytes;
    for (int axis = 0; axis < 3; axis++)
        sound = sound && las->scale[axis] != 0 && fabs(las->scale[axis]) < 1e6 &&
                fabs(las->offset[axis]) < 1e12;
    return sound || tarn_fail(error, _("the LAS is damaged or cut short. Copy it again"));
}

LasFile *las_open(const char *path, GError **error)
{
    g_autoptr(LasFile) las = g_new0(LasFile, 1);
    if (!(las->file = tarn_binary_open(path, error)))
        return NULL;
    g_autofree uint8_t *head = tarn_binary_read(
        las->file, 0, las->file->length < NEW_HEADER_END ? OLD_HEADER_END : NEW_HEADER_END, error);
    if (!head)
        return NULL;
    bool modern = head[VERSION_MINOR] >= 4 && las->file->length >= NEW_HEADER_END;
    las->start = tarn_unsigned_at(head + POINTS_START, 4);
    las->count = modern ? tarn_unsigned_at(head + POINT_COUNT, 8) : 0;
    las->count = las->count ? las->count : tarn_unsigned_at(head + OLD_POINT_COUNT, 4);
    las->format = head[POINT_FORMAT];
    las->record_bytes = tarn_unsigned_at(head + POINT_BYTES, 2);
    memcpy(las->scale, head + SCALES, sizeof las->scale);
    memcpy(las->offset, head + OFFSETS, sizeof las->offset);
    bool read = check_layout(las, error) &&
                read_records(las, tarn_unsigned_at(head + HEADER_BYTES, 2),
                             tarn_unsigned_at(head + RECORD_COUNT, 4), 2, error) &&
                (!modern || read_records(las, tarn_unsigned_at(head + LATE_RECORDS_START, 8),
                                         tarn_unsigned_at(head + LATE_RECORD_COUNT, 4), 8, error));
    return read ? g_steal_pointer(&las) : NULL;
}

static size_t points_per_chunk(const LasFile *las)
{
    return CHUNK_BYTES / las->record_bytes;
}

size_t las_chunk_count(const LasFile *las)
{
    return (las->count + points_per_chunk(las) - 1) / points_per_chunk(las);
}

static LasPoint unpack(const LasFile *las, const uint8_t *record)
{
    enum { GROUND = 2, LOW_NOISE = 7, KEY_POINT = 8, WATER = 9, HIGH_NOISE = 18 };
    bool old = las->format < FIRST_NEW_FORMAT;
    int number = old ? record[14] & 7 : record[14] & 15;
    int returns = old ? record[14] >> 3 & 7 : record[14] >> 4;
    int kind = old ? record[15] & 31 : record[16];
    bool withheld = record[15] & (old ? 0x80 : 0x04);
    LasPoint point = {.usable = !withheld && kind != LOW_NOISE && kind != HIGH_NOISE,
                      .ground = kind == GROUND || kind == WATER || (old && kind == KEY_POINT),
                      .first = number <= 1,
                      .last = number >= returns};
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] =
            (int32_t)tarn_unsigned_at(record + 4 * axis, 4) * las->scale[axis] + las->offset[axis];
    return point;
}

GArray *las_read_chunk(const LasFile *las, size_t chunk, GError **error)
{
    uint64_t first = chunk * points_per_chunk(las);
    size_t count = MIN(points_per_chunk(las), las->count - first);
    g_autofree uint8_t *records = tarn_binary_read(
        las->file, las->start + first * las->record_bytes, count * las->record_bytes, error);
    if (!records)
        return NULL;
    GArray *points = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(LasPoint)), (guint)count);
    for (size_t i = 0; i < count; i++)
        g_array_index(points, LasPoint, i) = unpack(las, records + i * las->record_bytes);
    return points;
}
