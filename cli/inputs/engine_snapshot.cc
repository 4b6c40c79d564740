#include "cli/inputs/engine_snapshot.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "cli/inputs/python_imports.h"
#include "cli/output/table.h"
#include "core/files/files.h"
#include "eval/engines/engine_files.h"

namespace sumito {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxEntriesSeen = 500;

// An executable mentions its own sources in its debugging data, and may mention what it writes.
bool CouldBeNeeded(const fs::path& path, bool for_script) {
  static const std::set<std::string> kNever = {
      ".c", ".cc", ".cpp", ".cxx", ".h",  ".hpp",  ".rs",    ".nim", ".go",  ".zig", ".o",
      ".a", ".d",  ".log", ".pgn", ".md", ".join", ".token", ".key", ".pem", ".db",  ".pid"};
  const std::string name = path.filename();
  if (name.starts_with('.') || kNever.contains(path.extension())) return false;
  const bool runs = access(path.c_str(), X_OK) == 0;
  return path.has_extension() || (for_script && runs && name.size() > 2);
}

// Looks for many paths in one large text. A path with a dot or a slash can only be where the text
// has one, and those are few.
class PathFinder {
 public:
  explicit PathFinder(std::string_view text) : text_(text) {}

  bool Has(const std::string& path) {
    const size_t mark = path.find_last_of("./");
    if (mark == std::string::npos || mark == 0) return text_.find(path) != std::string_view::npos;
    return std::ranges::any_of(PlacesOf(path[mark]), [&](const Place& place) {
      return place.before == path[mark - 1] && place.at >= mark &&
             text_.substr(place.at - mark).starts_with(path);
    });
  }

 private:
  struct Place {
    uint32_t at;
    char before;
  };
  static_assert(std::in_range<uint32_t>(kMaxFileBytes));

  const std::vector<Place>& PlacesOf(char mark) {
    const auto [entry, is_new] = places_.try_emplace(mark);
    for (size_t at = 0; is_new && (at = text_.find(mark, at + 1)) != std::string_view::npos;)
      entry->second.push_back({static_cast<uint32_t>(at), text_[at - 1]});
    return entry->second;
  }

  std::string_view text_;
  std::map<char, std::vector<Place>> places_;
};

// The files in the engine's folder, and one level below, whose relative paths appear in its bytes.
std::set<std::string> MentionedFiles(const fs::path& folder, std::string_view executable) {
  std::set<std::string> found;
  std::vector<fs::path> folders = {folder};
  std::error_code error;
  size_t seen = 0;
  PathFinder mentions(executable);
  for (size_t i = 0; i < folders.size(); ++i) {
    for (fs::directory_iterator entry(folders[i], error);
         !error && entry != fs::directory_iterator() && ++seen < kMaxEntriesSeen;
         entry.increment(error)) {
      const std::string relative = entry->path().lexically_relative(folder);
      std::error_code ignored;
      if (i == 0 && entry->is_directory(ignored) && mentions.Has(relative + "/"))
        folders.push_back(entry->path());
      if (entry->is_regular_file(ignored) &&
          CouldBeNeeded(entry->path(), executable.starts_with("#!")) && mentions.Has(relative))
        found.insert(relative);
    }
  }
  return found;
}

// Where a program's neighbours are other programs, and not its own files.
bool IsSystemFolder(const fs::path& folder) {
  return folder == "/bin" || folder == "/usr/bin" || folder == "/usr/games" ||
         folder == "/usr/local/bin";
}

class SnapshotBuilder {
 public:
  SnapshotBuilder(const fs::path& path, std::string executable)
      : folder_(fs::absolute(path).lexically_normal().parent_path()), sources_{path} {
    files_.emplace_back(path.filename(), std::move(executable));
  }

  const fs::path& folder() const { return folder_; }
  std::string_view executable() const { return files_[0].second; }
  EngineSnapshot Finish() { return std::move(files_); }

  absl::Status Add(const fs::path& source, const std::string& inside) {
    if (std::ranges::count(files_, inside, &EngineSnapshot::value_type::first) > 0)
      return absl::OkStatus();
    if (files_.size() == kMaxEngineFiles)
      return BadInput("an engine has at most {} files", kMaxEngineFiles);
    SUMITO_ASSIGN_OR_RETURN(std::string bytes, ReadBytes(source, kMaxFileBytes));
    sources_.push_back(source);
    files_.emplace_back(inside, std::move(bytes));
    return absl::OkStatus();
  }

