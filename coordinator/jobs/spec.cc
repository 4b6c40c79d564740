#include "coordinator/jobs/spec.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "coordinator/jobs/playing/openings.h"
#include "core/search/options.h"
#include "core/text/strings.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

// What a spec's shared fields hold where the submitter left them out.
struct SharedDefaults {
  uint32_t margin_ms;
  uint32_t timeout_ms;
  uint32_t score_plies;
  uint32_t max_plies;
  OpeningDefaults openings;
};

void FillSharedFields(const SharedDefaults& defaults, const Rules& rules, v1::JobSpec& spec) {
  v1::Conditions& conditions = *spec.mutable_conditions();
  if (!conditions.has_margin_ms()) conditions.set_margin_ms(defaults.margin_ms);
  if (conditions.timeout_ms() == 0) conditions.set_timeout_ms(defaults.timeout_ms);
  if (conditions.adjudication().score() > 0 && conditions.adjudication().score_plies() == 0)
    conditions.mutable_adjudication()->set_score_plies(defaults.score_plies);
  v1::RuleSet& rule_set = *conditions.mutable_rules();
  if (rules.info().can_repeat && rule_set.max_plies() == 0)
    rule_set.set_max_plies(defaults.max_plies);
  if (rules.info().has_blocked_rule && rule_set.blocked().empty()) rule_set.set_blocked("pass");
  if (spec.share() == 0) spec.set_share(1);
  if (spec.openings().has_usual_plies()) return;
  v1::UsualPlies& usual = *spec.mutable_openings()->mutable_usual_plies();
  usual.set_pair(defaults.openings.match_plies);
  usual.set_min_rounds(defaults.openings.min_self_play_rounds);
  usual.set_max_rounds(defaults.openings.max_self_play_rounds);
  usual.set_per_round(defaults.openings.plies_per_round);
}

absl::Status CheckEngines(const JobKind& kind, const v1::JobSpec& spec, const Rules& rules) {
  if (spec.engines_size() < kind.min_engines || spec.engines_size() > kind.max_engines) {
    return BadInput("{} takes {} engines, not {}", kind.name,
                    kind.max_engines > kind.min_engines
                        ? fmt::format("from {} to {}", kind.min_engines, kind.max_engines)
                        : std::to_string(kind.min_engines),
                    spec.engines_size());
  }
  if (UsesExternalEngines(spec) && rules.info().seats > 2)
    return BadInput("UAI engines play two-player games, not {}", rules.name());
  if (kind.two_players_only && rules.info().seats > 2)
    return BadInput("{} is for two-player games, not {}", kind.name, rules.name());
  return absl::OkStatus();
}

absl::Status CheckSharedFields(const v1::JobSpec& spec, const Variant& variant) {
  SUMITO_RETURN_IF_ERROR(CheckLimit(spec.conditions().limit()));
  const v1::UsualPlies& usual = spec.openings().usual_plies();
  if (std::max<uint64_t>({spec.openings().random_plies(), usual.pair(),
                          uint64_t{usual.max_rounds()} * usual.per_round()}) > 200 ||
      usual.min_rounds() > usual.max_rounds() || usual.per_round() == 0) {
    return BadInput("--random-plies is at most 200");
  }
  if (spec.lag() > kMaxLag || spec.batch_units() > kMaxBatchUnits)
    return BadInput("--lag is at most {}, and --batch {}", kMaxLag, kMaxBatchUnits);
  if (std::max(spec.title().size(), spec.note().size()) > 1000 || spec.ByteSizeLong() > 4 << 20)
    return BadInput("a title or a note is at most 1000 bytes, and a whole spec 4 MiB");
  if (spec.conditions().adjudication().score() > 0 && variant.sides() > 2)
    return BadInput("adjudication by score needs two sides");
  return absl::OkStatus();
}

// Whether a search option is one that the first release lacks.
bool IsLaterOption(const std::string& name) {
  const absl::StatusOr<const SearchOption*> option = FindSearchOption(name);
  return option.ok() && !(*option)->listed_at_zero;
}

bool UsesLaterOptions(const v1::JobSpec& spec) {
  return std::ranges::any_of(spec.engines(), [&](const v1::Engine& engine) {
    return engine.has_built_in() &&
           (std::ranges::any_of(engine.built_in().options(), IsLaterOption, &v1::Setting::name) ||
            std::ranges::any_of(spec.spsa().parameters(), IsLaterOption, &v1::SpsaParameter::name));
  });
}

// Whether a worker without EXTENDED_PLAY would get its games wrong.
bool UsesExtendedPlay(const v1::JobSpec& spec) {
  const v1::Adjudication& adjudication = spec.conditions().adjudication();
  return adjudication.material_on_move() || adjudication.move_number() > 0 ||
         UsesLaterOptions(spec) ||
         std::ranges::any_of(spec.engines(), [&](const v1::Engine& engine) {
           const v1::Limit& limit = LimitFor(engine, spec.conditions());
           return limit.period_moves() > 0 || (limit.increment_ms() > 0 && limit.base_ms() == 0) ||
                  std::ranges::any_of(engine.external().options(), &v1::Setting::forced);
         });
}

// The value of a whole-number option that the engine is given, or 0.
uint64_t OptionNumber(const v1::Engine& engine, std::string_view name) {
  for (const v1::Setting& option :
       engine.has_built_in() ? engine.built_in().options() : engine.external().options()) {
    if (EqualsIgnoreCase(option.name(), name))
      return ParseNumber<uint32_t>(option.value()).value_or(0);
  }
  return 0;
}

}  // namespace

