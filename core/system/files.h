// A released path of this header.
#pragma once

#include "core/files/files.h"  // IWYU pragma: export
