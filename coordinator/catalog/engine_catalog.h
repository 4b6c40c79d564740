// From the engines that users name to immutable versions.
#pragma once

#include <string>

#include "coordinator/catalog/uploads.h"
#include "core/rules/rules.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

class EngineCatalog {
 public:
  EngineCatalog(Database& database, Uploads& uploads) : database_(database), uploads_(uploads) {}

  // Stores nothing: any file that the engine needs is left in the uploads.
  absl::StatusOr<v1::Engine> Resolve(const v1::EngineRequest& request, const Rules& rules);
  // Without a game, takes that of the registered engine or the weights, or else Ataxx.
  absl::StatusOr<v1::NamedEngine> Resolve(const v1::AddEngineRequest& request);

  // Registers what the request was resolved to, in the caller's transaction. Adding the same engine
  // under the same name again is no error.
  absl::StatusOr<v1::NamedEngine> Add(const v1::AddEngineRequest& request, v1::NamedEngine named);
  // In the caller's transaction too.
  absl::Status SetAlias(const v1::AliasRequest& request);

 private:
  absl::Status SetParent(const std::string& name, v1::Engine& engine);
  // The one that was given, or else the engine that it was made from.
  absl::StatusOr<std::string> ParentToRegister(const v1::EngineRequest& request,
                                               const v1::Engine& engine);
  absl::StatusOr<v1::Engine> ResolveName(const std::string& name, const Rules& rules);
  absl::StatusOr<v1::Engine> ResolveBase(const v1::EngineRequest& request, const Rules& rules);
  absl::Status Override(const v1::Setting& setting, const Rules& rules, v1::Engine& engine);

  Database& database_;
  Uploads& uploads_;
};

// Empty if nobody said.
inline const std::string& GameOf(const v1::NamedEngine& named) {
  return named.engine().has_built_in() ? named.engine().built_in().game() : named.game();
}

bool IsBuiltInName(std::string_view name);
// The same, or the name of an earlier release's `default`, which a user may also have registered.
bool MayBeBuiltIn(std::string_view name);

// Names of engines, trees, tokens and workers are any text on one line, up to 200 bytes.
absl::Status CheckName(std::string_view what, std::string_view name);

}  // namespace sumito
