// What gRPC has to say.
#pragma once

namespace sumito {

// Sends it to the default logger. gRPC calls routine events errors, so all but its last words
// before it aborts are at the debug level.
void TakeOverRpcLog();

}  // namespace sumito
