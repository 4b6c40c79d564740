#include "eval/fit/linear/newton.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <chrono>
#include <utility>

#include "core/text/strings.h"
#include "eval/fit/checkpoint.h"
#include "eval/fit/kernels.h"
#include "eval/storage/packing.h"

namespace sumito {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Relative to the Hessian's diagonal. Its sums in floats cannot resolve anything flatter.
constexpr double kDamping = 1e-7;
// A variance inflation factor past which a term is called inseparable from the others.
constexpr double kMaxInflation = 2e4;
constexpr Index kMaxClusterNumbers = Index{1} << 28;
constexpr size_t kMaxRuns = 64;
constexpr uint32_t kMaxNewtonSteps = 200;

enum class Wanted : uint8_t { kLoss, kGradient, kHessian };

struct Sums {
  double rows = 0;
  double loss = 0;
  VectorXd gradient;
  MatrixXd hessian;  // The lower triangle.

  Sums(Index terms, Wanted wanted)
      : gradient(VectorXd::Zero(wanted >= Wanted::kGradient ? terms : 0)),
        hessian(MatrixXd::Zero(wanted == Wanted::kHessian ? terms : 0, gradient.size())) {}
};

std::span<const TermValue> SparseRow(const RowBlock& block, size_t row) {
  return block.sparse.first(block.ends[row]).subspan(row == 0 ? 0 : block.ends[row - 1]);
}

void AddOuterProduct(std::span<const TermValue> values, double weight, MatrixXd& lower) {
  for (size_t i = 0; i < values.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) {
      const auto [column, row] = std::minmax(values[i].term, values[j].term);
      lower(row, column) += weight * values[i].value * values[j].value;
    }
  }
}

// Adds a block to `sums`, and writes each row's prediction less its target.
void AddBlock(const FitKernels& kernels, const RowBlock& block, const VectorXd& weights, Sums& sums,
              std::vector<float>& residuals) {
  residuals.resize(block.count);
  sums.rows += static_cast<double>(block.count);
  if (block.ends.empty()) {
    sums.loss += kernels.linear_pass(
        {block.count, block.terms, block.dense.data(), block.targets.data()}, weights.data(),
        residuals.data(), sums.gradient.size() > 0 ? sums.gradient.data() : nullptr,
        sums.hessian.size() > 0 ? sums.hessian.data() : nullptr, weights.size());
    return;
  }
  for (size_t row = 0; row < block.count; ++row) {
    const std::span<const TermValue> values = SparseRow(block, row);
    double logit = 0;
    for (const TermValue& entry : values) logit += weights[entry.term] * entry.value;
    const double chance = 1 / (1 + std::exp(-logit));
    const double residual = chance - block.targets[row];
    residuals[row] = static_cast<float>(residual);
    sums.loss += CrossEntropy(logit, block.targets[row]);
    if (sums.gradient.size() == 0) continue;
    for (const TermValue& entry : values) sums.gradient[entry.term] += residual * entry.value;
    if (sums.hessian.size() > 0) AddOuterProduct(values, chance * (1 - chance), sums.hessian);
  }
}

// How many of `blocks` blocks make one run of SumRows(): enough to be worth a thread and a Hessian.
size_t BlocksPerRun(size_t blocks, size_t terms) {
  return std::max({size_t{16}, terms * terms / 16384, (blocks + kMaxRuns - 1) / kMaxRuns});
}

size_t ThreadsFor(size_t blocks, size_t terms, size_t threads) {
  return std::max<size_t>(1, std::min(threads, blocks / BlocksPerRun(blocks, terms)));
}

