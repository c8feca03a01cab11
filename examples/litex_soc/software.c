/* SipHash-2-4 in C, to compare the core with. Like the driver, it loads whole words. */
#include "software.h"

typedef uint64_t __attribute__((may_alias)) word;

#define ROTATE(x, bits) ((x) << (bits) | (x) >> (64 - (bits)))
#define HALF_ROUND(a, b, c, d, b_bits, d_bits) \
    (a += b, c += d, b = ROTATE(b, b_bits) ^ a, d = ROTATE(d, d_bits) ^ c, a = ROTATE(a, 32))
#define ROUND() (HALF_ROUND(v0, v1, v2, v3, 13, 16), HALF_ROUND(v2, v1, v0, v3, 17, 21))
#define ABSORB(m) (v3 ^= m, ROUND(), ROUND(), v0 ^= m)

void software_hash(const uint8_t key[16], const uint8_t *bytes, size_t length, uint8_t digest[8])
{
    uint64_t k0 = ((const word *)key)[0], k1 = ((const word *)key)[1];
    uint64_t v0 = k0 ^ 0x736f6d6570736575, v1 = k1 ^ 0x646f72616e646f6d;
    uint64_t v2 = k0 ^ 0x6c7967656e657261, v3 = k1 ^ 0x7465646279746573;
    for (const uint8_t *end = bytes + length / 8 * 8; bytes != end; bytes += 8) {
        uint64_t m = *(const word *)bytes;
        ABSORB(m);
    }
    uint64_t last = 0;
    for (size_t i = length % 8; i--;)
        last = last << 8 | bytes[i];
    last |= (uint64_t)length << 56;
    ABSORB(last);
    v2 ^= 0xff;
    ROUND(), ROUND(), ROUND(), ROUND();
    *(word *)digest = v0 ^ v1 ^ v2 ^ v3;
}
