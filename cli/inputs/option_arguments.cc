#include "cli/inputs/option_arguments.h"

#include <algorithm>
#include <map>

#include "cli/client/job_runner.h"
#include "cli/inputs/local_engines.h"
#include "coordinator/jobs/engines.h"
#include "core/text/strings.h"
#include "eval/engines/built_in.h"
#include "worker/uai/uai_player.h"

namespace sumito {
namespace {

// Nothing for a button, or for text that is no number. Engines declare real numbers as text.
std::optional<v1::TunedOption> AsTunable(const DeclaredOption& declared, std::string_view value) {
  v1::TunedOption option;
  option.set_name(ToUtf8(declared.name));
  const std::optional<double> number = ParseNumber<double>(value);
  if (declared.type == "check") {
    option.set_type(v1::TunedOption::CHECK);
    option.set_start(EqualsIgnoreCase(value, "true") ? 1 : 0);
  } else if (declared.type == "combo") {
    option.set_type(v1::TunedOption::COMBO);
    for (const std::string& choice : declared.choices) {
      if (EqualsIgnoreCase(choice, value)) option.set_start(option.choices_size());
      option.add_choices(ToUtf8(choice));
    }
  } else if (declared.type == "spin" || (declared.type != "button" && number)) {
    const bool whole = std::ranges::all_of(
        std::array{declared.min, declared.max, number},
        [](const std::optional<double>& each) { return !each || *each == std::round(*each); });
    // Some engines invent types, such as tunable_int.
    const bool counts = declared.type == "spin" || declared.type.ends_with("int");
    option.set_type(counts && whole ? v1::TunedOption::INTEGER : v1::TunedOption::REAL);
    if (declared.min) option.set_low(*declared.min);
    if (declared.max) option.set_high(*declared.max);
    if (number) option.set_start(*number);
  } else {
    return std::nullopt;
  }
  return option;
}

absl::StatusOr<TunedOptions> AskEngine(const v1::Engine& engine, const Variant& variant,
                                       LocalEngines& local) {
  SUMITO_ASSIGN_OR_RETURN(const std::unique_ptr<Player> player,
                          local.MakePlayer(engine, *variant.rules));
  const Settings none;
  SUMITO_RETURN_IF_ERROR(player->NewGame({variant, {}, 0, none, 60'000}).status());
  TunedOptions options;
  for (const DeclaredOption& declared : static_cast<const UaiPlayer&>(*player).declared()) {
    std::string_view value = declared.default_value;
    for (const v1::Setting& given : engine.external().options()) {
      if (EqualsIgnoreCase(given.name(), declared.name)) value = given.value();
    }
    if (std::optional<v1::TunedOption> option = AsTunable(declared, value))
      *options.Add() = *std::move(option);
  }
  return options;
}

}  // namespace

absl::StatusOr<TunableEngine> InspectEngine(const std::string& argument, const v1::RuleSet& rules,
                                            Session& session, const std::string& data_directory) {
  std::map<std::string, std::string> files;
  EngineSources sources = SourcesOf(session);
  sources.upload = [&](std::string_view bytes) -> absl::StatusOr<std::string> {
    SUMITO_ASSIGN_OR_RETURN(std::string sha256, session.Upload(bytes));
    files[sha256] = bytes;
    return sha256;
  };
  v1::AddEngineRequest request;
  request.set_game(rules.game());
  SUMITO_ASSIGN_OR_RETURN(*request.mutable_engine(), ParseEngineArgument(argument, sources));
  SUMITO_ASSIGN_OR_RETURN(const v1::NamedEngine named, session.ResolveEngine(request));
  TunableEngine found = {named.engine()};
  if (found.engine.has_built_in()) {
    SUMITO_ASSIGN_OR_RETURN(found.options, BuiltInOptions(found.engine));
    return found;
  }
  SUMITO_ASSIGN_OR_RETURN(const auto local, LocalEngines::Open(data_directory));
  v1::Engine bare = found.engine;
  bare.clear_book();
  for (const std::string& sha256 : FilesOf(bare)) {
    if (!files.contains(sha256)) {
      SUMITO_ASSIGN_OR_RETURN(files[sha256], session.Download(sha256));
    }
    SUMITO_RETURN_IF_ERROR(local->sources().upload(files[sha256]).status());
  }
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(rules));
  SUMITO_ASSIGN_OR_RETURN(found.options, AskEngine(bare, variant, *local));
  return found;
}

}  // namespace sumito
