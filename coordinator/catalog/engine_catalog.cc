#include "coordinator/catalog/engine_catalog.h"

#include <algorithm>
#include <array>

#include "coordinator/catalog/jobs/product_names.h"
#include "coordinator/catalog/trees/stored_tree.h"
#include "coordinator/jobs/engines.h"
#include "coordinator/store/catalog_tables.h"
#include "core/games/games.h"
#include "eval/engines/built_in.h"
#include "eval/engines/engine_files.h"
#include "eval/models/weights.h"
#include "eval/records/limits.h"
#include "sumito/v1/tuning.pb.h"

namespace sumito {
namespace {

constexpr std::array<std::string_view, 4> kBuiltInNames = {"default", "material", "greedy",
                                                           "random"};

v1::Engine NewBuiltIn(const Rules& rules, v1::BuiltInEngine::Kind kind,
                      const std::string& weights) {
  v1::Engine engine;
  v1::BuiltInEngine& built_in = *engine.mutable_built_in();
  built_in.set_kind(kind);
  built_in.set_game(std::string(rules.name()));
  built_in.set_weights(weights);
  built_in.set_search_revision(kSearchRevision);
  if (kind == v1::BuiltInEngine::SEARCH)
    *built_in.mutable_options() = SettingsOf(DefaultSearchOptions(rules));
  return engine;
}

// Under a later search, an old name is a new player with the old weights and whichever options
// remain. Newer options are off, because their defaults need not suit the old values.
v1::Engine Revised(const v1::Engine& old, const Rules& rules) {
  v1::Engine engine = old;
  *engine.mutable_built_in() =
      NewBuiltIn(rules, old.built_in().kind(), old.built_in().weights()).built_in();
  SearchOptions options{};
  for (const v1::Setting& option : old.built_in().options())
    SetSearchOption(options, option.name(), option.value()).IgnoreError();
  if (old.built_in().kind() == v1::BuiltInEngine::SEARCH)
    *engine.mutable_built_in()->mutable_options() = SettingsOf(options);
  engine.set_name(fmt::format("{}@r{}", old.name(), kSearchRevision));
  return engine;
}

}  // namespace

absl::Status CheckName(std::string_view what, std::string_view name) {
  const bool plain = std::ranges::none_of(
      name, [](char c) { return static_cast<unsigned char>(c) < ' ' || c == 0x7f; });
  if (!name.empty() && name.size() <= 200 && plain && ToUtf8(name) == name) return absl::OkStatus();
  return BadInput("{} cannot name {}: a name is from 1 to 200 bytes of text on one line",
                  Quote(name), what);
}

bool IsBuiltInName(std::string_view name) { return std::ranges::count(kBuiltInNames, name) > 0; }

absl::StatusOr<v1::Engine> EngineCatalog::ResolveName(const std::string& name, const Rules& rules) {
  if (name == "material") return NewBuiltIn(rules, v1::BuiltInEngine::SEARCH, "");
  if (name == "greedy") return NewBuiltIn(rules, v1::BuiltInEngine::GREEDY, "");
  if (name == "random") return NewBuiltIn(rules, v1::BuiltInEngine::RANDOM, "");
  if (name == "default") {
    if (ShippedWeights(rules).empty())
      return BadInput("this build has no default weights for {}", rules.name());
    SUMITO_ASSIGN_OR_RETURN(const std::string sha256,
                            uploads_.Add(std::string(ShippedWeights(rules))));
    return NewBuiltIn(rules, v1::BuiltInEngine::SEARCH, sha256);
  }
  const std::optional<v1::NamedEngine> named = FindEngine(database_, name);
  if (!named) {
    return Error(absl::StatusCode::kNotFound,
                 "unknown engine {}: it is not default, material, greedy, random, a name that "
                 "`sumito engine list` shows, or a file",
                 Quote(name));
  }
  const v1::Engine& engine = named->engine();
  if (!engine.has_built_in()) return engine;
  if (engine.built_in().game() != rules.name())
    return BadInput("the engine {} plays {}, not {}", Quote(name), engine.built_in().game(),
                    rules.name());
  return engine.built_in().search_revision() == kSearchRevision ? engine : Revised(engine, rules);
}

absl::StatusOr<v1::Engine> EngineCatalog::ResolveBase(const v1::EngineRequest& request,
                                                      const Rules& rules) {
  if (request.has_weights()) {
    SUMITO_ASSIGN_OR_RETURN(const std::string bytes, uploads_.Read(database_, request.weights()));
    SUMITO_RETURN_IF_ERROR(Within(request.label(), LoadWeights(bytes, rules).status()));
    SUMITO_ASSIGN_OR_RETURN(v1::WeightsFile file, DecodeWeights(bytes));
    v1::Engine engine = NewBuiltIn(rules, v1::BuiltInEngine::SEARCH, request.weights());
    if (file.options().empty()) return engine;
    for (const v1::WeightsFile::Option& option : file.options())
      SUMITO_RETURN_IF_ERROR(
          Within(request.label(), SetEngineOption(engine, option.name(), option.value())));
    // Without them in its weights, it is the very engine that the file was written from.
    file.clear_options();
    SUMITO_ASSIGN_OR_RETURN(*engine.mutable_built_in()->mutable_weights(),
                            uploads_.Add(EncodeWeights(file)));
    return engine;
  }
  if (!request.has_external()) return ResolveName(request.name(), rules);
  SUMITO_RETURN_IF_ERROR(CheckEngineFiles(request.external()));
  v1::Engine engine;
  *engine.mutable_external() = request.external();
  engine.mutable_external()->clear_options();
  for (const v1::Setting& option : request.external().options())
    SUMITO_RETURN_IF_ERROR(SetEngineOption(engine, option.name(), option.value(), option.forced()));
  return engine;
}

absl::Status EngineCatalog::Override(const v1::Setting& setting, const Rules& rules,
                                     v1::Engine& engine) {
  const std::string& key = setting.name();
  if (key == "name") {
    engine.set_name(setting.value());
  } else if (IsLimitKey(key)) {
    SUMITO_ASSIGN_OR_RETURN(*engine.mutable_limit(), ParseLimit(key, setting.value()));
  } else if (key == "book") {
    SUMITO_ASSIGN_OR_RETURN(const StoredTree tree, StoredTree::Open(database_, setting.value()));
    if (tree.variant().rules != &rules)
      return BadInput("the tree {} is for {}, not {}", Quote(setting.value()),
                      tree.variant().rules->name(), rules.name());
    SUMITO_ASSIGN_OR_RETURN(*engine.mutable_book(), uploads_.Add(Pack(tree.ToMoveBook())));
  } else if (key == "arg" && engine.has_external()) {
    engine.mutable_external()->add_arguments(setting.value());
  } else if (key.starts_with("option.")) {
    return SetEngineOption(engine, key.substr(7), setting.value());
  } else if (key.starts_with("force.")) {
    return SetEngineOption(engine, key.substr(6), setting.value(), /*forced=*/true);
  } else if (engine.has_external()) {
    return BadInput("unknown setting {}; write option.{}=... for one of the engine's own options",
                    Quote(key), key);
  } else {
    return SetEngineOption(engine, key, setting.value());
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::Engine> EngineCatalog::Resolve(const v1::EngineRequest& request,
                                                  const Rules& rules) {
  SUMITO_ASSIGN_OR_RETURN(v1::Engine engine, ResolveBase(request, rules));
  std::string label = request.label().empty() ? request.name() : request.label();
  if (!engine.name().empty()) label = engine.name();
  if (label.empty()) label = "engine";
  const std::string context = "the engine " + Quote(label);
  engine.clear_name();
  for (const v1::Setting& setting : request.overrides()) {
    SUMITO_RETURN_IF_ERROR(Within(context, Override(setting, rules, engine)));
    label += fmt::format(",{}={}", setting.name(), setting.value());
  }
  if (engine.name().empty())
    engine.set_name(label.size() <= 120 ? label : ToUtf8(label.substr(0, 90)) + "...");
  SUMITO_RETURN_IF_ERROR(CheckName("an engine", engine.name()));
  return Identified(std::move(engine));
}

absl::StatusOr<v1::NamedEngine> EngineCatalog::Resolve(const v1::AddEngineRequest& request) {
  v1::NamedEngine named =
      FindEngine(database_, request.engine().name()).value_or(v1::NamedEngine());
  std::string game = request.game().empty() ? named.engine().built_in().game() : request.game();
  if (game.empty() && request.engine().has_weights()) {
    SUMITO_ASSIGN_OR_RETURN(const std::string bytes,
                            uploads_.Read(database_, request.engine().weights()));
    SUMITO_ASSIGN_OR_RETURN(const v1::WeightsFile file,
                            Within(request.engine().label(), DecodeWeights(bytes)));
    game = file.game();
  }
  SUMITO_ASSIGN_OR_RETURN(const Rules* rules, FindGame(game.empty() ? "ataxx" : game));
  SUMITO_ASSIGN_OR_RETURN(*named.mutable_engine(), Resolve(request.engine(), *rules));
  return named;
}

absl::StatusOr<v1::NamedEngine> EngineCatalog::Add(const v1::AddEngineRequest& request,
                                                   v1::NamedEngine named) {
  const std::optional<v1::NamedEngine> held = FindEngine(database_, request.name());
  if (held && held->engine().identity() == named.engine().identity()) return *held;
  SUMITO_RETURN_IF_ERROR(CheckNewEngineName(database_, request.name()));
  for (const std::string& sha256 : FilesOf(named.engine()))
    SUMITO_RETURN_IF_ERROR(uploads_.Keep(database_, sha256));
  named.mutable_engine()->set_name(request.name());
  named.set_parent(request.engine().name());
  named.clear_job();
  SaveEngine(database_, named);
  return FindEngine(database_, request.name()).value_or(named);
}

}  // namespace sumito
