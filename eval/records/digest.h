// A released path of this header.
#pragma once

#include "eval/storage/digest.h"  // IWYU pragma: export
