#include "cli/output/term_export.h"

#include "coordinator/report/json.h"
#include "core/files/files.h"
#include "eval/fit/fit.h"
#include "eval/models/weights.h"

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

}  // namespace

bool IsTermExport(const std::string& path) {
  return path.ends_with(".json") || path.ends_with(".h") || path.ends_with(".hpp");
}

absl::Status WriteWeightsAs(const std::string& path, const std::string& bytes) {
  if (!IsTermExport(path)) return WriteBytes(path, bytes);
  SUMITO_ASSIGN_OR_RETURN(const v1::WeightsFile file, DecodeWeights(bytes));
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
