// Ctrl-C and SIGTERM, for commands that have something to do before they end.
#pragma once

namespace sumito {

// From now on the first signal only sets a flag. A second ends the process at once.
void CatchInterrupts();
bool WasInterrupted();

}  // namespace sumito
