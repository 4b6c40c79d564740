#include "coordinator/jobs/engines.h"

#include <algorithm>
#include <functional>

#include "core/text/strings.h"
#include "eval/engines/built_in.h"
#include "eval/engines/sources.h"
#include "eval/records/limits.h"
#include "eval/storage/digest.h"

namespace sumito {
namespace {

// They were checked when they were set.
SearchOptions OptionsOf(const v1::Engine& engine) {
  SearchOptions options{};
  ApplySettings(engine.built_in().options(), options).IgnoreError();
  return options;
}

}  // namespace

v1::Engine Identified(v1::Engine engine) {
  Sha256 hash;
  const auto add = std::bind_front(&Sha256::AddField, &hash);
  if (engine.has_built_in()) {
    const v1::BuiltInEngine& built_in = engine.built_in();
    add("built-in", fmt::format("{} {} r{}", static_cast<int>(built_in.kind()), built_in.game(),
                                built_in.search_revision()));
    add("weights", built_in.weights());
  }
  // The executable is the same engine under any name; it finds its other files by theirs.
  for (const v1::EngineFile& file : engine.external().files()) {
    add("file", file.sha256() + (&file == &engine.external().files(0) ? "" : file.path()));
  }
  if (HasSource(engine)) add("source", RecipeHash(engine.external().source()));
  for (const std::string& argument : engine.external().arguments()) add("argument", argument);
  std::vector<std::string> options;
  for (const v1::Setting& option :
       engine.has_built_in() ? engine.built_in().options() : engine.external().options()) {
    options.push_back(Lower(option.name()) + '\n' + option.value());
  }
  std::ranges::sort(options);
  for (const std::string& option : options) add("option", option);
  if (IsSet(engine.limit())) add("limit", DescribeLimit(engine.limit()));
  if (!engine.book().empty()) add("book", engine.book());
  engine.set_identity(hash.Hex());
  return engine;
}

absl::Status SetEngineOption(v1::Engine& engine, std::string_view name, std::string_view value,
                             bool forced) {
  if (engine.has_built_in()) {
    if (engine.built_in().kind() != v1::BuiltInEngine::SEARCH)
      return BadInput("it does not search, so it has no option {}", Quote(name));
    SearchOptions options{};
    SUMITO_RETURN_IF_ERROR(ApplySettings(engine.built_in().options(), options));
    SUMITO_RETURN_IF_ERROR(SetSearchOption(options, name, value));
    *engine.mutable_built_in()->mutable_options() = SettingsOf(options);
    return absl::OkStatus();
  }
  const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' '; };
  if (name.empty() || std::ranges::any_of(name, is_control) ||
      std::ranges::any_of(value, is_control)) {
    return BadInput("the option {} needs a name and a value on one line", Quote(name));
  }
  Settings& options = *engine.mutable_external()->mutable_options();
  options.erase(
      std::remove_if(options.begin(), options.end(),
                     [&](const v1::Setting& s) { return EqualsIgnoreCase(s.name(), name); }),
      options.end());
  AddSetting(options, name, value);
  options.rbegin()->set_forced(forced);
  return absl::OkStatus();
}

v1::Engine WithWeights(v1::Engine engine, const std::string& sha256, const std::string& name) {
  engine.mutable_lineage()->set_parent(engine.name());
  engine.mutable_lineage()->set_parent_identity(engine.identity());
  engine.set_name(name);
  engine.mutable_built_in()->set_weights(sha256);
  return Identified(std::move(engine));
}

v1::Engine UsingPolicy(v1::Engine engine, const Rules& rules) {
  SearchOptions options = OptionsOf(engine);
  if (options == DefaultSearchOptions(rules)) options = TunedSearchOptions(rules);
  options.policy = 1;
  *engine.mutable_built_in()->mutable_options() = SettingsOf(options);
  return Identified(std::move(engine));
}

bool UsesPolicy(const v1::Engine& engine) { return OptionsOf(engine).policy != 0; }

bool Searches(const v1::Engine& engine) {
  return engine.has_built_in() && engine.built_in().kind() == v1::BuiltInEngine::SEARCH;
}

std::vector<std::string> FilesOf(const v1::Engine& engine) {
  std::vector<std::string> hashes = {engine.built_in().weights(), engine.book()};
  for (const v1::EngineFile& file : engine.external().files()) hashes.push_back(file.sha256());
  for (const std::string& part : engine.external().source().parts()) hashes.push_back(part);
  std::erase(hashes, "");
  return hashes;
}

}  // namespace sumito
