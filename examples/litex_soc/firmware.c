/* Hashes in every way that the exported driver offers, and in software.
 * Each line of output is: the way, the length, the digest or "refused", and the cycles. */
#include "siphash.h"
#include "software.h"
#include "system.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define CORE ((volatile uint32_t *)SIPHASH_BASE)
#define ALIGNED __attribute__((aligned(8)))
#define LONGEST 1500

static const uint8_t key[16] ALIGNED = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
static uint8_t buffer[LONGEST + 3] ALIGNED, digest[SIPHASH_DIGEST_BYTES] ALIGNED;
static volatile int interrupted, interrupt_result;

/* A way of hashing. It returns 0 with the `digest`, or -1. */
typedef int way(const uint8_t *message, size_t length);

static int at_once(const uint8_t *message, size_t length)
{
    return siphash_hash(CORE, message, length, digest);
}

static int in_pieces(const uint8_t *message, size_t length)
{
    siphash_state state;
    if (siphash_init(&state, CORE))
        return -1;
    for (size_t done = 0, piece = 0; done < length; done += piece++) {
        piece = piece < length - done ? piece : length - done;
        siphash_update(&state, message + done, piece);
    }
    return siphash_final(&state, digest);
}

static int after_an_unfinished_one(const uint8_t *message, size_t length)
{
    siphash_state state;
    siphash_init(&state, CORE);
    siphash_update(&state, key, 9);
    return at_once(message, length);
}

static void __attribute__((interrupt)) on_interrupt(void)
{
    interrupt_result = siphash_result(CORE, digest);
    interrupted = 1;
}

static int by_interrupt(const uint8_t *message, size_t length)
{
    siphash_state state;
    if (siphash_init(&state, CORE))
        return -1;
    interrupted = 0;
    siphash_update(&state, message, length);
    siphash_end(&state);
    while (!interrupted)
        continue;
    return interrupt_result;
}

static int in_software(const uint8_t *message, size_t length)
{
    software_hash(key, message, length, digest);
    return 0;
}

static int not_at_all(const uint8_t *message, size_t length)
{
    (void)message, (void)length;
    return 0;
}

static void print(const char *text)
{
    while (*text)
        REGISTER(CSR_HOST_CHARACTER_ADDR) = (uint8_t)*text++;
}

static void print_hex(uint32_t value, int digits)
{
    while (digits--)
        REGISTER(CSR_HOST_CHARACTER_ADDR) = (uint8_t)"0123456789abcdef"[value >> 4 * digits & 15];
}

/* The cycles of a second call, which finds the caches warm. The compiler must treat every way
 * alike, so it may not look inside. */
static uint32_t __attribute__((noipa))
cycles_of(way *hash, const uint8_t *message, size_t length, int *result)
{
    uint32_t cycles = 0;
    for (int call = 0; call < 2; call++) {
        uint32_t before = REGISTER(CSR_HOST_CYCLES_ADDR);
        *result = hash(message, length);
        cycles = REGISTER(CSR_HOST_CYCLES_ADDR) - before;
    }
    return cycles;
}

/* Hashes the bytes 0, 1, 2 and so on, `offset` bytes past an aligned address. */
static void report(const char *name, way *hash, size_t offset, size_t length)
{
    int result;
    for (size_t i = 0; i < length; i++)
        buffer[offset + i] = (uint8_t)i;
    for (size_t i = 0; i < sizeof digest; i++)
        digest[i] = 0;
    uint32_t overhead = cycles_of(not_at_all, buffer, 0, &result);
    uint32_t cycles = cycles_of(hash, buffer + offset, length, &result) - overhead;

    print(name), print(" "), print_hex(length, 4), print(" ");
    if (result)
        print("refused");
    for (size_t i = 0; i < sizeof digest && !result; i++)
        print_hex(digest[i], 2);
    print(" "), print_hex(cycles, 8), print("\n");
}

static void report_all(const char *name, way *hash, size_t offset)
{
    for (size_t length = 0; length <= 12; length++)
        report(name, hash, offset, length);
    report(name, hash, offset, 64);
    report(name, hash, offset, LONGEST);
}

void __attribute__((used)) run(void)
{
    report("no-key", at_once, 0, 8);
    siphash_set_key(CORE, key);
    report_all("software", in_software, 0);
    report_all("aligned", at_once, 0);
    report_all("offset-1", at_once, 1);
    report_all("offset-2", at_once, 2);
    report_all("offset-3", at_once, 3);
    report_all("pieces", in_pieces, 1);
    report("restarted", after_an_unfinished_one, 0, 64);

    REGISTER(CSR_SIPHASH_EV_ENABLE_ADDR) = 1;
    /* VexRiscv keeps the mask of external interrupts in its own register, 0xbc0. */
    __asm__ volatile("csrw mtvec, %0" ::"r"(on_interrupt));
    __asm__ volatile("csrw 0xbc0, %0" ::"r"(1 << SIPHASH_INTERRUPT));
    __asm__ volatile("csrs mie, %0; csrsi mstatus, 8" ::"r"(1 << 11));
    report("interrupt", by_interrupt, 0, 64);
    REGISTER(CSR_HOST_EXIT_ADDR) = 1;
}

__asm__(".section .text.start, \"ax\"\n"
        ".global start\n"
        "start: la sp, stack_top\n"
        "       call run\n"
        "1:     j 1b\n"
        ".text");
