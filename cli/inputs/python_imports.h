// The modules that a Python program imports from its own folder.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

namespace sumito {

bool IsPython(const std::filesystem::path& path, std::string_view text);

// The modules and packages in `folder` that `source` imports, by their names there.
std::set<std::string> ImportedFrom(const std::filesystem::path& folder, std::string_view source);

}  // namespace sumito
