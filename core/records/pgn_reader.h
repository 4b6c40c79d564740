// Splits a PGN file, or a list of games with one to a line, into games. Knows no game's rules.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/text/line_reader.h"

namespace sumito {

// One game as text. Its buffers are reused from game to game.
class GameText {
 public:
  // Tag names match in any case. Empty if there is no such tag.
  std::string_view Tag(std::string_view name) const {
    const Piece* value = FindTag(name);
    return value != nullptr ? TextOf(*value) : std::string_view();
  }

  size_t tag_count() const { return tags_.size(); }
  // Its name and value.
  std::pair<std::string_view, std::string_view> tag(size_t i) const {
    return {TextOf(tags_[i].first), TextOf(tags_[i].second)};
  }

  size_t move_count() const { return moves_.size(); }
  // Without move numbers, comments, variations or annotations.
  std::string_view move(size_t i) const { return TextOf(moves_[i]); }

  // From the Result tag, or else the end of the moves: "1-0", "0-1", "1/2-1/2", "*" or empty.
  std::string_view Result() const;
  // Whether those two differ. One may be "*" beside a result, except where a Notation tag shows
  // that the record is APGN.
  bool ResultsDisagree() const;
  // Whether it is a line of words with nothing like a move among them, and so no game at all.
  bool IsTitle() const;
  // Where the game starts in its file.
  int64_t line() const { return line_; }
  // What is wrong with its syntax, if anything.
  const std::string& problem() const { return problem_; }

  // These two are empty unless the reader keeps sources. The record's own lines, with a blank one
  // after them if it has tags.
  const std::string& source() const { return source_; }
  // For each move, two offsets in those: its end, and the end of the marks, comments and variations
  // that follow it.
  const std::vector<uint32_t>& source_offsets() const { return source_offsets_; }

 private:
  friend class PgnReader;

  struct Piece {
    uint32_t begin;
    uint32_t size;
  };

  std::string_view TextOf(Piece piece) const { return {text_.data() + piece.begin, piece.size}; }
  Piece Keep(std::string_view text);
  // Null if there is none.
  const Piece* FindTag(std::string_view name) const {
    return (tag_shapes_ & ShapeOf(name)) != 0 ? SearchTags(name) : nullptr;
  }
  const Piece* SearchTags(std::string_view name) const;
  // One bit, chosen so that the usual tags differ.
  static constexpr uint64_t ShapeOf(std::string_view name) {
    if (name.empty()) return 1;
    return uint64_t{1} << (name.size() * 1 + size_t{name.front() & 31U} * 2 +
                           size_t{name.back() & 31U} * 2) %
                              64;
  }

  std::string text_;
  std::vector<std::pair<Piece, Piece>> tags_;
  // A bit for the shape of each tag's name, which settles most searches for one that is absent.
  uint64_t tag_shapes_ = 0;
  std::vector<Piece> moves_;
  std::string_view terminator_;
  int64_t line_ = 0;
  std::string problem_;
  std::string source_;
  std::vector<uint32_t> source_offsets_;
};

class PgnReader {
 public:
  static constexpr size_t kMaxGameBytes = 4 << 20;  // Comments included.
  static constexpr size_t kMaxTags = 1000;

  // Adds the titles that it skips to `notes`.
  static absl::StatusOr<PgnReader> Open(const std::string& path, std::vector<std::string>& notes);

  explicit PgnReader(LineReader lines) : lines_(std::move(lines)) {}

  void KeepSource() { keeps_source_ = true; }

  // Returns false at the end of the file or after an error; status() tells which.
  bool Next(GameText& game);
  absl::Status status() const { return status_.ok() ? lines_.status() : status_; }
  const std::string& path() const { return lines_.path(); }

 private:
  bool ReadGame(GameText& game);
  // After a piece of move text, which began at `piece` and left `rest` of its line.
  void NoteOffsets(std::string_view piece, std::string_view rest, GameText& game) const;
  absl::Status TooLarge(const GameText& game) const;
  // Each returns what is left of the line. `open` is where the first quote is.
  static std::string_view ReadTag(std::string_view line, size_t open, GameText& game);
  std::string_view ReadMoves(std::string_view line, GameText& game);
  static void ReadWord(std::string_view word, GameText& game);

  LineReader lines_;
  absl::Status status_;
  bool keeps_source_ = false;
  bool in_comment_ = false;
  int variations_ = 0;
};

}  // namespace sumito
