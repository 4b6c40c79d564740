// Iterative deepening and principal-variation search, for any game and evaluator.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_CORE_SEARCH_SEARCH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_CORE_SEARCH_SEARCH_INL_H_
#undef SUMITO_CORE_SEARCH_SEARCH_INL_H_
#else
#define SUMITO_CORE_SEARCH_SEARCH_INL_H_
#endif

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "core/games/game.h"
#include "core/games/kernels-inl.h"
#include "core/search/budget.h"
#include "core/search/estimates.h"
#include "core/search/heuristics.h"
#include "core/search/move_picker-inl.h"
#include "core/search/pruning.h"
#include "core/search/searcher.h"
#include "core/search/table.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// An Evaluator has `int Evaluate(const View&, int ply)`. It may use `ply` to reuse work from the
// positions before, but its answer must depend on the view alone. It may also have a policy(),
// which orders moves.
template <Game G, typename Evaluator>
class AlphaBeta final : public Searcher {
 public:
  explicit AlphaBeta(const auto& weights) : evaluator_(weights) {}

  void NewGame(const SearchOptions& options, const SearchLimits& limits) override {
    options_ = options;
    table_.Reset(options.hash, limits);
    history_.Clear();
    if (options.correction != 0) estimates_.Clear();
  }

  SearchResult Search(const GameState& state, const SearchLimits& limits,
                      const SearchControl& control) override {
    const Node root = Begin(state, limits, control);
    result_ = {};
    for (int depth = 1, stable_depths = 0;; ++depth) {
      const Move previous = result_.move;
      SearchRoot(root, depth);
      result_.nodes = budget_.nodes();
      if (budget_.exhausted()) break;
      result_.depth = depth;
      if (control.on_depth) control.on_depth(result_, lines_.FromRoot());
      stable_depths = result_.move == previous ? stable_depths + 1 : 0;
      if (IsSolved(result_.score, depth) || !budget_.AllowsDepthAfter(depth, stable_depths)) break;
    }
    return result_;
  }

  std::vector<SearchLine> RankMoves(const GameState& state, const SearchLimits& limits,
                                    const SearchControl& control,
                                    const LineRequest& request) override {
    const SearchOptions usual = options_;
    full_width_ = request.full_width;
    if (full_width_) options_ = WithoutPruning(usual);
    const Node root = Begin(state, limits, control);
    const MoveList legal = state.rules().LegalMoves(state.position());
    std::vector<Move> moves = request.moves;
    if (moves.empty()) moves.assign(legal.begin(), legal.end());
    std::vector<SearchLine> ranked;
    for (int depth = 1;; ++depth) {
      std::vector<SearchLine> lines = RankAtDepth(root, depth, moves, request, ranked);
      if (budget_.exhausted()) break;
      ranked = std::move(lines);
      if (request.on_depth) request.on_depth(ranked, budget_.nodes());
      const auto solved = [depth](const SearchLine& line) { return IsSolved(line.score, depth); };
      if (std::ranges::all_of(ranked, solved) || !budget_.AllowsDepthAfter(depth, 4)) break;
    }
    options_ = usual;
    full_width_ = false;
    root_moves_.clear();
    return ranked;
  }

 private:
  using Node = typename G::Node;
  static constexpr int kInfinity = kWinScore + 1;

  // One node's search.
  struct Frame {
    int depth;
    int ply;
    int alpha;
    int beta;
    int32_t* keys;            // Free space for move pickers.
    Move excluded = kNoMove;  // A move to leave out, while testing whether it is singular.
    bool after_null = false;

    Frame Child(int child_depth, int low, int high, int32_t* free_keys) const {
      return {child_depth, ply + 1, -high, -low, free_keys};
    }
  };

