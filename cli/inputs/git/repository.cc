#include "cli/inputs/git/repository.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "absl/strings/str_split.h"
#include "cli/inputs/git/git_process.h"
#include "cli/inputs/user_cache.h"
#include "cli/output/table.h"
#include "core/files/files.h"
#include "eval/engines/sources.h"

namespace sumito {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> Fields(const std::string& text, char separator) {
  return absl::StrSplit(text, separator, absl::SkipEmpty());
}

absl::StatusOr<std::string> OneLine(const absl::StatusOr<std::string>& output) {
  if (!output.ok()) return output;
  return output->substr(0, output->find('\n'));
}

// As git reads "../lib" in .gitmodules: from the address of the repository itself.
std::string ResolveAddress(std::string base, std::string_view address) {
  if (!address.starts_with("./") && !address.starts_with("../")) return std::string(address);
  if (!base.ends_with('/')) base += '/';
  for (; address.starts_with("./") || address.starts_with("../");
       address.remove_prefix(address.find('/') + 1)) {
    if (address.starts_with("../") && base.size() > 1)
      base.erase(base.find_last_of("/:", base.size() - 2) + 1);
  }
  return base + std::string(address);
}

}  // namespace

bool Repository::IsUrl(const std::string& location) {
  return location.find(':') < location.find('/');
}

absl::StatusOr<std::unique_ptr<Repository>> Repository::Open(const std::string& location,
                                                             bool from_user) {
  std::unique_ptr<Repository> repository(new Repository());
  repository->location_ = location;
  repository->from_user_ = from_user;
  if (IsUrl(location) || !from_user) {
    SUMITO_RETURN_IF_ERROR(repository->Fetch());
  } else {
    const auto ask = [&](const char* what) {
      return OneLine(RunGit({"-C", location, "rev-parse", what}));
    };
    SUMITO_ASSIGN_OR_RETURN(repository->git_directory_, ask("--absolute-git-dir"));
    repository->working_tree_ = ask("--show-toplevel").value_or("");
    repository->location_ =
        repository->has_working_tree() ? repository->working_tree_ : repository->git_directory_;
  }
  std::string_view name = repository->location_;
  for (const std::string_view ending : {"/", ".git", "/"}) {
    if (name.ends_with(ending)) name.remove_suffix(ending.size());
  }
  repository->name_ = ToUtf8(name.substr(name.find_last_of("/:") + 1, 100));
  return repository;
}

// The address is given each time, so that the cache holds no password.
absl::Status Repository::Fetch() {
  static std::set<std::string> fetched;
  git_directory_ = UserCache() + "/git/" + Sha256Hex(WithoutCredentials(location_)).substr(0, 32);
  if (fetched.contains(location_)) return absl::OkStatus();
  Note("fetching " + WithoutCredentials(location_));
  SUMITO_RETURN_IF_ERROR(RunGit({"init", "--quiet", "--bare", git_directory_}).status());
  SUMITO_RETURN_IF_ERROR(Git({"fetch", "--quiet", "--prune", "--no-write-fetch-head", "--",
                              location_, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"})
                             .status());
  fetched.insert(location_);
  return absl::OkStatus();
}

absl::StatusOr<std::string> Repository::Git(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), "--git-dir=" + git_directory_);
  return RunGit(std::move(arguments), {fmt::format("GIT_PROTOCOL_FROM_USER={:d}", from_user_)});
}

absl::StatusOr<std::string> Repository::GitIn(const Checkout& checkout,
                                              std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(),
                   {"-C", checkout.folder, "--git-dir=" + git_directory_, "--work-tree=."});
  return RunGit(std::move(arguments), checkout.environment);
}

