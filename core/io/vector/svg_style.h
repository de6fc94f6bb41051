/* The CSS in SVG: style attributes, and of style sheets the plain class rules that drawing programs
 * write. The values that these return live as long as the sheet. */
#pragma once

#include "core/base/base.h"

typedef struct SvgSheet SvgSheet;

SvgSheet *svg_sheet_new(void);
void svg_sheet_free(SvgSheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvgSheet, svg_sheet_free)

void svg_sheet_add(SvgSheet *sheet, const char *css);

/* What an element's style, or else its classes, say of a property; else otherwise. Any of those
 * three may be NULL. */
const char *svg_sheet_find(SvgSheet *sheet, const char *property, const char *style,
                           const char *classes, const char *otherwise);
