#include <gtest/gtest.h>

#include "worker/build/engine_bench.h"

namespace sumito {
namespace {

TEST(BenchOutput, ReadsTheFormsThatEnginesPrint) {
  for (const char* output : {
           "1234 nodes 56 nps\n",
           "info depth 3 nodes 7 nps 8\r\nNodes searched  : 1234\r\nNodes/second    : 56\r\n",
           "Bench: 1,234 nodes, 56 nps",
           "time 22 nodes 1234 nps 56",
           "OVERALL: 22 ms 1234 nodes 56 nps\nuaiok\n",
       }) {
    const EngineBench bench = ParseBench(output);
    EXPECT_EQ(bench.nodes, 1234U) << output;
    EXPECT_EQ(bench.nodes_per_second, 56U) << output;
  }
  EXPECT_EQ(ParseBench("id name Nodes\nuaiok\n\n").nodes, 0U);
}

}  // namespace
}  // namespace sumito
