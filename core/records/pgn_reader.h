// Splits a PGN file, or a list of games with one to a line, into games. Knows no game's rules.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/line_reader.h"

namespace sumito {

// One game as text. Its buffers are reused from game to game.
class GameText {
 public:
  // Tag names match in any case. Empty if there is no such tag.
  std::string_view Tag(std::string_view name) const;

  size_t move_count() const { return moves_.size(); }
  // Without move numbers, comments, variations or annotations.
  std::string_view move(size_t i) const { return TextOf(moves_[i]); }

  // From the Result tag, or else the end of the moves: "1-0", "0-1", "1/2-1/2", "*" or empty.
  std::string_view Result() const;
  // Whether it is a line of words with nothing like a move among them, and so no game at all.
  bool IsTitle() const;
  // Where the game starts in its file.
  int64_t line() const { return line_; }
  // What is wrong with its syntax, if anything.
  const std::string& problem() const { return problem_; }

 private:
  friend class PgnReader;

  struct Piece {
    uint32_t begin;
    uint32_t size;
  };

  std::string_view TextOf(Piece piece) const { return {text_.data() + piece.begin, piece.size}; }
  Piece Keep(std::string_view text);

  std::string text_;
  std::vector<std::pair<Piece, Piece>> tags_;
  std::vector<Piece> moves_;
  std::string_view terminator_;
  int64_t line_ = 0;
  std::string problem_;
};

class PgnReader {
 public:
  static constexpr size_t kMaxGameBytes = 4 << 20;

  explicit PgnReader(LineReader lines) : lines_(std::move(lines)) {}

  // Returns false at the end of the file or after an error; status() tells which.
  bool Next(GameText& game);
  absl::Status status() const { return status_.ok() ? lines_.status() : status_; }
  const std::string& path() const { return lines_.path(); }

 private:
  // Each returns what is left of the line.
  static std::string_view ReadTag(std::string_view line, GameText& game);
  std::string_view ReadMoves(std::string_view line, GameText& game);
  static void ReadWord(std::string_view word, GameText& game);

  LineReader lines_;
  absl::Status status_;
  bool in_comment_ = false;
  int variations_ = 0;
};

}  // namespace sumito