// Sums over every `stride`th block. The blocks are summed in runs and the runs in order, so
// rounding does not depend on the number of threads.
Sums SumRows(const FitContext& context, const RowSet& rows, const VectorXd& weights, Wanted wanted,
             size_t stride = 1) {
  const size_t blocks = (rows.blocks() + stride - 1) / stride;
  const size_t run = BlocksPerRun(blocks, weights.size());
  const size_t threads = ThreadsFor(blocks, weights.size(), context.settings.threads());
  Sums total(weights.size(), wanted);
  for (size_t first = 0; first < blocks; first += threads * run) {
    std::vector<Sums> parts;
    for (size_t i = 0; i < threads && first + i * run < blocks; ++i)
      parts.emplace_back(weights.size(), wanted);
    InParallel(parts.size(), [&](size_t thread) {
      std::vector<std::byte> buffer;
      std::vector<float> residuals;
      const size_t begin = first + thread * run;
      for (size_t block = begin; block < std::min(blocks, begin + run); ++block) {
        AddBlock(FitKernelsFor(context.level), rows.Read(block * stride, buffer), weights,
                 parts[thread], residuals);
      }
    });
    for (const Sums& part : parts) {
      total.rows += part.rows;
      total.loss += part.loss;
      total.gradient += part.gradient;
      total.hessian += part.hessian;
    }
  }
  return total;
}

// The targets and each term's sum of squares tell data apart, at little cost.
void HashRows(const RowSet& rows, Sha256& hash) {
  hash.Add(AsBytes(rows.squares()));
  std::vector<std::byte> buffer;
  for (size_t i = 0; i < rows.blocks(); ++i) hash.Add(AsBytes(rows.Read(i, buffer).targets));
}

// Solves with a Hessian scaled to a unit diagonal, since terms come in any units.
class Curvature {
 public:
  explicit Curvature(const MatrixXd& lower) : scale_((lower.diagonal().array() + 1e-300).rsqrt()) {
    MatrixXd scaled = scale_.asDiagonal() * lower * scale_.asDiagonal();
    scaled.diagonal().setConstant(1 + kDamping);
    factors_.compute(scaled);
  }

  MatrixXd Solve(const MatrixXd& right) const {
    return scale_.asDiagonal() * factors_.solve(scale_.asDiagonal() * right);
  }

 private:
  VectorXd scale_;
  Eigen::LDLT<MatrixXd> factors_;
};

class NewtonFit {
 public:
  NewtonFit(const FitContext& context, const RowSet& rows, Index terms)
      : context_(context),
        rows_(rows),
        weights_(VectorXd::Zero(terms)),
        penalty_(VectorXd::Zero(terms)),
        sums_(terms, Wanted::kHessian) {
    for (size_t i = 0; i < rows.squares().size(); ++i) {
      penalty_[static_cast<Index>(i)] =
          context.settings.regularization() * rows.squares()[i] / static_cast<double>(rows.size());
    }
  }

