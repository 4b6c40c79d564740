#include "core/rules/rules.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "core/text/strings.h"
#include "core/text/words.h"

namespace sumito {
namespace {

constexpr std::array<std::string_view, 3> kNotationNames = {"abapro", "nacre", "playstrategy"};
constexpr std::array<std::string_view, 3> kBlockedRuleNames = {"pass", "stop", "fill"};
constexpr uint32_t kMaxCounter = 1'000'000;
constexpr size_t kMaxPositionBytes = 1000;

template <typename Enum>
absl::StatusOr<Enum> ParseName(const std::array<std::string_view, 3>& names, std::string_view what,
                               std::string_view name) {
  std::string plain = Lower(name);
  std::erase(plain, '-');  // As in Aba-Pro.
  const auto* found = std::ranges::find(names, plain);
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  return BadInput("unknown {} {}; use {}, {} or {}", what, Quote(name), names[0], names[1],
                  names[2]);
}

using PositionFields = absl::InlinedVector<std::string_view, 8>;

// The words of a position. An EPD line has each semicolon as a word, and no quoted text.
PositionFields PositionWords(std::string_view text) {
  PositionFields words;
  const auto add = [&](std::string_view word) { words.push_back(word); };
  if (text.find(';') == std::string_view::npos) ForEachWord(std::exchange(text, {}), add);
  while (!text.empty()) {
    const size_t mark = std::min(text.find_first_of(";\""), text.size());
    ForEachWord(text.substr(0, mark), add);
    text.remove_prefix(mark);
    if (text.starts_with(';')) words.emplace_back(";");
    const size_t last = text.starts_with('"') ? text.find('"', 1) : 0;
    text.remove_prefix(last < text.size() ? last + 1 : text.size());
  }
  return words;
}

absl::Status ParseCounter(std::string_view text, std::string_view what, uint32_t& counter) {
  const auto value = ParseNumber<uint32_t>(text);
  if (!value || *value > kMaxCounter) {
    return BadInput("the {} is {} but must be a whole number up to {}", what, Quote(text),
                    kMaxCounter);
  }
  counter = *value;
  return absl::OkStatus();
}

// Of EPD's operations, only the two counters mean anything here.
absl::Status ParseOperations(std::span<const std::string_view> words, Position& position) {
  for (size_t i = 0; i < words.size(); ++i) {
    if (i > 0 && words[i - 1] != ";") continue;
    const std::string_view operand = i + 1 < words.size() ? words[i + 1] : "";
    if (EqualsIgnoreCase(words[i], "hmvc"))
      SUMITO_RETURN_IF_ERROR(ParseCounter(operand, "clock", position.clock));
    if (EqualsIgnoreCase(words[i], "fmvn"))
      SUMITO_RETURN_IF_ERROR(ParseCounter(operand, "move number", position.move_number));
  }
  return absl::OkStatus();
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
  absl::StatusOr<Position> position = std::min(text.size(), text.find(';')) > kMaxPositionBytes
                                          ? BadInput("it is far too long")
                                          : ParseFields(PositionWords(text));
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

Winners Rules::PlayAndJudge(Position& position, Move move) const {
  Play(position, move);
  return Judge(position);
}

size_t Rules::PlayLine(Position& position, std::span<const Move> moves) const {
  size_t played = 0;
  while (played < moves.size() && Judge(position) == 0 && IsLegal(position, moves[played]))
    Play(position, moves[played++]);
  return played;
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
  // Chess has castling and en passant here.
  for (int i = 0; i < 2 && !fields.empty() && fields[0] == "-"; ++i) fields = fields.subspan(1);
  const auto at_operations = [&] {
    if (fields.empty() || fields[0] == ";") return true;
    return !IsDigit(fields[0][0]) && fields[0][0] != '-' &&
           (std::ranges::count(fields, ";") > 0 || fields[0] == "hmvc" || fields[0] == "fmvn");
  };
  for (int i = 0; i < 2 && !at_operations(); ++i, fields = fields.subspan(1)) {
    SUMITO_RETURN_IF_ERROR(ParseCounter(fields[0], i == 0 ? "clock" : "move number",
                                        i == 0 ? position.clock : position.move_number));
  }
  if (!at_operations()) return BadInput("unexpected {} after the move number", Quote(fields[0]));
  return ParseOperations(fields, position);
}

Position Transform(const Symmetry& symmetry, Position position) {
  for (Bitboard& pieces : position.pieces) pieces = Transform(symmetry, pieces);
  position.blocked = Transform(symmetry, position.blocked);
  return position;
}

}  // namespace sumito
