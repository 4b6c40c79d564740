// What the rest of the coordinator knows of a kind of job, and the table of all kinds.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "coordinator/jobs/job.h"
#include "coordinator/jobs/results/document.h"
#include "core/files/scratch.h"
#include "eval/records/records.h"

namespace sumito {

inline constexpr uint64_t kMaxJobGames = 1'000'000'000'000;
inline constexpr int kMaxJobEngines = 256;
inline constexpr uint32_t kMaxBatchUnits = 1024;
inline constexpr uint32_t kMaxLag = 100'000;
// For JobStatus.version.
inline constexpr uint32_t kJobVersion = 2;

// What a kind may read while it resolves a spec or starts a job.
class JobInputs {
 public:
  virtual ~JobInputs() = default;

  virtual absl::StatusOr<std::string> File(const std::string& sha256) = 0;
  virtual absl::StatusOr<v1::JobStatus> OtherJob(uint64_t id) = 0;
  // Visits the first units of another job, in order. This is slow, and so only for starting a job.
  virtual absl::Status ReadUnits(uint64_t job, uint64_t count,
                                 absl::FunctionRef<void(const v1::UnitSummary&)> visit) = 0;
  // The data as files that workers can fetch. This is slow, and so only for starting a job.
  virtual absl::StatusOr<std::vector<v1::DataShard>> Shards(const v1::DataSource& source) = 0;
  // Room for a job's state that outgrows memory, or null. It may outlive these inputs.
  virtual std::unique_ptr<Scratch> MakeScratch() { return nullptr; }
};

// The names that a job will give to what it makes. They are its own from submission on.
struct JobNames {
  std::string engine;
  // It will also register <engine>-g1, <engine>-g2 and so on.
  bool numbered_versions = false;
  std::string tree;
};

// What a job reads, beyond its engines and its book, and so what must be kept for it.
struct JobReferences {
  std::vector<std::string> files;
  std::vector<uint64_t> jobs;
  // It names a file on the coordinator's machine, which only the owner may.
  bool local_files = false;
};

struct JobKind {
  enum class Units : uint8_t { kNone, kPairs, kGames, kPositions, kFits };

  // The command's name.
  std::string_view name;
  bool (*matches)(const v1::JobSpec& spec) = nullptr;
  const google::protobuf::Descriptor* (*result_type)() = nullptr;

  Units units = Units::kPairs;
  int min_engines = 1;
  int max_engines = 1;
  bool two_players_only = false;
  // Its games compare versions as they are, and so count in ratings.
  bool rated = false;
  // Its product is new weights, which is what --out writes.
  bool makes_weights = false;
  // The limit where none is given: for built-in engines, and with a UAI engine among them.
  std::string_view usual_nodes = "2000";
  std::pair<std::string_view, std::string_view> usual_uai_limit = {"tc", "1+0.01"};

  // Checks its part of a spec, and fills in every default there. The shared parts are resolved.
  absl::Status (*resolve)(v1::JobSpec& spec, const Variant& variant, JobInputs& inputs) = nullptr;
  absl::StatusOr<std::unique_ptr<Job>> (*start)(const v1::JobSpec& spec, const Variant& variant,
                                                JobInputs& inputs) = nullptr;
  // From the typed result alone.
  void (*print)(const v1::JobStatus& job, Document& out) = nullptr;

  // The rest may be null.
  // Whether later units are planned from earlier results.
  bool (*is_adaptive)(const v1::JobSpec& spec) = nullptr;
  v1::Conclusion (*conclude)(const v1::JobStatus& job) = nullptr;
  // Before anything is resolved: takes the engines and conditions of a job that the spec names.
  absl::Status (*inherit)(v1::JobSpec& spec, JobInputs& inputs) = nullptr;
  // Names its products after `id` where the spec does not. A kind that can be extended is
  // also asked with 0, and then gives only the name that the spec has.
  JobNames (*name_products)(v1::JobSpec& spec, uint64_t id) = nullptr;
  JobReferences (*references)(const v1::JobSpec& spec) = nullptr;
  // For a kind that grows a tree: makes `stored`, which has `units` units, go on as `asked` says.
  // Returns whether its checkpoint still holds.
  absl::StatusOr<bool> (*extend)(v1::JobSpec& stored, const v1::JobSpec& asked,
                                 uint64_t units) = nullptr;
  // Fills in the defaults that version 1 of the store left out. These values never change.
  void (*upgrade_version1)(v1::JobSpec& spec, const Variant& variant) = nullptr;
};

// JobKind::is_adaptive for a kind that always is.
inline bool AlwaysAdaptive(const v1::JobSpec& /*spec*/) { return true; }

// JobKind::start for a job that is made from its spec and its variant.
template <typename Logic>
absl::StatusOr<std::unique_ptr<Job>> StartPlain(const v1::JobSpec& spec, const Variant& variant,
                                                JobInputs& /*inputs*/) {
  return std::make_unique<Logic>(spec, variant);
}

// Adds a kind to the table, before any coordinator starts. `kind` must outlive them all.
void RegisterJobKind(const JobKind& kind);

// Null if no kind matches.
const JobKind* FindJobKind(const v1::JobSpec& spec);
// For a spec that no kind matches, one with no units and no functions.
const JobKind& KindOf(const v1::JobSpec& spec);

std::vector<std::string> JobKindNames();

// An empty result of this kind's type.
std::unique_ptr<google::protobuf::Message> NewResult(const JobKind& kind);

bool IsAdaptive(const v1::JobSpec& spec);
JobReferences ReferencesOf(const v1::JobSpec& spec);
// Every file that it needs or has made.
std::vector<std::string> FilesOfJob(const v1::JobStatus& job);
absl::StatusOr<std::unique_ptr<Job>> StartJob(const v1::JobSpec& spec, JobInputs& inputs);

}  // namespace sumito
