// The commits and files of a git repository.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/files/temporary_folder.h"
#include "core/status/status.h"
#include "sumito/v1/play.pb.h"

namespace sumito {

// By path.
using SourceFiles = std::map<std::string, v1::SourcePart::File>;

// A path is read where it is. A URL is fetched into the user's cache, once for each command.
class Repository {
 public:
  static bool IsUrl(const std::string& location);
  // `from_user` is false for an address that another repository gave, which git trusts less.
  static absl::StatusOr<std::unique_ptr<Repository>> Open(const std::string& location,
                                                          bool from_user = true);

  // The last part of its path, without ".git".
  const std::string& name() const { return name_; }
  bool has_working_tree() const { return !working_tree_.empty(); }

  absl::StatusOr<std::string> Resolve(const std::string& ref) const;
  // Also gives its whole message.
  absl::StatusOr<v1::Commit> Describe(const std::string& hash, std::string& message) const;
  // The commit and then its first parent, and so on, up to `most` of them.
  absl::StatusOr<std::vector<std::string>> Ancestry(const std::string& hash, size_t most) const;
  // From `first` to `last` along first parents, with both.
  absl::StatusOr<std::vector<std::string>> Between(const std::string& first,
                                                   const std::string& last) const;

  // These two add the tracked files, and those of submodules, with `prefix` before their paths.
  absl::Status ReadCommit(const std::string& hash, const std::string& prefix, SourceFiles& files);
  absl::Status ReadWorkingTree(const std::string& prefix, SourceFiles& files);
  // Whether tracked files have changed, and the paths that git neither tracks nor ignores.
  absl::StatusOr<bool> IsModified() const;
  absl::StatusOr<std::vector<std::string>> Untracked() const;

 private:
  struct Checkout {
    std::string folder;
    // A commit's has an index of its own.
    std::vector<std::string> environment;
  };

  Repository() = default;

  absl::Status Fetch();
  absl::StatusOr<std::string> Git(std::vector<std::string> arguments) const;
  absl::StatusOr<std::string> GitIn(const Checkout& checkout,
                                    std::vector<std::string> arguments) const;
  absl::Status Read(const Checkout& checkout, const std::string& prefix, SourceFiles& files);
  absl::Status ReadSubmodule(const Checkout& checkout, const std::string& path,
                             const std::string& hash, const std::string& prefix,
                             SourceFiles& files);
  absl::StatusOr<std::string> SubmoduleAddress(const Checkout& checkout,
                                               const std::string& path) const;

  std::string location_;
  bool from_user_ = true;
  std::string name_;
  std::string git_directory_;
  std::string working_tree_;
  TemporaryFolder scratch_;
  std::map<std::string, std::unique_ptr<Repository>> submodules_;  // By location.
};

}  // namespace sumito
