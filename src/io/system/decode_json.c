/* Decodes JSON with jansson. */
#include <jansson.h>
#include <string.h>

#include "io/system/decoders.h"

static void send_text(tlr_reply *reply, char kind, const char *text) {
    (void)tlri_send_token(reply, kind, text, strlen(text));
}

static void send_literal(tlr_reply *reply, const json_t *value) {
    char text[64];
    size_t size = json_dumpb(value, text, sizeof text, JSON_ENCODE_ANY);
    (void)tlri_send_token(reply, '=', text, size);
}

/* The reader has limited the depth before it calls the decoder. */
static void send_value(tlr_reply *reply, json_t *value) {
    const char *key;
    size_t index;
    json_t *child;
    if (json_is_object(value)) {
        send_text(reply, '{', "");
        json_object_foreach(value, key, child) {
            send_text(reply, ':', key);
            send_value(reply, child);
        }
        send_text(reply, '>', "");
    } else if (json_is_array(value)) {
        send_text(reply, '[', "");
        json_array_foreach(value, index, child) send_value(reply, child);
        send_text(reply, '>', "");
    } else if (json_is_string(value)) {
        send_text(reply, '"', json_string_value(value));
    } else {
        send_literal(reply, value);
    }
}

tlr_status tlri_decode_json(const char *bytes, size_t size, tlr_reply *reply) {
    json_error_t error;
    json_t *root = json_loadb(bytes, size, 0, &error);
    if (!root)
        return tlri_reply_fail(reply, TLR_ERROR_FORMAT, error.line > 0 ? (size_t)error.line : 1,
                               error.text);
    send_value(reply, root);
    json_decref(root);
    return reply->status;
}
