// Small operations on std::string_view, which Debian's Abseil does not accept.
#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace sumito {

constexpr bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr char Lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

constexpr std::string_view Trim(std::string_view text) {
  while (!text.empty() && IsSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsSpace(text.back())) text.remove_suffix(1);
  return text;
}

// Without the double quotes that a spreadsheet puts round a field.
constexpr std::string_view Unquote(std::string_view field) {
  const bool quoted = field.size() > 1 && field.front() == '"' && field.back() == '"';
  return quoted ? Trim(field.substr(1, field.size() - 2)) : field;
}

// Whether a line has nothing but the separators of a spreadsheet's empty row, or is a # comment.
constexpr bool IsEmptyRow(std::string_view line) {
  if (line.starts_with('#')) {
    // A spreadsheet's error in the first cell only looks like a comment.
    for (const char* error : {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
      if (line.starts_with(error)) return false;
    }
    return true;
  }
  return line.find_first_not_of(",;|\t \"") == std::string_view::npos;
}

constexpr bool EqualsIgnoreCase(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (size_t i = 0; i < a.size(); ++i) {
    if (Lower(a[i]) != Lower(b[i])) return false;
  }
  return true;
}

std::string Lower(std::string_view text);

// The runs of text between spaces.
std::vector<std::string_view> Words(std::string_view text);

// Every field between separators, trimmed, empty ones included.
std::vector<std::string_view> Split(std::string_view text, char separator);

std::string Join(std::span<const std::string> parts, std::string_view separator);

// `text` as valid UTF-8. Bytes that are not already become U+FFFD.
std::string ToUtf8(std::string_view text);

// Someone else's text, safe to show in a message: quoted, shortened and without control codes.
std::string Quote(std::string_view text, size_t max_bytes = 100);

// `word` as one argument of a POSIX shell command.
std::string ShellWord(std::string_view word);

// The number that is the whole of `text`, if it is finite and fits T.
template <typename T>
std::optional<T> ParseNumber(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  if constexpr (std::is_floating_point_v<T>) {
    if (!std::isfinite(value)) return std::nullopt;
  }
  return value;
}

}  // namespace sumito
