// The front end's files, which are compiled into the binary.
#pragma once

#include <span>
#include <string_view>
#include <utility>

namespace sumito {

// Each file's name, without its folder, and its bytes.
std::span<const std::pair<std::string_view, std::string_view>> WebAssets();

}  // namespace sumito
