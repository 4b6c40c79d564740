#include "coordinator/stats/choosing/matching.h"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/max_cardinality_matching.hpp>

namespace sumito {
namespace {

// Runs the matching afresh for each leader.
std::optional<Pairings> PairExactly(std::vector<uint32_t> players, const MayMeet& may_meet) {
  Pairings pairings;
  while (!players.empty()) {
    const uint32_t leader = players.front();
    players.erase(players.begin());
    const std::vector<uint32_t> spare = SparePlayers(players, may_meet);
    const auto rival = std::ranges::find_if(spare, [&](uint32_t b) { return may_meet(leader, b); });
    if (rival == spare.end()) return std::nullopt;
    pairings.emplace_back(leader, *rival);
    std::erase(players, *rival);
  }
  return pairings;
}

}  // namespace

std::vector<uint32_t> SparePlayers(std::span<const uint32_t> players, const MayMeet& may_meet) {
  using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS>;
  Graph graph(players.size());
  for (size_t a = 0; a < players.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      if (may_meet(players[a], players[b])) boost::add_edge(a, b, graph);
    }
  }
  std::vector<size_t> mates(players.size());
  boost::greedy_matching<Graph, size_t*>::find_matching(graph, mates.data());
  boost::edmonds_augmenting_path_finder finder(graph, mates.data(),
                                               boost::get(boost::vertex_index, graph));
  while (finder.augment_matching()) {
  }
  finder.get_current_matching(mates.data());
  std::vector<uint32_t> spare;
  if (2 * boost::matching_size(graph, mates.data()) + 1 != players.size()) return spare;
  // The last search leaves the Gallai-Edmonds decomposition, whose even vertices are those that
  // some maximum matching omits.
  std::vector<int> states(players.size());
  finder.get_vertex_state_map(states.data());
  for (size_t a = 0; a < players.size(); ++a) {
    if (states[a] == boost::graph::detail::V_EVEN) spare.push_back(players[a]);
  }
  return spare;
}

// Greedy pairings are right for as long as they leave the rest pairable, which is nearly to the
// end. So ever more of them are taken back until it is.
std::optional<Pairings> PairInOrder(std::span<const uint32_t> players, const MayMeet& may_meet) {
  Pairings pairings;
  for (std::vector<uint32_t> left(players.begin(), players.end()); !left.empty();) {
    const auto rival = std::find_if(left.begin() + 1, left.end(),
                                    [&](uint32_t b) { return may_meet(left.front(), b); });
    if (rival == left.end()) break;
    pairings.emplace_back(left.front(), *rival);
    left.erase(rival);
    left.erase(left.begin());
  }
  for (size_t undo = 1;; undo *= 2) {
    std::vector<uint32_t> left(players.begin(), players.end());
    for (const auto& [a, b] : pairings) {
      std::erase(left, a);
      std::erase(left, b);
    }
    if (const std::optional<Pairings> rest = PairExactly(std::move(left), may_meet)) {
      pairings.insert(pairings.end(), rest->begin(), rest->end());
      return pairings;
    }
    if (pairings.empty()) return std::nullopt;
    pairings.resize(pairings.size() - std::min(undo, pairings.size()));
  }
}

}  // namespace sumito
