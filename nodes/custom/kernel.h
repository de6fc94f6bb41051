/* What the window needs to know of the node that holds a user's code. */
#pragma once

#include "core/graph/node.h"

bool tarn_node_is_kernel(const TarnNode *node);

/* Whether it holds code that is neither Tarn's own nor trusted. Then it is a fault of the node, so
 * that nothing which reads it can be evaluated. */
bool tarn_kernel_awaits_consent(const TarnNode *node);

/* The line that a kernel's fault names, or 0. */
int tarn_kernel_fault_line(const char *problem);
