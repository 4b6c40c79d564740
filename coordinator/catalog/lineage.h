// Which family an engine belongs to, and which version came before it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coordinator/store/database.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

// These two add the aliases, the parent's identity, and the family where none was given: that of
// the engine's first registered ancestor. `name` may be an alias.
std::optional<v1::NamedEngine> FindEngineWithLineage(Database& database, const std::string& name);
std::vector<v1::NamedEngine> AllEnginesWithLineage(Database& database);

// Gives each of a job's engines, resolved from these requests, the parent that is nearest to it:
// one in the same job, or else a registered one.
void LinkParents(Database& database,
                 const google::protobuf::RepeatedPtrField<v1::EngineRequest>& requests,
                 google::protobuf::RepeatedPtrField<v1::Engine>& engines);

}  // namespace sumito
