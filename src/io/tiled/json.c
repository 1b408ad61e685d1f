/* Tiled's JSON. As nodes, tiles would take 40 bytes each and most of the time, so they stay text.
 */
#include <stdlib.h>
#include <string.h>

#include "io/tiled/document.h"

#define BLANKS " \t\r\n"

/* Past the closing quote of the string that starts at `at`. The source ends with a NUL. */
static const char *past_string(const char *at) {
    for (at++;; at += 2) {
        at += strcspn(at, "\"\\");
        if (!*at || !at[1] || *at == '"') return at + (*at != '\0');
    }
}

/* What stands between the brackets, if the key that ends at `at` has whole numbers. */
static bool find_numbers(const char *at, tlri_text *numbers) {
    at += strspn(at, BLANKS);
    if (*at++ != ':') return false;
    at += strspn(at, BLANKS);
    if (*at++ != '[') return false;
    *numbers = (tlri_text){at, at + strspn(at, "0123456789," BLANKS)};
    return *numbers->end == ']' && at[strspn(at, BLANKS)] != ']';
}

static void copy_line_ends(FILE *file, tlri_text text) {
    while ((text.start = memchr(text.start, '\n', tlri_text_size(text)))) {
        (void)fputc('\n', file);
        text.start++;
    }
}

/* Copies the text, but for its arrays of tiles. Every line keeps its number. */
static void write_skeleton(tmx_document *document, tlri_text text, FILE *file) {
    const char *copied = text.start;
    size_t depth = 0, elements = 0;
    for (const char *at = text.start; *(at += strcspn(at, "\"{}[],")) && !tmx_failed(document);) {
        if (*at != '"') {
            if (*at == '}' || *at == ']')
                depth -= depth > 0;
            else if (++elements > 8 * (size_t)TMX_MAX_ELEMENTS)
                TMX_TOO_MUCH(document, NULL, "more than %d values", 8 * TMX_MAX_ELEMENTS);
            else if (*at != ',' && ++depth > TMX_MAX_DEPTH)
                TMX_TOO_MUCH(document, NULL, "nested more than %d deep", TMX_MAX_DEPTH);
            at++;
            continue;
        }
        bool is_data = strncmp(at, "\"data\"", 6) == 0;
        at = past_string(at);
        tlri_text numbers;
        if (!is_data || !find_numbers(at, &numbers)) continue;
        (void)fwrite(copied, 1, (size_t)(numbers.start - 1 - copied), file);
        (void)fprintf(file, "{\"#at\":%td,\"#size\":%zu}", numbers.start - text.start,
                      tlri_text_size(numbers));
        copy_line_ends(file, numbers);
        at = copied = numbers.end + 1;
    }
    (void)fwrite(copied, 1, (size_t)(text.end - copied), file);
}

void tlri_tmx_parse_json(tmx_document *document, tlri_text text, size_t line) {
    char *skeleton = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&skeleton, &size);
    if (file) write_skeleton(document, text, file);
    bool whole = file && !ferror(file);
    if (!file || fclose(file) != 0 || !whole) TMX_NO_MEMORY(document);

    json_error_t error;
    document->bulk = text;
    if (!tmx_failed(document)) document->root = json_loadb(skeleton, size, 0, &error);
    if (!tmx_failed(document) && !document->root)
        TMX_BAD(document, NULL, "line %zu: bad JSON: %s",
                line + (size_t)(error.line > 0 ? error.line - 1 : 0), error.text);
    free(skeleton);
}
