// Limits on the files that travel between clients, coordinators and workers.
#pragma once

#include <cstddef>

#include "core/status/status.h"
#include "core/text/strings.h"
#include "eval/storage/digest.h"
#include "sumito/v1/play.pb.h"

namespace sumito {

inline constexpr size_t kMaxFileBytes = 256 << 20;
inline constexpr size_t kFileChunkBytes = 1 << 20;
inline constexpr int kMaxMessageBytes = 32 << 20;
inline constexpr int kMaxEngineFiles = 256;

// Both the coordinator and the worker refuse a path that could leave the engine's folder.
inline bool IsInnerPath(std::string_view path) {
  bool inside = path.size() < 1024 && path.find('\0') == std::string_view::npos;
  for (const std::string_view part : Split(path, '/'))
    inside = inside && !part.empty() && part != "." && part != "..";
  return inside;
}

inline absl::Status CheckEngineFiles(const v1::ExternalEngine& engine) {
  if (engine.files().empty() || engine.files_size() > kMaxEngineFiles) {
    return BadInput("an engine has from 1 to {} files, not {}", kMaxEngineFiles,
                    engine.files_size());
  }
  for (const v1::EngineFile& file : engine.files()) {
    if (!IsInnerPath(file.path()))
      return BadInput("the engine file {} must be a path inside the engine's folder",
                      Quote(file.path()));
    if (!IsSha256Hex(file.sha256()))
      return BadInput("the engine file {} has no valid SHA-256", Quote(file.path()));
  }
  return absl::OkStatus();
}

}  // namespace sumito
