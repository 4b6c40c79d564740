#include "coordinator/catalog/engine_catalog.h"

#include <algorithm>
#include <array>

#include "coordinator/catalog/jobs/product_names.h"
#include "coordinator/catalog/lineage.h"
#include "coordinator/catalog/trees/stored_tree.h"
#include "coordinator/jobs/engines.h"
#include "coordinator/store/build_table.h"
#include "coordinator/store/catalog_tables.h"
#include "core/games/games.h"
#include "eval/engines/built_in.h"
#include "eval/engines/sources.h"
#include "eval/models/weights.h"
#include "eval/models/weights_options.h"
#include "eval/records/limits.h"
#include "sumito/v1/tuning.pb.h"

namespace sumito {
namespace {

constexpr std::array<std::string_view, 4> kBuiltInNames = {"default", "material", "greedy",
                                                           "random"};
// The `default` of the first release. A user may have registered the name already, and then keeps
// it.
constexpr std::string_view kFirstDefault = "default@1";
constexpr size_t kMaxLineageBytes = 4096;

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

absl::Status SetSearch(const std::string& name, const Rules& rules, v1::Engine& engine) {
  if (!Searches(engine)) return BadInput("it does not search");
  if (name != "tuned" && name != "stock")
    return BadInput("search= is tuned or stock, and not {}", Quote(name));
  *engine.mutable_built_in()->mutable_options() =
      SettingsOf(name == "tuned" ? TunedSearchOptions(rules) : DefaultSearchOptions(rules));
  return absl::OkStatus();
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

bool MayBeBuiltIn(std::string_view name) { return IsBuiltInName(name) || name == kFirstDefault; }

absl::StatusOr<v1::Engine> EngineCatalog::ResolveName(const std::string& name, const Rules& rules) {
  if (name == "material") return NewBuiltIn(rules, v1::BuiltInEngine::SEARCH, "");
  if (name == "greedy") return NewBuiltIn(rules, v1::BuiltInEngine::GREEDY, "");
  if (name == "random") return NewBuiltIn(rules, v1::BuiltInEngine::RANDOM, "");
  if (name == "default" || (name == kFirstDefault && !FindEngineWithLineage(database_, name))) {
    const std::string_view weights =
        name == "default" ? ShippedWeights(rules) : FirstShippedWeights(rules);
    if (weights.empty()) return BadInput("this build has no default weights for {}", rules.name());
    SUMITO_ASSIGN_OR_RETURN(const std::string sha256, uploads_.Add(std::string(weights)));
    v1::Engine engine = NewBuiltIn(rules, v1::BuiltInEngine::SEARCH, sha256);
    if (name == "default")
      *engine.mutable_built_in()->mutable_options() = SettingsOf(TunedSearchOptions(rules));
    return engine;
  }
  const std::optional<v1::NamedEngine> named = FindEngineWithLineage(database_, name);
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
    SUMITO_ASSIGN_OR_RETURN(const v1::WeightsFile file, DecodeWeights(bytes));
    v1::Engine engine = NewBuiltIn(rules, v1::BuiltInEngine::SEARCH, request.weights());
    if (file.options().empty()) return engine;
    for (const v1::WeightsFile::Option& option : file.options())
      SUMITO_RETURN_IF_ERROR(
          Within(request.label(), SetEngineOption(engine, option.name(), option.value())));
    // Without them in its weights, it is the very engine that the file was written from.
    SUMITO_ASSIGN_OR_RETURN(*engine.mutable_built_in()->mutable_weights(),
                            uploads_.Add(std::string(WithoutOptions(bytes))));
    return engine;
  }
  if (!request.has_external()) return ResolveName(request.name(), rules);
  SUMITO_RETURN_IF_ERROR(CheckExternalEngine(request.external()));
  v1::Engine engine;
  v1::ExternalEngine& external = *engine.mutable_external() = request.external();
  external.clear_options();
  external.clear_bench();
  if (external.has_source()) {
    // Any worker may have built it.
    external.set_sandboxed(true);
    if (external.source().timeout_seconds() == 0)
      external.mutable_source()->set_timeout_seconds(kUsualBuildSeconds);
  }
  if (request.lineage().ByteSizeLong() > kMaxLineageBytes)
    return BadInput("an engine's lineage is at most {} bytes", kMaxLineageBytes);
  if (request.has_lineage()) *engine.mutable_lineage() = request.lineage();
  for (const v1::Setting& option : request.external().options())
    SUMITO_RETURN_IF_ERROR(SetEngineOption(engine, option.name(), option.value(), option.forced()));
  return engine;
}

// A parent that is not registered may be another engine of the same job.
absl::Status EngineCatalog::SetParent(const std::string& name, v1::Engine& engine) {
  SUMITO_RETURN_IF_ERROR(CheckName("a parent", name));
  const std::optional<v1::NamedEngine> parent = FindEngineWithLineage(database_, name);
  v1::Lineage& lineage = *engine.mutable_lineage();
  lineage.set_parent(parent ? parent->engine().name() : name);
  lineage.set_parent_identity(parent ? parent->engine().identity() : "");
  if (parent && lineage.family().empty()) lineage.set_family(parent->engine().lineage().family());
  return absl::OkStatus();
}

absl::Status EngineCatalog::Override(const v1::Setting& setting, const Rules& rules,
                                     v1::Engine& engine) {
  const std::string& key = setting.name();
  if (key == "name") {
    engine.set_name(setting.value());
  } else if (key == "family") {
    SUMITO_RETURN_IF_ERROR(CheckName("a family", setting.value()));
    engine.mutable_lineage()->set_family(setting.value());
  } else if (key == "parent") {
    return SetParent(setting.value(), engine);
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
  } else if (key == "search") {
    return SetSearch(setting.value(), rules, engine);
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
    if (setting.name() == "family" || setting.name() == "parent") continue;
    label += fmt::format(",{}={}", setting.name(), setting.value());
  }
  if (engine.name().empty())
    engine.set_name(label.size() <= 120 ? label : ToUtf8(label.substr(0, 90)) + "...");
  SUMITO_RETURN_IF_ERROR(CheckName("an engine", engine.name()));
  return Identified(std::move(engine));
}

absl::StatusOr<v1::NamedEngine> EngineCatalog::Resolve(const v1::AddEngineRequest& request) {
  v1::NamedEngine named =
      FindEngineWithLineage(database_, request.engine().name()).value_or(v1::NamedEngine());
  std::string game = request.game().empty() ? GameOf(named) : request.game();
  if (game.empty() && request.engine().has_weights()) {
    SUMITO_ASSIGN_OR_RETURN(const std::string bytes,
                            uploads_.Read(database_, request.engine().weights()));
    SUMITO_ASSIGN_OR_RETURN(const v1::WeightsFile file,
                            Within(request.engine().label(), DecodeWeights(bytes)));
    game = file.game();
  }
  SUMITO_ASSIGN_OR_RETURN(const Rules* rules, FindGame(game.empty() ? "ataxx" : game));
  SUMITO_ASSIGN_OR_RETURN(*named.mutable_engine(), Resolve(request.engine(), *rules));
  if (named.engine().has_external() && !game.empty()) named.set_game(std::string(rules->name()));
  google::protobuf::RepeatedPtrField<v1::EngineRequest> requests;
  google::protobuf::RepeatedPtrField<v1::Engine> engines;
  *requests.Add() = request.engine();
  *engines.Add() = named.engine();
  LinkParents(database_, requests, engines);
  *named.mutable_engine() = engines[0];
  if (HasSource(named.engine())) {
    for (v1::Build& build : BuildsOf(database_, named.engine().external().source()))
      *named.add_builds() = std::move(build);
  }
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
  SUMITO_ASSIGN_OR_RETURN(*named.mutable_parent(),
                          ParentToRegister(request.engine(), named.engine()));
  named.clear_job();
  named.clear_aliases();
  named.clear_builds();
  SaveEngine(database_, named);
  return FindEngineWithLineage(database_, request.name()).value_or(named);
}

absl::StatusOr<std::string> EngineCatalog::ParentToRegister(const v1::EngineRequest& request,
                                                            const v1::Engine& engine) {
  const bool given = std::ranges::count(request.overrides(), "parent", &v1::Setting::name) > 0;
  const v1::Lineage& lineage = engine.lineage();
  if (given && lineage.parent_identity().empty() && !MayBeBuiltIn(lineage.parent()))
    return BadInput("the parent {} is not a registered engine", Quote(lineage.parent()));
  if (given || !request.has_name()) return lineage.parent();
  const std::optional<v1::NamedEngine> base = FindEngineWithLineage(database_, request.name());
  return base ? base->engine().name() : request.name();
}

absl::Status EngineCatalog::SetAlias(const v1::AliasRequest& request) {
  const bool exists = AllAliases(database_).contains(request.alias());
  const std::optional<v1::NamedEngine> named = FindEngineWithLineage(database_, request.name());
  if (request.name().empty() ? !exists : !named) {
    return Error(absl::StatusCode::kNotFound, "there is no {} {}; `sumito engine list` shows them",
                 request.name().empty() ? "alias" : "registered engine",
                 Quote(request.name().empty() ? request.alias() : request.name()));
  }
  if (!exists) SUMITO_RETURN_IF_ERROR(CheckNewEngineName(database_, request.alias()));
  SaveAlias(database_, request.alias(), named ? named->engine().name() : "");
  return absl::OkStatus();
}

}  // namespace sumito
