// A released path of this header.
#pragma once

#include "core/memory/aligned.h"  // IWYU pragma: export
