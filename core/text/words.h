// Splitting text into words without allocating.
#pragma once

#include <string_view>

#include "core/text/strings.h"

namespace sumito {

void ForEachWord(std::string_view text, auto visit) {
  const char* const last = text.data() + text.size();
  for (const char* end = text.data(); end != last;) {
    const char* begin = end;
    while (begin != last && IsSpace(*begin)) ++begin;
    end = begin;
    while (end != last && (*end > ' ' || !IsSpace(*end))) ++end;
    if (end != begin) visit(std::string_view(begin, end));
  }
}

}  // namespace sumito
