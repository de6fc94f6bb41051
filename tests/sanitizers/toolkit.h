/* Tells what GTK and GIO allocate for themselves from what Tarn asks of them. */
#pragma once

#include <stdbool.h>

/* Whether the allocation under way is in a callback or a thread of theirs, which none of Tarn's
 * code has a part in. Always false in a program without GTK. */
bool toolkit_acts_alone(void);