  Node Begin(const GameState& state, const SearchLimits& limits, const SearchControl& control) {
    const Node root = G::Root(state.position());
    SearchOptions timing = options_;
    timing.time_share += options_.time_phase * G::Phase(G::Look(root)) / kLastPhase;
    budget_ = SearchBudget(limits, timing, control.stop);
    table_.NewSearch();
    history_.SetRoot(state.side());
    estimates_.SetRoot(state.side());
    uses_estimates_ = Estimates::AreUsed(options_);
    plies_left_ = state.plies_left();
    if constexpr (CanRepeat<G>) path_.Reset(state.recent());
    return root;
  }

  // Pruning can hide a defence at first, so a forced end is trusted only well past its length.
  static bool IsSolved(int score, int depth) {
    return depth >= 2 * (kWinScore - std::abs(score)) + 2;
  }

  // Searches the root again and again, each time without the moves that have a line.
  std::vector<SearchLine> RankAtDepth(const Node& root, int depth, const std::vector<Move>& moves,
                                      const LineRequest& request,
                                      const std::vector<SearchLine>& before) {
    std::vector<SearchLine> lines;
    for (root_moves_ = moves; !root_moves_.empty(); std::erase(root_moves_, result_.move)) {
      if (lines.size() >= request.count) {
        if (!MayPlayAtRoot(request.also)) break;
        root_moves_ = {request.also};
      }
      const auto guess = std::ranges::find_if(
          before, [&](const SearchLine& line) { return MayPlayAtRoot(line.moves[0]); });
      result_ = guess != before.end() ? SearchResult{guess->moves[0], guess->score, depth - 1}
                                      : SearchResult{root_moves_[0], 0, depth - 1};
      SearchRoot(root, depth);
      if (budget_.exhausted()) break;
      const std::span<const Move> line = lines_.FromRoot();
      lines.push_back({{line.begin(), line.end()}, result_.score, depth});
    }
    std::ranges::stable_sort(lines, std::greater<>(), &SearchLine::score);
    return lines;
  }

  HWY_NOINLINE bool MayPlayAtRoot(Move move) const {
    return std::ranges::count(root_moves_, move) > 0;
  }

  void SearchRoot(const Node& root, int depth) {
    int window = depth >= 4 && !IsDecisive(result_.score) ? options_.aspiration : 2 * kInfinity;
    int alpha = std::max(-kInfinity, result_.score - window);
    int beta = std::min(kInfinity, result_.score + window);
    while (true) {
      const int score = Expand<true>(root, {depth, 0, alpha, beta, keys_.data()});
      if (budget_.exhausted() || (score > alpha && score < beta)) return;
      window *= 2;
      if (score <= alpha) alpha = std::max(-kInfinity, score - window);
      if (score >= beta) beta = std::min(kInfinity, score + window);
    }
  }

  HWY_NOINLINE HWY_FLATTEN int Evaluate(const Node& node, int ply) {
    const View view = G::Look(node);
    int score = std::clamp(evaluator_.Evaluate(view, ply), -kMaxEvaluation, kMaxEvaluation);
    if (!G::IsLooker(node)) score = -score;
    return uses_estimates_ ? estimates_.Of(options_, view, ply, score) : score;
  }

  HWY_NOINLINE HWY_FLATTEN void Generate(const Node& node, MovePicker& picker) const {
    if (!ScoreByPolicy(node, picker)) {
      if constexpr (ScoresByCell<G>) {
        ScoreMovesByCell<G>(node, picker);
      } else {
        ScoreMoves<G>(node, options_, picker);
      }
    }
    picker.Close(/*pass_if_empty=*/true);
  }

  HWY_INLINE bool ScoreByPolicy(const Node& node, MovePicker& picker) const {
    if constexpr (requires { evaluator_.policy(); }) {
      if (options_.policy == 0 || !evaluator_.policy().exists()) return false;
      evaluator_.policy().ScoreMoves(node, picker);
      return true;
    } else {
      return false;
    }
  }

  static Move HistorySlot(Move move) { return ScoresByCell<G> ? SlotByCell(move) : move; }

  static int ScoreOf(Verdict verdict, int ply) {
    if (verdict == Verdict::kDraw) return 0;
    return verdict == Verdict::kWin ? kWinScore - ply : ply - kWinScore;
  }

