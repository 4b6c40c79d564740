// A tree for people to read. Twin moves are listed once.
#pragma once

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "coordinator/catalog/trees/tree_walk.h"

namespace sumito {

// One game: the best line, with the others as variations and the values as comments.
std::string TreeAsVariations(const StoredTree& tree, const WalkOptions& options);

// A row for each move, with the positions before and after it.
void WriteTreeAsCsv(const StoredTree& tree, const WalkOptions& options,
                    absl::FunctionRef<void(std::string_view)> write);

// An explorer that needs no other file.
std::string TreeAsPage(const StoredTree& tree, WalkOptions options);

// One of the files in the folder `page`.
std::string_view ExplorerAsset(std::string_view name);

}  // namespace sumito
