#include <atomic>

#include "cli/commands/commands.h"
#include "cli/output/table.h"
#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/repair/repair.h"
#include "coordinator/store/catalog_tables.h"
#include "coordinator/store/data_directory.h"
#include "worker/play/batch_runner.h"

namespace sumito {
namespace {

absl::StatusOr<RepairReport> Inspect(const DataDirectory& directory) {
  const auto database = directory.OpenForReading();
  if (absl::IsDataLoss(database.status()))
    return RepairReport{.remaining = {{MessageOf(database.status())}}};
  SUMITO_RETURN_IF_ERROR(database.status());
  return RepairReport{.remaining = FindDamage(**database)};
}

absl::StatusOr<RepairReport> Repair(const DataDirectory& directory) {
  const absl::StatusOr<Descriptor> lock = directory.Lock();
  if (absl::IsUnavailable(lock.status()))
    return BadInput("a coordinator is running on {}; stop it before a repair", directory.path());
  SUMITO_RETURN_IF_ERROR(lock.status());
  SUMITO_ASSIGN_OR_RETURN(const std::unique_ptr<Database> database, directory.OpenForWriting());
  SUMITO_RETURN_IF_ERROR(UpgradeStore(*database));
  SUMITO_ASSIGN_OR_RETURN(const SimdLevel level, ChooseSimdLevel());
  FileCache files(directory.File("cache"),
                  [&](const std::string& sha256) { return LoadFile(*database, sha256); });
  PlayerPool players(files, {.level = level});
  const std::atomic<bool> never = false;
  return RepairStore(
      *database, [&](const v1::Batch& batch) { return RunBatch(batch, players, never, never); });
}

Json DescribeAll(const std::vector<Damage>& all) {
  Json list = Json::array();
  for (const Damage& damage : all) list.push_back(DescribeDamage(damage));
  return list;
}

void PrintReport(const RepairReport& report, bool repair) {
  for (const Damage& damage : report.repaired) fmt::print("Repaired: {}\n", Printable(damage.what));
  for (const std::string& row : report.dropped) fmt::print("Removed: {}\n", Printable(row));
  for (const Damage& damage : report.remaining) fmt::print("Damaged: {}\n", Printable(damage.what));
  for (const std::string& note : report.notes) fmt::print("{}\n", Printable(note));
  if (report.remaining.empty()) {
    fmt::print("The store is whole.\n");
  } else if (!repair) {
    fmt::print("`sumito verify --repair` makes again what it can.\n");
  }
}

CommandResult Verify(const GlobalOptions& global, bool repair) {
  const DataDirectory directory(global.data);
  if (!global.join.empty()) return BadInput("verify runs on the coordinator's machine");
  if (!directory.HasStore()) return BadInput("{} holds no store to verify", directory.path());
  SUMITO_ASSIGN_OR_RETURN(RepairReport report, Inspect(directory));
  if (repair && !report.remaining.empty()) {
    SUMITO_ASSIGN_OR_RETURN(report, Repair(directory));
  }
  if (global.json) {
    PrintJson({{"damaged", DescribeAll(report.remaining)},
               {"repaired", DescribeAll(report.repaired)},
               {"removed", report.dropped},
               {"notes", report.notes}});
  } else {
    PrintReport(report, repair);
  }
  return report.remaining.empty() ? kExitOk : kExitNegative;
}

}  // namespace

void AddVerifyCommand(const Command& root, GlobalOptions& global) {
  const Command command = root.Subcommand("verify", "Check all that is stored, and name any damage",
                                          "sumito verify --repair");
  const auto repair = std::make_shared<bool>(false);
  command.Flag("--repair", "Play lost games again, and make again what follows from them", *repair);
  global.AddData(command);
  global.AddJson(command);
  command.OnRun([&global, repair] { return Verify(global, *repair); });
}

}  // namespace sumito
