// The `book` commands that add games to a tree, and say what it holds.
#pragma once

#include "cli/parsing/shared_options.h"

namespace sumito {

void AddBookImport(const Command& book, GlobalOptions& global);
void AddBookList(const Command& book, GlobalOptions& global);
void AddBookShow(const Command& book, GlobalOptions& global);
void AddBookReview(const Command& book, GlobalOptions& global);

}  // namespace sumito
