// AlignedVector, under its other published path.
#pragma once

#include "core/system/aligned.h"  // IWYU pragma: export
