#include "coordinator/control/upkeep/engine_moves.h"

#include "coordinator/catalog/engine_transfer.h"
#include "coordinator/control/upkeep/housekeeping.h"
#include "coordinator/scheduling/scheduler.h"
#include "core/text/strings.h"

namespace sumito {

absl::StatusOr<v1::NamedEngine> ImportEngine(ControlPlane& control, v1::NamedEngine named,
                                             const v1::Token& caller) {
  SandboxUnlessOwner(caller, *named.mutable_engine());
  SUMITO_ASSIGN_OR_RETURN(named, control.Reading<v1::NamedEngine>([&](Database& database) {
    return Within("the engine " + Quote(named.engine().name()),
                  AdmitForeignEngine(database, control.uploads(), named));
  }));
  return control.Changing<v1::NamedEngine>(
      [&](Scheduler& scheduler) -> absl::StatusOr<v1::NamedEngine> {
        Database& database = scheduler.database();
        SUMITO_RETURN_IF_ERROR(database.Write([&]() -> absl::Status {
          SUMITO_ASSIGN_OR_RETURN(named, RegisterForeignEngine(database, control.uploads(), named));
          return absl::OkStatus();
        }));
        return named;
      });
}

absl::StatusOr<v1::NamedEngine> RemoveEngine(ControlPlane& control, const v1::EngineName& request) {
  v1::NamedEngine removed;
  SUMITO_RETURN_IF_ERROR(WriteOnScheduler(control, [&](Database& database) -> absl::Status {
    SUMITO_ASSIGN_OR_RETURN(removed, UnregisterEngine(database, request.name()));
    return absl::OkStatus();
  }));
  SUMITO_RETURN_IF_ERROR(ShrinkStore(control));
  return removed;
}

}  // namespace sumito
