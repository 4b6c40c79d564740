// AlignedVector, under its other published path.
#pragma once

#include "core/memory/aligned.h"  // IWYU pragma: export
