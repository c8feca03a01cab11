INCLUDE regions.ld
ENTRY(start)

SECTIONS {
    .text : { *(.text.start) *(.text* .rodata* .srodata*) } > rom
    /* The simulator clears the RAM, and the firmware has no variable that starts otherwise. */
    .bss : { *(.sbss* .bss*) } > sram
    stack_top = ORIGIN(sram) + LENGTH(sram);
}
