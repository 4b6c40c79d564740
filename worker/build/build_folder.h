// A folder in which one source is built.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "core/files/descriptor.h"
#include "core/status/status.h"
#include "sumito/v1/play.pb.h"
#include "worker/players/file_cache.h"

namespace sumito {

// It is removed with this object. What a build leaves there is not trusted: no link is followed out
// of it.
class BuildFolder {
 public:
  // Makes it inside `parent`, and clears away any that a killed worker left there.
  explicit BuildFolder(const std::string& parent);
  BuildFolder(const BuildFolder&) = delete;
  ~BuildFolder();

  absl::Status Unpack(const v1::Source& source, const FetchFile& fetch);

  std::string path() const { return root_; }
  // The programs that were not in the source, less those that build tools make for themselves.
  std::vector<std::string> NewExecutables() const;
  absl::StatusOr<std::string> Read(const std::string& file) const;

 private:
  absl::Status Write(const v1::SourcePart::File& file);

  std::filesystem::path holder_;
  std::filesystem::path root_;
  Descriptor lock_;
  std::set<std::string> source_files_;
};

}  // namespace sumito
