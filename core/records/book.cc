#include "core/records/book.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "core/text/csv.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

constexpr std::string_view kMovesWord = " moves ";

// MiGs's position text starts with a count of marbles and a cell.
bool IsCellLists(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  return line.size() > 2 && IsDigit(line[0]) && Lower(line[1]) >= 'a' && Lower(line[1]) <= 'i' &&
         IsDigit(line[2]) && line.find('/') == std::string_view::npos;
}

// Whether `line` starts with a tag, a comment, a move number or a cell.
bool StartsAGame(const Rules& rules, std::string_view line) {
  const size_t digits = line.find_first_not_of("0123456789");
  return line[0] == '[' || line[0] == '{' || (digits > 0 && digits < 4 && line[digits] == '.') ||
         (line.find('/') == std::string_view::npos &&
          rules.grid().ParseCell(Lower(line.substr(0, 2))));
}

class BookBuilder {
 public:
  explicit BookBuilder(const RecordDefaults& defaults) : defaults_(defaults) {}

  absl::StatusOr<Book> Read(LineReader lines) {
    const std::string path = lines.path();
    bool games = false;
    lines.SkipTitles(
        [&](std::string_view line) {
          games = StartsAGame(*defaults_.rules, line);
          return games || !IsTitleLine(line);
        },
        book_.notes);
    SUMITO_RETURN_IF_ERROR(games ? ReadGames(PgnReader(std::move(lines))) : ReadPositions(lines));
    if (book_.openings.empty() && book_.notes.empty())
      return BadInput("{}: the book has no openings", path);
    if (book_.openings.empty())
      return BadInput("{}, and found no opening after it", book_.notes.front());
    if (skipped_ > 0) book_.notes.push_back(fmt::format("{}: skipped {} games", path, skipped_));
    if (repeats_ > 0)
      book_.notes.push_back(fmt::format("{}: left out {} repeated openings", path, repeats_));
    return std::move(book_);
  }

 private:
  // Without a comment, or the quotes and further cells that a spreadsheet may add.
  std::string_view PositionIn(std::string_view line) {
    if (IsCellLists(line)) {
      line = line.substr(0, line.find('#'));
      const CsvSplitter::Fields cells = csv_.Split(line, csv_.FindSeparator(line));
      joined_ = cells[0];
      if (cells.size() > 1 && joined_.find_first_of(",_") == std::string::npos)
        joined_.append(",").append(cells[1]);
      return joined_;
    }
    if (line.starts_with('"')) {
      const CsvSplitter::Fields cells = csv_.Split(line, csv_.FindSeparator(line));
      return cells.empty() ? "" : cells[0];
    }
    // An EPD operation may hold either mark between quotes.
    bool quoted = false;
    const auto* end = std::ranges::find_if(line, [&](char c) {
      quoted = quoted != (c == '"');
      return !quoted && (c == '#' || c == ',');
    });
    return {line.begin(), end};
  }

  absl::Status ReadPositions(LineReader& lines) {
    while (const auto line = lines.Next()) {
      if (IsEmptyRow(*line) || line->starts_with(';')) continue;
      const absl::StatusOr<Opening> opening = ParseOpening(*defaults_.rules, defaults_.blocked_rule,
                                                           PositionIn(*line), defaults_.max_plies);
      const absl::Status added = opening.ok() ? Add(*opening) : opening.status();
      if (!added.ok()) return Within(lines.Where(), added);
    }
    return lines.status();
  }

  absl::StatusOr<Opening> OpeningOf(const GameText& text) const {
    // A book is read for one game, and not told that it is of that game.
    const Rules* named = IdentifyGame(text);
    if (named != nullptr && named != defaults_.rules && !text.Tag("Variant").empty())
      return BadInput("this is a game of {}, not {}", named->name(), defaults_.rules->name());
    SUMITO_ASSIGN_OR_RETURN(const GameState game, ReplayText(text, defaults_));
    if (&game.rules() != defaults_.rules)
      return BadInput("this is a game of {}, not {}", game.rules().name(), defaults_.rules->name());
    if (game.rules().Judge(game.position()) != 0)
      return BadInput("the game is already over in this opening; --book-plies cuts it short");
    return Opening{game.position(), game.start(), {game.moves().begin(), game.moves().end()}};
  }

