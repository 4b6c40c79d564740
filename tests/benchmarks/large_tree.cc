// large_tree FOLDER POSITIONS [CACHE_MB]: grows an Ataxx tree named "large" with a synthetic
// analyser, and stores it with its checkpoint in a new data directory, as a coordinator would.
// The units are not logged, so the tree can be read but not grown further.
#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <string>

#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/catalog/jobs/submission.h"
#include "coordinator/catalog/trees/job_rows.h"
#include "coordinator/store/bulk_writes.h"
#include "coordinator/store/data_directory.h"
#include "core/text/strings.h"
#include "tests/benchmarks/synthetic_analyser.h"

namespace sumito {
namespace {

// Says what each position cost since the last report.
class Stopwatch {
 public:
  void Report(std::string_view what, uint64_t positions) {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const double processor = Seconds(usage.ru_utime) + Seconds(usage.ru_stime);
    const auto now = std::chrono::steady_clock::now();
    const double scale = 1e6 / static_cast<double>(positions);
    fmt::print("{}: {:.2f} us of processor and {:.2f} us in all for each position; peak {} MB\n",
               what, scale * (processor - processor_),
               scale * std::chrono::duration<double>(now - then_).count(), usage.ru_maxrss >> 10);
    std::fflush(stdout);
    processor_ = processor;
    then_ = now;
  }

 private:
  static double Seconds(timeval time) {
    return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
  }

  double processor_ = 0;
  std::chrono::steady_clock::time_point then_ = std::chrono::steady_clock::now();
};

absl::Status StoreTree(Database& database, StoredJob& job, Job& logic) {
  BulkWrite write(
      job.status.id(), Mix(logic.folded()), logic.folded(),
      SpoolJobRows(logic, database.path(), /*with_checkpoint=*/true, /*with_tree=*/true));
  logic.Describe(job.status);
  job.status.set_state(v1::DONE);
  for (bool last = false; !last; write.NextSlice()) {
    last = write.is_last_slice();
    SUMITO_RETURN_IF_ERROR(database.Write([&] {
      write.WriteSlice(database);
      if (last) SaveJob(database, job);
      return absl::OkStatus();
    }));
  }
  return absl::OkStatus();
}

absl::Status GrowLargeTree(const DataDirectory& directory, uint64_t positions, uint32_t cache_mb) {
  if (directory.HasStore()) return BadInput("{} has a store already", directory.path());
  SUMITO_ASSIGN_OR_RETURN(const Descriptor lock, directory.Lock());
  SUMITO_ASSIGN_OR_RETURN(const std::unique_ptr<Database> database, directory.OpenForWriting());
  SUMITO_RETURN_IF_ERROR(UpgradeStore(*database));
  v1::SubmitRequest request;
  request.add_engines()->set_name("material");
  v1::ExploreSpec& explore = *request.mutable_spec()->mutable_explore();
  explore.set_name("large");
  explore.set_positions(positions);
  explore.set_cache_mb(cache_mb);
  StoredJob job;
  SUMITO_RETURN_IF_ERROR(database->Write([&]() -> absl::Status {
    Uploads uploads;
    NewJob asked;
    SUMITO_ASSIGN_OR_RETURN(*asked.status.mutable_spec(),
                            ResolveSubmission(*database, uploads, request));
    SUMITO_ASSIGN_OR_RETURN(job, StoreNewJob(*database, asked));
    return absl::OkStatus();
  }));
  StoreInputs inputs(*database);
  SUMITO_ASSIGN_OR_RETURN(const std::unique_ptr<Job> logic, StartJob(job.status.spec(), inputs));
  Stopwatch watch;
  for (uint64_t tenfold = 1'000'000; logic->folded() < positions; tenfold *= 10) {
    const uint64_t end = std::min(tenfold, positions);
    for (const uint64_t target : {end / 2, end}) {
      const uint64_t from = logic->folded();
      if (target <= from) continue;
      GrowSynthetically(*logic, target);
      watch.Report(fmt::format("growing from {} to {}", from, logic->folded()), target - from);
    }
    SUMITO_RETURN_IF_ERROR(StoreTree(*database, job, *logic));
    watch.Report(fmt::format("storing {}", end), end);
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace sumito

int main(int argc, char** argv) {
  using sumito::ParseNumber;
  if (argc < 3) return std::fputs("usage: large_tree FOLDER POSITIONS [CACHE_MB]\n", stderr), 2;
  const absl::Status status = sumito::GrowLargeTree(
      sumito::DataDirectory(argv[1]), ParseNumber<uint64_t>(argv[2]).value_or(0),
      argc > 3 ? ParseNumber<uint32_t>(argv[3]).value_or(0) : 0);
  if (!status.ok()) std::fprintf(stderr, "%s\n", sumito::MessageOf(status).c_str());
  return status.ok() ? 0 : 1;
}
