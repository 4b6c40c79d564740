#include "coordinator/stats/ratings.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/SparseCholesky>
#include <algorithm>
#include <future>
#include <numbers>
#include <numeric>

#include "coordinator/stats/cliques.h"
#include "coordinator/stats/elo.h"

namespace sumito {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using SparseMatrix = Eigen::SparseMatrix<double>;
using Meeting = ResultTable::Meeting;

double Logistic(double logit) { return 1 / (1 + std::exp(-logit)); }

// Among many versions each has met only a few others, and then a sparse factor is far quicker.
class CholeskySolver {
 public:
  void Factor(const SparseMatrix& matrix) {
    is_sparse_ = 8 * matrix.nonZeros() < matrix.rows() * matrix.cols();
    if (is_sparse_) {
      sparse_.compute(matrix);
    } else {
      dense_.compute(MatrixXd(matrix));
    }
  }

  MatrixXd Solve(const MatrixXd& columns) const {
    if (!is_sparse_) return dense_.solve(columns);
    if (columns.cols() < 2 * kStrip) return sparse_.solve(columns);
    MatrixXd solved(columns.rows(), columns.cols());
    const Index half = columns.cols() / 2;
    auto other = std::async([&] { SolveInStrips(columns, 0, half, solved); });
    SolveInStrips(columns, half, columns.cols(), solved);
    other.get();
    return solved;
  }

 private:
  static constexpr Index kStrip = 16;

  // Eigen takes the columns one at a time, and so reads the whole factor again for each.
  void SolveInStrips(const MatrixXd& columns, Index begin, Index end, MatrixXd& solved) const {
    const SparseMatrix& factor = sparse_.matrixL().nestedExpression();
    const auto& places = sparse_.permutationP().indices();
    const Index size = columns.rows();
    Eigen::Matrix<double, kStrip, Eigen::Dynamic> strip(kStrip, size);
    for (Index next = begin; next < end; next += kStrip) {
      const Index first = std::min(next, end - kStrip);
      for (Index i = 0; i < size; ++i) strip.col(places[i]) = columns.row(i).segment<kStrip>(first);
      // The diagonal is first in each of the factor's columns.
      for (Index j = 0; j < size; ++j) {
        SparseMatrix::InnerIterator entry(factor, j);
        const Eigen::Vector<double, kStrip> known = strip.col(j) /= entry.value();
        if (known.isZero(0)) continue;
        while (++entry) strip.col(entry.row()) -= entry.value() * known;
      }
      for (Index j = size - 1; j >= 0; --j) {
        SparseMatrix::InnerIterator entry(factor, j);
        const double diagonal = entry.value();
        Eigen::Vector<double, kStrip> rest = strip.col(j);
        while (++entry) rest -= entry.value() * strip.col(entry.row());
        strip.col(j) = rest / diagonal;
      }
      for (Index i = 0; i < size; ++i) solved.row(i).segment<kStrip>(first) = strip.col(places[i]);
    }
  }

  bool is_sparse_ = false;
  Eigen::SimplicialLLT<SparseMatrix> sparse_;
  Eigen::LLT<MatrixXd> dense_;
};

// Ratings in logits. The last is the first move's advantage.
class RatingFit {
 public:
  RatingFit(const ResultTable& table, bool advantage)
      : table_(table),
        players_(std::ssize(table.names())),
        advantage_(advantage && table.sides() == 2),
        cliques_(FindCliques(table)),
        logits_(VectorXd::Zero(players_ + 1)) {}

  // Fits every clique from its own games, each with mean 0.
  void FitCliques() {
    for (int step = 0; step < 100; ++step) {
      VectorXd gradient = VectorXd::Zero(players_ + 1);
      solver_.Factor(Information(
          [&](const Meeting& m, double chance) {
            const double surprise = m.points - m.games * chance;
            gradient[m.first] += surprise;
            gradient[m.second] -= surprise;
            gradient[players_] += advantage_ ? surprise : 0;
            return m.games * chance * (1 - chance);
          },
          /*pinned=*/true));
      gradient[players_] -= kAdvantagePrior * logits_[players_];
      const VectorXd move = Centred(solver_.Solve(gradient));
      const double largest = move.cwiseAbs().maxCoeff();
      logits_ += move / std::max(1.0, largest / 2);
      if (largest < 1e-7) break;
    }
  }

