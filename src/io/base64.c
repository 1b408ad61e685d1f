#include "io/base64.h"

enum { PADDING = 65, BLANK };

/* For each ASCII character: 1 + its value as a digit, PADDING, BLANK, or 0 if it is none of those.
 */
static const uint8_t meanings[256] = {
    ['\t'] = BLANK, ['\n'] = BLANK, ['\r'] = BLANK, [' '] = BLANK, ['='] = PADDING, ['+'] = 63,
    ['/'] = 64,     ['A'] = 1,      ['B'] = 2,      ['C'] = 3,     ['D'] = 4,       ['E'] = 5,
    ['F'] = 6,      ['G'] = 7,      ['H'] = 8,      ['I'] = 9,     ['J'] = 10,      ['K'] = 11,
    ['L'] = 12,     ['M'] = 13,     ['N'] = 14,     ['O'] = 15,    ['P'] = 16,      ['Q'] = 17,
    ['R'] = 18,     ['S'] = 19,     ['T'] = 20,     ['U'] = 21,    ['V'] = 22,      ['W'] = 23,
    ['X'] = 24,     ['Y'] = 25,     ['Z'] = 26,     ['a'] = 27,    ['b'] = 28,      ['c'] = 29,
    ['d'] = 30,     ['e'] = 31,     ['f'] = 32,     ['g'] = 33,    ['h'] = 34,      ['i'] = 35,
    ['j'] = 36,     ['k'] = 37,     ['l'] = 38,     ['m'] = 39,    ['n'] = 40,      ['o'] = 41,
    ['p'] = 42,     ['q'] = 43,     ['r'] = 44,     ['s'] = 45,    ['t'] = 46,      ['u'] = 47,
    ['v'] = 48,     ['w'] = 49,     ['x'] = 50,     ['y'] = 51,    ['z'] = 52,      ['0'] = 53,
    ['1'] = 54,     ['2'] = 55,     ['3'] = 56,     ['4'] = 57,    ['5'] = 58,      ['6'] = 59,
    ['7'] = 60,     ['8'] = 61,     ['9'] = 62};

bool tlri_decode_base64(tlri_text text, uint8_t *bytes, size_t *size) {
    uint32_t bits = 0, bit_count = 0;
    bool is_padded = false;
    size_t written = 0;
    for (const char *at = text.start; at < text.end; at++) {
        uint32_t meaning = meanings[(unsigned char)*at];
        if (meaning >= PADDING) {
            is_padded |= meaning == PADDING;
            continue;
        }
        if (!meaning || is_padded) return false;
        bits = bits << 6 | (meaning - 1);
        if ((bit_count += 6) >= 8) bytes[written++] = (uint8_t)(bits >> (bit_count -= 8));
    }
    *size = written;
    return true;
}
