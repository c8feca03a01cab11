#include <stddef.h>
#include <stdint.h>

/* All three pointers must be multiples of 8, and the processor little-endian. */
void software_hash(const uint8_t key[16], const uint8_t *bytes, size_t length, uint8_t digest[8]);