  // The inverse Hessian. Where pairs are known it is the sandwich, with their observed variance.
  void FindCovariance() {
    covariance_ = solver_.Solve(MatrixXd::Identity(players_ + 1, players_ + 1));
    if (std::ranges::any_of(table_.meetings(), [](const Meeting& m) { return m.units > 0; })) {
      const SparseMatrix excess = Information(
          [&](const Meeting& m, double chance) {
            if (m.units == 0) return 0.0;
            // One more unit, with the model's variance, keeps a few alike results from looking
            // certain.
            const double modelled = table_.sides() * chance * (1 - chance);
            return m.unit_squares - m.unit_sum * m.unit_sum / m.units + modelled -
                   m.units * modelled;
          },
          /*pinned=*/false, /*with_advantage=*/false);
      covariance_ += solver_.Solve(excess * covariance_);
    }
    covariance_ = Centred(Centred(std::move(covariance_)).transpose());
  }

  // Starting from the largest clique of each group, places each clique that met those already
  // placed.
  std::vector<Rating> PlaceCliques() {
    std::vector<Rating> ratings(players_);
    std::vector<bool> placed(cliques_.sizes.size());
    for (int group = 0; std::ranges::count(placed, false) > 0; ++group) {
      const auto size_left = [&](size_t c) { return placed[c] ? 0 : cliques_.sizes[c]; };
      size_t clique = 0;
      for (size_t c = 0; c < placed.size(); ++c)
        clique = size_left(c) > size_left(clique) ? c : clique;
      for (Rating::Bound bound = Rating::Bound::kNone;; bound = Place(clique, placed)) {
        placed[clique] = true;
        for (Index i = 0; i < players_; ++i) {
          if (cliques_.of_player[i] == clique)
            ratings[i] = {.name = table_.names()[i], .bound = bound, .group = group};
        }
        const auto link = std::ranges::find_if(table_.meetings(), [&](const Meeting& m) {
          return placed[cliques_.of_player[m.first]] != placed[cliques_.of_player[m.second]];
        });
        if (link == table_.meetings().end()) break;
        clique =
            cliques_
                .of_player[placed[cliques_.of_player[link->first]] ? link->second : link->first];
      }
    }
    return ratings;
  }

  double Elo(Index player) const { return logits_[player] * kEloPerLogit; }

  double Covariance(Index a, Index b) const {
    return covariance_(a, b) * kEloPerLogit * kEloPerLogit;
  }

  // The standard error of a rating, or of its lead over `other`.
  double Error(Index player, std::optional<Index> other = std::nullopt) const {
    double variance = covariance_(player, player);
    if (other) variance += covariance_(*other, *other) - 2 * covariance_(player, *other);
    return std::sqrt(std::max(0.0, variance)) * kEloPerLogit;
  }

 private:
  // Keeps the advantage finite when the games cannot tell it from the ratings.
  static constexpr double kAdvantagePrior = 0.01;

  double Lead(const Meeting& m) const {
    return logits_[m.first] - logits_[m.second] + logits_[players_] - std::log(table_.sides() - 1);
  }

  // Gives each clique a mean of 0 in every column.
  MatrixXd Centred(MatrixXd columns) const {
    std::vector<double> means(cliques_.sizes.size());
    for (auto column : columns.colwise()) {
      std::ranges::fill(means, 0);
      for (Index i = 0; i < players_; ++i) means[cliques_.of_player[i]] += column[i];
      for (size_t clique = 0; clique < means.size(); ++clique)
        means[clique] /= cliques_.sizes[clique];
      for (Index i = 0; i < players_; ++i) column[i] -= means[cliques_.of_player[i]];
    }
    return columns;
  }

