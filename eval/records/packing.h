// A released path of this header.
#pragma once

#include "eval/storage/packing.h"  // IWYU pragma: export
