#include "coordinator/jobs/playing/openings.h"

#include <bit>

#include "coordinator/jobs/checkpoint.h"
#include "core/random/random.h"
#include "core/records/book.h"
#include "core/rules/canonical.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// After this many attempts any unfinished position will do, and after the second number there are
// no more.
constexpr uint32_t kLevelAttempts = 200;
constexpr uint32_t kMaxAttempts = 2000;

}  // namespace

Openings::Openings(const v1::JobSpec& spec, const Variant& variant, const Position& start,
                   bool cycle)
    : rules_(variant.rules),
      start_(start),
      seed_(Mix(spec.seed(), 1)),
      usual_plies_(spec.openings().usual_plies().pair()),
      cycle_(cycle) {
  if (spec.openings().has_random_plies()) fixed_plies_ = spec.openings().random_plies();
}

absl::StatusOr<Openings> Openings::Create(const v1::JobSpec& spec, const Variant& variant,
                                          JobInputs& inputs, bool cycle) {
  const std::string& sha256 = spec.openings().book();
  SUMITO_ASSIGN_OR_RETURN(const std::string book,
                          sha256.empty() ? std::string() : inputs.File(sha256));
  SUMITO_ASSIGN_OR_RETURN(const Position start, variant.Parse(spec.openings().start()));
  if (variant.rules->Judge(start) != 0)
    return BadInput("the game is already over in {}", Quote(spec.openings().start()));
  Openings openings(spec, variant, start, cycle);
  absl::flat_hash_set<uint64_t> seen;
  for (const std::string_view line : Split(book, '\n')) {
    if (line.empty()) continue;
    SUMITO_ASSIGN_OR_RETURN(
        const Opening opening,
        Within("the book", ParseOpening(*variant.rules, variant.blocked_rule, line)));
    const Position& position = opening.position;
    if (variant.rules->Judge(position) != 0)
      return BadInput("the game is already over in the book's {}", Quote(line));
    if (!seen.insert(variant.rules->Hash(position)).second) continue;
    openings.book_.push_back(variant.rules->FormatPosition(position));
    if (opening.moves.empty()) continue;
    v1::OpeningLine& moves = openings.lines_[openings.book_.back()];
    moves.set_start(variant.rules->FormatPosition(opening.start));
    moves.mutable_moves()->assign(AsBytes<Move>(opening.moves));
  }
  if (!spec.openings().book().empty() && openings.book_.empty())
    return BadInput("the book has no openings");
  if (!spec.openings().in_order()) Random(openings.seed_).Shuffle(std::span(openings.book_));
  openings.complete_ = openings.from_book();
  if (openings.Available(1) == 0)
    return BadInput("random play from {} always ends the game", Quote(spec.openings().start()));
  return openings;
}

// Openings grow a ply longer each time their number quadruples, and when new ones are hard to find.
Position Openings::PlayRandomly(uint64_t index, uint32_t attempt) const {
  Random random(Mix(seed_, index * kMaxAttempts + attempt));
  const uint32_t longer =
      static_cast<uint32_t>(std::bit_width(index >> 8)) / 2 + attempt % kLevelAttempts / 16;
  const uint32_t plies =
      fixed_plies_ ? *fixed_plies_
                   : (usual_plies_ + random.Below(2) + longer) >> (attempt / (kMaxAttempts / 4));
  Position position = start_;
  for (uint32_t ply = 0; ply < plies; ++ply) {
    const MoveList moves = rules_->LegalMoves(position);
    if (moves.empty()) break;
    rules_->Play(position, moves[random.Below(moves.size())]);
  }
  return position;
}

void Openings::MakeAnother() {
  for (uint32_t attempt = 0; attempt < kMaxAttempts; ++attempt) {
    const Position position = PlayRandomly(attempts_.size(), attempt);
    if (rules_->Judge(position) != 0 ||
        (attempt < kLevelAttempts && !rules_->LooksLevel(start_, position)))
      continue;
    const uint64_t key = CanonicalKey(*rules_, position);
    if (!seen_.PartFor(key).insert(key).second) continue;
    attempts_.push_back(static_cast<uint16_t>(attempt));
    return;
  }
  complete_ = true;
}

uint64_t Openings::Available(uint64_t wanted) {
  while (!complete_ && size() < wanted) MakeAnother();
  return size() == 0 ? 0 : std::min(wanted, limit());
}

std::string Openings::At(uint64_t index) const {
  index %= size();
  return from_book() ? book_[index] : rules_->FormatPosition(PlayRandomly(index, attempts_[index]));
}

void Openings::Assign(uint64_t index, v1::Unit& unit) const {
  unit.set_start(At(index));
  if (const auto line = lines_.find(unit.start()); line != lines_.end())
    *unit.mutable_line() = line->second;
}

void Openings::Transfer(Checkpoint& checkpoint) {
  std::vector<uint64_t> keys;
  keys.reserve(attempts_.size());
  for (const auto& part : seen_.parts()) keys.insert(keys.end(), part.begin(), part.end());
  checkpoint(complete_, attempts_, keys);
  if (!checkpoint.is_restoring()) return;
  seen_ = {};
  seen_.Reserve(keys.size());
  for (const uint64_t key : keys) seen_.PartFor(key).insert(key);
}

absl::Status CheckOpenings(const v1::JobSpec& spec, const Variant& variant, JobInputs& inputs) {
  return Openings::Create(spec, variant, inputs, /*cycle=*/false).status();
}

}  // namespace sumito
