/*
 * The core formats only the sentences of its errors. The C library's printf would bring 128-bit
 * floating point and file imports with it, so JavaScript writes the numbers: see format.ts.
 */
#include <stdarg.h>
#include <stddef.h>

__attribute__((import_module("host"), import_name("format"))) int
host_format(char *text, size_t size, const char *format, va_list values);

int vsnprintf(char *text, size_t size, const char *format, va_list values);
int snprintf(char *text, size_t size, const char *format, ...);

int vsnprintf(char *text, size_t size, const char *format, va_list values) {
    return host_format(text, size, format, values);
}

int snprintf(char *text, size_t size, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int length = host_format(text, size, format, values);
    va_end(values);
    return length;
}
