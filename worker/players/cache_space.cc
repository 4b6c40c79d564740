#include "worker/players/cache_space.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <vector>

#include "eval/records/records.h"

namespace sumito {
namespace {

struct CacheEntry {
  std::filesystem::file_time_type used;
  std::filesystem::path path;
  uint64_t bytes = 0;
};

// Each entry has one byte of the file `holds`, which is locked and never written. A lock on the
// open file itself also keeps out this process's other threads, and ends when the process does.
Descriptor LockEntry(const std::string& directory, const std::string& name, bool to_remove) {
  Descriptor file(open((directory + "/holds").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  struct flock lock = {.l_type = static_cast<int16_t>(to_remove ? F_WRLCK : F_RDLCK),
                       .l_whence = SEEK_SET,
                       .l_start = static_cast<off_t>(Fingerprint(name) >> 34),
                       .l_len = 1};
  while (fcntl(file.get(), to_remove ? F_OFD_SETLK : F_OFD_SETLKW, &lock) != 0) {
    if (errno != EINTR) return {};
  }
  return file;
}

bool IsEntryName(const std::string& name) {
  return (name.size() == 32 || name.size() == 64) &&
         name.find_first_not_of("0123456789abcdef") == std::string::npos;
}

// Other workers add and remove files meanwhile, so an error only means that one has gone.
uint64_t BytesBelow(const std::filesystem::directory_entry& entry) {
  std::error_code error;
  if (entry.is_symlink(error)) return 0;
  if (!entry.is_directory(error)) {
    const uint64_t bytes = entry.file_size(error);
    return error ? 0 : bytes;
  }
  uint64_t bytes = 0;
  for (std::filesystem::directory_iterator next(entry.path(), error); next != end(next);
       next.increment(error)) {
    bytes += BytesBelow(*next);
  }
  return bytes;
}

void ListEntries(const std::string& folder, std::vector<CacheEntry>& entries) {
  std::error_code error;
  for (std::filesystem::directory_iterator next(folder, error); next != end(next);
       next.increment(error)) {
    if (IsEntryName(next->path().filename()))
      entries.push_back({next->last_write_time(error), next->path(), BytesBelow(*next)});
  }
}

}  // namespace

Descriptor CacheSpace::Hold(const std::string& name) const {
  if (directory_.empty()) return {};
  std::error_code ignored;
  std::filesystem::create_directories(directory_, ignored);
  return LockEntry(directory_, name, /*to_remove=*/false);
}

void CacheSpace::Trim() const {
  if (limit_bytes_ == 0) return;
  std::vector<CacheEntry> entries;
  for (const std::string& folder : {directory_, directory_ + "/fits"}) ListEntries(folder, entries);
  uint64_t total = 0;
  for (const CacheEntry& entry : entries) total += entry.bytes;
  std::ranges::sort(entries, {}, &CacheEntry::used);
  for (const CacheEntry& entry : entries) {
    if (total <= limit_bytes_) return;
    const Descriptor lock = LockEntry(directory_, entry.path.filename(), /*to_remove=*/true);
    if (!lock.is_open()) continue;
    std::error_code error;
    std::filesystem::remove_all(entry.path, error);
    if (!error) total -= entry.bytes;
  }
}

}  // namespace sumito
