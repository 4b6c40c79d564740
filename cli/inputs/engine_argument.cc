#include "cli/inputs/engine_argument.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "cli/inputs/engine_snapshot.h"
#include "cli/inputs/git/git_engine.h"
#include "cli/output/table.h"
#include "coordinator/catalog/engine_catalog.h"
#include "core/files/files.h"
#include "eval/engines/built_in.h"
#include "eval/engines/engine_files.h"
#include "eval/models/weights.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

bool IsFile(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

// As a shell finds a command. Empty if there is none.
std::string FindOnPath(const std::string& name) {
  const char* folders = std::getenv("PATH");
  for (const std::string_view folder : Split(folders != nullptr ? folders : "", ':')) {
    std::string path = std::filesystem::path(folder) / name;
    if (IsFile(path) && access(path.c_str(), X_OK) == 0) return path;
  }
  return "";
}

// The file that `base` names, or nothing if it is an engine's name.
std::string FileNamedBy(const std::string& base, const EngineSources& sources) {
  if (base.find('/') != std::string::npos) return base;
  if (base == "default" || base == "material" || base == "greedy" || base == "random") return "";
  std::string path = IsFile(base) ? base : FindOnPath(base);
  return path.empty() || sources.is_registered(base) ? "" : path;
}

// `tc=inf` adds nothing to a limit of nodes or depth. Alone it stays, to be refused.
Settings WithoutEndlessClock(const Settings& overrides) {
  const bool limited = std::ranges::any_of(overrides, [](const v1::Setting& setting) {
    return setting.name() == "nodes" || setting.name() == "depth";
  });
  Settings kept;
  for (const v1::Setting& setting : overrides) {
    if (!limited || setting.name() != "tc" || !IsEndlessClock(setting.value()))
      *kept.Add() = setting;
  }
  return kept;
}

}  // namespace

absl::StatusOr<v1::EngineRequest> MakeEngineRequest(const std::string& base,
                                                    const Settings& overrides,
                                                    const EngineSources& sources) {
  v1::EngineRequest request;
  *request.mutable_overrides() = WithoutEndlessClock(overrides);
  std::string executable = FileNamedBy(base, sources);
  if (executable.empty()) {
    request.set_name(ToUtf8(base));
    return request;
  }
  if (executable != base) {
    Note(fmt::format("{} is {}, found on PATH", base, executable));
    // Its files are beside the program, and not beside a link to it.
    std::error_code ignored;
    executable = std::filesystem::weakly_canonical(executable, ignored);
  }
  SUMITO_ASSIGN_OR_RETURN(std::string bytes, ReadBytes(executable, kMaxFileBytes));
  request.set_label(ToUtf8(std::filesystem::path(base).filename().string()));
  if (LooksLikeWeights(bytes)) {
    SUMITO_ASSIGN_OR_RETURN(*request.mutable_weights(), sources.upload(bytes));
    return request;
  }
  if (access(executable.c_str(), X_OK) != 0)
    return BadInput("{}: this is neither a Sumito weights file nor an executable", base);
  SUMITO_ASSIGN_OR_RETURN(const EngineSnapshot files,
                          SnapshotEngine(executable, std::move(bytes), overrides));
  for (const auto& [path, content] : files) {
    v1::EngineFile& file = *request.mutable_external()->add_files();
    file.set_path(path);
    SUMITO_ASSIGN_OR_RETURN(*file.mutable_sha256(), sources.upload(content));
  }
  Settings& kept = *request.mutable_overrides();
  kept.erase(std::remove_if(kept.begin(), kept.end(),
                            [](const v1::Setting& setting) { return setting.name() == "file"; }),
             kept.end());
  return request;
}

absl::StatusOr<std::vector<v1::EngineRequest>> ParseEngineArguments(const std::string& text,
                                                                    const EngineSources& sources) {
  std::string base;
  Settings overrides;
  // A piece without '=' continues the one before, so a path or a value may hold a comma.
  for (const std::string_view piece :
       IsFile(text) ? std::vector<std::string_view>{text} : Split(text, ',')) {
    const size_t equals = piece.find('=');
    if (base.empty()) {
      base = piece;
    } else if (equals != std::string_view::npos) {
      AddSetting(overrides, ToUtf8(Trim(piece.substr(0, equals))),
                 ToUtf8(Trim(piece.substr(equals + 1))));
    } else {
      (overrides.empty() ? base : *overrides.rbegin()->mutable_value()).append(",").append(piece);
    }
  }
  if (IsGitEngine(base) && !IsFile(base) && !sources.is_registered(base))
    return MakeGitRequests(base, WithoutEndlessClock(overrides), sources);
  // "./engine --fast" is a program and its arguments, unless a file has that whole name.
  if (const std::vector<std::string_view> words = Words(base);
      words.size() > 1 && !IsFile(base) && !sources.is_registered(base) &&
      !FileNamedBy(std::string(words[0]), sources).empty()) {
    Settings with_arguments;
    for (const std::string_view word : std::span(words).subspan(1))
      AddSetting(with_arguments, "arg", word);
    with_arguments.MergeFrom(overrides);
    overrides = std::move(with_arguments);
    base.assign(std::string(words[0]));
  }
  std::vector<v1::EngineRequest> requests(1);
  SUMITO_ASSIGN_OR_RETURN(requests[0], MakeEngineRequest(base, overrides, sources));
  return requests;
}

absl::StatusOr<v1::EngineRequest> ParseEngineArgument(const std::string& text,
                                                      const EngineSources& sources) {
  SUMITO_ASSIGN_OR_RETURN(std::vector<v1::EngineRequest> requests,
                          ParseEngineArguments(text, sources));
  if (requests.size() > 1) return BadInput("one engine is wanted here, and not a range of commits");
  return std::move(requests[0]);
}

std::string NameInEngineArgument(const std::string& text) {
  const std::string base = text.substr(0, text.find(','));
  return IsBuiltInName(base) || base.find('/') != std::string::npos ? "" : ToUtf8(base);
}

}  // namespace sumito
