#include "coordinator/stats/cliques.h"

#include <algorithm>

namespace sumito {
namespace {

using Graph = std::vector<std::vector<uint32_t>>;

// Appends each newly reached player after all those that it leads to.
void Explore(const Graph& graph, uint32_t player, std::vector<bool>& seen,
             std::vector<uint32_t>& finished) {
  if (seen[player]) return;
  seen[player] = true;
  for (const uint32_t next : graph[player]) Explore(graph, next, seen, finished);
  finished.push_back(player);
}

}  // namespace

// Kosaraju's algorithm.
Cliques FindCliques(const ResultTable& table) {
  const size_t count = table.names().size();
  Graph forward(count);
  Graph backward(count);
  const auto link = [&](uint32_t from, uint32_t to) {
    forward[from].push_back(to);
    backward[to].push_back(from);
  };
  for (const ResultTable::Meeting& meeting : table.meetings()) {
    if (meeting.points > 1e-9) link(meeting.first, meeting.second);
    if (meeting.points < meeting.games - 1e-9) link(meeting.second, meeting.first);
  }
  std::vector<bool> seen(count);
  std::vector<uint32_t> order;
  for (uint32_t player = 0; player < count; ++player) Explore(forward, player, seen, order);
  std::ranges::reverse(order);
  seen.assign(count, false);
  Cliques cliques = {std::vector<uint32_t>(count), {}};
  for (const uint32_t player : order) {
    std::vector<uint32_t> members;
    Explore(backward, player, seen, members);
    for (const uint32_t member : members)
      cliques.of_player[member] = static_cast<uint32_t>(cliques.sizes.size());
    if (!members.empty()) cliques.sizes.push_back(static_cast<uint32_t>(members.size()));
  }
  return cliques;
}

}  // namespace sumito
