#include "core/records/book.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

class BookBuilder {
 public:
  explicit BookBuilder(const RecordDefaults& defaults) : defaults_(defaults) {}

  absl::Status ReadPositions(LineReader& lines) {
    while (const auto line = lines.Next()) {
      // EPD operations follow a semicolon, and a spreadsheet may add quotes or empty cells.
      const std::string_view fen = Unquote(Trim(line->substr(0, line->find_first_of("#;,"))));
      if (fen.empty()) continue;
      SUMITO_ASSIGN_OR_RETURN(Position position,
                              Within(lines.Where(), defaults_.rules->ParsePosition(fen)));
      position.blocked_rule = defaults_.blocked_rule;
      SUMITO_RETURN_IF_ERROR(Within(lines.Where(), Add(position)));
    }
    return lines.status();
  }

  absl::Status ReadGames(PgnReader games) {
    for (GameText text; games.Next(text);) {
      const std::string where = fmt::format("{}:{}", games.path(), text.line());
      SUMITO_ASSIGN_OR_RETURN(const GameState game, Within(where, ReplayText(text, defaults_)));
      if (&game.rules() != defaults_.rules) {
        return BadInput("{}: this is a game of {}, not {}", where, game.rules().name(),
                        defaults_.rules->name());
      }
      SUMITO_RETURN_IF_ERROR(Within(where, Add(game.position())));
    }
    return games.status();
  }

  absl::StatusOr<Book> Finish(const std::string& path, std::vector<std::string> notes) {
    if (openings_.empty()) return BadInput("{}: the book has no openings", path);
    if (repeats_ > 0)
      notes.push_back(fmt::format("{}: left out {} repeated openings", path, repeats_));
    return Book{std::move(openings_), std::move(notes)};
  }

 private:
  absl::Status Add(const Position& position) {
    if (defaults_.rules->Judge(position) != 0)
      return BadInput("the game is already over in this opening");
    if (openings_.size() + repeats_ == kMaxBookOpenings) {
      return BadInput("the book has more than the limit of {} openings", kMaxBookOpenings);
    }
    if (seen_.insert(defaults_.rules->Hash(position)).second) {
      openings_.push_back(position);
    } else {
      ++repeats_;
    }
    return absl::OkStatus();
  }

  const RecordDefaults& defaults_;
  std::vector<Position> openings_;
  absl::flat_hash_set<uint64_t> seen_;
  size_t repeats_ = 0;
};

// Whether `line` starts with a tag, a move number or a cell.
bool StartsAGame(const Rules& rules, std::string_view line) {
  const size_t digits = line.find_first_not_of("0123456789");
  return line[0] == '[' || (digits > 0 && digits < 4 && line[digits] == '.') ||
         (line.find('/') == std::string_view::npos &&
          rules.grid().ParseCell(Lower(line.substr(0, 2))));
}

}  // namespace

bool IsTitleLine(std::string_view line) {
  return std::ranges::count(line, '/') < 3 && line.find('|') == std::string_view::npos;
}

absl::StatusOr<Book> ReadBook(const std::string& path, const RecordDefaults& defaults) {
  SUMITO_ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(path));
  std::vector<std::string> notes;
  bool games = false;
  while (const auto line = lines.Next()) {
    if (line->empty() || line->starts_with('#')) continue;
    games = StartsAGame(*defaults.rules, *line);
    if (games || !IsTitleLine(*line)) {
      lines.Unread();
      break;
    }
    if (notes.size() == 3)
      return BadInput("{}: {} is neither a position nor a game", lines.Where(), Quote(*line));
    notes.push_back(lines.TitleNote());
  }
  BookBuilder builder(defaults);
  SUMITO_RETURN_IF_ERROR(games ? builder.ReadGames(PgnReader(std::move(lines)))
                               : builder.ReadPositions(lines));
  if (absl::StatusOr<Book> book = builder.Finish(path, notes); book.ok() || notes.empty())
    return book;
  return BadInput("{}, and found no opening after it", notes.front());
}

}  // namespace sumito
