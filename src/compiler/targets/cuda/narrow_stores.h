// PTX lets a store take the low bits of a wider register. If a floating-point instruction set that register, ptxas 13.0
// and its driver convert the number to an integer instead.
#pragma once

// Gives a copy of the text in which each such store has a register of its own, set by an integer instruction.
char *narrow_before_stores(const char *ptx);
