// Splitting text into words without allocating.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "core/text/strings.h"

namespace sumito {

// Whether any of eight bytes is a space or below.
inline bool MayHaveSpace(const char* bytes) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  uint64_t eight = 0;
  std::memcpy(&eight, bytes, sizeof eight);
  return ((eight - kOnes * (' ' + 1)) & ~eight & kOnes * 0x80) != 0;
}

void ForEachWord(std::string_view text, auto visit) {
  const char* const last = text.data() + text.size();
  for (const char* end = text.data(); end != last;) {
    const char* begin = end;
    while (begin != last && IsSpace(*begin)) ++begin;
    end = begin;
    while (last - end >= 8 && !MayHaveSpace(end)) end += 8;
    while (end != last && !IsSpace(*end)) ++end;
    if (end != begin) visit(std::string_view(begin, end));
  }
}

}  // namespace sumito
