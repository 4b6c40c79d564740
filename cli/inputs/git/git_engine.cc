#include "cli/inputs/git/git_engine.h"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <set>
#include <span>
#include <utility>

#include "cli/inputs/git/git_process.h"
#include "cli/inputs/git/recipe.h"
#include "cli/inputs/git/repository.h"
#include "cli/output/table.h"
#include "coordinator/jobs/job_kind.h"
#include "eval/engines/sources.h"

namespace sumito {
namespace {

// Most parts then stay the same from one commit to the next, and are stored once. These numbers are
// in every identity, and so never change.
constexpr uint64_t kPartsForSmallFiles = 16;
constexpr size_t kLargeFileBytes = 4 << 20;

constexpr size_t kMaxAncestors = 500;
constexpr size_t kShortHashDigits = 8;
constexpr size_t kMaxUntrackedShown = 5;

std::vector<v1::SourcePart> DivideIntoParts(SourceFiles files) {
  std::vector<v1::SourcePart> parts(kPartsForSmallFiles);
  for (auto& [path, file] : files) {
    v1::SourcePart& part = file.content().size() >= kLargeFileBytes
                               ? parts.emplace_back()
                               : parts[CommitNumber(Sha256Hex(path)) % kPartsForSmallFiles];
    part.set_version(kSourcePartVersion);
    file.set_path(path);
    *part.add_files() = std::move(file);
  }
  std::erase_if(parts, [](const v1::SourcePart& part) { return part.files().empty(); });
  return parts;
}

class GitEngines {
 public:
  GitEngines(Repository& repository, const Settings& overrides, const EngineSources& sources)
      : repository_(repository), overrides_(overrides), sources_(sources) {}

  absl::StatusOr<v1::EngineRequest> OfCommit(const std::string& hash,
                                             bool may_lack_recipe = false) {
    SourceFiles files;
    SUMITO_RETURN_IF_ERROR(repository_.ReadCommit(hash, "", files));
    return Request(hash, /*modified=*/false, std::move(files), may_lack_recipe);
  }

  // Untracked files stay behind, since they may be anything: a data directory, or a token.
  absl::StatusOr<v1::EngineRequest> OfWorkingTree() {
    SUMITO_ASSIGN_OR_RETURN(const std::string head, repository_.Resolve("HEAD"));
    SUMITO_ASSIGN_OR_RETURN(const bool modified, repository_.IsModified());
    SUMITO_ASSIGN_OR_RETURN(std::vector<std::string> untracked, repository_.Untracked());
    std::erase(untracked, "sumito-data/");
    if (const size_t shown = std::min(untracked.size(), kMaxUntrackedShown); shown > 0) {
      Note(fmt::format("left out until `git add`: {}{}",
                       Join(std::span(untracked).first(shown), ", "),
                       untracked.size() > shown ? ", ..." : ""));
    }
    if (!modified) return OfCommit(head);
    SourceFiles files;
    SUMITO_RETURN_IF_ERROR(repository_.ReadWorkingTree("", files));
    return Request(head, modified, std::move(files), /*may_lack_recipe=*/false);
  }

 private:
  std::string NameOf(const std::string& hash) const {
    return repository_.name() + '@' + hash.substr(0, kShortHashDigits);
  }