  HWY_INLINE Verdict Judge(const Node& node, int ply) const {
    const Verdict verdict = G::Judge(node);
    if constexpr (CanRepeat<G>) {
      if (verdict != Verdict::kOngoing) return verdict;
      if (path_.Contains(G::Hash(node))) return Verdict::kDraw;
      if (ply >= plies_left_) {
        const int lead = G::MaterialScore(G::Look(node));
        return VerdictOfLead(G::IsLooker(node) ? lead : -lead);
      }
    }
    return verdict;
  }

  // Any node but the root. After the budget runs out its value means nothing.
  template <bool Pv>
  HWY_INLINE int Visit(const Node& node, const Frame& f) {
    if (Pv) lines_.Clear(f.ply);
    if (budget_.Spend()) return 0;
    if (const Verdict verdict = Judge(node, f.ply); verdict != Verdict::kOngoing)
      return ScoreOf(verdict, f.ply);
    if (f.ply >= kMaxPly) return Evaluate(node, f.ply);
    if constexpr (CanRepeat<G>) {
      if (f.depth <= 0) return AtHorizon(node, f);
      path_.Push(G::Hash(node));
      const int score = Expand<Pv>(node, f);
      path_.Pop();
      return score;
    } else {
      return f.depth <= 0 ? AtHorizon(node, f) : Expand<Pv>(node, f);
    }
  }

  HWY_INLINE int AtHorizon(const Node& node, const Frame& f) {
    if constexpr (HasPushes<G>) {
      return Quiesce(node, f);
    } else {
      return Evaluate(node, f.ply);
    }
  }

  // Plays out an exchange of pushes. `f.depth` counts down from 0.
  HWY_NOINLINE HWY_FLATTEN int Quiesce(const Node& node, const Frame& f) {
    int best = Evaluate(node, f.ply);
    if (best >= f.beta || full_width_) return best;
    MovePicker picker(f.keys, history_.At(f.ply));
    ScorePushes<G, ScoresByCell<G>>(node, picker,
                                    /*only_ejections=*/-f.depth >= options_.push_plies);
    for (Move move = picker.NextOfFew(); move != kNoMove && best < f.beta;
         move = picker.NextOfFew()) {
      const Frame child = f.Child(f.depth - 1, std::max(f.alpha, best), f.beta, picker.end());
      best = std::max(best, -Visit<false>(G::Play(node, move), child));
    }
    return best;
  }

  // Most nodes end here, so this part is inlined.
  template <bool Pv>
  HWY_INLINE int Expand(const Node& node, const Frame& f) {
    // Evaluating first hides the wait for the table's memory, and often makes it needless.
    const int estimate = evaluations_[f.ply] = Evaluate(node, f.ply);
    if (!Pv && !IsDecisive(f.beta) && f.depth <= options_.rfp_early_depth &&
        ReverseFutilityCutsOff(node, f, estimate))
      return std::max(f.beta, (estimate + f.beta) / 2);
    return ExpandEvaluated<Pv>(node, f);
  }

