#include "coordinator/jobs/annotate/annotation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "coordinator/jobs/analyse/lines.h"
#include "coordinator/jobs/annotate/annotate.pb.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/trees/imported_games.h"
#include "core/records/move_line.h"
#include "core/search/searcher.h"

namespace sumito {
namespace {

constexpr int kLargestCountedScore = 1000;
constexpr int kVariationPlies = 6;
// By Mark. PGN's codes for ?!, ? and ??.
constexpr std::array<std::string_view, 4> kMarkGlyphs = {"", " $6", " $2", " $4"};

double ExpectedShare(int score) {
  return 1 / (1 + std::exp(-static_cast<double>(score) / kScoreScale));
}

std::string BetterLine(const Rules& rules, const Position& position, const v1::Analysis::Line& best,
                       Notation notation) {
  const std::vector<Move> moves(
      best.moves().begin(), best.moves().begin() + std::min(best.moves_size(), kVariationPlies));
  return fmt::format("({} {{{}}})", FormatNumberedLine(rules, position, moves, notation),
                     DescribeScore(best.score()));
}

}  // namespace

MoveJudgement JudgeMove(const v1::Analysis& analysis, Move played) {
  const int best = analysis.lines(0).score();
  const auto own = std::ranges::find(analysis.lines(), played,
                                     [](const v1::Analysis::Line& line) { return line.moves(0); });
  const int score = own != analysis.lines().end() ? own->score() : best;
  const auto counted = [](int value) {
    return std::clamp(value, -kLargestCountedScore, kLargestCountedScore);
  };
  const double given = ExpectedShare(best) - ExpectedShare(score);
  const auto passed =
      std::ranges::count_if(std::array{0.05, 0.1, 0.2}, [&](double bar) { return given >= bar; });
  return {score, counted(best) - counted(score), score == best, static_cast<Mark>(passed)};
}

absl::StatusOr<std::string> AnnotateRecord(const v1::ImportedGames::Game& record,
                                           const GameState& game,
                                           std::span<const v1::Analysis> analyses) {
  const std::string_view text = record.text();
  if (std::cmp_not_equal(record.offsets_size(), 2 * game.moves().size()) ||
      !std::ranges::is_sorted(record.offsets()) ||
      (!record.offsets().empty() && *record.offsets().rbegin() > text.size())) {
    return BadInput("a game to annotate does not fit its text");
  }
  SUMITO_ASSIGN_OR_RETURN(const Notation notation, ParseNotation(record.notation()));
  // Without tags, the end of a line ends the game.
  const bool may_wrap = text.starts_with('[') || text.find("\n[") != std::string_view::npos;
  std::string out;
  size_t copied = 0;
  const auto copy_to = [&](size_t offset) {
    out += text.substr(copied, offset - copied);
    copied = offset;
  };
  const auto add = [&](const std::string& remark) {
    const size_t column = out.size() - (out.rfind('\n') + 1);
    if (column > 0) out += may_wrap && column + remark.size() >= 72 ? '\n' : ' ';
    out += remark;
  };
  Position position = game.start();
  for (int ply = 0; ply < std::ssize(game.moves()); ++ply) {
    const MoveJudgement judged = JudgeMove(analyses[ply], game.moves()[ply]);
    copy_to(record.offsets(2 * ply));
    out += kMarkGlyphs[static_cast<size_t>(judged.mark)];
    copy_to(record.offsets(2 * ply + 1));
    add(fmt::format("{{{}}}", DescribeScore(judged.score)));
    if (judged.mark != Mark::kNone)
      add(BetterLine(game.rules(), position, analyses[ply].lines(0), notation));
    game.rules().Play(position, game.moves()[ply]);
  }
  copy_to(text.size());
  return out;
}

absl::Status WriteAnnotatedGames(
    const v1::JobStatus& job,
    absl::FunctionRef<absl::Status(std::vector<v1::Analysis>&)> read_analyses,
    absl::FunctionRef<absl::StatusOr<std::string>(const std::string& sha256)> read_file,
    absl::FunctionRef<void(std::string_view)> write) {
  if (!Holds<v1::AnnotateSpec>(job.spec().other()))
    return BadInput("job {} annotates no games", job.id());
  if (job.state() != v1::DONE)
    return BadInput("job {} has not finished, so its games cannot be written yet", job.id());
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(job.spec().conditions().rules()));
  std::vector<v1::Analysis> analyses;
  SUMITO_RETURN_IF_ERROR(read_analyses(analyses));
  std::span<const v1::Analysis> rest = analyses;
  const auto asked = Unwrap<v1::AnnotateSpec>(job.spec().other());
  for (const std::string& sha256 : asked.games()) {
    SUMITO_ASSIGN_OR_RETURN(const std::string bytes, read_file(sha256));
    SUMITO_ASSIGN_OR_RETURN(const v1::ImportedGames file, ParseImportedGames(bytes));
    for (const v1::ImportedGames::Game& record : file.games()) {
      if (record.start().empty()) {
        write(record.text());
        continue;
      }
      SUMITO_ASSIGN_OR_RETURN(const GameState game, ReplayImported(variant, record));
      if (rest.size() < game.moves().size()) return Failure("job {} lacks some moves", job.id());
      SUMITO_ASSIGN_OR_RETURN(const std::string text, AnnotateRecord(record, game, rest));
      write(text);
      rest = rest.subspan(game.moves().size());
    }
  }
  return absl::OkStatus();
}

}  // namespace sumito
