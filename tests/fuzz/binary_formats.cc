// Weights, training data and reported games. No mutation gets past a checksum, so an input may also
// be the message inside a file, which is then wrapped as the writer would.
#include "coordinator/scheduling/results/verification.h"
#include "core/games/game_types.h"
#include "eval/data/formats.h"
#include "eval/fit/linear/term_table.h"
#include "eval/models/network_shape.h"
#include "eval/models/pattern_layout.h"
#include "eval/models/weights.h"
#include "tests/fuzz/fuzzing.h"

namespace sumito {
namespace {

bool ParseMessage(std::string_view bytes, google::protobuf::MessageLite& message) {
#if GOOGLE_PROTOBUF_VERSION < 4022000
  const google::protobuf::LogSilencer quiet;
#endif
  return message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

std::string Wrap(std::string_view magic, const google::protobuf::MessageLite& message) {
  return FileFormat{magic, 1, ""}.Header() + MakeChunk(Pack(message, /*level=*/-5));
}

enum WeightsForm : uint8_t { kWholeFile, kMessage, kMessageToPad, kWeightsForms };

bool FuzzWeights(std::string_view input) {
  const Rules& rules = ChooseGame(input);
  const size_t form = Choose(input, kWeightsForms);
  if (form == kWholeFile) return LoadWeights(input, rules).ok();
  v1::WeightsFile file;
  if (!ParseMessage(input, file)) return false;
  // The tables of a square board would slow every run.
  if (form == kMessageToPad && rules.grid().hexagonal() && file.hidden_units() <= 1024) {
    file.mutable_values()->resize(
        file.model() == v1::NNUE ? 2 * NetworkShape::Of(rules, file.hidden_units()).size()
                                 : 4 * (PatternLayout::WindowsOf(rules).entries() + kTallyEntries));
  }
  return LoadWeights(Wrap("SUMITOWT", file), rules).ok();
}

std::vector<std::string> WeightsSeeds() {
  std::vector<std::string> seeds;
  v1::WeightsFile file;
  file.set_game("hexxagon");
  file.set_hidden_units(32);
  file.set_values("\1\0\2\0", 4);
  for (const v1::Model model : {v1::PATTERNS, v1::NNUE}) {
    file.set_model(model);
    seeds.push_back(Seed({3, kMessageToPad}, file.SerializeAsString()));
  }
  file.set_model(v1::FEATURES);
  v1::Term& term = *file.add_terms();
  term.set_name(Hexxagon::TermNames().front());
  term.set_value(50);
  seeds.push_back(Seed({3, kMessage}, file.SerializeAsString()));
  seeds.push_back(Seed({3, kWholeFile}, EncodeWeights(file)));
  return seeds;
}

v1::GameRecord SeedRecord(const Rules& rules) {
  const GameState played = SeedGame(rules, kDefaultMaxPlies);
  v1::GameRecord game;
  game.set_start(rules.FormatPosition(played.start()));
  game.set_moves(std::string(AsBytes(played.moves())));
  game.set_scores(std::string(game.moves().size(), '\1'));
  game.mutable_outcome()->set_termination(TerminationOf(played.ending()));
  game.mutable_outcome()->mutable_engines()->Resize(rules.info().sides, 0);
  SetResult(played, played.winners(), *game.mutable_outcome());
  return game;
}

enum DataForm : uint8_t { kAnyFile, kChunk, kTermTable, kDataForms };

bool FuzzData(std::string_view input) {
  const Rules& rules = ChooseGame(input);
  const size_t form = Choose(input, kDataForms);
  DataNotes notes;
  notes.skip_bad_rows = Choose(input, 2) == 1;
  std::string bytes(input);
  if (v1::DataChunk chunk; form == kChunk && ParseMessage(input, chunk)) {
    v1::DataChunk end;
    end.set_end(true);
    bytes = Wrap("SUMITODT", chunk) + MakeChunk(Pack(end));
  }
  const MemoryFile file(bytes);
  if (std::vector<std::string> names; form == kTermTable) {
    const auto check = [&](float result, std::string_view, std::span<const TermValue> values) {
      Require(result >= 0 && result <= 1, "a result is in range");
      for (const TermValue& value : values) Require(value.term < names.size(), "a term is named");
      return absl::OkStatus();
    };
    return ReadTermTable(file.path(), names, notes, check).ok();
  }
  const auto check = [&](std::span<Sample> samples, uint64_t /*key*/) {
    for (const Sample& sample : samples) {
      Require(sample.result <= Sample::kWin, "a result is in range");
      Require(((sample.own | sample.other) & ~rules.grid().cells()) == 0 &&
                  (sample.own & sample.other) == 0 && sample.own_ejected <= 6 &&
                  sample.other_ejected <= 6,
              "a position is possible");
    }
    return absl::OkStatus();
  };
  return ReadDataFile(file.path(), rules, notes, check).ok();
}

std::vector<std::string> DataSeeds() {
  std::vector<std::string> seeds = {
      Seed({0, kTermTable, 0}, "Title\ngame;result;\"a\";b\n1;1;2,5;3\n2;0;-1;0\n"),
      Seed({0, kTermTable, 1}, "1 qid:1 1:0.5 7:2 # c\n-1 qid:2 2:1\n")};
  for (size_t game = 0; game < AllGames().size(); ++game) {
    const Rules& rules = *AllGames()[game];
    const Sample sample = Sample::Of(rules, SeedGame(rules, 9).position());
    v1::DataChunk chunk;
    chunk.mutable_rules()->set_game(std::string(rules.name()));
    *chunk.mutable_games()->add_games() = SeedRecord(rules);
    chunk.set_samples(std::string(AsBytes(std::span(&sample, 1))));
    seeds.push_back(Seed({game, kChunk, 0}, chunk.SerializeAsString()));
    if (game == 0) seeds.push_back(Seed({game, kAnyFile, 0}, FormatBulletSample(sample)));
    if (rules.info().seats == 2)
      seeds.push_back(Seed({game, kAnyFile, 0}, FormatTextSample(rules, sample)));
  }
  return seeds;
}

// What a worker reports, as the coordinator checks it and a fit then reads it.
bool FuzzReport(std::string_view input) {
  const Variant variant = {.rules = &ChooseGame(input)};
  v1::Unit unit;
  unit.set_kind(static_cast<v1::Unit::Kind>(Choose(input, v1::Unit::Kind_ARRAYSIZE)));
  unit.set_start(variant.rules->FormatPosition(variant.rules->DefaultStart()));
  unit.mutable_engines()->Resize(2, 0);
  unit.set_random_plies(4);
  v1::JobSpec spec;
  spec.add_engines()->mutable_external();
  if (Choose(input, 2) == 1) {
    spec.mutable_conditions()->mutable_limit()->set_base_ms(1000);
    v1::Adjudication& adjudication = *spec.mutable_conditions()->mutable_adjudication();
    adjudication.set_score(500);
    adjudication.set_score_plies(2);
    adjudication.set_material(3);
    adjudication.set_plies(20);
  }
  v1::UnitResult result;
  if (!ParseMessage(input, result)) return false;
  const absl::StatusOr<v1::UnitSummary> summary = VerifyUnit(spec, variant, unit, result);
  for (int i = 0; summary.ok() && i < result.games_size(); ++i) {
    *result.mutable_games(i)->mutable_outcome() = summary->games(i);
    Require(SamplesOf(variant, result.games(i)).ok(), "a checked game can be learnt from");
  }
  return summary.ok();
}

std::vector<std::string> ReportSeeds() {
  std::vector<std::string> seeds;
  for (size_t game = 0; game < AllGames().size(); ++game) {
    const Rules& rules = *AllGames()[game];
    v1::UnitResult result;
    result.mutable_analysis()->set_move(rules.LegalMoves(rules.DefaultStart())[0]);
    seeds.push_back(Seed({game, v1::Unit::ANALYSIS, 0}, result.SerializeAsString()));
    v1::GameRecord& record = *result.add_games() = SeedRecord(rules);
    seeds.push_back(Seed({game, v1::Unit::SELF_PLAY, 0}, result.SerializeAsString()));
    // The first side runs out of time before it moves.
    record.clear_moves();
    record.clear_scores();
    record.mutable_outcome()->set_termination(v1::TIME_FORFEIT);
    SetResult(GameState(rules, rules.DefaultStart()), AllSides(rules.info().sides) & ~1,
              *record.mutable_outcome());
    while (result.games_size() < rules.info().sides) *result.add_games() = record;
    seeds.push_back(Seed({game, v1::Unit::PAIR, 1}, result.SerializeAsString()));
  }
  return seeds;
}

}  // namespace

constinit const FuzzedParser kWeightsParser = {"weights", FuzzWeights, WeightsSeeds};
constinit const FuzzedParser kDataParser = {"data", FuzzData, DataSeeds};
constinit const FuzzedParser kReportParser = {"reports", FuzzReport, ReportSeeds};

}  // namespace sumito
