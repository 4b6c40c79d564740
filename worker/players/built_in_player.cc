#include "worker/players/built_in_player.h"

#include <algorithm>

#include "core/random/random.h"
#include "core/rules/canonical.h"
#include "eval/engines/searchers.h"

namespace sumito {
namespace {

class BookPlayer final : public Player {
 public:
  BookPlayer(std::unique_ptr<Player> player, std::shared_ptr<const v1::MoveBook> book)
      : player_(std::move(player)), book_(std::move(book)) {}

  absl::StatusOr<Reply> NewGame(const GameSetup& setup) override { return player_->NewGame(setup); }

  bool RanksMoves() const override { return player_->RanksMoves(); }

  Reply Choose(const Turn& turn) override {
    if (turn.wanted != nullptr) return player_->Choose(turn);
    const Rules& rules = turn.state.rules();
    const uint64_t key = CanonicalKey(rules, turn.state.position());
    const auto entry =
        std::partition_point(book_->entries().begin(), book_->entries().end(),
                             [&](const v1::MoveBook::Entry& e) { return e.key() < key; });
    if (entry != book_->entries().end() && entry->key() == key) {
      if (const std::optional<Move> move =
              FindMoveTo(rules, turn.state.position(), entry->next())) {
        return {*move, static_cast<int16_t>(entry->score())};
      }
    }
    return player_->Choose(turn);
  }

 private:
  std::unique_ptr<Player> player_;
  std::shared_ptr<const v1::MoveBook> book_;
};

}  // namespace

BuiltInPlayer::BuiltInPlayer(v1::BuiltInEngine engine, const SharedWeights& weights,
                             SimdLevel level)
    : engine_(std::move(engine)) {
  if (engine_.kind() == v1::BuiltInEngine::SEARCH) searcher_ = MakeSearcher(weights, level);
}

absl::StatusOr<Reply> BuiltInPlayer::NewGame(const GameSetup& setup) {
  seed_ = setup.seed;
  control_.stop = setup.abort;
  if (searcher_ == nullptr) return Reply();
  if (options_for_ != setup.variant.rules) {
    SearchOptions own = DefaultSearchOptions(*setup.variant.rules);
    SUMITO_RETURN_IF_ERROR(ApplySettings(engine_.options(), own));
    options_ = own;
    options_for_ = setup.variant.rules;
  }
  SearchOptions options = options_;
  SUMITO_RETURN_IF_ERROR(ApplySettings(setup.overrides, options));
  searcher_->NewGame(options, setup.limits);
  return Reply();
}

[[gnu::noinline]] Reply BuiltInPlayer::Search(const Turn& turn) {
  // Time that comes back at the end of a period is spent as an increment is.
  SearchLimits limits = turn.own;
  if (turn.moves_to_go > 0) limits.increment_ms += limits.clock_ms / turn.moves_to_go;
  if (turn.wanted != nullptr) {
    Reply reply = {.lines = searcher_->RankMoves(turn.state, limits, control_, *turn.wanted)};
    reply.move = reply.lines.at(0).moves.at(0);
    reply.score = static_cast<int16_t>(reply.lines[0].score);
    return reply;
  }
  const SearchResult result = searcher_->Search(turn.state, limits, control_);
  return {result.move, static_cast<int16_t>(result.score), static_cast<uint32_t>(result.depth),
          result.nodes};
}

[[gnu::noinline]] Move BuiltInPlayer::RandomMove(const GameState& state) const {
  const MoveList moves = state.rules().LegalMoves(state.position());
  return moves[Random(Mix(seed_, state.moves().size())).Below(moves.size())];
}

Reply BuiltInPlayer::Choose(const Turn& turn) {
  if (searcher_ != nullptr) return Search(turn);
  Move move = kNoMove;
  if (turn.wanted != nullptr && !turn.wanted->moves.empty()) {
    move = turn.wanted->moves[0];
  } else if (engine_.kind() == v1::BuiltInEngine::GREEDY) {
    move = turn.state.rules().GreedyMove(turn.state.position());
  } else {
    move = RandomMove(turn.state);
  }
  return {move};
}

std::unique_ptr<Player> WithBook(std::unique_ptr<Player> player,
                                 std::shared_ptr<const v1::MoveBook> book) {
  return std::make_unique<BookPlayer>(std::move(player), std::move(book));
}

}  // namespace sumito
