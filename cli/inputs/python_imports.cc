#include "cli/inputs/python_imports.h"

#include <algorithm>
#include <vector>

#include "core/text/strings.h"

namespace sumito {
namespace {

// The first part of each name that the source's import statements give.
std::set<std::string> ImportedNames(std::string source) {
  // A statement may follow either of these on its line.
  std::ranges::replace_if(source, [](char c) { return c == ';' || c == ':'; }, '\n');
  std::set<std::string> names;
  for (const std::string_view line : Split(source, '\n')) {
    const std::vector<std::string_view> words = Words(line);
    if (words.size() < 2 || (words[0] != "import" && words[0] != "from")) continue;
    for (const std::string_view name :
         Split(words[0] == "from" ? words[1] : line.substr(words[0].size()), ','))
      names.emplace(name.substr(0, name.find_first_of(". \t#")));
  }
  names.erase("");
  return names;
}

}  // namespace

bool IsPython(const std::filesystem::path& path, std::string_view text) {
  const std::string_view first_line = text.substr(0, text.find('\n'));
  return path.extension() == ".py" ||
         (first_line.starts_with("#!") && (first_line.find("python") != std::string_view::npos ||
                                           first_line.find("pypy") != std::string_view::npos));
}

std::set<std::string> ImportedFrom(const std::filesystem::path& folder, std::string_view source) {
  const std::set<std::string> names = ImportedNames(std::string(source));
  std::set<std::string> found;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error);
       !error && entry != std::filesystem::directory_iterator(); entry.increment(error)) {
    // A compiled module is named as in board.cpython-311-x86_64-linux-gnu.so.
    const std::string file = entry->path().filename();
    const std::string name = file.substr(0, file.find('.'));
    if (std::error_code ignored;
        names.contains(name) && (file == name + ".py" || file.ends_with(".so") ||
                                 (file == name && entry->is_directory(ignored)))) {
      found.insert(file);
    }
  }
  return found;
}

}  // namespace sumito
