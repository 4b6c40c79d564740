#include "core/records/apgn.h"

#include <algorithm>
#include <array>

#include "core/games/games.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// The layouts that APGN names and Sumito does not play by default. The game's own list is fixed,
// because self-play draws from it.
constexpr auto kOtherApgnLayouts = std::to_array<Layout>({
    {"alliances", "5/1ssSS1/1s1sSS1/1s1Ss1S1/1s1S1s1S1/1s1Ss1S1/1ssS1S1/1ssSS1/5 0 0 b"},
    {"atomouche", "Ss3/s2SsS/2S4/S1s4s/s2S1s2S/S4S1s/4s2/sSs2S/3Ss 0 0 b"},
    {"centrifugeuse", "1sss1/S4S/SS1s1SS/SS4SS/9/ss4ss/ss1S1ss/s4s/1SSS1 0 0 b"},
    {"corners", "SS1ss/Ss2Ss/7/s2S3S/sS5sS/s3s2S/7/Ss2Ss/SS1ss 0 0 b"},
    {"duel", "1s1S1/sssSSS/2s1S2/S6s/SS5ss/S6s/2s1S2/sssSSS/1s1S1 0 0 b"},
    {"star", "S3s/1s2S1/s1S1s1S/3sS3/sSsS1sSsS/3sS3/s1S1s1S/1s2S1/S3s 0 0 b"},
});

// Returns position text, or nothing.
std::string_view FindLayoutText(const Rules& rules, std::string_view name) {
  std::string plain = Lower(name);
  std::ranges::replace_if(plain, [](char c) { return c == '_' || c == ' '; }, '-');
  for (const Layout& layout : rules.info().layouts) {
    if (layout.name == plain || layout.name == plain + "-daisy") return layout.fen;
  }
  const auto* other = std::ranges::find(kOtherApgnLayouts, plain, &Layout::name);
  return &rules == &ApgnRules() && other != kOtherApgnLayouts.end() ? other->fen : "";
}

}  // namespace

const Rules& ApgnRules() {
  static const Rules* const kAbalone = *FindGame("abalone");
  return *kAbalone;
}

bool IsApgn(const GameText& game) {
  const std::string_view notation = game.Tag("Notation");
  const std::string_view position = game.Tag("Position");
  const std::string_view variant = game.Tag("Variant");
  return (!notation.empty() && ParseNotation(notation).ok()) ||
         (!position.empty() && ApgnRules().ParsePosition(position).ok()) ||
         (!variant.empty() && !EqualsIgnoreCase(variant, "standard") &&
          !FindLayoutText(ApgnRules(), variant).empty());
}

absl::StatusOr<Position> FindRecordedLayout(const Rules& rules, std::string_view name) {
  const std::string_view text = FindLayoutText(rules, name);
  return text.empty() ? rules.FindLayout(name) : rules.ParsePosition(text);
}

}  // namespace sumito
