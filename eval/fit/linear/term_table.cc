#include "eval/fit/linear/term_table.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "core/text/csv.h"
#include "core/text/strings.h"
#include "eval/data/formats.h"

namespace sumito {
namespace {

using Fields = CsvSplitter::Fields;

std::optional<float> ParseValue(std::string_view text, bool decimal_comma) {
  std::optional<double> value = ParseNumber<double>(text);
  if (!value) {
    std::string plain(text);
    if (plain.starts_with("−")) plain.replace(0, 3, "-");
    if (decimal_comma) std::ranges::replace(plain, ',', '.');
    value = ParseNumber<double>(plain);
  }
  if (!value || std::abs(*value) > 1e12) return std::nullopt;
  return static_cast<float>(*value);
}

bool IsSparseRow(std::string_view line) {
  const std::vector<std::string_view> words = Words(line);
  if (words.size() < 2 || !ParseNumber<double>(words[0])) return false;
  return words[1].starts_with("qid:") ||
         (IsDigit(words[1][0]) && words[1].find(':') != std::string_view::npos);
}

// Whether a cell is no attempt at a number. "12 kg" and "(1,234)" are attempts, and so are refused.
bool IsText(std::string_view cell) {
  if (ParseValue(cell, true)) return false;
  const size_t digits = std::min(cell.find_first_not_of("(+-−"), cell.size());
  const size_t rest =
      std::min(cell.find_first_not_of("0123456789., \xc2\xa0", digits), cell.size());
  return rest == digits || std::ranges::any_of(cell.substr(rest), IsDigit);
}

size_t CountNumbers(Fields fields) {
  return std::ranges::count_if(
      fields, [](std::string_view field) { return ParseValue(field, true).has_value(); });
}

// A game's label decides whether the game is held out, so 7, 07, 7.0 and 7,0 must be one label.
std::string PlainLabel(std::string_view text) {
  std::string label(text);
  if (!label.starts_with('0') && std::ranges::all_of(label, IsDigit)) return label;
  std::ranges::replace(label, ',', '.');
  const std::optional<double> number = ParseNumber<double>(label);
  if (!number) return std::string(text);
  const bool whole = *number == std::round(*number) && std::abs(*number) < 1e15;
  return whole ? std::to_string(std::llround(*number)) : label;
}

// A line of a table that is kept until the columns are understood.
struct HeldRow {
  std::string place;
  std::string line;
  std::vector<std::string> cells;

  std::vector<std::string_view> fields() const { return {cells.begin(), cells.end()}; }
  bool NamesResult() const {
    return std::ranges::any_of(
        cells, [](const std::string& cell) { return EqualsIgnoreCase(cell, "result"); });
  }
};

class TermTableReader {
 public:
  TermTableReader(LineReader lines, std::vector<std::string>& names, DataNotes& notes,
                  const TermRowSink& sink)
      : lines_(std::move(lines)), names_(names), notes_(notes), sink_(sink) {}

  absl::Status Read() {
    SUMITO_ASSIGN_OR_RETURN(const bool sparse, ReadHeadings());
    if (!sparse) SUMITO_RETURN_IF_ERROR(ReadFirstRows());
    while (const auto line = NextRow()) {
      absl::Status row;
      if (sparse) {
        row = ParseSparseRow(line->substr(0, line->find('#')));
      } else {
        SUMITO_ASSIGN_OR_RETURN(const Fields fields, csv_.Split(*line, separator_, lines_));
        row = ParseRow(fields);
      }
      SUMITO_RETURN_IF_ERROR(row.ok() ? sink_(result_, game_, values_)
                                      : notes_.BadRow(Within(lines_.Where(), row)));
    }
    return lines_.status();
  }

 private:
  static constexpr int kResult = -1;
  static constexpr int kGame = -2;
  static constexpr int kSkipped = -3;

  // Files that were joined repeat their headings.
  std::optional<std::string_view> NextRow() {
    std::optional<std::string_view> line = lines_.Next();
    while (line && (IsEmptyRow(*line) ||
                    (!terms_.empty() && std::ranges::count(headings_, *line, &HeldRow::line) > 0)))
      line = lines_.Next();
    return line;
  }

