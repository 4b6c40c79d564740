#include "eval/fit/linear/newton.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <chrono>

#include "core/text/strings.h"
#include "eval/fit/kernels.h"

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

// Sums over every `stride`th block.
Sums SumRows(const FitContext& context, const RowSet& rows, const VectorXd& weights, Wanted wanted,
             size_t stride = 1) {
  const size_t threads =
      std::clamp<size_t>(rows.blocks() / stride / 4, 1, std::max(1U, context.settings.threads()));
  std::vector<Sums> parts(threads, Sums(weights.size(), wanted));
  InParallel(threads, [&](size_t thread) {
    std::vector<std::byte> buffer;
    std::vector<float> residuals;
    for (size_t block = thread * stride; block < rows.blocks(); block += threads * stride) {
      AddBlock(FitKernelsFor(context.level), rows.Read(block, buffer), weights, parts[thread],
               residuals);
    }
  });
  Sums& total = parts[0];
  for (const Sums& part : std::span(parts).subspan(1)) {
    total.rows += part.rows;
    total.loss += part.loss;
    total.gradient += part.gradient;
    total.hessian += part.hessian;
  }
  return total;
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

  // Steps until the mean loss on every `stride`th block is within `tolerance` of its least.
  absl::Status Minimize(size_t stride, double tolerance, v1::FitReport& report) {
    sums_ = SumRows(context_, rows_, weights_, Wanted::kHessian, stride);
    for (int step = 0; step < 200 && std::isfinite(sums_.loss); ++step) {
      if (stride == 1) report.add_curve(loss());
      const VectorXd gradient = sums_.gradient + penalty_.cwiseProduct(weights_);
      VectorXd move = -Curvature(PenalizedHessian()).Solve(gradient);
      const double gain = -gradient.dot(move) / 2 / sums_.rows;
      if (gain < tolerance) return absl::OkStatus();
      // A full step can overshoot far from the optimum. Near it, rounding hides the gain.
      const double before = Objective(sums_, weights_) + 1e-7;
      for (int halvings = 0; halvings < 30; ++halvings, move /= 2) {
        sums_ = SumRows(context_, rows_, weights_ + move, Wanted::kHessian, stride);
        if (Objective(sums_, weights_ + move) <= before) break;
      }
      weights_ += move;
      context_.progress(1 - 1.0 / (2 + step));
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
    const VectorXd loose =
        Curvature(sums_.hessian).Solve(MatrixXd::Identity(terms, terms)).diagonal();
    std::vector<std::string> unused;
    std::vector<std::string> tangled;
    for (Index i = 0; i < terms; ++i) {
      const bool used = sums_.hessian(i, i) > 0;
      const bool separate = std::abs(loose[i]) * sums_.hessian(i, i) < kMaxInflation;
      if (!used || !separate) (used ? tangled : unused).push_back(names[i]);
      v1::Term& term = *report.add_terms();
      term.set_name(names[i]);
      term.set_value(weights_[i] * context_.settings.scale());
      // Where only the penalty holds a weight in place, the sandwich would call it well known.
      const double held = used && !separate ? inverse(i, i) : 0;
      term.set_error(std::sqrt(std::max(used ? variance[i] : 0, held)) * context_.settings.scale());
    }
    if (!unused.empty())
      report.add_warnings("these terms are always zero, so their weights are 0: " +
                          Join(unused, ", "));
    if (!tangled.empty())
      report.add_warnings("the data cannot separate these terms from each other: " +
                          Join(tangled, ", "));
  }

  const VectorXd& weights() const { return weights_; }
  double loss() const { return sums_.loss / sums_.rows; }

 private:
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
  const auto start = std::chrono::steady_clock::now();
  Fitted fitted;
  NewtonFit fit(context, training, std::ssize(names));
  // Most of the way is found on a sample, which leaves two or three passes over everything.
  const size_t stride = training.size() / (4000 * names.size());
  if (stride >= 4) SUMITO_RETURN_IF_ERROR(fit.Minimize(stride, 1e-6, fitted.report));
  SUMITO_RETURN_IF_ERROR(fit.Minimize(1, 1e-9, fitted.report));
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
  fitted.report.set_positions_per_second(static_cast<double>(training.size()) / spent.count());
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
