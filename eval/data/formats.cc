#include "eval/data/formats.h"

#include <algorithm>
#include <cmath>

#include "core/text/csv.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// In place of the score of a move that had none.
constexpr std::string_view kNoScoreText = "none";

struct BulletBoard {
  uint64_t own;
  uint64_t other;
  uint64_t blocked;
  int16_t score;
  uint8_t result;
  uint8_t seat;
  uint16_t move_number;
  uint8_t clock;
  uint8_t unused;
};
static_assert(sizeof(BulletBoard) == kBulletBytes);

// Between rows of `from` bits and rows of `to` bits.
Bitboard Restride(Bitboard cells, int from, int to) {
  Bitboard moved = 0;
  for (int row = 0; row < 7; ++row) moved |= (cells >> (from * row) & 0x7f) << (to * row);
  return moved;
}

// A spreadsheet may have changed the separator, quoted the fields, or added empty ones at the end.
CsvSplitter::Fields SampleFields(std::string_view line) {
  thread_local CsvSplitter csv;
  const size_t other = line.find('|') == std::string_view::npos ? line.find_first_of(";\t,")
                                                                : std::string_view::npos;
  return csv.Split(line, other == std::string_view::npos ? '|' : line[other]);
}

struct SampleText {
  std::string_view position;
  std::string_view score;
  std::string_view result;
};

// The columns may be in reverse order, and columns of remarks may follow them.
std::optional<SampleText> FindColumns(CsvSplitter::Fields fields) {
  const auto is_number = [](std::string_view field) {
    return ParseNumber<double>(field) || ParseResult(field);
  };
  // A second field that is not a score is a move, and so is the pass.
  const bool has_move =
      fields.size() > 3 && (fields[1] == "0000" ||
                            (!is_number(fields[1]) && !EqualsIgnoreCase(fields[1], kNoScoreText)));
  while (fields.size() > (has_move ? 4 : 3) && !is_number(fields.back()))
    fields = fields.first(fields.size() - 1);
  if (fields.size() != 3 && fields.size() != 4) return std::nullopt;
  if (fields.size() == 3 && fields[2].size() > fields[0].size() && is_number(fields[0]))
    return SampleText{fields[2], fields[1], fields[0]};
  return SampleText{fields[0], fields[fields.size() - 2], fields.back()};
}

// Turns the score and result between the mover's view and the first player's.
Sample FromOtherView(Sample sample) {
  if (sample.seat == 0) return sample;
  if (sample.score != kNoScore) sample.score = static_cast<int16_t>(-sample.score);
  sample.result = Sample::kWin - sample.result;
  return sample;
}

}  // namespace

std::optional<double> ParseResult(std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']')) text = Trim(text.substr(1, text.size() - 2));
  if (text == "1/2" || text == "1/2-1/2") return 0.5;
  if (text == "1-0" || text == "0-1") return text[0] - '0';
  std::optional<double> result = ParseNumber<double>(text);
  if (!result) {
    std::string number(text);
    std::ranges::replace(number, ',', '.');
    result = ParseNumber<double>(number);
  }
  return result && *result >= 0 && *result <= 1 ? result : std::nullopt;
}

absl::StatusOr<Sample> ParseTextSample(const Rules& rules, std::string_view line) {
  const std::optional<SampleText> text = FindColumns(SampleFields(line));
  if (!text) return BadInput("expected FEN | score | result but found {}", Quote(line));
  SUMITO_ASSIGN_OR_RETURN(const Position position, rules.ParsePosition(text->position));
  const std::string_view score_text = text->score;
  std::optional<double> score = ParseNumber<int>(score_text);
  if (!score) score = ParseNumber<double>(score_text);
  if (score ? *score != std::round(*score) : !EqualsIgnoreCase(score_text, kNoScoreText))
    return BadInput("the score is {} but must be a whole number", Quote(score_text));
  const std::optional<double> result = ParseResult(text->result);
  if (!result) return BadInput("the result is {} but must be from 0 to 1", Quote(text->result));
  Sample sample = Sample::Of(rules, position);
  if (score) sample.score = static_cast<int16_t>(std::clamp(*score, -32767.0, 32767.0));
  sample.result = static_cast<uint8_t>(std::lround(*result * Sample::kWin));
  return FromOtherView(sample);
}

std::string FormatTextSample(const Rules& rules, const Sample& sample) {
  const Sample first = FromOtherView(sample);
  return fmt::format(
      "{} | {} | {:.{}f}\n", rules.FormatPosition(sample.ToPosition()),
      first.score == kNoScore ? std::string(kNoScoreText) : std::to_string(first.score),
      static_cast<double>(first.result) / Sample::kWin,
      first.result % (Sample::kWin / 2) == 0 ? 1 : 3);
}

absl::StatusOr<Sample> ParseBulletSample(std::string_view bytes) {
  const auto board = ValueAt<BulletBoard>(bytes, 0);
  if ((board.own | board.other | board.blocked) >> 49 != 0)
    return BadInput("a stone is off the 7x7 board");
  if (((board.own & board.other) | (board.blocked & (board.own | board.other))) != 0)
    return BadInput("a cell holds two things");
  if ((board.own | board.other) == 0)
    return BadInput("there is no stone on the board; is the file filled with zeros?");
  if (board.result > 2 || board.seat > 1)
    return BadInput("the result or the side to move is out of range");
  return Sample{.own = Restride(board.own, 7, 8),
                .other = Restride(board.other, 7, 8),
                .blocked = Restride(board.blocked, 7, 8),
                .score = board.score,
                .move_number = board.move_number,
                .result = static_cast<uint8_t>(board.result * Sample::kWin / 2),
                .clock = board.clock,
                .seat = board.seat};
}

std::string FormatBulletSample(const Sample& sample) {
  const BulletBoard board = {
      .own = Restride(sample.own, 8, 7),
      .other = Restride(sample.other, 8, 7),
      .blocked = Restride(sample.blocked, 8, 7),
      .score = sample.score == kNoScore ? int16_t{0} : sample.score,
      .result = static_cast<uint8_t>((sample.result + Sample::kWin / 4) / (Sample::kWin / 2)),
      .seat = sample.seat,
      .move_number = sample.move_number,
      .clock = sample.clock,
      .unused = 0};
  return std::string(AsBytes(std::span(&board, 1)));
}

}  // namespace sumito
