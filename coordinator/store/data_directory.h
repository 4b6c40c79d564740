// The folder that holds all of a cluster's state.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "coordinator/store/database.h"
#include "core/files/descriptor.h"

namespace sumito {

class DataDirectory {
 public:
  explicit DataDirectory(std::string path) : path_(std::move(path)) {}

  const std::string& path() const { return path_; }
  std::string File(std::string_view name) const { return fmt::format("{}/{}", path_, name); }
  // Emptied whenever a coordinator starts.
  std::string scratch() const { return File("scratch"); }

  bool HasStore() const;

  // Creates the folder if need be, and takes the lock that its one coordinator holds until the
  // descriptor closes. Unavailable if another process has it.
  absl::StatusOr<Descriptor> Lock() const;
  bool IsLocked() const;
  // For the holder of the lock, once its join file is written. Only then is a join file in the
  // folder to be believed: it may have been left by a crash, or copied from another folder.
  static void MarkServed(const Descriptor& lock);
  bool IsServed() const;

  // From now on, reading through this object and its copies fails if the folder is no longer the
  // one that `lock` is in.
  void Pin(const Descriptor& lock);
  absl::Status CheckPinned() const;

  // For the holder of the lock. Creates the file if need be, but no tables.
  absl::StatusOr<std::unique_ptr<Database>> OpenForWriting() const;
  // For anyone, at any time. A store that does not exist reads as an empty one. One on a full or
  // read-only disk can be read too.
  absl::StatusOr<std::unique_ptr<Database>> OpenForReading() const;

  // Runs `read` on one snapshot, through a connection of its own.
  absl::Status Read(absl::FunctionRef<absl::Status(Database&)> read) const;
  // Moves what it can from the write-ahead log into the store. It holds up nobody, and waits only a
  // moment for readers.
  void FlushLog() const;

  // Copies one snapshot of the store into the folder `destination`, which is then a data directory.
  absl::Status BackUp(const std::string& destination) const;

 private:
  absl::StatusOr<std::unique_ptr<Database>> OpenExisting(uint64_t& version) const;

  std::string path_;
  // The lock file's device and inode.
  std::optional<std::pair<uint64_t, uint64_t>> pinned_;
};

}  // namespace sumito
