#include "eval/fit/linear/term_table.h"

#include <algorithm>
#include <array>
#include <optional>

#include "core/text/line_reader.h"
#include "core/text/strings.h"
#include "eval/data/formats.h"

namespace sumito {
namespace {

// Splits at separators outside quotes. A quoted field loses its outer quotes.
void SplitFields(std::string_view line, char separator, std::vector<std::string_view>& fields) {
  fields.clear();
  bool quoted = false;
  for (size_t begin = 0, i = 0; i <= line.size(); ++i) {
    if (i < line.size() && line[i] == '"') quoted = !quoted;
    if (i < line.size() && (quoted || line[i] != separator)) continue;
    fields.push_back(Unquote(Trim(line.substr(begin, i - begin))));
    begin = i + 1;
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

// The separator that splits `line` into the most fields.
char GuessSeparator(std::string_view line) {
  std::vector<std::string_view> fields;
  return std::ranges::max(std::string_view(";\t|,"), {}, [&](char separator) {
    SplitFields(line, separator, fields);
    return fields.size();
  });
}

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

class TermTableReader {
 public:
  TermTableReader(std::vector<std::string>& names, DataNotes& notes, const TermRowSink& sink)
      : names_(names), notes_(notes), sink_(sink) {}

  absl::Status Read(LineReader& lines) {
    while (const auto line = lines.Next()) {
      if (IsEmptyRow(*line) || (sparse_ && line->starts_with('#'))) continue;
      if (!sparse_ && terms_.empty()) SUMITO_RETURN_IF_ERROR(ReadHeading(*line, lines));
      if ((!sparse_ && terms_.empty()) || *line == header_) continue;
      values_.clear();
      const absl::Status row =
          sparse_ ? ParseSparseRow(line->substr(0, line->find('#'))) : ParseRow(*line);
      SUMITO_RETURN_IF_ERROR(row.ok() ? sink_(result_, game_, values_)
                                      : notes_.BadRow(Within(lines.Where(), row)));
    }
    SUMITO_RETURN_IF_ERROR(lines.status());
    if (!sparse_ && terms_.empty())
      return BadInput("{}: found no header with rows of numbers under it", lines.path());
    return absl::OkStatus();
  }

 private:
  static constexpr int kResult = -1;
  static constexpr int kGame = -2;
  static constexpr int kIndex = -3;

  // The header is the last line before the first that holds mostly numbers.
  absl::Status ReadHeading(std::string_view line, const LineReader& lines) {
    sparse_ = IsSparseRow(line);
    separator_ = GuessSeparator(header_.empty() ? line : header_);
    SplitFields(line, separator_, fields_);
    const auto numbers = std::ranges::count_if(
        fields_, [](std::string_view field) { return ParseValue(field, true).has_value(); });
    const bool row = fields_.size() > 1 && 2 * numbers >= std::ssize(fields_);
    if (row && header_.empty())
      return BadInput("{}: the first row must name the columns, as in: result,material,mobility",
                      lines.Where());
    if (row) return Within(header_place_, ParseHeader());
    if (!header_.empty()) notes_.notes.push_back(header_as_title_);
    if (++headings_ > 10) return BadInput("{}: found no rows of numbers", lines.Where());
    header_ = sparse_ ? "" : line;
    header_place_ = lines.Where();
    header_as_title_ = lines.TitleNote();
    return absl::OkStatus();
  }

  absl::Status ParseHeader() {
    SplitFields(header_, separator_, fields_);
    const auto named = [&](std::string_view field,
                           std::initializer_list<std::string_view> choices) {
      return std::ranges::count(choices, Lower(field)) > 0;
    };
    bool has_result =
        std::ranges::any_of(fields_, [&](auto field) { return named(field, {"result"}); });
    const bool first_file = names_.empty();
    for (const std::string_view field : fields_) {
      int term = kResult;
      if (field.empty()) {
        if (!terms_.empty()) return BadInput("column {} has no name", terms_.size() + 1);
        term = kIndex;  // As pandas and R write row numbers.
      } else if (named(field, {"game", "game_id", "game id", "gameid"})) {
        term = kGame;
      } else if (!named(field, {"result"}) && std::exchange(has_result, true)) {
        const std::string name = ToUtf8(field);
        term = static_cast<int>(std::ranges::find(names_, name) - names_.begin());
        if (term == std::ssize(names_) && !first_file)
          return BadInput("the column {} is not in the first file", Quote(field));
        if (term == std::ssize(names_)) names_.push_back(name);
      }
      if (std::ranges::count(terms_, term) > 0)
        return BadInput("the column {} appears twice", Quote(field));
      if (names_.size() > kMaxLinearTerms)
        return BadInput("there are more than the limit of {} terms", kMaxLinearTerms);
      terms_.push_back(term);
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

  absl::Status ParseRow(std::string_view line) {
    SplitFields(line, separator_, fields_);
    if (fields_.size() != terms_.size())
      return BadInput("the row has {} values but the header has {}", fields_.size(), terms_.size());
    for (size_t i = 0; i < fields_.size(); ++i) {
      if (terms_[i] == kResult) SUMITO_RETURN_IF_ERROR(SetResult(fields_[i]));
      if (terms_[i] == kGame) game_ = fields_[i];
      if (terms_[i] < 0) continue;
      const std::optional<float> value = ParseValue(fields_[i], separator_ != ',');
      if (!value)
        return BadInput("{} is {} but must be a number", Quote(names_[terms_[i]]),
                        Quote(fields_[i]));
      values_.push_back({static_cast<uint32_t>(terms_[i]), *value});
    }
    return absl::OkStatus();
  }

  // Terms are named by their index, in order of first appearance. A label of -1 is a loss.
  absl::Status ParseSparseRow(std::string_view line) {
    const std::vector<std::string_view> words = Words(line);
    SUMITO_RETURN_IF_ERROR(SetResult(ParseNumber<double>(words[0]) == -1 ? "0" : words[0]));
    game_ = {};
    for (const std::string_view word : std::span(words).subspan(1)) {
      const size_t colon = std::min(word.find(':'), word.size());
      const std::string_view after = word.substr(std::min(colon + 1, word.size()));
      if (word.starts_with("qid:")) {
        game_ = after;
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
    if (index >= terms_.size()) terms_.resize(index + 1, kIndex);
    if (terms_[index] == kIndex) {
      terms_[index] =
          static_cast<int>(std::ranges::find(names_, std::to_string(index)) - names_.begin());
      if (terms_[index] == std::ssize(names_)) names_.push_back(std::to_string(index));
    }
    return terms_[index];
  }

  std::vector<std::string>& names_;
  DataNotes& notes_;
  const TermRowSink& sink_;
  bool sparse_ = false;
  char separator_ = ',';
  int headings_ = 0;
  std::string header_;
  std::string header_place_;
  std::string header_as_title_;
  std::vector<int> terms_;  // By column, or by sparse index.
  // The row being read.
  std::vector<std::string_view> fields_;
  std::vector<TermValue> values_;
  std::string_view game_;
  float result_ = 0;
};

}  // namespace

absl::Status ReadTermTable(const std::string& path, std::vector<std::string>& names,
                           DataNotes& notes, const TermRowSink& sink) {
  if (IsSumitoData(path)) {
    return BadInput(
        "{}: these are games, not a table of terms; `--model features` fits Sumito's own terms to "
        "games",
        path);
  }
  SUMITO_ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(path));
  return TermTableReader(names, notes, sink).Read(lines);
}

}  // namespace sumito
