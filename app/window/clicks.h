/* Keeps GTK from losing a quick click while the window is busy. */
#pragma once

/* Holds for every window and popover that is realised from now on. It may be called again. */
void tarn_keep_clicks(void);
