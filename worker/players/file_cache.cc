#include "worker/players/file_cache.h"

#include <filesystem>

#include "core/files/files.h"
#include "core/text/strings.h"
#include "eval/engines/engine_files.h"
#include "eval/storage/digest.h"
#include "eval/storage/packing.h"

namespace sumito {
namespace {

std::string FolderNameOf(const v1::ExternalEngine& engine) {
  Sha256 listing;
  for (const v1::EngineFile& file : engine.files()) listing.Add(file.sha256() + file.path() + '\n');
  return listing.Hex().substr(0, 32);
}

}  // namespace

absl::StatusOr<std::string> FileCache::Fetch(const std::string& sha256) const {
  SUMITO_ASSIGN_OR_RETURN(std::string bytes, fetch_(sha256));
  if (Sha256Hex(bytes) != sha256)
    return Failure("the download of {} is corrupt: its hash does not match", Quote(sha256));
  return bytes;
}

absl::StatusOr<SharedWeights> FileCache::GetWeights(const std::string& sha256, const Rules& rules) {
  if (sha256.empty()) return MaterialWeights(rules);
  const MutexLock lock(mutex_);
  if (SharedWeights held = weights_[sha256].lock(); held != nullptr && held->rules == &rules)
    return held;
  SUMITO_ASSIGN_OR_RETURN(const std::string bytes, Fetch(sha256));
  SUMITO_ASSIGN_OR_RETURN(SharedWeights weights, LoadWeights(bytes, rules));
  weights_[sha256] = weights;
  return weights;
}

absl::StatusOr<std::shared_ptr<const v1::MoveBook>> FileCache::GetBook(const std::string& sha256) {
  const MutexLock lock(mutex_);
  if (auto held = books_[sha256].lock()) return held;
  SUMITO_ASSIGN_OR_RETURN(const std::string bytes, Fetch(sha256));
  auto book = std::make_shared<v1::MoveBook>();
  SUMITO_RETURN_IF_ERROR(Unpack(bytes, *book));
  books_[sha256] = book;
  return book;
}

absl::StatusOr<std::string> FileCache::Install(const v1::ExternalEngine& engine) {
  namespace fs = std::filesystem;
  SUMITO_RETURN_IF_ERROR(CheckEngineFiles(engine));
  std::error_code error;
  const fs::path folder = fs::absolute(space_.directory(), error) / FolderNameOf(engine);
  const Descriptor hold = Hold(engine);
  const MutexLock lock(mutex_);
  for (const v1::EngineFile& file : engine.files()) {
    const fs::path path = folder / file.path();
    // An engine that ran here may have left a link, which a write would follow out of the cache.
    for (fs::path part = path; part != folder.parent_path(); part = part.parent_path()) {
      if (fs::is_symlink(part, error)) fs::remove(part, error);
    }
    if (const auto held = ReadBytes(path, kMaxFileBytes);
        held.ok() && Sha256Hex(*held) == file.sha256())
      continue;
    SUMITO_ASSIGN_OR_RETURN(const std::string bytes, Fetch(file.sha256()));
    fs::create_directories(path.parent_path(), error);
    SUMITO_RETURN_IF_ERROR(WriteBytes(path, bytes, /*mode=*/0700));
  }
  fs::last_write_time(folder, fs::file_time_type::clock::now(), error);
  space_.Trim();
  return folder.string();
}

Descriptor FileCache::Hold(const v1::ExternalEngine& engine) const {
  return space_.Hold(FolderNameOf(engine));
}

}  // namespace sumito