  // Returns the seconds that it took, with those before the context's checkpoint.
  absl::StatusOr<double> Minimize(v1::FitReport& report) {
    // Most of the way is found on a sample, which leaves two or three passes over everything.
    const size_t sample = rows_.size() / (4000 * weights_.size());
    size_t stride = sample >= 4 ? sample : 1;
    const Checkpoints checkpoints(
        context_,
        {std::as_writable_bytes(std::span(weights_.data(), weights_.size())), StateOf(stride)},
        [&](Sha256& hash) { HashRows(rows_, hash); });
    FitProgress done = checkpoints.Restore(report);
    const auto seconds = [before = done.seconds, start = std::chrono::steady_clock::now()] {
      return before +
             std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    sums_ = SumRows(context_, rows_, weights_, Wanted::kHessian, stride);
    while (done.steps < kMaxNewtonSteps && std::isfinite(sums_.loss)) {
      if (stride == 1) report.add_curve(loss());
      if (Step(stride)) {
        context_.progress(1 - 1.0 / (2 + done.steps++));
        SUMITO_RETURN_IF_ERROR(checkpoints.Save({done.steps, seconds()}, report));
      } else if (std::exchange(stride, 1) > 1) {
        done.steps = 0;
        sums_ = SumRows(context_, rows_, weights_, Wanted::kHessian);
      } else {
        return seconds();
      }
    }
    return Failure(
        "the fit diverged: the weights keep growing; raise --regularization, or look for huge "
        "values in the data");
  }

  void ReportTerms(std::span<const std::string> names, v1::FitReport& report) const {
    const Index terms = weights_.size();
    const MatrixXd inverse = Curvature(PenalizedHessian()).Solve(MatrixXd::Identity(terms, terms));
    const MatrixXd spread = GradientSpread(report).selfadjointView<Eigen::Lower>();
    const VectorXd variance = (inverse * spread).cwiseProduct(inverse).rowwise().sum();
    const VectorXd unpenalized_variance =
        Curvature(sums_.hessian).Solve(MatrixXd::Identity(terms, terms)).diagonal();
    std::vector<std::string> unused;
    std::vector<std::string> inseparable;
    for (Index i = 0; i < terms; ++i) {
      const bool used = sums_.hessian(i, i) > 0;
      const bool separate = std::abs(unpenalized_variance[i]) * sums_.hessian(i, i) < kMaxInflation;
      if (!used || !separate) (used ? inseparable : unused).push_back(names[i]);
      v1::Term& term = *report.add_terms();
      term.set_name(names[i]);
      term.set_value(weights_[i] * context_.settings.scale());
      // Where only the penalty holds a weight in place, the sandwich would call it well known.
      const double penalty_variance = used && !separate ? inverse(i, i) : 0;
      term.set_error(std::sqrt(std::max(used ? variance[i] : 0, penalty_variance)) *
                     context_.settings.scale());
    }
    if (!unused.empty())
      report.add_warnings("these terms are always zero, so their weights are 0: " +
                          Join(unused, ", "));
    if (!inseparable.empty())
      report.add_warnings("the data cannot separate these terms from each other: " +
                          Join(inseparable, ", "));
  }

  const VectorXd& weights() const { return weights_; }
  double loss() const { return sums_.loss / sums_.rows; }

 private:
  // One step on every `stride`th block. Returns false, and takes none, if the loss is near its
  // least.
  bool Step(size_t stride) {
    const VectorXd gradient = sums_.gradient + penalty_.cwiseProduct(weights_);
    VectorXd move = -Curvature(PenalizedHessian()).Solve(gradient);
    const double gain = -gradient.dot(move) / 2 / sums_.rows;
    if (gain < (stride > 1 ? 1e-6 : 1e-9)) return false;
    // A full step can overshoot far from the optimum. Near it, rounding hides the gain.
    const double before = Objective(sums_, weights_) + 1e-7;
    for (int halvings = 0;; ++halvings, move /= 2) {
      sums_ = SumRows(context_, rows_, weights_ + move, Wanted::kHessian, stride);
      if (Objective(sums_, weights_ + move) <= before || halvings == 30) break;
    }
    weights_ += move;
    return true;
  }

  double Objective(const Sums& sums, const VectorXd& weights) const {
    return (sums.loss + penalty_.dot(weights.cwiseAbs2()) / 2) / sums.rows;
  }

  MatrixXd PenalizedHessian() const { return sums_.hessian + MatrixXd(penalty_.asDiagonal()); }

  // The sum over games of the outer product of each one's gradient, as a lower triangle.
  MatrixXd GradientSpread(v1::FitReport& report) const {
    const Index terms = weights_.size();
    const bool clustered = rows_.games() > 0 && terms * rows_.games() <= kMaxClusterNumbers;
    if (!clustered) {
      report.add_warnings(
          std::string(rows_.games() > 0 ? "there are too many games and terms to group rows by game"
                                        : "the rows do not say which game they are from") +
          ", so the errors treat them as independent and may be too small");
    }
    Eigen::MatrixXf by_game = Eigen::MatrixXf::Zero(terms, clustered ? rows_.games() : 0);
    MatrixXd spread = MatrixXd::Zero(terms, terms);
    std::vector<std::byte> buffer;
    std::vector<float> residuals;
    Sums ignored(terms, Wanted::kLoss);
    for (size_t index = 0; index < rows_.blocks(); ++index) {
      const RowBlock block = rows_.Read(index, buffer);
      AddBlock(FitKernelsFor(context_.level), block, weights_, ignored, residuals);
      for (size_t row = 0; row < block.count; ++row) {
        AddRowGradient(block, row, residuals[row], clustered ? block.games[row] : 0, by_game,
                       spread);
      }
    }
    for (Index first = 0; first < by_game.cols(); first += 4096) {
      const MatrixXd games =
          by_game.middleCols(first, std::min<Index>(4096, by_game.cols() - first)).cast<double>();
      spread.noalias() += games * games.transpose();
    }
    return spread;
  }

  static void AddRowGradient(const RowBlock& block, size_t row, float residual, uint32_t game,
                             Eigen::MatrixXf& by_game, MatrixXd& spread) {
    if (!block.ends.empty()) {
      if (game == 0)
        return AddOuterProduct(SparseRow(block, row), static_cast<double>(residual) * residual,
                               spread);
      for (const TermValue& entry : SparseRow(block, row))
        by_game(entry.term, game - 1) += residual * entry.value;
      return;
    }
    const auto width = static_cast<Index>(block.terms);
    const Eigen::Map<const Eigen::VectorXf> values(&block.dense[row * block.terms], width);
    if (game > 0) {
      by_game.col(game - 1).head(width) += residual * values;
    } else {
      const VectorXd gradient = (residual * values).cast<double>();
      spread.topLeftCorner(width, width).selfadjointView<Eigen::Lower>().rankUpdate(gradient);
    }
  }

  const FitContext& context_;
  const RowSet& rows_;
  VectorXd weights_;  // Logits.
  VectorXd penalty_;
  Sums sums_;  // At `weights_`.
};

}  // namespace

