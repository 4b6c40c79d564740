// A released path of this header.
#pragma once

#include "core/process/machine.h"  // IWYU pragma: export