  absl::Status ReadGames(PgnReader games) {
    absl::Status first_error;
    for (GameText text; games.Next(text);) {
      const absl::StatusOr<Opening> opening = OpeningOf(text);
      const absl::Status added = opening.ok() ? Add(*opening) : opening.status();
      if (added.ok()) continue;
      const absl::Status error = Within(fmt::format("{}:{}", games.path(), text.line()), added);
      if (opening.ok()) return error;
      first_error.Update(error);
      if (++skipped_ <= 3) book_.notes.push_back("skipped " + MessageOf(error));
    }
    SUMITO_RETURN_IF_ERROR(games.status());
    return book_.openings.empty() ? first_error : absl::OkStatus();
  }

  absl::Status Add(const Opening& opening) {
    if (defaults_.rules->Judge(opening.position) != 0)
      return BadInput("the game is already over in this opening");
    if (book_.openings.size() + repeats_ == kMaxBookOpenings)
      return BadInput("the book has more than the limit of {} openings", kMaxBookOpenings);
    if (!seen_.insert(defaults_.rules->Hash(opening.position)).second) {
      ++repeats_;
      return absl::OkStatus();
    }
    book_.openings.push_back(opening.position);
    if (!opening.moves.empty()) {
      book_.lines.resize(book_.openings.size());
      book_.lines.back() = FormatOpening(*defaults_.rules, opening);
    }
    return absl::OkStatus();
  }

  const RecordDefaults& defaults_;
  Book book_;
  CsvSplitter csv_;
  std::string joined_;
  absl::flat_hash_set<uint64_t> seen_;
  size_t repeats_ = 0;
  size_t skipped_ = 0;
};

}  // namespace

std::string FormatOpening(const Rules& rules, const Opening& opening) {
  std::string text = rules.FormatPosition(opening.start);
  for (size_t ply = 0; ply < opening.moves.size(); ++ply) {
    text.append(ply == 0 ? kMovesWord : " ")
        .append(rules.FormatMove(opening.moves[ply], Notation::kAbaPro));
  }
  return text;
}

absl::StatusOr<Opening> ParseOpening(const Rules& rules, BlockedRule blocked_rule,
                                     std::string_view text, size_t max_plies) {
  const size_t moves_at =
      text.find(';') == std::string_view::npos ? text.find(kMovesWord) : std::string_view::npos;
  SUMITO_ASSIGN_OR_RETURN(Position start, rules.ParsePosition(text.substr(0, moves_at)));
  start.blocked_rule = blocked_rule;
  Opening opening = {start, start, {}};
  if (moves_at == std::string_view::npos) return opening;
  std::vector<std::string_view> words = Words(text.substr(moves_at + kMovesWord.size()));
  words.resize(std::min(words.size(), max_plies));
  SUMITO_RETURN_IF_ERROR(CheckRecordedPlies(words.size()));
  for (const std::string_view word : words) {
    SUMITO_ASSIGN_OR_RETURN(const Move move, rules.ParseMove(opening.position, word));
    rules.Play(opening.position, opening.moves.emplace_back(move));
  }
  return opening;
}

std::string FormatBook(const Rules& rules, const Book& book) {
  std::string text;
  for (size_t i = 0; i < book.openings.size(); ++i) {
    const bool has_moves = i < book.lines.size() && !book.lines[i].empty();
    text.append(has_moves ? book.lines[i] : rules.FormatPosition(book.openings[i])) += '\n';
  }
  return text;
}

bool IsTitleLine(std::string_view line) {
  return std::ranges::count(line, '/') < 3 && line.find('|') == std::string_view::npos &&
         !IsCellLists(line);
}

absl::StatusOr<Book> ReadBook(const std::string& path, const RecordDefaults& defaults) {
  SUMITO_ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(path));
  return BookBuilder(defaults).Read(std::move(lines));
}

}  // namespace sumito
