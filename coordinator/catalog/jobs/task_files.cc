#include "coordinator/catalog/jobs/task_files.h"

#include <sys/stat.h>

#include <cstdio>
#include <cstring>

#include "core/files/files.h"

namespace sumito {
namespace {

constexpr std::chrono::minutes kKeepUnusedShards{10};
constexpr size_t kMaxShardBytes = size_t{4} << 30;
// In the densest format.
constexpr uint64_t kBytesPerPosition = 4;

}  // namespace

TaskFiles::File::~File() {
  if (temporary) std::remove(shard.path().c_str());
}

TaskFiles::Hold TaskFiles::Publish(std::unique_ptr<File> file) {
  Hold hold = std::move(file);
  const MutexLock lock(mutex_);
  by_hash_.emplace(hold->shard.hash(), hold);
  return hold;
}

absl::StatusOr<TaskFiles::Hold> TaskFiles::AddShard(
    const std::string& key,
    absl::FunctionRef<absl::StatusOr<uint64_t>(const std::string& path)> write) {
  {
    const MutexLock lock(mutex_);
    if (const auto kept = by_key_.find(key); kept != by_key_.end()) {
      kept->second.unused_since.reset();
      return kept->second.file;
    }
  }
  auto file = std::make_unique<File>();
  file->temporary = true;
  file->shard.set_path(fmt::format("{}/shard-{}.data", folder_, ++count_));
  SUMITO_ASSIGN_OR_RETURN(const uint64_t positions, write(file->shard.path()));
  SUMITO_ASSIGN_OR_RETURN(const std::string bytes, ReadBytes(file->shard.path(), kMaxShardBytes));
  file->shard.set_hash(Sha256Hex(bytes));
  file->shard.set_bytes(bytes.size());
  file->shard.set_positions(positions);
  Hold hold = Publish(std::move(file));
  const MutexLock lock(mutex_);
  if (!key.empty()) by_key_[key] = {hold};
  return hold;
}

absl::StatusOr<TaskFiles::Hold> TaskFiles::AddUsersFile(const std::string& path) {
  struct stat facts = {};
  if (stat(path.c_str(), &facts) != 0)
    return BadInput("cannot open {}: {}", path, std::strerror(errno));
  auto file = std::make_unique<File>();
  file->shard.set_hash(Sha256Hex(fmt::format("{} {} {} {}.{}", secret_, path, facts.st_size,
                                             facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec)));
  file->shard.set_path(path);
  file->shard.set_bytes(facts.st_size);
  file->shard.set_positions(facts.st_size / kBytesPerPosition);
  return Publish(std::move(file));
}

TaskFiles::Hold TaskFiles::AddBytes(std::string bytes) {
  auto file = std::make_unique<File>();
  file->shard.set_hash(Sha256Hex(fmt::format("{} {}", secret_, ++count_)));
  file->bytes = std::move(bytes);
  return Publish(std::move(file));
}

TaskFiles::Hold TaskFiles::Find(const std::string& hash) const {
  const MutexLock lock(mutex_);
  for (auto [next, end] = by_hash_.equal_range(hash); next != end; ++next) {
    if (Hold hold = next->second.lock()) return hold;
  }
  return nullptr;
}

void TaskFiles::DropStale(std::chrono::steady_clock::time_point now) {
  const MutexLock lock(mutex_);
  for (auto& [key, kept] : by_key_) {
    if (!kept.unused_since || kept.file.use_count() > 1) kept.unused_since = now;
  }
  std::erase_if(by_key_, [&](const auto& entry) {
    return now - *entry.second.unused_since > kKeepUnusedShards;
  });
  std::erase_if(by_hash_, [](const auto& entry) { return entry.second.expired(); });
}

}  // namespace sumito
