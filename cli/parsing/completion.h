// Shell completion, made from the declared commands.
#pragma once

#include <string>

#include "cli/parsing/command.h"

namespace sumito {

std::string BashCompletion(const CLI::App& root);

}  // namespace sumito