  // Reads the lines above the first row of numbers, and returns whether that row is sparse.
  absl::StatusOr<bool> ReadHeadings() {
    constexpr size_t kMaxHeadings = 10;
    while (const auto line = NextRow()) {
      const bool sparse = IsSparseRow(*line);
      const Fields fields =
          csv_.Split(*line, headings_.empty() ? csv_.FindSeparator(*line) : separator_);
      const size_t numbers = CountNumbers(fields);
      const bool under_header = !headings_.empty() && header().NamesResult();
      if (sparse ||
          (fields.size() > 1 && (2 * numbers >= fields.size() || (under_header && numbers > 0) ||
                                 (numbers > 1 && !headings_.empty())))) {
        if (!sparse && headings_.empty())
          return BadInput(
              "{}: the first row must name the columns, as in: result,material,mobility",
              lines_.Where());
        lines_.Unread();
        NoteSkippedHeadings(sparse ? headings_.size() : header_);
        return sparse;
      }
      if (headings_.size() == kMaxHeadings)
        return BadInput("{}: found no rows of numbers", lines_.Where());
      AddHeading(*line);
    }
    SUMITO_RETURN_IF_ERROR(lines_.status());
    return BadInput("{}: found no header with rows of numbers under it", lines_.path());
  }

  // The header is the line that names `result`, or else the last of those with the most names.
  void AddHeading(std::string_view line) {
    const char separator = csv_.FindSeparator(line);
    const Fields fields = csv_.Split(line, separator);
    headings_.push_back({lines_.Where(), std::string(line), {fields.begin(), fields.end()}});
    const auto merit = [](const HeldRow& row) {
      std::set<std::string> names(row.cells.begin(), row.cells.end());
      names.erase("");
      return std::pair(names.size() > 1 && row.NamesResult(), names.size());
    };
    if (merit(headings_.back()) < merit(header())) return;
    header_ = headings_.size() - 1;
    separator_ = separator;
  }

  void NoteSkippedHeadings(size_t header) {
    for (size_t i = 0; i < headings_.size(); ++i) {
      if (i == header) continue;
      notes_.notes.push_back(fmt::format("{}: skipped the {} {}", headings_[i].place,
                                         i < header ? "title" : "row of units",
                                         Quote(headings_[i].line)));
    }
  }

  const HeldRow& header() const { return headings_[header_]; }

  // One odd cell must not make a term pass for text, so the columns are judged on many rows.
  absl::Status ReadFirstRows() {
    constexpr size_t kJudgedRows = 100;
    constexpr size_t kJudgedBytes = 1 << 20;
    std::vector<HeldRow> rows;
    for (size_t bytes = 0; rows.size() < kJudgedRows && bytes < kJudgedBytes;) {
      const auto line = NextRow();
      if (!line) break;
      bytes += line->size();
      if (*line == header().line) continue;
      SUMITO_ASSIGN_OR_RETURN(const Fields fields, csv_.Split(*line, separator_, lines_));
      rows.push_back({lines_.Where(), "", {fields.begin(), fields.end()}});
    }
    SUMITO_RETURN_IF_ERROR(lines_.status());
    SUMITO_RETURN_IF_ERROR(Within(header().place, ParseHeader(rows)));
    for (const HeldRow& held : rows) {
      const absl::Status row = ParseRow(held.fields());
      SUMITO_RETURN_IF_ERROR(row.ok() ? sink_(result_, game_, values_)
                                      : notes_.BadRow(Within(held.place, row)));
    }
    return absl::OkStatus();
  }

  static bool IsTextColumn(std::span<const HeldRow> rows, size_t column) {
    int lead = 0;
    bool empty = true;
    for (const HeldRow& row : rows) {
      if (column >= row.cells.size() || row.cells[column].empty()) continue;
      empty = false;
      lead += IsText(row.cells[column]) && !ParseResult(row.cells[column]) ? 1 : -1;
    }
    return empty || lead > 0;
  }

  absl::StatusOr<int> TermNamed(const std::string& name, bool first_file) {
    const auto term = std::ranges::find(names_, name) - names_.begin();
    if (term == std::ssize(names_) && !first_file)
      return BadInput("the column {} is not in the first file", Quote(name));
    if (term == std::ssize(names_)) names_.push_back(name);
    if (names_.size() > kMaxLinearTerms)
      return BadInput("there are more than the limit of {} terms", kMaxLinearTerms);
    return static_cast<int>(term);
  }

  absl::Status ParseHeader(std::span<const HeldRow> rows) {
    bool has_result = header().NamesResult();
    const bool first_file = names_.empty();
    for (const std::string& name : header().cells) {
      const std::string lower = Lower(name);
      int term = kResult;
      if (lower == "game" || lower == "game_id" || lower == "game id" || lower == "gameid") {
        term = kGame;
      } else if (name.empty()) {
        // Pandas and R write row numbers in a first column without a name.
        if (!terms_.empty() && !IsTextColumn(rows, terms_.size()))
          return BadInput("column {} has no name", terms_.size() + 1);
        term = kSkipped;
      } else if (lower != "result" && std::ranges::count(names_, name) == 0 &&
                 IsTextColumn(rows, terms_.size())) {
        notes_.notes.push_back(fmt::format("{}: skipped the column {}, which does not hold numbers",
                                           header().place, Quote(name)));
        term = kSkipped;
      } else if (lower != "result" && std::exchange(has_result, true)) {
        SUMITO_ASSIGN_OR_RETURN(term, TermNamed(name, first_file));
      }
      if (term != kSkipped && std::ranges::count(terms_, term) > 0)
        return BadInput("the column {} appears twice", Quote(name));
      terms_.push_back(term);
      if (term != kSkipped) needed_columns_ = terms_.size();
    }
    const auto found = std::ranges::count_if(terms_, [](int term) { return term >= 0; });
    if (found == 0 || found != std::ssize(names_))
      return BadInput("the header names {} terms, where {} are needed", found,
                      std::max<size_t>(1, names_.size()));
    return absl::OkStatus();
  }

