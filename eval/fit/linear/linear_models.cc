#include "eval/fit/linear/linear_models.h"

#include <array>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/games/game_types.h"
#include "core/text/strings.h"
#include "eval/fit/linear/newton.h"
#include "eval/fit/linear/term_table.h"
#include "eval/models/loading.h"

namespace sumito {
namespace {

// What it takes to remember a game's label, while the table of them grows.
constexpr uint64_t kGameLabelBytes = 200;

absl::StatusOr<Fitted> FitRows(FitInput& input, std::span<const std::string> names,
                               SplitData<RowSet>& data) {
  SUMITO_RETURN_IF_ERROR(data.Finish());
  if (names.empty()) return BadInput("the data has no terms");
  SUMITO_RETURN_IF_ERROR(
      input.CheckMemory({.positions = data.size(),
                         .games = uint64_t{data.training.games()} + data.validation.games(),
                         .terms = names.size()}));
  SUMITO_ASSIGN_OR_RETURN(Fitted fitted,
                          FitLinear(input.context(), names, data.training, data.validation));
  data.Report(fitted.report);
  return fitted;
}

#ifdef __x86_64__
// Terms are mostly counts of cells, and plain x86-64 has no instruction for those.
template <typename G>
[[gnu::flatten, gnu::target("popcnt")]] void TermsWithPopcnt(const View& view, int32_t* terms) {
  G::Terms(view, terms);
}
#endif

template <typename G>
auto TermsAt([[maybe_unused]] SimdLevel level) {
#ifdef __x86_64__
  if (level != SimdLevel::kScalar) return &TermsWithPopcnt<G>;
#endif
  return &G::Terms;
}

}  // namespace

absl::StatusOr<Fitted> FitGameTerms(FitInput& input) {
  const FitContext& context = input.context();
  SUMITO_ASSIGN_OR_RETURN(auto data, SplitData<RowSet>::Create(context));
  const std::vector<std::string> names = TermNamesOf(*context.rules);
  const auto find_terms = WithGame(
      *context.rules, [&]<typename G>(std::type_identity<G>) { return TermsAt<G>(context.level); });
  std::array<int32_t, kMaxTerms> terms{};
  std::vector<TermValue> values(names.size());
  const auto score_weight = static_cast<float>(context.settings.score_weight());
  const auto add = [&](std::span<Sample> samples, uint64_t key) -> absl::Status {
    RowSet& rows = data.For(key);
    for (const Sample& sample : samples) {
      find_terms(sample.view(), terms.data());
      for (uint32_t i = 0; i < values.size(); ++i)
        values[i] = {i, static_cast<float>(terms[i]) / kTermUnit};
      SUMITO_RETURN_IF_ERROR(rows.Add(sample.Target(score_weight),
                                      rows.games() + (sample.starts_game ? 1 : 0), values));
    }
    return absl::OkStatus();
  };
  SUMITO_RETURN_IF_ERROR(input.ReadSamples(add));
  return FitRows(input, names, data);
}

absl::StatusOr<Fitted> FitTermTables(FitInput& input) {
  SUMITO_ASSIGN_OR_RETURN(auto data, SplitData<RowSet>::Create(input.context()));
  std::vector<std::string> names;
  uint64_t count = 0;
  for (size_t file = 0; file < input.sources().size(); ++file) {
    absl::flat_hash_map<std::string, std::pair<RowSet*, uint32_t>> games;
    const auto add = [&](float result, std::string_view game, std::span<const TermValue> values) {
      if (game.empty()) return data.For(Mix(count++ / 1024)).Add(result, 0, values);
      auto [entry, added] = games.try_emplace(std::string(game));
      auto& [rows, number] = entry->second;
      if (added) {
        rows = &data.For(Fingerprint(game, file));
        number = rows->games() + 1;
      }
      return rows->Add(result, number, values);
    };
    SUMITO_RETURN_IF_ERROR(ReadTermTable(input.sources()[file].path(), names, input.notes(), add));
  }
  return FitRows(input, names, data);
}

uint64_t GameTermsFitMemory(const Rules& rules, const v1::FitSettings& settings,
                            const FitSize& size) {
  return NewtonMemory(TermNamesOf(rules).size(), size.games, size.positions, settings.threads());
}

uint64_t TermTablesFitMemory(const Rules& /*rules*/, const v1::FitSettings& settings,
                             const FitSize& size) {
  return std::max(kGameLabelBytes * size.games,
                  NewtonMemory(size.terms, size.games, size.positions, settings.threads()));
}

}  // namespace sumito
