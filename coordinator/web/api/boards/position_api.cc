#include "coordinator/web/api/boards/position_api.h"

#include "coordinator/web/api/boards/drawing.h"
#include "coordinator/web/api/boards/game_result.h"
#include "core/records/move_line.h"
#include "eval/records/records.h"

namespace sumito {
namespace {

// `cells` are as DrawPosition() writes them.
absl::StatusOr<Position> SetUp(const Variant& variant, Position position,
                               const Parameters& parameters) {
  const Rules& rules = *variant.rules;
  const std::string cells = parameters.Text("cells");
  SUMITO_ASSIGN_OR_RETURN(position.seat, parameters.Number<uint8_t>("seat", position.seat));
  if (position.seat >= rules.info().seats)
    return BadInput("seat must be from 0 to {}", rules.info().seats - 1);
  position.pieces = {};
  position.blocked = 0;
  position.clock = 0;
  std::vector<int> order;
  for (const std::vector<int>& row : rules.grid().rows())
    order.insert(order.end(), row.begin(), row.end());
  if (cells.size() != order.size())
    return BadInput("cells must have {} characters, not {}", order.size(), cells.size());
  for (size_t i = 0; i < order.size(); ++i) {
    if (cells[i] >= '0' && cells[i] < '0' + rules.info().seats) {
      position.pieces[cells[i] - '0'] |= Bit(order[i]);
    } else if (cells[i] == '#' && rules.info().has_blocked_rule) {
      position.blocked |= Bit(order[i]);
    } else if (cells[i] != '.') {
      return BadInput("{} cannot stand on {} in {}", Quote(cells.substr(i, 1)),
                      rules.grid().Name(order[i]), rules.name());
    }
  }
  // Reading its text checks it.
  return variant.Parse(rules.FormatPosition(position));
}

absl::StatusOr<Position> StartOfBoard(const Variant& variant, const Parameters& parameters) {
  const std::string layout = parameters.Text("layout");
  SUMITO_ASSIGN_OR_RETURN(Position start, layout.empty()
                                              ? variant.Parse(Trim(parameters.Text("fen")))
                                              : variant.rules->FindLayout(layout));
  start.blocked_rule = variant.blocked_rule;
  return parameters.Text("cells").empty() ? start : SetUp(variant, start, parameters);
}

}  // namespace

absl::StatusOr<Json> ShowPosition(const Parameters& parameters) {
  v1::RuleSet rule_set;
  rule_set.set_game(parameters.Text("game"));
  rule_set.set_blocked(parameters.Text("blocked"));
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(rule_set));
  const Rules& rules = *variant.rules;
  SUMITO_ASSIGN_OR_RETURN(const Position start, StartOfBoard(variant, parameters));
  SUMITO_ASSIGN_OR_RETURN(const GameState state, PlayLine(rules, start, parameters.Text("moves")));
  Json line = Json::array();
  Position position = start;
  for (const Move move : state.moves()) {
    line.push_back(DescribeMove(rules, position, move));
    rules.Play(position, move);
  }
  Json legal = Json::array();
  for (const Move move : state.over() ? MoveList() : rules.LegalMoves(state.position()))
    legal.push_back(DescribeMove(rules, state.position(), move));
  return Json{{"board", DrawBoard(rules)}, {"start", rules.FormatPosition(start)},
              {"line", std::move(line)},   {"position", DrawPosition(rules, state.position())},
              {"moves", std::move(legal)}, {"ended", DescribeResult(state)}};
}

}  // namespace sumito
