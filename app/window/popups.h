/* Keeps tooltips and menus from outliving the window that they were placed for. */
#pragma once

/* Holds for all that are realised from now on. It may be called again. */
void tarn_guard_popups(void);
