#include "core/text/strings.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <cstdint>

#include "core/text/words.h"

namespace sumito {

std::string Lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = Lower(c);
  return lower;
}

std::vector<std::string_view> Words(std::string_view text) {
  std::vector<std::string_view> words;
  words.reserve(8);
  ForEachWord(text, [&](std::string_view word) { words.push_back(word); });
  return words;
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> fields;
  fields.reserve(10);
  while (true) {
    const size_t end = text.find(separator);
    fields.push_back(Trim(text.substr(0, end)));
    if (end == std::string_view::npos) return fields;
    text.remove_prefix(end + 1);
  }
}

std::string Join(std::span<const std::string> parts, std::string_view separator) {
  std::string joined;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) joined += separator;
    joined += parts[i];
  }
  return joined;
}

std::string ToUtf8(std::string_view text) {
  std::string utf8;
  return icu::UnicodeString::fromUTF8({text.data(), static_cast<int32_t>(text.size())})
      .toUTF8String(utf8);
}

std::string Quote(std::string_view text, size_t max_bytes) {
  size_t kept = std::min(text.size(), max_bytes);
  while (kept > 0 && kept < text.size() && (text[kept] & 0xc0) == 0x80) --kept;
  std::string shown = ToUtf8(text.substr(0, kept));
  std::ranges::replace_if(
      shown, [](char c) { return static_cast<uint8_t>(c) < ' ' || c == 0x7f; }, '?');
  return "'" + shown + (kept < text.size() ? "...'" : "'");
}

std::string ShellWord(std::string_view word) {
  const auto plain = [](char c) {
    return IsDigit(c) || (Lower(c) >= 'a' && Lower(c) <= 'z') ||
           std::string_view("_-+=.,/:@%").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace sumito