absl::Status ResolveSpec(v1::JobSpec& spec, JobInputs& inputs) {
  const JobKind* kind = FindJobKind(spec);
  if (kind == nullptr) return BadInput("the job has no kind that this Sumito knows");
  if (kind->inherit != nullptr) SUMITO_RETURN_IF_ERROR(kind->inherit(spec, inputs));
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(spec.conditions().rules()));
  const Rules& rules = *variant.rules;
  SUMITO_RETURN_IF_ERROR(CheckEngines(*kind, spec, rules));
  spec.mutable_conditions()->mutable_rules()->set_game(std::string(rules.name()));
  if (!IsSet(spec.conditions().limit())) {
    // Not every UAI engine obeys a node limit, but all play on a clock.
    *spec.mutable_conditions()->mutable_limit() =
        *(UsesExternalEngines(spec)
              ? ParseLimit(kind->usual_uai_limit.first, kind->usual_uai_limit.second)
              : ParseLimit("nodes", kind->usual_nodes));
  }
  FillSharedFields({100, 60'000, 6, kDefaultMaxPlies, rules.info().openings}, rules, spec);
  SUMITO_RETURN_IF_ERROR(CheckSharedFields(spec, variant));
  ResolveOpeningMethod(rules.info(), kind->units == JobKind::Units::kPairs,
                       *spec.mutable_openings());
  if (kind->units == JobKind::Units::kPairs || kind->units == JobKind::Units::kPositions)
    ResolveStart(spec, variant);
  SUMITO_RETURN_IF_ERROR(kind->resolve(spec, variant, inputs));
  return CheckOpenings(spec, variant, inputs);
}

void UpgradeVersion1Spec(v1::JobSpec& spec) {
  const absl::StatusOr<Variant> variant = Variant::Of(spec.conditions().rules());
  if (!variant.ok()) return;
  const GameInfo& game = variant->rules->info();
  const auto seats = static_cast<uint32_t>(game.seats);
  const OpeningDefaults openings = game.name.starts_with("abalone")
                                       ? OpeningDefaults{4 * seats, 2, 11, seats}
                                       : OpeningDefaults{5, 6, 11, 1};
  FillSharedFields({100, 60'000, 6, 400, openings}, *variant->rules, spec);
  spec.mutable_openings()->set_method(v1::Openings::RANDOM);
  const JobKind& kind = KindOf(spec);
  if (kind.units == JobKind::Units::kPairs || kind.units == JobKind::Units::kPositions)
    ResolveStart(spec, *variant);
  if (kind.upgrade_version1 != nullptr) kind.upgrade_version1(spec, *variant);
}

absl::Status CheckGames(uint64_t games, std::string_view flag) {
  return games > 0 && games <= kMaxJobGames
             ? absl::OkStatus()
             : BadInput("{} must be from 1 to {}", flag, kMaxJobGames);
}

void ResolveStart(v1::JobSpec& spec, const Variant& variant) {
  if (spec.openings().start().empty())
    spec.mutable_openings()->set_start(std::string(variant.rules->info().layouts[0].fen));
}

bool UsesExternalEngines(const v1::JobSpec& spec) {
  return std::ranges::any_of(spec.engines(), &v1::Engine::has_external);
}

bool UsesClocks(const v1::JobSpec& spec) {
  return std::ranges::any_of(spec.engines(), [&](const v1::Engine& engine) {
    return IsTimed(LimitFor(engine, spec.conditions()));
  });
}

bool IsReproducible(const v1::JobSpec& spec) {
  return !UsesClocks(spec) && !UsesExternalEngines(spec);
}

bool RepeatsGames(const v1::JobSpec& spec) {
  // A clock changes nothing for `greedy`, unless it falls.
  return std::ranges::all_of(spec.engines(), [&](const v1::Engine& engine) {
    const v1::BuiltInEngine::Kind kind = engine.built_in().kind();
    return kind == v1::BuiltInEngine::GREEDY ||
           (kind == v1::BuiltInEngine::SEARCH && !IsTimed(LimitFor(engine, spec.conditions())));
  });
}

bool IsRated(const v1::JobSpec& spec) { return KindOf(spec).rated && !spec.match().unrated(); }

// Engines take turns, so a game needs the threads of its largest engine and the memory of them all.
v1::Needs NeedsOfGames(const v1::JobSpec& spec, const Variant& variant) {
  v1::Needs needs;
  needs.set_threads(1);
  needs.set_external(UsesExternalEngines(spec));
  needs.set_timed(UsesClocks(spec));
  std::vector<uint64_t> hashes;
  for (const v1::Engine& engine : spec.engines()) {
    needs.set_threads(std::max<uint64_t>(needs.threads(), OptionNumber(engine, "threads")));
    hashes.push_back(OptionNumber(engine, "hash"));
  }
  if (UsesExtendedPlay(spec)) needs.add_abilities(v1::EXTENDED_PLAY);
  if (std::ranges::any_of(spec.engines(), [](const auto& e) { return e.external().sandboxed(); }))
    needs.add_abilities(v1::SANDBOX);
  std::ranges::sort(hashes, std::greater<>());
  // An engine that is alone, or one that fills several sides, is there more than once.
  const uint64_t other = hashes.size() > 1 && variant.sides() == 2 ? hashes[1] : hashes.at(0);
  needs.set_memory_mb(hashes[0] + (variant.sides() - 1) * other);
  return needs;
}

}  // namespace sumito
