// Keeps the search out of the libFuzzer program, whose UAI server has an engine without one.
#include <cstdlib>

#include "eval/engines/searchers.h"

namespace sumito {

std::unique_ptr<Searcher> MakeSearcher(const SharedWeights& /*weights*/, SimdLevel /*level*/) {
  std::abort();
}

}  // namespace sumito