  template <bool Pv>
  HWY_NOINLINE HWY_FLATTEN int ExpandEvaluated(const Node& node, const Frame& given) {
    // Passed by value, it would be stored in parts and read back whole, which stalls.
    Frame f = given;
    const uint64_t hash = G::Hash(node);
    int estimate = evaluations_[f.ply];
    const bool prunable = !Pv && f.excluded == kNoMove && !IsDecisive(f.beta);
    const bool tabled = f.excluded == kNoMove && (Pv || f.depth >= options_.table_depth);
    const TableEntry entry = tabled ? table_.Probe(hash) : TableEntry();
    const int stored = entry.Score(f.ply);
    if (!Pv && entry.depth >= f.depth &&
        (entry.bound & (stored >= f.beta ? kLowerBound : kUpperBound)) != 0) {
      return stored;
    }
    if ((entry.bound & (stored > estimate ? kLowerBound : kUpperBound)) != 0 &&
        !IsDecisive(stored)) {
      estimate = stored;
    }
    if (prunable &&
        (ReverseFutilityCutsOff(node, f, estimate) || NullMoveCutsOff(node, f, estimate))) {
      return std::max(f.beta, (estimate + f.beta) / 2);
    }
    Move first = Pv && f.ply == 0 && result_.move != kNoMove ? result_.move : entry.move;
    if (!G::IsLegal(node, first)) first = kNoMove;
    // With no move to try first, a shallower search will find one more cheaply.
    if (first == kNoMove && f.excluded == kNoMove && f.depth >= 4 && !full_width_) --f.depth;
    const int extension = first != kNoMove && IsSingular(node, f, entry) ? 1 : 0;
    const auto [move, score] = TryMoves<Pv>(node, f, first, extension, estimate);
    if (options_.correction != 0) LearnFrom(node, f, move != kNoMove, score);
    if (tabled && !budget_.exhausted() && (!Pv || f.ply > 0 || root_moves_.empty())) {
      const Bound inside = move == kNoMove ? kUpperBound : kExact;
      table_.Store(hash, move, score, f.depth, f.ply, score >= f.beta ? kLowerBound : inside);
    }
    return score;
  }

  // A bound teaches nothing if the estimate is within it.
  HWY_INLINE void LearnFrom(const Node& node, const Frame& f, bool beat_alpha, int score) {
    const bool fits = score >= f.beta ? score <= evaluations_[f.ply]
                                      : !beat_alpha && score >= evaluations_[f.ply];
    if (!fits && f.excluded == kNoMove && !budget_.exhausted() && !IsDecisive(score))
      estimates_.Learn(G::Look(node), f.ply, f.depth, score);
  }

  HWY_INLINE bool ReverseFutilityCutsOff(const Node& node, const Frame& f, int estimate) const {
    return IsReverseFutile(options_, f.depth, G::Phase(G::Look(node)), estimate - f.beta);
  }

  HWY_INLINE bool NullMoveCutsOff(const Node& node, const Frame& f, int estimate) {
    if (options_.null_reduction == 0 || f.depth < 2 || f.after_null || estimate < f.beta)
      return false;
    Frame child = f.Child(std::max(0, f.depth - options_.null_reduction - f.depth / 4), f.alpha,
                          f.beta, f.keys);
    child.after_null = true;
    const Node passed = G::Play(node, kPass);
    if (child.depth > 0) table_.Prefetch(G::Hash(passed));
    return -Visit<false>(passed, child) >= f.beta;
  }

  // Whether every other move is clearly worse than the table's.
  HWY_INLINE bool IsSingular(const Node& node, const Frame& f, const TableEntry& entry) {
    if (f.depth < options_.singular_depth || f.ply == 0 || f.ply > 2 * result_.depth ||
        entry.depth + 3 < f.depth || (entry.bound & kLowerBound) == 0 ||
        IsDecisive(entry.stored_score)) {
      return false;
    }
    const int bar = entry.stored_score - options_.singular_margin * f.depth;
    return ExpandEvaluated<false>(
               node, {(f.depth - 1) / 2, f.ply, bar - 1, bar, f.keys, entry.move}) < bar;
  }

  // Whether to skip this move and the rest. That never starts at a push.
  HWY_INLINE bool ShouldPruneRest(const Frame& f, Move move, const MoveStanding& standing,
                                  int estimate) const {
    if (f.ply == 0) return false;
    if constexpr (HasPushes<G>) {
      if (G::Pushes(move)) return false;
    }
    return IsFutile(options_, f.depth, standing, f.alpha - estimate);
  }

  // A move after the first: a reduced null-window search, repeated more fully while it beats alpha.
  template <bool Pv>
  HWY_INLINE int SearchLaterMove(const Node& child, const Frame& f, int reduction, int32_t* keys) {
    int score = 0;
    for (int depth = f.depth - 1 - reduction;; depth = f.depth - 1) {
      score = -Visit<false>(child, f.Child(depth, f.alpha, f.alpha + 1, keys));
      if (score <= f.alpha || depth == f.depth - 1) break;
    }
    return score;
  }