absl::StatusOr<std::string> Repository::Resolve(const std::string& ref) const {
  const auto parse = [&](const std::string& name) {
    return OneLine(
        Git({"rev-parse", "--quiet", "--verify", "--end-of-options", name + "^{commit}"}));
  };
  const size_t steps = std::min(ref.find_first_of("~^"), ref.size());
  const std::string start = ref.substr(0, steps);
  absl::StatusOr<std::string> hash = parse(ref);
  // The other end's HEAD, a pull request's ref and a commit on no branch are fetched by name.
  if ((IsUrl(location_) || !from_user_) && (!hash.ok() || start == "HEAD")) {
    const std::string asked = "refs/asked/" + Sha256Hex(start);
    hash = Git({"fetch", "--quiet", "--no-write-fetch-head", "--", location_,
                fmt::format("+{}:{}", start, asked)});
    if (hash.ok()) hash = parse(asked + ref.substr(steps));
  }
  if (hash.ok()) return hash;
  return BadInput("{} has no branch, tag or commit {}", WithoutCredentials(location_), Quote(ref));
}

absl::StatusOr<v1::Commit> Repository::Describe(const std::string& hash,
                                                std::string& message) const {
  SUMITO_ASSIGN_OR_RETURN(const std::string text,
                          Git({"log", "-1", "--no-show-signature", "--encoding=UTF-8",
                               "--format=%ct%x00%s%x00%B", hash}));
  std::vector<std::string> fields = absl::StrSplit(text, '\0');
  fields.resize(3);
  v1::Commit commit;
  commit.set_repository(ToUtf8(WithoutCredentials(location_).substr(0, 1000)));
  commit.set_hash(hash);
  commit.set_committed_unix(ParseNumber<int64_t>(fields[0]).value_or(0));
  commit.set_subject(ToUtf8(fields[1].substr(0, 200)));
  message = fields[2];
  return commit;
}

absl::StatusOr<std::vector<std::string>> Repository::Ancestry(const std::string& hash,
                                                              size_t most) const {
  SUMITO_ASSIGN_OR_RETURN(const std::string list, Git({"rev-list", "--first-parent",
                                                       fmt::format("--max-count={}", most), hash}));
  return Fields(list, '\n');
}

absl::StatusOr<std::vector<std::string>> Repository::Between(const std::string& first,
                                                             const std::string& last) const {
  SUMITO_ASSIGN_OR_RETURN(const std::string list,
                          Git({"rev-list", "--first-parent", "--reverse", first + ".." + last}));
  if (list.empty() || !Git({"merge-base", "--is-ancestor", first, last}).ok())
    return BadInput("in GOOD..BAD, the first commit must be an ancestor of the second");
  return Fields(first + '\n' + list, '\n');
}

absl::StatusOr<bool> Repository::IsModified() const {
  SUMITO_ASSIGN_OR_RETURN(const std::string changes,
                          GitIn({working_tree_}, {"--no-optional-locks", "status", "--porcelain",
                                                  "--untracked-files=no"}));
  return !changes.empty();
}

absl::StatusOr<std::vector<std::string>> Repository::Untracked() const {
  SUMITO_ASSIGN_OR_RETURN(
      const std::string list,
      GitIn({working_tree_}, {"ls-files", "-z", "--others", "--exclude-standard", "--directory",
                              "--no-empty-directory"}));
  return Fields(list, '\0');
}

// A checkout, unlike an archive, has every file, and has them as filters such as LFS give them.
absl::Status Repository::ReadCommit(const std::string& hash, const std::string& prefix,
                                    SourceFiles& files) {
  const Checkout checkout = {scratch_.File("tree"), {"GIT_INDEX_FILE=" + scratch_.File("index")}};
  std::error_code ignored;
  fs::create_directory(checkout.folder, ignored);
  SUMITO_RETURN_IF_ERROR(
      GitIn(checkout,
            {"-c", "core.autocrlf=false", "-c", "core.sparseCheckout=false", "-c",
             "core.fsmonitor=false", "read-tree", "--reset", "-u", "--no-recurse-submodules", hash})
          .status());
  return Read(checkout, prefix, files);
}

absl::Status Repository::ReadWorkingTree(const std::string& prefix, SourceFiles& files) {
  return Read({working_tree_}, prefix, files);
}

