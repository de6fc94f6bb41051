/* A file's name may be any bytes, but JSON and key files hold only UTF-8. */
#pragma once

/* The path itself if it is UTF-8, else its file URI. Both take NULL for no path. */
char *tarn_path_to_text(const char *path);
char *tarn_path_from_text(const char *text);
