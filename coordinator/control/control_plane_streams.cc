// The calls of ControlPlane whose answers come in pieces.
#include <deque>

#include "coordinator/catalog/trees/tree_export.h"
#include "coordinator/control/control_plane.h"
#include "coordinator/control/scheduler_thread.h"
#include "coordinator/store/batch_log.h"
#include "core/files/files.h"
#include "eval/storage/packing.h"

namespace sumito {
namespace {

// About what each reader has in memory, beyond what gRPC holds for it.
constexpr size_t kPieceBytes = 128 << 10;

using Chunk = std::optional<v1::FileChunk>;

Pieces<v1::FileChunk> PiecesOf(std::shared_ptr<const std::string> bytes) {
  return [bytes = std::move(bytes), sent = size_t{0}]() mutable -> Chunk {
    if (sent >= bytes->size()) return std::nullopt;
    v1::FileChunk chunk;
    chunk.set_data(bytes->substr(std::exchange(sent, sent + kPieceBytes), kPieceBytes));
    return chunk;
  };
}

// Reads a few rows from each snapshot.
class GameExport {
 public:
  GameExport(DataDirectory directory, const StoredJob& job)
      : directory_(std::move(directory)),
        job_(job.status.id()),
        key_(job.key),
        end_(job.status.units()),
        voidable_(!IsFinished(job.status.state())) {}

  absl::StatusOr<std::optional<v1::GameRecords>> operator()() {
    while (ready_.empty() && next_ < end_)
      SUMITO_RETURN_IF_ERROR(directory_.Read([&](Database& database) { return Fill(database); }));
    if (ready_.empty()) return std::nullopt;
    std::optional<v1::GameRecords> games = std::move(ready_.front());
    ready_.pop_front();
    return games;
  }

 private:
  absl::Status Fill(Database& database) {
    SUMITO_ASSIGN_OR_RETURN(const StoredJob job, LoadJobRow(database, job_));
    const uint64_t end = EndOfRows(database, job_, next_, end_, kPieceBytes / 2);
    if (voidable_ && (job.key != key_ || (job.status.units() < end &&
                                          FirstMissingUnit(database, job_, next_, end) < end))) {
      return Failure("some games of job {} were voided while it was exported; try again", job_);
    }
    return ScanGames(database, job_, std::exchange(next_, end), end,
                     [&](const v1::GameRecords& games) {
                       ready_.push_back(games);
                       return absl::OkStatus();
                     });
  }

  DataDirectory directory_;
  uint64_t job_;
  uint64_t key_;
  uint64_t end_;
  bool voidable_;
  uint64_t next_ = 0;
  std::deque<v1::GameRecords> ready_;
};

}  // namespace

absl::StatusOr<Pieces<v1::GameRecords>> ControlPlane::ExportGames(const v1::JobRequest& request) {
  SUMITO_ASSIGN_OR_RETURN(StoredJob job, Reading<StoredJob>([&](Database& database) {
                            return LoadJobRow(database, request.id());
                          }));
  SUMITO_ASSIGN_OR_RETURN(job.status, GetJob(request.id(), {}));
  return GameExport(directory_, job);
}

// It comes from one snapshot, and so is made at once, and waits compressed.
absl::StatusOr<Pieces<v1::FileChunk>> ControlPlane::ExportTree(
    const v1::TreeExportRequest& request) {
  std::deque<std::string> packed;
  v1::FileChunk chunk;
  SUMITO_RETURN_IF_ERROR(directory_.Read([&](Database& database) -> absl::Status {
    SUMITO_ASSIGN_OR_RETURN(const StoredTree tree, StoredTree::Open(database, request.name()));
    return sumito::ExportTree(tree, request, [&](std::string_view text) {
      if (chunk.mutable_data()->append(text).size() < kPieceBytes) return;
      packed.push_back(Pack(std::exchange(chunk, {})));
      packed.back().shrink_to_fit();
    });
  }));
  packed.push_back(Pack(chunk));
  return [packed = std::move(packed)]() mutable -> absl::StatusOr<Chunk> {
    if (packed.empty()) return std::nullopt;
    Chunk next(std::in_place);
    SUMITO_RETURN_IF_ERROR(Unpack(packed.front(), *next));
    packed.pop_front();
    return next;
  };
}

absl::StatusOr<std::shared_ptr<const std::string>> ControlPlane::ShareFile(
    const std::string& hash) {
  const MutexLock lock(downloads_mutex_);
  std::erase_if(downloads_, [](const auto& entry) { return entry.second.expired(); });
  if (auto shared = downloads_[hash].lock()) return shared;
  SUMITO_ASSIGN_OR_RETURN(std::string bytes, Reading<std::string>([&](Database& database) {
                            return uploads_.Read(database, hash);
                          }));
  auto shared = std::make_shared<const std::string>(std::move(bytes));
  downloads_[hash] = shared;
  return shared;
}

absl::StatusOr<Pieces<v1::FileChunk>> ControlPlane::Download(const v1::FileRequest& request) {
  const TaskFiles::Hold held =
      thread_ != nullptr ? thread_->files().Find(request.sha256()) : nullptr;
  if (held == nullptr) {
    SUMITO_ASSIGN_OR_RETURN(auto bytes, ShareFile(request.sha256()));
    return PiecesOf(std::move(bytes));
  }
  if (held->shard.path().empty()) return PiecesOf({held, &held->bytes});
  SUMITO_ASSIGN_OR_RETURN(const std::shared_ptr<std::FILE> file,
                          OpenForReading(held->shard.path()));
  return [held, file]() -> absl::StatusOr<Chunk> {
    Chunk chunk(std::in_place);
    std::string& piece = *chunk->mutable_data();
    piece.resize(kPieceBytes);
    piece.resize(std::fread(piece.data(), 1, piece.size(), file.get()));
    if (std::ferror(file.get()) != 0) return Failure("cannot read {}", held->shard.path());
    return piece.empty() ? std::nullopt : std::move(chunk);
  };
}

}  // namespace sumito
