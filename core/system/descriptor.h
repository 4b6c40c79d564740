// A released path of this header.
#pragma once

#include "core/files/descriptor.h"  // IWYU pragma: export
