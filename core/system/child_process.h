// A released path of this header.
#pragma once

#include "core/process/child_process.h"  // IWYU pragma: export
