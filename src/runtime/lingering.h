// A freed queue over the program's own stream lingers until its work is done, so that freeing it need not wait.
#pragma once

#include "backend.h"

// Gives false if the queue must be waited for now.
bool let_linger(hd_queue *queue);

// Ends those whose work is done, and reports their errors. Waits only if very many are left.
void end_lingering_queues(struct place place);
