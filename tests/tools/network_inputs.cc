// Ataxx data as the network fit sees it, for tests/benchmarks/torch_fit.py: network_inputs DATA
// EPOCHS. Writes the files `weights`, `validation` and `epoch0` onwards in the current folder. A
// position is 16-bit numbers: its rows, its stage, and its target in 65535ths.
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "core/games/games.h"
#include "eval/fit/fit_input.h"
#include "eval/fit/network/network_model.h"

namespace sumito {
namespace {

absl::Status WriteInputs(const std::string& path, int epochs) {
  FitContext context = {.rules = AllGames().front(), .scratch_directory = "."};
  context.settings.set_model(v1::NNUE);
  context.settings.set_hidden_units(128);
  SUMITO_ASSIGN_OR_RETURN(context.settings, ResolveFitSettings(context.settings));
  v1::DataSource source;
  source.set_path(path);
  const JobReader no_jobs;
  FitInput input(context, std::span(&source, 1), no_jobs);
  SUMITO_ASSIGN_OR_RETURN(auto data, SplitData<SampleSet>::Create(context));
  SUMITO_RETURN_IF_ERROR(input.ReadSamples(
      [&](std::span<Sample> samples, uint64_t key) { return data.For(key).Add(samples); }));
  SUMITO_RETURN_IF_ERROR(data.Finish());

  NetworkModel model(*context.rules, context.settings.hidden_units(), context.seed);
  std::ofstream("weights") << AsBytes<float>({model.values(), model.shape().size()});
  Random random(context.seed);
  const auto write = [&](const std::string& name, const SampleSet& set, size_t orientations) {
    std::ofstream out(name);
    set.ForEachShuffled(random, [&](std::span<const Sample> samples) {
      NetworkModel::Rows rows{};
      for (const Sample& sample : samples) {
        const Symmetry& turn = context.rules->grid().symmetries()[random.Below(orientations)];
        const NetworkExample example =
            model.Describe({Transform(turn, sample.own), Transform(turn, sample.other),
                            Transform(turn, sample.blocked)},
                           rows);
        const float target = sample.Target(static_cast<float>(context.settings.score_weight()));
        rows[example.row_count] = static_cast<uint16_t>(example.stage);
        rows[example.row_count + 1] = static_cast<uint16_t>(std::lround(target * 65535));
        out << AsBytes<uint16_t>({rows.data(), example.row_count + 2});
      }
    });
  };
  write("validation", data.validation, 1);
  for (int epoch = 0; epoch < epochs; ++epoch)
    write(fmt::format("epoch{}", epoch), data.training, context.rules->grid().symmetries().size());
  return absl::OkStatus();
}

}  // namespace
}  // namespace sumito

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const absl::Status status = sumito::WriteInputs(argv[1], std::stoi(argv[2]));
  if (!status.ok()) fmt::print(stderr, "{}\n", sumito::MessageOf(status));
  return status.ok() ? 0 : 1;
}
