#include "cli/output/term_export.h"

#include <algorithm>

#include "cli/parsing/output_files.h"
#include "coordinator/report/json.h"
#include "core/files/files.h"
#include "core/games/games.h"
#include "eval/engines/built_in.h"
#include "eval/fit/fit.h"
#include "eval/models/weights.h"
#include "eval/models/weights_options.h"

namespace sumito {
namespace {

// Any name is safe in a literal whose odd bytes are octal escapes.
std::string CppLiteral(const std::string& text) {
  std::string literal = "\"";
  for (const char c : text) {
    const bool plain = c >= ' ' && c < 0x7f && c != '"' && c != '\\' && c != '?';
    literal += plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return literal + '"';
}

std::string AsHeader(const v1::WeightsFile& file) {
  std::string header =
      "// Fitted by Sumito.\n#pragma once\n\nnamespace sumito_weights {\n\n"
      "struct Term {\n  const char* name;\n  double value;\n  double error;  // One standard "
      "error.\n};\n\n"
      "constexpr Term kTerms[] = {\n";
  for (const v1::Term& term : file.terms())
    header += fmt::format("    {{{}, {:#.9g}, {:#.4g}}},\n", CppLiteral(term.name()), term.value(),
                          term.error());
  return header + "};\n\n}  // namespace sumito_weights\n";
}

bool HasTunedOptions(const v1::BuiltInEngine& engine) {
  const absl::StatusOr<const Rules*> rules = FindGame(engine.game());
  if (!rules.ok() || engine.options().empty()) return false;
  return !std::ranges::equal(engine.options(), SettingsOf(DefaultSearchOptions(**rules)), {},
                             &v1::Setting::value, &v1::Setting::value);
}

}  // namespace

bool IsTermExport(const std::string& path) {
  return path.ends_with(".json") || path.ends_with(".h") || path.ends_with(".hpp");
}

absl::Status WriteWeightsAs(const std::string& path, const std::string& bytes,
                            const v1::BuiltInEngine& engine) {
  SUMITO_ASSIGN_OR_RETURN(v1::WeightsFile file, DecodeWeights(bytes));
  if (!IsTermExport(path)) {
    SUMITO_RETURN_IF_ERROR(CheckEnding(path, "weights", {".weights"}));
    if (!HasTunedOptions(engine)) return WriteBytes(path, bytes);
    v1::WeightsFile tuned;
    for (const v1::Setting& setting : engine.options()) {
      v1::WeightsFile::Option& option = *tuned.add_options();
      option.set_name(setting.name());
      option.set_value(setting.value());
    }
    return WriteBytes(path, WithOptions(WithoutOptions(bytes), tuned));
  }
  if (file.terms().empty() || !v1::Model_IsValid(file.model()))
    return BadInput("cannot write {}: the {} model has no named terms", path,
                    ModelName(file.model()));
  if (!path.ends_with(".json")) return WriteBytes(path, AsHeader(file));
  Json json = {{"version", 1}, {"model", ModelName(file.model())}};
  if (InfoOf(file.model()).plays()) json["game"] = file.game();
  for (const v1::Term& term : file.terms())
    json["weights"].push_back(
        {{"name", term.name()}, {"value", term.value()}, {"error", term.error()}});
  return WriteBytes(path, DumpJson(json, 2) + '\n');
}

}  // namespace sumito
