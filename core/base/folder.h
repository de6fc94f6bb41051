#pragma once

/* Removes a folder and the files in it, if it can. Folders within it stay, and so then does it. */
void tarn_folder_remove(const char *folder);
