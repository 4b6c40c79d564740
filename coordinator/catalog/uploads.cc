#include "coordinator/catalog/uploads.h"

#include "coordinator/store/catalog_tables.h"
#include "eval/storage/digest.h"

namespace sumito {

absl::StatusOr<std::string> Uploads::Add(std::string bytes) {
  std::string sha256 = Sha256Hex(bytes);
  const MutexLock lock(mutex_);
  size_t total = bytes.size();
  for (const auto& [hash, file] : waiting_) total += hash != sha256 ? file.bytes->size() + 1024 : 0;
  if (total > kMaxWaitingBytes) {
    return Error(absl::StatusCode::kResourceExhausted,
                 "more than {} MiB of uploads are waiting; try again in a few minutes",
                 kMaxWaitingBytes >> 20);
  }
  waiting_[sha256] = {std::make_shared<std::string>(std::move(bytes))};
  return sha256;
}

absl::StatusOr<std::string> Uploads::Read(Database& database, const std::string& sha256) const {
  MutexLock lock(mutex_);
  const auto file = waiting_.find(sha256);
  const std::shared_ptr<const std::string> bytes =
      file != waiting_.end() ? file->second.bytes : nullptr;
  lock.unlock();
  return bytes != nullptr ? *bytes : LoadFile(database, sha256);
}

absl::Status Uploads::Keep(Database& database, const std::string& sha256) const {
  if (HasFile(database, sha256)) return absl::OkStatus();
  SUMITO_ASSIGN_OR_RETURN(const std::string bytes, Read(database, sha256));
  SaveFile(database, sha256, bytes);
  return absl::OkStatus();
}

void Uploads::DropStale(std::chrono::steady_clock::time_point now) {
  const MutexLock lock(mutex_);
  for (auto& [hash, file] : waiting_) file.since = file.since.value_or(now);
  std::erase_if(waiting_, [&](const auto& file) { return now - *file.second.since > kPatience; });
}

}  // namespace sumito