  // Returns the move that beat alpha, if any, and the best score.
  template <bool Pv>
  HWY_INLINE std::pair<Move, int> TryMoves(const Node& node, Frame f, Move first, int extension,
                                           int estimate) {
    MovePicker picker(f.keys, history_.At(f.ply));
    bool generated = false;
    int top_score = 0;
    const auto next = [&]() HWY_ATTR {
      if (!generated) Generate(node, picker);
      const Move move = picker.Next();
      if constexpr (requires { G::Prefetch(move); }) G::Prefetch(picker.upcoming());
      if (!std::exchange(generated, true)) top_score = picker.score();
      return move != kNoMove && (move == first || move == f.excluded) ? picker.Next() : move;
    };
    const bool worsening = f.ply >= 2 && evaluations_[f.ply] <= evaluations_[f.ply - 2];
    std::array<Move, 32> earlier;  // Only the first `tried` are read.
    int tried = 0;
    int best = -kInfinity;
    Move best_move = kNoMove;
    for (Move move = first != kNoMove ? first : next(); move != kNoMove; move = next()) {
      if (Pv && f.ply == 0 && !root_moves_.empty() && !MayPlayAtRoot(move)) continue;
      const MoveStanding standing = {tried, generated ? top_score - picker.score() : 0,
                                     history_.At(f.ply)[HistorySlot(move)]};
      if (best >= -kMaxEvaluation && ShouldPruneRest(f, move, standing, estimate)) break;
      const Node child = G::Play(node, move);
      if (f.depth > options_.table_depth) table_.Prefetch(G::Hash(child));
      const int depth = f.depth - 1 + (tried == 0 ? extension : 0);
      int score = 0;
      if (tried > 0 && (!Pv || depth > 0)) {
        const int reduction = LateMoveReduction(options_, f.depth, standing, Pv, worsening);
        score = SearchLaterMove<Pv>(child, f, reduction, picker.end());
      }
      if (tried == 0 || (Pv && (depth == 0 || score > f.alpha))) {
        score = -Visit<Pv>(child, f.Child(depth, f.alpha, f.beta, picker.end()));
      }
      if (budget_.exhausted()) break;
      best = std::max(best, score);
      if (score > f.alpha) {
        f.alpha = score;
        best_move = move;
        if (Pv) NoteBestMove(f.ply, move, score);
        if (score >= f.beta) {
          UpdateHistory(f, move, std::span(earlier).first(std::min<size_t>(tried, earlier.size())));
          break;
        }
      }
      earlier[tried++ % earlier.size()] = move;
    }
    // Nothing was searched if the only move was excluded.
    return {best_move, best == -kInfinity ? f.alpha : best};
  }

  void NoteBestMove(int ply, Move move, int score) {
    lines_.Extend(ply, move);
    if (ply > 0) return;
    result_.move = move;
    result_.score = score;
  }

  HWY_INLINE void UpdateHistory(const Frame& f, Move move, std::span<const Move> failed) {
    const int bonus = std::min(options_.history_bonus * f.depth, MoveHistory::kLimit / 2);
    history_.Add(f.ply, HistorySlot(move), bonus, options_.history_limit);
    for (const Move other : failed)
      history_.Add(f.ply, HistorySlot(other), -bonus, options_.history_limit);
  }

  MoveHistory history_;
  Evaluator evaluator_;
  SearchOptions options_{};
  SearchBudget budget_;
  TranspositionTable table_;
  RepetitionPath path_;
  PrincipalLines lines_;
  SearchResult result_;
  std::vector<Move> root_moves_;  // Empty for all.
  bool full_width_ = false;
  bool uses_estimates_ = false;
  int plies_left_ = 0;
  std::array<int, kMaxPly> evaluations_{};  // Of the nodes on the path.
  std::array<int32_t, size_t{kMaxPly + 1} * MovePicker::kCapacity> keys_{};
  Estimates estimates_;
};

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
