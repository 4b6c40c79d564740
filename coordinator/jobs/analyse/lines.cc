#include "coordinator/jobs/analyse/lines.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "core/random/random.h"
#include "core/records/transcript.h"
#include "core/search/searcher.h"

namespace sumito {
namespace {

bool IsLinePossible(const Rules& rules, Position position, const v1::Analysis::Line& line) {
  if (line.moves().empty() || line.moves_size() > kMaxPly + 1 || line.score() < -kWinScore ||
      line.score() > kWinScore) {
    return false;
  }
  for (const uint32_t move : line.moves()) {
    if (move > kPass || rules.Judge(position) != 0 ||
        !rules.IsLegal(position, static_cast<Move>(move))) {
      return false;
    }
    rules.Play(position, static_cast<Move>(move));
  }
  return true;
}

int MovesToEnd(int score) { return (kWinScore - std::abs(score) + 1) / 2; }

}  // namespace

bool AreLinesPossible(const Rules& rules, const Position& position, const v1::Unit& unit,
                      const v1::Analysis& analysis) {
  if (!unit.has_wanted() || rules.Judge(position) != 0) return analysis.lines().empty();
  const v1::WantedLines& wanted = unit.wanted();
  std::set<uint32_t> moves;
  for (const v1::Analysis::Line& line : analysis.lines()) {
    if (!IsLinePossible(rules, position, line) || !moves.insert(line.moves(0)).second ||
        (!wanted.moves().empty() && std::ranges::count(wanted.moves(), line.moves(0)) == 0)) {
      return false;
    }
  }
  const size_t choices =
      wanted.moves().empty() ? rules.LegalMoves(position).size() : wanted.moves_size();
  const size_t count = std::min<size_t>(wanted.count(), choices);
  return moves.size() >= count && moves.size() <= count + (wanted.has_also() ? 1 : 0) &&
         (!wanted.has_also() || moves.contains(wanted.also())) &&
         std::ranges::is_sorted(analysis.lines(), std::greater<>(), &v1::Analysis::Line::score);
}

uint64_t FingerprintLines(const v1::Analysis& analysis, uint64_t fingerprint) {
  for (const v1::Analysis::Line& line : analysis.lines()) {
    fingerprint = Mix(fingerprint, Mix(line.score(), line.depth()));
    for (const uint32_t move : line.moves()) fingerprint = Mix(fingerprint, move);
  }
  return fingerprint;
}

v1::AnalysedPosition DescribeLines(const Rules& rules, const Position& position,
                                   const v1::Analysis& analysis) {
  v1::AnalysedPosition shown;
  shown.set_fen(rules.FormatPosition(position));
  if (const Winners winners = rules.Judge(position); winners != 0)
    shown.set_finished(std::string(ResultText(winners)));
  for (const v1::Analysis::Line& line : analysis.lines()) {
    v1::AnalysedPosition::Line& out = *shown.add_lines();
    for (const uint32_t move : line.moves())
      out.add_pv(rules.FormatMove(static_cast<Move>(move), Notation::kAbaPro));
    out.set_move(out.pv(0));
    out.set_score(line.score());
    out.set_depth(line.depth());
    if (IsDecisive(line.score()))
      out.set_mate(line.score() > 0 ? MovesToEnd(line.score()) : -MovesToEnd(line.score()));
  }
  return shown;
}

std::string DescribeScore(int score) {
  if (!IsDecisive(score)) return fmt::format("{:+}", score);
  return fmt::format("{} in {}", score > 0 ? "wins" : "loses", MovesToEnd(score));
}

}  // namespace sumito
