#include "base/bytes.h"

#include "base/bits.h"
#include "base/integers.h"

void tlri_write_bytes(tlri_writer *writer, const void *bytes, size_t size) {
    if (size && writer->size + size <= writer->capacity) {
        memcpy(writer->bytes + writer->size, bytes, size);
    }
    writer->size += size;
}

void tlri_write_fixed(tlri_writer *writer, uint64_t value, size_t size) {
    tlri_write_bytes(writer, &value, size);
}

void tlri_write_number(tlri_writer *writer, uint64_t value) {
    for (; value >= 0x80; value >>= 7) tlri_write_fixed(writer, value | 0x80, 1);
    tlri_write_fixed(writer, value, 1);
}

void tlri_write_signed(tlri_writer *writer, int64_t value) {
    uint64_t doubled = (uint64_t)value << 1;
    tlri_write_number(writer, value < 0 ? ~doubled : doubled);
}

const uint8_t *tlri_read_bytes(tlri_reader *reader, uint64_t size) {
    if (size > reader->left) reader->failed = true;
    if (reader->failed) return NULL;
    const uint8_t *bytes = reader->at;
    reader->at += size;
    reader->left -= (size_t)size;
    return bytes;
}

uint64_t tlri_read_fixed(tlri_reader *reader, size_t size) {
    uint64_t value = 0;
    const uint8_t *bytes = tlri_read_bytes(reader, size);
    if (bytes) memcpy(&value, bytes, size);
    return value;
}

uint64_t tlri_read_number(tlri_reader *reader, uint64_t most) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint64_t byte = tlri_read_fixed(reader, 1);
        value |= (byte & 0x7f) << shift;
        if (reader->failed || value > most) break;
        if (byte < 0x80) return value;
    }
    reader->failed = true;
    return 0;
}

int64_t tlri_read_signed(tlri_reader *reader, int64_t least, int64_t most) {
    uint64_t folded = tlri_read_number(reader, UINT64_MAX);
    int64_t value = (int64_t)(folded & 1 ? ~(folded >> 1) : folded >> 1);
    if (value < least || value > most) reader->failed = true;
    return reader->failed ? 0 : value;
}

uint64_t tlri_checksum(const uint8_t *bytes, size_t size) {
    uint64_t sum = size, tail = 0;
    size_t whole = size - size % 8;
    for (size_t at = 0; at < whole; at += 8) sum = tlri_hash(sum, tlri_load_word(bytes + at));
    if (whole < size) memcpy(&tail, bytes + whole, size - whole);
    return tlri_hash(sum, tail);
}
