// A released path of this header.
#pragma once

#include "eval/cluster/join_file.h"  // IWYU pragma: export
