#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "coordinator/catalog/trees/publish/publish.h"
#include "coordinator/jobs/analyse/lines.h"
#include "core/records/move_line.h"
#include "core/records/pgn_writer.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// Its stops are those of a walk. Each shows its best move, and any that leads to another stop.
class VariationWriter {
 public:
  VariationWriter(const StoredTree& tree, const WalkOptions& options) : tree_(tree) {
    WalkTree(tree, options, [&](const WalkStop& stop) {
      if (stop.index > 0) next_stops_[{stop.parent, stop.move}] = stop.index;
      positions_.push_back(stop.position);
    });
  }

  std::string Write() const {
    GameState game(tree_.rules(), tree_.root(), /*max_plies=*/0);
    PgnDetails details = {.event = tree_.name()};
    for (Choice main; main.next != kNoStop;) {
      const size_t stop = main.next;
      const std::vector<Choice> choices = ChoicesAt(stop);
      if (choices.empty()) break;
      main = choices.front();
      game.Play(main.move);
      details.comments.push_back(main.comment);
      details.variations.push_back(Alternatives(stop, choices));
    }
    return FormatPgn(game, details, {});
  }

 private:
  static constexpr size_t kNoStop = SIZE_MAX;

  struct Choice {
    Move move = kNoMove;
    std::string comment;
    size_t next = 0;
  };

  std::string Comment(const TreeMove& move) const {
    const v1::TreePosition::Move shown = tree_.DescribeMove(move);
    std::vector<std::string> parts;
    if (shown.has_proof()) {
      parts.push_back(shown.proof().text() + ", proven");
    } else if (shown.has_value()) {
      parts.push_back(DescribeScore(shown.value()));
    }
    if (shown.has_played()) parts.push_back(fmt::format("games: {}", shown.played().games()));
    if (shown.played().has_score())
      parts.push_back(fmt::format("scored {:.0f}%", 100 * shown.played().score()));
    return Join(parts, ", ");
  }

  std::vector<Choice> ChoicesAt(size_t stop) const {
    std::vector<Choice> choices;
    for (const TreeMove& move : tree_.MovesOf(positions_[stop], tree_.Find(positions_[stop]))) {
      const auto next = next_stops_.find({stop, move.move});
      if (choices.empty() || next != next_stops_.end())
        choices.push_back(
            {move.move, Comment(move), next != next_stops_.end() ? next->second : kNoStop});
    }
    return choices;
  }

  std::string Spell(size_t stop, const Choice& choice) const {
    return fmt::format("{} {{{}}}",
                       FormatNumberedLine(tree_.rules(), positions_[stop], {&choice.move, 1}),
                       choice.comment);
  }

  // All the choices but the first, each in brackets.
  std::string Alternatives(size_t stop, const std::vector<Choice>& choices) const {
    std::string text;
    for (const Choice& choice : std::span(choices).subspan(1)) {
      text += " (" + Spell(stop, choice);
      for (size_t at = choice.next; at != kNoStop;) {
        const std::vector<Choice> later = ChoicesAt(at);
        if (later.empty()) break;
        text.append(" ").append(Spell(at, later.front())).append(Alternatives(at, later));
        at = later.front().next;
      }
      text += ')';
    }
    return text;
  }

  const StoredTree& tree_;
  std::vector<Position> positions_;
  std::map<std::pair<size_t, Move>, size_t> next_stops_;
};

}  // namespace

std::string TreeAsVariations(const StoredTree& tree, const WalkOptions& options) {
  return VariationWriter(tree, options).Write();
}

}  // namespace sumito