uint64_t NewtonMemory(uint64_t terms, uint64_t games, uint64_t rows, size_t threads) {
  const uint64_t matrix = terms * terms * sizeof(double);
  // A thread has a Hessian, another in floats, and a block of rows in up to three forms.
  const uint64_t summing = ThreadsFor(rows / 1024 + 1, terms, threads) *
                           (3 * matrix / 2 + 3 * 1024 * terms * sizeof(double));
  // The standard errors take each game's gradient, and widen 4,096 of them at a time.
  const uint64_t clusters = terms * games <= kMaxClusterNumbers ? games : 0;
  const uint64_t errors =
      6 * matrix +
      terms * (clusters * sizeof(float) + 2 * std::min<uint64_t>(clusters, 4096) * sizeof(double));
  return 2 * matrix + summing + errors;
}

double LinearLoss(const FitContext& context, const RowSet& rows, std::span<const double> logits,
                  std::span<double> gradient) {
  const Sums sums =
      SumRows(context, rows, Eigen::Map<const VectorXd>(logits.data(), std::ssize(logits)),
              gradient.empty() ? Wanted::kLoss : Wanted::kGradient);
  Eigen::Map<VectorXd>(gradient.data(), std::ssize(gradient)) = sums.gradient / sums.rows;
  return sums.loss / sums.rows;
}

absl::StatusOr<Fitted> FitLinear(const FitContext& context, std::span<const std::string> names,
                                 const RowSet& training, const RowSet& validation) {
  Fitted fitted;
  NewtonFit fit(context, training, std::ssize(names));
  SUMITO_ASSIGN_OR_RETURN(const double seconds, fit.Minimize(fitted.report));
  fitted.report.set_positions_per_second(static_cast<double>(training.size()) / seconds);
  fitted.report.set_loss(fit.loss());
  if (validation.size() > 0) {
    fitted.report.set_validation_loss(
        LinearLoss(context, validation, {fit.weights().data(), names.size()}, {}));
  }
  fit.ReportTerms(names, fitted.report);
  *fitted.weights.mutable_terms() = fitted.report.terms();
  return fitted;
}

}  // namespace sumito
