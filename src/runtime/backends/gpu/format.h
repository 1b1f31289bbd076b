// Formats one printf record with the C library, a conversion at a time. Nothing in the record is trusted.
#pragma once

#include <stdio.h>

#include "../../../abi/print.h"
#include "../../problem.h"

// The record's `bytes` can be read. Prints nothing if it fails.
bool print_record(FILE *output, const struct hd_print_record *record, struct problem *problem);

// Gives false.
bool refuse_damaged_record(struct problem *problem);
