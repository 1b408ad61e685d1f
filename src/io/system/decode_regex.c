/* Matches names with PCRE2, which is the library that Tiled uses through Qt. */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

#include "io/system/decoders.h"

/* An ordinary pattern takes a few steps a letter. This stops one that backtracks without end. */
enum { MOST_STEPS = 10000, GROUP_COUNT = 2 };

static tlr_status refuse_pattern(tlr_reply *reply, int code) {
    if (code == PCRE2_ERROR_NOMEMORY) return TLR_ERROR_MEMORY;
    PCRE2_UCHAR cause[128];
    (void)pcre2_get_error_message(code, cause, sizeof cause);
    return tlri_reply_fail(reply, TLR_ERROR_FORMAT, 0, (const char *)cause);
}

static tlr_status match_name(const pcre2_code *pattern, pcre2_match_context *limits,
                             pcre2_match_data *match, const char *name, tlr_reply *reply) {
    int count = pcre2_match(pattern, (PCRE2_SPTR)name, strlen(name), 0, 0, match, limits);
    if (count == PCRE2_ERROR_NOMATCH) return TLR_OK;
    if (count < 0) return refuse_pattern(reply, count);
    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(match);
    (void)tlr_reply_write(reply, name, strlen(name) + 1);
    for (size_t group = 1; group <= GROUP_COUNT; group++) {
        if (group < (size_t)count && ends[2 * group] < ends[2 * group + 1])
            (void)tlr_reply_write(reply, name + ends[2 * group],
                                  ends[2 * group + 1] - ends[2 * group]);
        (void)tlr_reply_write(reply, "", 1);
    }
    return reply->status;
}

tlr_status tlri_decode_regex(const char *bytes, size_t size, tlr_reply *reply) {
    int code;
    PCRE2_SIZE offset;
    pcre2_code *pattern = pcre2_compile((PCRE2_SPTR)bytes, strlen(bytes),
                                        PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &code, &offset, NULL);
    if (!pattern) return refuse_pattern(reply, code);
    pcre2_match_data *match = pcre2_match_data_create_from_pattern(pattern, NULL);
    pcre2_match_context *limits = pcre2_match_context_create(NULL);
    tlr_status status = match && limits ? TLR_OK : TLR_ERROR_MEMORY;
    if (limits) (void)pcre2_set_match_limit(limits, MOST_STEPS);
    for (size_t at = strlen(bytes) + 1; status >= 0 && at < size; at += strlen(bytes + at) + 1)
        status = match_name(pattern, limits, match, bytes + at, reply);
    pcre2_match_context_free(limits);
    pcre2_match_data_free(match);
    pcre2_code_free(pattern);
    return status;
}