  absl::StatusOr<v1::EngineRequest> Request(const std::string& hash, bool modified,
                                            SourceFiles files, bool may_lack_recipe) {
    v1::EngineRequest request;
    request.set_label(NameOf(hash) + (modified ? "-modified" : ""));
    v1::Lineage& lineage = *request.mutable_lineage();
    lineage.set_family(repository_.name());
    std::string message;
    SUMITO_ASSIGN_OR_RETURN(*lineage.mutable_commit(), repository_.Describe(hash, message));
    lineage.mutable_commit()->set_modified(modified);
    SUMITO_ASSIGN_OR_RETURN(std::vector<std::string> ancestors,
                            repository_.Ancestry(hash, kMaxAncestors));
    if (!modified) std::erase(ancestors, hash);
    if (!ancestors.empty()) lineage.set_parent(NameOf(ancestors[0]));
    for (const std::string& ancestor : ancestors) request.add_ancestors(CommitNumber(ancestor));

    *request.mutable_overrides() = overrides_;
    v1::Source& source = *request.mutable_external()->mutable_source();
    SUMITO_ASSIGN_OR_RETURN(
        source, MakeRecipe(files, modified ? "" : message, *request.mutable_overrides()));
    // In the middle of a range, it is one more commit that does not build.
    if (source.build().empty() && may_lack_recipe) source.set_build("make");
    if (source.build().empty())
      return BadInput(
          "it has no Makefile, CMakeLists.txt or Cargo.toml; say how to build it with "
          "build=COMMAND");
    for (const v1::SourcePart& part : DivideIntoParts(std::move(files))) {
      const std::string bytes = part.SerializeAsString();
      source.add_parts(Sha256Hex(bytes));
      if (uploaded_.insert(*source.parts().rbegin()).second)
        SUMITO_RETURN_IF_ERROR(sources_.upload(bytes).status());
    }
    return request;
  }

  Repository& repository_;
  const Settings& overrides_;
  const EngineSources& sources_;
  std::set<std::string> uploaded_;
};

absl::StatusOr<std::vector<v1::EngineRequest>> RequestsFor(const GitAddress& address,
                                                           const Settings& overrides,
                                                           const EngineSources& sources) {
  if (address.repository.empty())
    return BadInput("write git:REPO@REF, or git:. for the working tree");
  SUMITO_ASSIGN_OR_RETURN(const std::unique_ptr<Repository> repository,
                          Repository::Open(address.repository));
  GitEngines engines(*repository, overrides, sources);
  std::vector<v1::EngineRequest> requests;
  if (address.ref.empty() && repository->has_working_tree()) {
    SUMITO_ASSIGN_OR_RETURN(requests.emplace_back(), engines.OfWorkingTree());
    return requests;
  }
  const auto resolve = [&](const std::string& ref) {
    return repository->Resolve(ref.empty() ? "HEAD" : ref);
  };
  const size_t dots = address.ref.find("..");
  std::vector<std::string> hashes(1);
  SUMITO_ASSIGN_OR_RETURN(hashes[0], resolve(address.ref.substr(0, dots)));
  if (dots != std::string::npos) {
    SUMITO_ASSIGN_OR_RETURN(const std::string last, resolve(address.ref.substr(dots + 2)));
    SUMITO_ASSIGN_OR_RETURN(hashes, repository->Between(hashes[0], last));
    if (std::ssize(hashes) > kMaxJobEngines)
      return BadInput("a range has at most {} commits, and this has {}", kMaxJobEngines,
                      hashes.size());
  }
  for (const std::string& hash : hashes) {
    SUMITO_ASSIGN_OR_RETURN(
        requests.emplace_back(),
        engines.OfCommit(hash, hash != hashes.front() && hash != hashes.back()));
  }
  return requests;
}

}  // namespace

// A path and a ref may each have an @, and a URL has one after a user's name.
GitAddress GitAddress::Parse(const std::string& base) {
  const std::string text = base.substr(base.find(':') + 1);
  size_t at = text.find('@');
  if (Repository::IsUrl(text)) {
    const size_t scheme = text.find("://");
    at = text.find('@', scheme != std::string::npos ? text.find('/', scheme + 3) : text.find(':'));
  } else {
    std::error_code ignored;
    for (size_t end = text.size(); end > 0 && end != std::string::npos;
         end = text.rfind('@', end - 1)) {
      if (!std::filesystem::is_directory(text.substr(0, end), ignored)) continue;
      at = end;
      break;
    }
  }
  return {text.substr(0, at), at < text.size() ? text.substr(at + 1) : ""};
}

absl::StatusOr<std::vector<v1::EngineRequest>> MakeGitRequests(const std::string& base,
                                                               const Settings& overrides,
                                                               const EngineSources& sources) {
  return Within(WithoutCredentials(base), RequestsFor(GitAddress::Parse(base), overrides, sources));
}

}  // namespace sumito