  // A file or a folder keeps its place below the engine's folder, or else goes beside the engine.
  absl::Status AddNamed(const std::string& name) {
    std::error_code error;
    const fs::path source =
        fs::absolute(fs::exists(name, error) ? fs::path(name) : folder_ / name).lexically_normal();
    fs::path inside = source.lexically_relative(folder_);
    if (inside.string().starts_with(".."))
      inside = (source.has_filename() ? source : source.parent_path()).filename();
    return AddTree(source, inside, /*with_caches=*/true);
  }

  absl::Status AddTree(const fs::path& source, const fs::path& inside, bool with_caches) {
    std::error_code error;
    if (!fs::is_directory(source, error)) return Add(source, inside);
    std::set<fs::path> members;
    for (fs::recursive_directory_iterator entry(source, error);
         !error && entry != fs::recursive_directory_iterator() && members.size() <= kMaxEngineFiles;
         entry.increment(error)) {
      if (!with_caches && entry->path().filename() == "__pycache__")
        entry.disable_recursion_pending();
      if (entry->is_regular_file(error)) members.insert(entry->path());
    }
    for (const fs::path& member : members)
      SUMITO_RETURN_IF_ERROR(
          Add(member, (inside / member.lexically_relative(source)).lexically_normal()));
    return absl::OkStatus();
  }

  // Takes the file that an argument or an option names by a relative path, if there is one.
  absl::Status AddIfFile(const std::string& value) {
    const fs::path inside = fs::path(value.substr(value.find('=') + 1)).lexically_normal();
    if (inside.empty() || inside.is_absolute() || inside.string().starts_with(".."))
      return absl::OkStatus();
    std::error_code ignored;
    for (const fs::path& source : {folder_ / inside, inside}) {
      if (fs::is_regular_file(source, ignored)) return Add(source, inside);
    }
    return absl::OkStatus();
  }

  // Takes what each Python file imports from the folder of the script that is run, and the files
  // that it mentions there. With `only_warn`, it says what is missing instead.
  absl::Status AddImports(bool only_warn) {
    std::optional<size_t> script;
    // The list grows meanwhile.
    for (size_t i = 0; i < files_.size(); ++i) {
      if (!IsPython(files_[i].first, files_[i].second)) continue;
      script = script.value_or(i);
      const fs::path folder = fs::absolute(sources_[*script]).parent_path();
      const fs::path inside = fs::path(files_[*script].first).parent_path();
      std::set<std::string> names = ImportedFrom(folder, files_[i].second);
      if (i > 0 && !only_warn) names.merge(MentionedFiles(folder, files_[i].second));
      for (const std::string& name : names) {
        if (Holds(inside / name)) continue;
        Note(only_warn ? fmt::format("warning: {} imports {}, which is not among its files; add "
                                     "--file {} or ,file={}",
                                     files_[i].first, name, (folder / name).string(), name)
                       : fmt::format("{} uses {}, which goes with it", files_[i].first, name));
        if (!only_warn)
          SUMITO_RETURN_IF_ERROR(AddTree(folder / name, inside / name, /*with_caches=*/false));
      }
    }
    return absl::OkStatus();
  }

 private:
  // Whether it has this file, or any file of this folder.
  bool Holds(const std::string& inside) const {
    return std::ranges::any_of(files_, [&](const auto& file) {
      return file.first == inside || file.first.starts_with(inside + "/");
    });
  }

  fs::path folder_;
  std::vector<fs::path> sources_;  // Where each file came from.
  EngineSnapshot files_;
};

}  // namespace

absl::StatusOr<EngineSnapshot> SnapshotEngine(const std::string& path, std::string executable,
                                              const Settings& overrides) {
  SnapshotBuilder builder(path, std::move(executable));
  bool listed = false;
  for (const v1::Setting& setting : overrides) {
    listed = listed || setting.name() == "file";
    if (setting.name() == "file" && !setting.value().empty())
      SUMITO_RETURN_IF_ERROR(builder.AddNamed(setting.value()));
    if (setting.name() == "arg" || setting.name().starts_with("option.") ||
        setting.name().starts_with("force."))
      SUMITO_RETURN_IF_ERROR(builder.AddIfFile(setting.value()));
  }
  for (const std::string& name : listed || IsSystemFolder(builder.folder())
                                     ? std::set<std::string>()
                                     : MentionedFiles(builder.folder(), builder.executable())) {
    if (name != fs::path(path).filename())
      Note(fmt::format("{} mentions {}, which goes with it; file= names its files instead", path,
                       name));
    SUMITO_RETURN_IF_ERROR(builder.Add(builder.folder() / name, name));
  }
  SUMITO_RETURN_IF_ERROR(builder.AddImports(/*only_warn=*/listed));
  return builder.Finish();
}

}  // namespace sumito
