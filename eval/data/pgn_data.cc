#include "eval/data/pgn_data.h"

#include <string>
#include <vector>

#include "core/records/transcript.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

bool IsRecordedForfeit(const GameText& game) {
  for (int reason = v1::TIME_FORFEIT; reason <= v1::Termination_MAX; ++reason) {
    if (EqualsIgnoreCase(game.Tag("Termination"),
                         TerminationName(static_cast<v1::Termination>(reason)))) {
      return true;
    }
  }
  return false;
}

absl::Status SinkRecordedGame(const GameState& game, Winners winners, const SampleSink& sink) {
  const Rules& rules = game.rules();
  std::vector<Sample> samples;
  Position position = game.start();
  for (const Move move : game.moves()) {
    if (move != kPass) {
      Sample& sample = samples.emplace_back(Sample::Of(rules, position));
      sample.score = kNoScore;
      sample.result =
          static_cast<uint8_t>(PointsOf(winners, position.seat) * Sample::kWin / kGamePoints);
    }
    rules.Play(position, move);
  }
  if (samples.empty()) return absl::OkStatus();
  samples.front().starts_game = true;
  return sink(samples, Fingerprint(AsBytes(game.moves()), rules.Hash(game.start())));
}

}  // namespace

bool StartsPgn(std::string_view line) {
  if (line.starts_with('[')) return line.find('"') != std::string_view::npos;
  return line.starts_with("1.") && line.size() > 2 && !IsDigit(line[2]);
}

absl::Status ReadPgnData(LineReader lines, const Rules& rules, DataNotes& notes,
                         const SampleSink& sink) {
  PgnReader reader(std::move(lines));
  if (rules.info().seats > 2)
    return BadInput("{}: PGN is read as data for two-player games only", reader.path());
  uint64_t left_out = 0;
  for (GameText text; reader.Next(text);) {
    const absl::StatusOr<GameState> game = ReplayTextOf(rules, text, {});
    if (!game.ok()) {
      SUMITO_RETURN_IF_ERROR(
          notes.BadRow(Within(fmt::format("{}:{}", reader.path(), text.line()), game.status())));
    } else if (const Winners winners = RecordedWinners(text, *game);
               winners == 0 || IsRecordedForfeit(text)) {
      ++left_out;
    } else {
      SUMITO_RETURN_IF_ERROR(SinkRecordedGame(*game, winners, sink));
    }
  }
  if (left_out > 0) {
    notes.notes.push_back(fmt::format("{}: left out {} games that are unfinished or forfeited",
                                      reader.path(), left_out));
  }
  return reader.status();
}

}  // namespace sumito