  // The sum of weight·a·aᵀ over the meetings inside cliques, where a is how each rating enters one.
  // Only differences count, so it has an inverse only when one player of each clique is `pinned`.
  template <typename Weight>
  SparseMatrix Information(Weight weight_of, bool pinned, bool with_advantage = true) const {
    std::vector<Eigen::Triplet<double, Index>> terms;
    terms.reserve(2 * table_.meetings().size() + 3 * players_ + 1);
    const bool has_advantage = advantage_ && with_advantage;
    VectorXd diagonal = VectorXd::Zero(players_ + 1);
    VectorXd by_advantage = VectorXd::Zero(players_);
    for (const Meeting& m : table_.meetings()) {
      if (cliques_.of_player[m.first] != cliques_.of_player[m.second]) continue;
      const double weight = weight_of(m, Logistic(Lead(m)));
      terms.emplace_back(m.first, m.second, -weight);
      terms.emplace_back(m.second, m.first, -weight);
      diagonal[m.first] += weight;
      diagonal[m.second] += weight;
      if (!has_advantage) continue;
      diagonal[players_] += weight;
      by_advantage[m.first] += weight;
      by_advantage[m.second] -= weight;
    }
    terms.emplace_back(players_, players_, diagonal[players_] + (pinned ? kAdvantagePrior : 0));
    std::vector<bool> has_pin(cliques_.sizes.size(), !pinned);
    for (Index i = 0; i < players_; ++i) {
      terms.emplace_back(i, i, diagonal[i] + (has_pin[cliques_.of_player[i]] ? 0 : 1));
      has_pin[cliques_.of_player[i]] = true;
      if (!has_advantage) continue;
      terms.emplace_back(i, players_, by_advantage[i]);
      terms.emplace_back(players_, i, by_advantage[i]);
    }
    SparseMatrix sum(players_ + 1, players_ + 1);
    sum.setFromTriplets(terms.begin(), terms.end());
    return sum;
  }

  // Shifts a clique until it is expected to score what it did against the placed ones, give or take
  // half a point.
  Rating::Bound Place(size_t clique, const std::vector<bool>& placed) {
    std::vector<std::pair<double, double>> leads;  // The clique's lead, and the games at it.
    double games = 0;
    double points = 0;
    for (const Meeting& m : table_.meetings()) {
      const bool first =
          cliques_.of_player[m.first] == clique && placed[cliques_.of_player[m.second]];
      if (!first &&
          (cliques_.of_player[m.second] != clique || !placed[cliques_.of_player[m.first]]))
        continue;
      leads.emplace_back(first ? Lead(m) : -Lead(m), m.games);
      games += m.games;
      points += first ? m.points : m.games - m.points;
    }
    const double target = std::clamp(points, 0.5, games - 0.5);
    double shift = 0;
    double information = 0;
    for (int halving = 0; halving < 50; ++halving) {
      double expected = 0;
      information = 0;
      for (const auto& [lead, count] : leads) {
        expected += count * Logistic(lead + shift);
        information += count * Logistic(lead + shift) * Logistic(-lead - shift);
      }
      shift += std::ldexp(expected < target ? 1 : -1, 12 - halving);
    }
    VectorXd members = VectorXd::Zero(players_ + 1);
    for (Index i = 0; i < players_; ++i) members[i] = cliques_.of_player[i] == clique ? 1 : 0;
    logits_ += shift * members;
    for (Index i = 0; i < players_; ++i) {
      if (members[i] != 0) covariance_.col(i) += members / std::max(information, 0.1);
    }
    return 2 * points > games ? Rating::Bound::kAtLeast : Rating::Bound::kAtMost;
  }

  const ResultTable& table_;
  Index players_;
  bool advantage_;
  Cliques cliques_;
  VectorXd logits_;
  CholeskySolver solver_;
  MatrixXd covariance_;
};

uint64_t KeyOf(uint32_t first, uint32_t second) { return uint64_t{first} << 32 | second; }

}  // namespace

uint32_t ResultTable::Player(std::string_view name) {
  const auto [entry, added] =
      players_.try_emplace(absl::string_view(name.data(), name.size()), names_.size());
  if (added) names_.emplace_back(name);
  return entry->second;
}

ResultTable::Meeting& ResultTable::MeetingOf(uint32_t first, uint32_t second) {
  const auto [entry, added] = meeting_of_.try_emplace(KeyOf(first, second), meetings_.size());
  if (added) meetings_.push_back({first, second});
  return meetings_[entry->second];
}

