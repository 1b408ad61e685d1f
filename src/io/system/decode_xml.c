/* Decodes XML with expat. */
#include <expat.h>
#include <string.h>

#include "io/system/decoders.h"

typedef struct xml_decoder {
    XML_Parser parser;
    tlr_reply *reply;
} xml_decoder;

static void send(const xml_decoder *job, char kind, const char *text, size_t size) {
    if (tlri_send_token(job->reply, kind, text, size) < 0)
        (void)XML_StopParser(job->parser, XML_FALSE);
}

static size_t current_line(const xml_decoder *job) {
    return (size_t)XML_GetCurrentLineNumber(job->parser);
}

/* A layer may have an element for each tile, and snprintf() would double its time. */
static void send_line(const xml_decoder *job) {
    char digits[24], *end = digits + sizeof digits, *start = end;
    for (size_t line = current_line(job); line; line /= 10) *--start = (char)('0' + line % 10);
    send(job, '@', start, (size_t)(end - start));
}

static void on_start(void *context, const char *name, const char **attributes) {
    send_line(context);
    send(context, '<', name, strlen(name));
    for (; *attributes; attributes += 2) {
        send(context, ':', attributes[0], strlen(attributes[0]));
        send(context, '=', attributes[1], strlen(attributes[1]));
    }
}

static void on_end(void *context, const char *name) {
    (void)name;
    send(context, '>', "", 0);
}

static void on_text(void *context, const char *text, int size) {
    send(context, '"', text, (size_t)size);
}

/* Old maps name a DTD, which is never fetched. No real map declares entities of its own. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_declarations) {
    const xml_decoder *job = context;
    (void)name, (void)system, (void)public;
    if (!has_declarations) return;
    (void)tlri_reply_fail(job->reply, TLR_ERROR_FORMAT, current_line(job),
                          "a DOCTYPE may not declare an entity or anything else");
    (void)XML_StopParser(job->parser, XML_FALSE);
}

/* expat reports a Windows code page, or JSON in UTF-16, only as an invalid token. */
static void refuse_syntax(const xml_decoder *job, const char *bytes, size_t size) {
    enum XML_Error code = XML_GetErrorCode(job->parser);
    size_t at = (size_t)XML_GetCurrentByteIndex(job->parser);
    bool at_accent = at < size && bytes[at] & 0x80;
    bool encoding = code == XML_ERROR_UNKNOWN_ENCODING || code == XML_ERROR_INCORRECT_ENCODING ||
                    (code == XML_ERROR_INVALID_TOKEN && (at_accent || *bytes != '<'));
    (void)tlri_reply_fail(job->reply, TLR_ERROR_FORMAT, current_line(job),
                          encoding ? "the text is in another encoding; save it as UTF-8"
                                   : XML_ErrorString(code));
}

tlr_status tlri_decode_xml(const char *bytes, size_t size, tlr_reply *reply) {
    xml_decoder job = {XML_ParserCreate(NULL), reply};
    if (!job.parser) return TLR_ERROR_MEMORY;
    XML_SetUserData(job.parser, &job);
    XML_SetElementHandler(job.parser, on_start, on_end);
    XML_SetCharacterDataHandler(job.parser, on_text);
    XML_SetStartDoctypeDeclHandler(job.parser, on_doctype);
    /* Pieces grow with the file, as expat copies each and rescans a token that spans several. */
    size_t piece = (1 << 16) + size / 64;
    for (size_t at = 0; reply->status >= 0 && at < size; at += piece) {
        bool last = size - at <= piece;
        if (XML_Parse(job.parser, bytes + at, (int)(last ? size - at : piece), last) !=
            XML_STATUS_OK)
            refuse_syntax(&job, bytes, size);
    }
    XML_ParserFree(job.parser);
    return reply->status;
}
