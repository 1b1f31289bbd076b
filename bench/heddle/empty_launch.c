// The cost of a launch, with a block for each compute unit. The harness adds the wait.
#include "job.h"

#include <heddle.h>

void heddle_empty_launch(const struct job *job) {
    hd_launch(job->compute_units, 32) {
    }
}
