#include "core/rules/rules.h"

#include <algorithm>
#include <array>

#include "core/text/strings.h"

namespace sumito {
namespace {

constexpr std::array<std::string_view, 3> kNotationNames = {"abapro", "nacre", "playstrategy"};
constexpr std::array<std::string_view, 3> kBlockedRuleNames = {"pass", "stop", "fill"};
constexpr uint32_t kMaxCounter = 1'000'000;
constexpr size_t kMaxPositionBytes = 1000;

template <typename Enum>
absl::StatusOr<Enum> ParseName(const std::array<std::string_view, 3>& names, std::string_view what,
                               std::string_view name) {
  const auto* found = std::ranges::find(names, Lower(name));
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  return BadInput("unknown {} {}; use {}, {} or {}", what, Quote(name), names[0], names[1],
                  names[2]);
}

}  // namespace

absl::StatusOr<Notation> ParseNotation(std::string_view name) {
  return ParseName<Notation>(kNotationNames, "notation", name);
}

std::string_view NotationName(Notation notation) {
  return kNotationNames[static_cast<size_t>(notation)];
}

absl::StatusOr<BlockedRule> ParseBlockedRule(std::string_view name) {
  return ParseName<BlockedRule>(kBlockedRuleNames, "rule for a blocked side", name);
}

std::string_view BlockedRuleName(BlockedRule rule) {
  return kBlockedRuleNames[static_cast<size_t>(rule)];
}

absl::StatusOr<Position> Rules::ParsePosition(std::string_view text) const {
  absl::StatusOr<Position> position =
      text.size() > kMaxPositionBytes ? BadInput("it is far too long") : ParseFields(Words(text));
  if (position.ok()) return position;
  return Within(fmt::format("bad {} position {}", name(), Quote(text)), position.status());
}

absl::StatusOr<Position> Rules::FindLayout(std::string_view name) const {
  std::vector<std::string> known;
  for (const Layout& layout : info_.layouts) {
    if (EqualsIgnoreCase(layout.name, name)) return ParsePosition(layout.fen);
    known.emplace_back(layout.name);
  }
  return BadInput("unknown layout {}; {} has: {}", Quote(name), info_.name, Join(known, ", "));
}

Position Rules::DefaultStart() const { return *ParsePosition(info_.layouts.front().fen); }

absl::StatusOr<Move> Rules::ParseMove(const Position& position, std::string_view text,
                                      Notation notation) const {
  if (Judge(position) != 0) return BadInput("{} comes after the end of the game", Quote(text));
  absl::StatusOr<Move> move = FindMove(position, Lower(Trim(text)), notation);
  if (move.ok()) return move;
  return BadInput("{} {}", Quote(text), MessageOf(move.status()));
}

Winners Rules::Leaders(const Position& position) const {
  Winners leaders = 0;
  int most = -1;
  for (int side = 0; side < info_.sides; ++side) {
    const int material = Material(position, side);
    if (material > most) leaders = 0;
    if (material >= most) leaders |= 1 << side;
    most = std::max(most, material);
  }
  return leaders;
}

absl::Status Rules::ParseCounters(std::span<const std::string_view> fields, Position& position) {
  if (fields.size() > 2) return BadInput("unexpected {} after the move number", Quote(fields[2]));
  for (size_t i = 0; i < fields.size(); ++i) {
    const auto value = ParseNumber<uint32_t>(fields[i]);
    if (!value || *value > kMaxCounter) {
      return BadInput("the {} is {} but must be a whole number up to {}",
                      i == 0 ? "clock" : "move number", Quote(fields[i]), kMaxCounter);
    }
    (i == 0 ? position.clock : position.move_number) = *value;
  }
  return absl::OkStatus();
}

Position Transform(const Symmetry& symmetry, Position position) {
  for (Bitboard& pieces : position.pieces) pieces = Transform(symmetry, pieces);
  position.blocked = Transform(symmetry, position.blocked);
  return position;
}

}  // namespace sumito
