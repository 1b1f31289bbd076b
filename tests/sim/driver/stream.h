#pragma once

#include "schedule.h"

// The special handles mean streams of the current context. It fails if the stream's context has had a fault.
CUresult find_stream(CUstream handle, struct stream **stream);
