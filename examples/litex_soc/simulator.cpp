// Clocks the system until its firmware exits.
#include <cstdio>

#include "Vsim.h"

// Half periods in picoseconds: 50 MHz, and about 195 MHz for a core with a clock of its own.
const long BUS_HALF = 10000, CORE_HALF = 2563;
const long MOST_CYCLES = 5000000;

int main() {
    VerilatedContext context;
    Vsim system(&context);
    for (long bus_edge = 0, core_edge = 0; !context.gotFinish();) {
        if (bus_edge > 2 * BUS_HALF * MOST_CYCLES) {
            std::fprintf(stderr, "the firmware did not exit in %ld cycles\n", MOST_CYCLES);
            return 1;
        }
        if (CLOCKS == 2 && core_edge < bus_edge) {
            system.core_clock = !system.core_clock;
            core_edge += CORE_HALF;
        } else {
            system.reset = bus_edge < 20 * BUS_HALF;
            system.clock = !system.clock;
            bus_edge += BUS_HALF;
        }
        system.eval();
    }
    system.final();
}