void ResultTable::AddGame(uint32_t first, uint32_t second, double score) {
  Meeting& meeting = MeetingOf(first, second);
  meeting.games += 1;
  meeting.points += score;
}

void ResultTable::AddGames(std::span<const Game> games) {
  for (const Game& game : games) meeting_of_.prefetch(KeyOf(game.first, game.second));
  for (const Game& game : games) __builtin_prefetch(&MeetingOf(game.first, game.second).games);
  for (const Game& game : games) AddGame(game.first, game.second, game.score);
}

void ResultTable::NoteUnit(uint32_t first, uint32_t second, double score) {
  // Either player may have begun a pair, and all their pairs are one sample.
  const bool turn = sides_ == 2 && first > second;
  Meeting& meeting = turn ? MeetingOf(second, first) : MeetingOf(first, second);
  meeting.units += 1;
  meeting.unit_sum += turn ? 2 - score : score;
  meeting.unit_squares += turn ? (2 - score) * (2 - score) : score * score;
}

void ResultTable::AddMatch(uint32_t first, uint32_t second, double units, double sum,
                           double squares) {
  Meeting& meeting = MeetingOf(first, second);
  meeting.games += units * sides_;
  meeting.points += sum;
  meeting.units += units;
  meeting.unit_sum += sum;
  meeting.unit_squares += squares;
}

ResultTable ResultTable::Between(std::string_view a, std::string_view b) const {
  ResultTable both(sides_);
  for (const Meeting& m : meetings_) {
    const auto is_one = [&](uint32_t player) { return names_[player] == a || names_[player] == b; };
    if (!is_one(m.first) || !is_one(m.second)) continue;
    Meeting copy = m;
    copy.first = both.Player(names_[m.first]);
    copy.second = both.Player(names_[m.second]);
    both.MeetingOf(copy.first, copy.second) = copy;
  }
  return both;
}

double Ratings::Lead95(size_t a, size_t b) const {
  const auto at = [&](size_t i, size_t j) { return covariance.at(i * players.size() + j); };
  return kZ95 * std::sqrt(std::max(0.0, at(a, a) + at(b, b) - 2 * at(a, b)));
}

absl::StatusOr<Ratings> FitRatings(const ResultTable& table, const RatingOptions& options) {
  const Index count = std::ssize(table.names());
  if (table.names().size() > kMaxRatedPlayers)
    return BadInput("there are {} players, and the limit is {}", count, kMaxRatedPlayers);
  RatingFit fit(table, options.first_move_advantage);
  fit.FitCliques();
  fit.FindCovariance();
  std::vector<Rating> players = fit.PlaceCliques();
  for (const Meeting& m : table.meetings()) {
    players[m.first].games += m.games;
    players[m.second].games += m.games;
    players[m.first].points += m.points;
    players[m.second].points += m.games - m.points;
  }
  const Index anchor = std::ranges::find(table.names(), options.anchor) - table.names().begin();
  for (Index i = 0; i < count; ++i) {
    const bool anchored = anchor < count && players[anchor].group == players[i].group;
    players[i].elo = fit.Elo(i) + (anchored ? options.anchor_elo - fit.Elo(anchor) : 0);
    players[i].elo95 = kZ95 * (anchored ? fit.Error(i, anchor) : fit.Error(i));
  }
  std::vector<Index> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](Index i) { return std::pair(players[i].group, -players[i].elo); });
  Ratings ratings;
  for (size_t rank = 0; rank < order.size(); ++rank) {
    Rating& player = ratings.players.emplace_back(players[order[rank]]);
    ratings.groups = player.group + 1;
    if (rank + 1 == order.size() || players[order[rank + 1]].group != player.group) continue;
    player.los = NormalCdf((player.elo - players[order[rank + 1]].elo) /
                           std::max(1e-9, fit.Error(order[rank], order[rank + 1])));
  }
  for (size_t rank = 0; options.keep_covariance && rank < order.size(); ++rank) {
    for (const Index other : order)
      ratings.covariance.push_back(fit.Covariance(other, order[rank]));
  }
  if (options.first_move_advantage && table.sides() == 2) {
    ratings.advantage = fit.Elo(count);
    ratings.advantage95 = kZ95 * fit.Error(count);
  }
  return ratings;
}

}  // namespace sumito
