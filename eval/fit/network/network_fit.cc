#include "eval/fit/network/network_fit.h"

#include <algorithm>
#include <barrier>
#include <numbers>
#include <optional>

#include "eval/fit/network/network_model.h"

namespace sumito {
namespace {

// Applies a symmetry a byte at a time.
class SymmetryTable {
 public:
  explicit SymmetryTable(const Symmetry& symmetry) {
    for (size_t i = 0; i < images_.size(); ++i)
      images_[i] = Transform(symmetry, (i & 255) << (8 * (i >> 8)));
  }

  Bitboard operator()(Bitboard cells) const {
    Bitboard image = 0;
    for (size_t byte = 0; byte < 8; ++byte)
      image |= images_[byte << 8 | (cells >> (8 * byte) & 255)];
    return image;
  }

 private:
  std::array<Bitboard, size_t{8} * 256> images_{};
};

class NetworkTrainer {
 public:
  NetworkTrainer(const FitContext& context, NetworkModel& model, uint64_t positions)
      : context_(context),
        kernels_(FitKernelsFor(context.level)),
        model_(model),
        batch_size_(std::clamp<size_t>(positions / 200, 256, 8192)),
        total_(static_cast<double>(positions) * context.settings.epochs()),
        mean_(model.shape().size()),
        square_(model.shape().size()),
        learnt_(model.shape().rows) {
    for (const Symmetry& symmetry : context.rules->grid().symmetries())
      symmetries_.emplace_back(symmetry);
    for (size_t i = 0; i < std::min<size_t>(context.settings.threads(), batch_size_ / 256); ++i) {
      threads_.push_back({AlignedVector<float>(model.shape().size()),
                          std::vector<uint8_t>(model.shape().rows), Random(Mix(context.seed, i))});
    }
  }

  void Learn(std::span<const Sample> samples) {
    std::barrier barrier(std::ssize(threads_));
    InParallel(threads_.size(), [&](size_t thread) {
      for (size_t first = 0; first < samples.size(); first += batch_size_) {
        const std::span<const Sample> batch =
            samples.subspan(first, std::min(batch_size_, samples.size() - first));
        const size_t begin = batch.size() * thread / threads_.size();
        AddGradients(batch.subspan(begin, batch.size() * (thread + 1) / threads_.size() - begin),
                     threads_[thread]);
        barrier.arrive_and_wait();
        Step(thread, seen_ + static_cast<double>(first));
        barrier.arrive_and_wait();
      }
    });
    seen_ += static_cast<double>(samples.size());
    context_.progress(seen_ / total_);
  }

  // By row: whether any position has used it.
  std::span<const uint8_t> learnt() const { return learnt_; }

 private:
  struct alignas(64) ThreadState {
    AlignedVector<float> gradient;
    std::vector<uint8_t> used;  // By row.
    Random random;
  };

  void AddGradients(std::span<const Sample> samples, ThreadState& state) const {
    const auto score_weight = static_cast<float>(context_.settings.score_weight());
    std::ranges::fill(state.used, 0);
    NetworkModel::Rows rows{};
    for (const Sample& sample : samples) {
      const SymmetryTable& turn = symmetries_[state.random.Below(symmetries_.size())];
      const View view = {turn(sample.own), turn(sample.other),
                         sample.blocked != 0 ? turn(sample.blocked) : 0, sample.own_ejected,
                         sample.other_ejected};
      NetworkExample example = model_.Describe(view, rows);
      example.target = sample.Target(score_weight);
      kernels_.network_pass(model_.numbers(), example, state.gradient.data());
      for (size_t i = 0; i < example.row_count; ++i) state.used[rows[i]] = 1;
    }
  }

  // Updates this thread's share of the rows. The rate warms up, then falls along a cosine.
  void Step(size_t thread, double seen) {
    const double warmth = std::min(1.0, (1 + seen / static_cast<double>(batch_size_)) / 100);
    const double rate = context_.settings.learning_rate() * warmth *
                        (0.505 + 0.495 * std::cos(std::numbers::pi * seen / total_));
    const AdamStep step = {static_cast<float>(rate), 1 / static_cast<float>(batch_size_),
                           static_cast<float>(rate * context_.settings.regularization()),
                           NetworkModel::kWeightLimit};
    const auto update = [&](size_t at, size_t count) {
      float* gradient = &threads_[0].gradient[at];
      for (size_t i = 1; i < threads_.size(); ++i)
        kernels_.merge(&threads_[i].gradient[at], gradient, count);
      kernels_.adam(step, model_.values() + at, gradient, &mean_[at], &square_[at], count);
    };
    const NetworkShape& shape = model_.shape();
    for (size_t row = thread; row < shape.rows; row += threads_.size()) {
      if (std::ranges::any_of(threads_,
                              [&](const ThreadState& state) { return state.used[row] != 0; })) {
        update(row * shape.hidden, shape.hidden);
        learnt_[row] = 1;
      }
    }
    if (thread == 0) update(shape.outputs_at(), shape.size() - shape.outputs_at());
  }

  const FitContext& context_;
  const FitKernels& kernels_;
  NetworkModel& model_;
  size_t batch_size_;
  double total_;
  double seen_ = 0;
  AlignedVector<float> mean_;
  AlignedVector<float> square_;
  std::vector<uint8_t> learnt_;
  std::vector<SymmetryTable> symmetries_;
  std::vector<ThreadState> threads_;
};

}  // namespace

absl::StatusOr<Fitted> FitNetwork(const FitContext& context, const SampleSet& training,
                                  const SampleSet& validation) {
  NetworkModel model(*context.rules, context.settings.hidden_units(), context.seed);
  std::optional<NetworkModel> before;
  if (context.initial != nullptr) {
    model.Import(*context.initial);
    before.emplace(model);
  }
  NetworkTrainer trainer(context, model, training.size());
  Random random(context.seed);
  const auto epoch = [&] {
    training.ForEachShuffled(random,
                             [&](std::span<const Sample> samples) { trainer.Learn(samples); });
  };
  const auto logit = [&](const View& view) {
    return model.Logit(view, FitKernelsFor(context.level));
  };
  SUMITO_ASSIGN_OR_RETURN(v1::FitReport report,
                          RunEpochs(context, training, validation, epoch, logit));
  model.ReadUnknownBlocksAsEmpty(trainer.learnt());
  if (before) model.RestoreBlocks(*before, trainer.learnt());
  return Fitted{model.Export(), std::move(report)};
}

}  // namespace sumito
