// The calls of store_service.proto, through a session.
#pragma once

#include <cstdint>
#include <string>

#include "cli/client/session.h"
#include "sumito/v1/store_service.pb.h"

namespace sumito {

absl::StatusOr<v1::JobSizes> MeasureJobs(Session& session, const v1::JobIds& request);
absl::StatusOr<v1::PruneReport> Prune(Session& session, const v1::PruneRequest& request);
absl::StatusOr<v1::NamedEngine> ImportEngine(Session& session, const v1::NamedEngine& request);
absl::StatusOr<v1::NamedEngine> RemoveEngine(Session& session, const std::string& name);

// `format` is csv, jsonl or empty, and then the path's ending says.
absl::Status WriteTable(Session& session, uint64_t job, const std::string& table,
                        const std::string& path, const std::string& format);

}  // namespace sumito