  absl::Status SetResult(std::string_view text) {
    const std::optional<double> result = ParseResult(text);
    if (!result) return BadInput("the result is {} but must be from 0 to 1", Quote(text));
    result_ = static_cast<float>(*result);
    return absl::OkStatus();
  }

  absl::Status ParseRow(Fields fields) {
    values_.clear();
    if (fields.size() < needed_columns_ || fields.size() > terms_.size())
      return BadInput("the row has {} values but the header has {}", fields.size(), terms_.size());
    for (size_t i = 0; i < fields.size(); ++i) {
      if (terms_[i] == kResult) SUMITO_RETURN_IF_ERROR(SetResult(fields[i]));
      if (terms_[i] == kGame) game_ = PlainLabel(fields[i]);
      if (terms_[i] < 0) continue;
      const std::optional<float> value = ParseValue(fields[i], separator_ != ',');
      if (!value)
        return BadInput("{} is {} but must be a number", Quote(names_[terms_[i]]),
                        Quote(fields[i]));
      values_.push_back({static_cast<uint32_t>(terms_[i]), *value});
    }
    return absl::OkStatus();
  }

  // Terms are named by their index, in order of first appearance. A label of -1 is a loss.
  absl::Status ParseSparseRow(std::string_view line) {
    const std::vector<std::string_view> words = Words(line);
    SUMITO_RETURN_IF_ERROR(SetResult(ParseNumber<double>(words[0]) == -1 ? "0" : words[0]));
    game_.clear();
    values_.clear();
    for (const std::string_view word : std::span(words).subspan(1)) {
      const size_t colon = std::min(word.find(':'), word.size());
      const std::string_view after = word.substr(std::min(colon + 1, word.size()));
      if (word.starts_with("qid:")) {
        game_ = PlainLabel(after);
        continue;
      }
      const std::optional<uint32_t> index = ParseNumber<uint32_t>(word.substr(0, colon));
      const std::optional<float> value = ParseValue(after, true);
      if (!index || !value) return BadInput("expected index:value but found {}", Quote(word));
      if (*index > kMaxLinearTerms)
        return BadInput("index {} is past the limit of {} terms", *index, kMaxLinearTerms);
      values_.push_back({TermOfIndex(*index), *value});
    }
    std::ranges::sort(values_, {}, &TermValue::term);
    const auto twice = std::ranges::adjacent_find(values_, {}, &TermValue::term);
    return twice == values_.end() ? absl::OkStatus()
                                  : BadInput("index {} appears twice", names_[twice->term]);
  }

  uint32_t TermOfIndex(uint32_t index) {
    if (index >= terms_.size()) terms_.resize(index + 1, kSkipped);
    if (terms_[index] == kSkipped) {
      terms_[index] =
          static_cast<int>(std::ranges::find(names_, std::to_string(index)) - names_.begin());
      if (terms_[index] == std::ssize(names_)) names_.push_back(std::to_string(index));
    }
    return terms_[index];
  }

  LineReader lines_;
  std::vector<std::string>& names_;
  DataNotes& notes_;
  const TermRowSink& sink_;
  CsvSplitter csv_;
  char separator_ = ',';
  std::vector<HeldRow> headings_;
  size_t header_ = 0;          // Among the headings.
  std::vector<int> terms_;     // By column, or by sparse index.
  size_t needed_columns_ = 0;  // Any after these are skipped, and may be empty.
  // The row being read.
  std::vector<TermValue> values_;
  std::string game_;
  float result_ = 0;
};

}  // namespace

absl::Status ReadTermTable(const std::string& path, std::vector<std::string>& names,
                           DataNotes& notes, const TermRowSink& sink) {
  SUMITO_ASSIGN_OR_RETURN(ByteStream stream, ByteStream::Open(path));
  if (IsSumitoData(stream)) {
    return BadInput(
        "{}: these are games, not a table of terms; `--model features` fits Sumito's own terms to "
        "games",
        path);
  }
  return TermTableReader(LineReader(std::move(stream)), names, notes, sink).Read();
}

}  // namespace sumito
