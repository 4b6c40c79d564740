// The calls of the Store service whose answers come in pieces.
#pragma once

#include "coordinator/control/control_plane.h"
#include "coordinator/control/pieces.h"
#include "sumito/v1/store_service.pb.h"

namespace sumito {

absl::StatusOr<Pieces<v1::TablePiece>> ExportTable(ControlPlane& control,
                                                   const v1::TableRequest& request);
absl::StatusOr<Pieces<v1::FileChunk>> ExportSamples(ControlPlane& control,
                                                    const v1::JobRequest& request);
// `request` must outlive the pieces.
absl::StatusOr<Pieces<v1::FileChunk>> ConvertGames(const v1::GamesToConvert& request);

}  // namespace sumito
