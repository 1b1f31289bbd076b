// Stores that together fill each lane's element of an array of structs, so that a vector can write them as one run.
#pragma once

#include "targets/cpu/lanes.h"

enum { MOST_MEMBERS = 8 };

// Takes a function after prepare_control_flow. Moves each group's stores together, in the order of their addresses.
void group_stores(LLVMValueRef function, struct lanes lanes);

// How many stores of its group this is the first of, itself included; 0 if it has no group.
unsigned stores_left_in_group(LLVMValueRef store);
