#include "coordinator/report/descriptions.h"

#include "coordinator/report/commits.h"
#include "core/text/strings.h"
#include "eval/fit/fit.h"
#include "eval/models/weights.h"
#include "eval/records/limits.h"

namespace sumito {

std::string KindOfEngine(const v1::Engine& engine) {
  return engine.has_external() ? "uai"
                               : Lower(v1::BuiltInEngine::Kind_Name(engine.built_in().kind()));
}

Json DescribeEngine(const v1::NamedEngine& named) {
  const v1::Engine& engine = named.engine();
  Json json = {
      {"name", engine.name()}, {"identity", engine.identity()}, {"kind", KindOfEngine(engine)}};
  if (engine.has_built_in())
    json.update({{"game", engine.built_in().game()},
                 {"search_revision", engine.built_in().search_revision()}});
  if (!engine.built_in().weights().empty()) json["weights_sha256"] = engine.built_in().weights();
  for (const v1::EngineFile& file : engine.external().files())
    json["files"].push_back({{"path", file.path()}, {"sha256", file.sha256()}});
  for (const std::string& argument : engine.external().arguments())
    json["arguments"].push_back(argument);
  json["options"] = Json::object();
  for (const v1::Setting& option : engine.built_in().options())
    json["options"][option.name()] = ParseNumber<int>(option.value()).value_or(0);
  for (const v1::Setting& option : engine.external().options())
    json["options"][option.name()] = option.value();
  if (IsSet(engine.limit())) json["limit"] = DescribeLimit(engine.limit());
  if (!engine.book().empty()) json["book_sha256"] = engine.book();
  if (!named.parent().empty()) json["parent"] = named.parent();
  DescribeOrigin(named, json);
  if (named.job() != 0) json["job"] = named.job();
  if (named.created_unix() != 0) json["created"] = named.created_unix();
  return json;
}

Json DescribeWeights(const std::string& bytes) {
  const absl::StatusOr<v1::WeightsFile> file = DecodeWeights(bytes);
  if (!file.ok()) return Json::object();
  Json json = {{"model", ModelName(file->model())}};
  if (file->hidden_units() > 0) json["hidden_units"] = file->hidden_units();
  for (const v1::Term& term : file->terms())
    json["weights"].push_back(
        {{"name", term.name()}, {"value", term.value()}, {"error", term.error()}});
  return json;
}

Json DescribeWorker(const v1::WorkerStatus& w) {
  const char* presence = w.connected() ? "connected" : "gone";
  return {{"name", w.name()},
          {"state", w.quarantine().empty() ? presence : "quarantined"},
          {"threads", w.threads()},
          {"simd", w.simd()},
          {"platform", w.platform()},
          {"memory_mb", w.memory_mb()},
          {"games", w.games()},
          {"games_per_second", w.games_per_second()},
          {"busy", w.busy()},
          {"leases", w.leases()},
          {"faults", w.faults()},
          {"forfeits", w.forfeits()},
          {"quarantine", w.quarantine()}};
}

std::string DescribeLimitsInUse(const v1::JobSpec& spec) {
  std::vector<std::string> limits;
  for (const v1::Engine& engine : spec.engines()) {
    std::string limit = DescribeLimit(LimitFor(engine, spec.conditions()));
    if (limit == DescribeLimit(spec.conditions().limit())) return limit;
    if (std::find(limits.begin(), limits.end(), limit) == limits.end())
      limits.push_back(std::move(limit));
  }
  return limits.size() <= 3 ? Join(limits, " and ") : "each engine's own limit";
}

}  // namespace sumito
