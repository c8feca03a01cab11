/* The part of AMD's standalone library that the program uses, handed to a model in Python. */
#ifndef BSP_H
#define BSP_H
#include <stdint.h>

typedef uintptr_t UINTPTR;
typedef intptr_t INTPTR;
typedef uint64_t XTime;
#define COUNTS_PER_SECOND 666666687 / 2

uint32_t (*Xil_In32)(UINTPTR address);
void (*Xil_Out32)(UINTPTR address, uint32_t value);
void (*Xil_DCacheFlushRange)(INTPTR address, uint32_t length);
void (*XTime_GetTime)(XTime *time);
void (*usleep)(unsigned long microseconds);
#endif
