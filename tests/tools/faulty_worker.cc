// A worker that goes wrong on purpose: faulty_worker DATA_DIRECTORY NAME FAULT.
//   wrong     plays legal games, but with another search.
//   illegal   reports a result that does not follow from the moves.
//   poisoned  dies on any batch that holds unit 5 of job 1.
#include <csignal>
#include <cstdio>

#include "eval/cluster/join_file.h"
#include "worker/client/worker.h"
#include "worker/play/batch_runner.h"

namespace sumito {
namespace {

void Misbehave(const std::string& fault, const v1::Batch& batch, v1::BatchResult& result) {
  const uint64_t first = batch.lease().first_unit();
  if (fault == "poisoned" && batch.lease().job() == 1 && first <= 5 &&
      first + batch.units_size() > 5)
    std::raise(SIGKILL);
  if (fault == "illegal" && result.units_size() > 0)
    result.mutable_units(0)->mutable_games(0)->mutable_outcome()->set_points(0, 7);
  if (fault != "wrong") return;
  v1::Batch other = batch;
  other.mutable_conditions()->mutable_limit()->set_nodes(batch.conditions().limit().nodes() / 4);
  FileCache files("",
                  [](const std::string&) { return Failure("this worker plays material only"); });
  PlayerPool players(files, {});
  const std::atomic<bool> never = false;
  result = RunBatch(other, players, never, never);
}

}  // namespace
}  // namespace sumito

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  sumito::Worker worker(
      {.locate =
           [&] {
             return sumito::ReadJoinFile(fmt::format("{}/{}", argv[1], sumito::kOwnerJoinFile));
           },
       .name = argv[2],
       .after_batch = [&](const auto& batch,
                          auto& result) { sumito::Misbehave(argv[3], batch, result); }});
  std::fprintf(stderr, "%s\n", worker.Run().ToString().c_str());
  return 1;
}