absl::Status Repository::Read(const Checkout& checkout, const std::string& prefix,
                              SourceFiles& files) {
  SUMITO_ASSIGN_OR_RETURN(const std::string list, GitIn(checkout, {"ls-files", "-z", "--stage"}));
  size_t bytes = 0;
  // Each is "MODE HASH STAGE\tPATH".
  for (const std::string& entry : Fields(list, '\0')) {
    const std::vector<std::string_view> words = Words(entry);
    const std::string path = entry.substr(entry.find('\t') + 1);
    const fs::path place = fs::path(checkout.folder) / path;
    std::error_code ignored;
    if (words[0] == "160000") {
      SUMITO_RETURN_IF_ERROR(
          Within("the submodule " + Quote(path),
                 ReadSubmodule(checkout, path, std::string(words[1]), prefix + path + '/', files)));
    } else if (fs::is_symlink(place, ignored)) {
      files[prefix + path].set_kind(v1::SourcePart::File::LINK);
      files[prefix + path].set_content(fs::read_symlink(place, ignored).string());
    } else if (fs::is_regular_file(place, ignored)) {
      v1::SourcePart::File& file = files[prefix + path];
      if (words[0] == "100755") file.set_kind(v1::SourcePart::File::EXECUTABLE);
      SUMITO_ASSIGN_OR_RETURN(*file.mutable_content(), ReadBytes(place, kMaxFileBytes - 4096));
      bytes += file.content().size();
    }
    if (bytes > kMaxSourceBytes)
      return BadInput("a source is at most {} MiB", kMaxSourceBytes >> 20);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> Repository::SubmoduleAddress(const Checkout& checkout,
                                                         const std::string& path) const {
  const std::string modules = checkout.folder + "/.gitmodules";
  // Each is "submodule.NAME.path\nPATH".
  for (const std::string& entry : Fields(
           RunGit({"config", "-z", "--file", modules, "--get-regexp", R"(\.path$)"}).value_or(""),
           '\0')) {
    if (!entry.ends_with(".path\n" + path)) continue;
    const std::string key = entry.substr(0, entry.rfind(".path\n")) + ".url";
    SUMITO_ASSIGN_OR_RETURN(const std::string address,
                            OneLine(RunGit({"config", "--file", modules, "--get", key})));
    return ResolveAddress(OneLine(Git({"config", "remote.origin.url"})).value_or(location_),
                          address);
  }
  return BadInput(".gitmodules does not say where it is");
}

absl::Status Repository::ReadSubmodule(const Checkout& checkout, const std::string& path,
                                       const std::string& hash, const std::string& prefix,
                                       SourceFiles& files) {
  const auto open = [&](const std::string& location,
                        bool from_user) -> absl::StatusOr<Repository*> {
    std::unique_ptr<Repository>& held = submodules_[location];
    if (held == nullptr) {
      SUMITO_ASSIGN_OR_RETURN(held, Open(location, from_user));
    }
    return held.get();
  };
  std::error_code ignored;
  if (const std::string beside = working_tree_ + '/' + path;
      has_working_tree() && fs::exists(beside + "/.git", ignored)) {
    SUMITO_ASSIGN_OR_RETURN(Repository * local, open(beside, /*from_user=*/true));
    if (checkout.folder == working_tree_) return local->ReadWorkingTree(prefix, files);
    if (local->Resolve(hash).ok()) return local->ReadCommit(hash, prefix, files);
  }
  SUMITO_ASSIGN_OR_RETURN(const std::string address, SubmoduleAddress(checkout, path));
  // Only a repository on this machine may name another that is.
  const bool on_this_machine =
      from_user_ && (!IsUrl(location_) || location_.starts_with("file://"));
  SUMITO_ASSIGN_OR_RETURN(
      Repository * other,
      open(address, on_this_machine && (!IsUrl(address) || address.starts_with("file://"))));
  SUMITO_RETURN_IF_ERROR(other->Resolve(hash).status());
  return other->ReadCommit(hash, prefix, files);
}

}  // namespace sumito
