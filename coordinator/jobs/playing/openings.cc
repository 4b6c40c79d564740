#include "coordinator/jobs/playing/openings.h"

#include <algorithm>
#include <array>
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

// From the others, Abalone's games are long and often drawn.
constexpr std::array<std::string_view, 7> kSharpLayouts = {
    "belgian-daisy", "german-daisy", "dutch-daisy", "swiss-daisy",
    "alien",         "fujiyama",     "domination"};

bool AreSharp(const v1::Openings& openings) {
  return openings.method() == v1::Openings::SHARP && openings.book().empty() &&
         !openings.has_random_plies();
}

}  // namespace

void ResolveOpeningMethod(const GameInfo& game, bool pairs, v1::Openings& openings) {
  if (openings.method() == v1::Openings::UNSET) {
    const bool chosen =
        !openings.start().empty() || !openings.book().empty() || openings.has_random_plies();
    openings.set_method(chosen || game.seats > 2 ? v1::Openings::RANDOM : v1::Openings::SHARP);
  }
  if (!pairs || !AreSharp(openings) || !openings.start().empty() || !openings.starts().empty())
    return;
  for (const Layout& layout : game.layouts) {
    if (std::ranges::count(kSharpLayouts, layout.name) > 0)
      openings.add_starts(std::string(layout.fen));
  }
}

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
                                          JobInputs& inputs, bool cycle, size_t most_kept) {
  const std::string& sha256 = spec.openings().book();
  SUMITO_ASSIGN_OR_RETURN(const std::string book,
                          sha256.empty() ? std::string() : inputs.File(sha256));
  SUMITO_ASSIGN_OR_RETURN(const Position start, variant.Parse(spec.openings().start()));
  if (variant.rules->Judge(start) != 0)
    return BadInput("the game is already over in {}", Quote(spec.openings().start()));
  Openings openings(spec, variant, start, cycle);
  if (AreSharp(spec.openings())) {
    for (const std::string& layout : spec.openings().starts()) {
      SUMITO_ASSIGN_OR_RETURN(openings.layouts_.emplace_back(), variant.Parse(layout));
    }
    if (!openings.layouts_.empty()) openings.usual_plies_ /= 2;
    if (!variant.rules->info().openings.all_layouts) openings.quiet_.emplace(*variant.rules);
  }
  SUMITO_RETURN_IF_ERROR(openings.ReadBook(book, variant.blocked_rule, most_kept));
  if (!spec.openings().book().empty() && openings.book_.empty())
    return BadInput("the book has no openings");
  if (!spec.openings().in_order()) Random(openings.seed_).Shuffle(std::span(openings.book_));
  openings.complete_ = openings.from_book();
  if (openings.Available(1) == 0)
    return BadInput("random play from {} always ends the game", Quote(spec.openings().start()));
  return openings;
}

absl::Status Openings::ReadBook(std::string_view book, BlockedRule blocked_rule, size_t most_kept) {
  absl::flat_hash_set<uint64_t> seen;
  const size_t expected =
      std::min<size_t>(std::ranges::count(book, '\n') + 1, std::min(most_kept, kMaxBookOpenings));
  seen.reserve(expected);
  book_.reserve(expected);
  while (!book.empty()) {
    const std::string_view line = book.substr(0, book.find('\n'));
    book.remove_prefix(std::min(book.size(), line.size() + 1));
    if (line.empty()) continue;
    const absl::StatusOr<Opening> opening = ParseOpening(*rules_, blocked_rule, line);
    if (!opening.ok()) return Within("the book", opening.status());
    const Position& position = opening->position;
    if (rules_->Judge(position) != 0)
      return BadInput("the game is already over in the book's {}", Quote(line));
    if (book_.size() == most_kept || !seen.insert(rules_->Hash(position)).second) continue;
    book_.push_back(position);
    if (opening->moves.empty()) continue;
    v1::OpeningLine& moves = lines_[rules_->FormatPosition(position)];
    moves.set_start(rules_->FormatPosition(opening->start));
    moves.mutable_moves()->assign(AsBytes<Move>(opening->moves));
  }
  return absl::OkStatus();
}

// Openings grow longer as their number does, and when new ones are hard to find. If even that gives
// none, they grow shorter.
Position Openings::Make(uint64_t index, uint32_t attempt) const {
  Random random(Mix(seed_, index * kMaxAttempts + attempt));
  const uint32_t harder = attempt % kLevelAttempts / 16;
  const uint32_t halvings = attempt / (kMaxAttempts / 4);
  if (quiet_) {
    // Whole rounds, since a line that is another with one move more often leads to the same game.
    const uint32_t longer = static_cast<uint32_t>(std::bit_width(index >> 12)) / 3 + harder;
    return quiet_->Play(start_, 2 * (usual_plies_ + longer) >> halvings, QuietLines::kVaried,
                        random);
  }
  const uint32_t longer = static_cast<uint32_t>(std::bit_width(index >> 8)) / 2 + harder;
  const uint32_t plies =
      fixed_plies_ ? *fixed_plies_ : (usual_plies_ + random.Below(2) + longer) >> halvings;
  return PlayRandomMoves(StartOf(index), plies, random);
}

const Position& Openings::StartOf(uint64_t index) const {
  return layouts_.empty() ? start_ : layouts_[(seed_ % layouts_.size() + index) % layouts_.size()];
}

Position Openings::PlayRandomMoves(Position position, uint32_t plies, Random& random) const {
  for (uint32_t ply = 0; ply < plies; ++ply) {
    const MoveList moves = rules_->LegalMoves(position);
    if (moves.empty()) break;
    rules_->Play(position, moves[random.Below(moves.size())]);
  }
  return position;
}

bool Openings::IsLevelEnough(const Position& position, uint32_t attempt) const {
  return quiet_ || attempt >= kLevelAttempts ||
         rules_->LooksLevel(StartOf(attempts_.size()), position);
}

void Openings::MakeAnother() {
  for (uint32_t attempt = 0; attempt < kMaxAttempts; ++attempt) {
    const Position position = Make(attempts_.size(), attempt);
    if (rules_->Judge(position) != 0 || !IsLevelEnough(position, attempt)) continue;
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
  return rules_->FormatPosition(from_book() ? book_[index] : Make(index, attempts_[index]));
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
  return Openings::Create(spec, variant, inputs, /*cycle=*/false, /*most_kept=*/1).status();
}

}  // namespace sumito
