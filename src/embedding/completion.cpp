#include "embedding/completion.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/error.h"
#include "embedding/absences.h"
#include "embedding/factor.h"
#include "embedding/usual_positions.h"

namespace duase {
namespace {

// The senders of one time may say nothing about some direction, as before a new bloc has joined,
// and least squares alone would then magnify noise without bound. So where they hold a share h of a
// direction, and are a share s of the senders, a receiver is drawn to its usual position with the
// weight kPull s (1 - h)^8 against their h. Nothing constant is biased; with h = s = 1/4, a move
// shrinks by 3%; and a direction that is unseen gets no more noise than one that is seen.
constexpr double kPull = 0.3;
constexpr int kPullSquarings = 3;

// Likewise a sender is kept from predicting great moves for the times that it missed: each such
// cell counts, with this weight, as holding what the receiver's usual position would give.
constexpr double kUnobservedWeight = 0.02;

// Zeros in place of unobserved cells give each dimension echoes, which are at most 0.62 of its
// value when nodes join in waves. Dimensions are therefore added in batches whose values lie within
// this ratio, and the cells are filled before the next batch is looked for.
constexpr double kBatchRatio = 0.8;

constexpr int kSweepsPerBatch = 10;
constexpr int kMostSweeps = 200;
// Rounding hides any smaller move.
constexpr double kLeastMove = 1e-7;

// A starting point needs no accuracy.
constexpr SolverOptions kRough{0.1, 100000, 0.05};

// The observed cells, and the products of two factors in all the others.
class Completion : public Operator {
 public:
  Completion(std::unique_ptr<Operator> observed, Absences absences, const ActiveSides& active)
      : observed_(std::move(observed)),
        absences_(std::move(absences)),
        unit_(std::ldexp(1.0, std::ilogb(observed_->magnitude()))),
        usual_(active[kRight]),
        panels_{Panel(observed_->lanes() * active[kLeft].size()),
                Panel(observed_->lanes() * active[kRight].size())} {}

  std::size_t size(Side side) const override { return observed_->size(side); }
  int lanes() const override { return observed_->lanes(); }
  double magnitude() const override { return observed_->magnitude(); }
  std::size_t cost() const override {
    return observed_->cost() + (size(kLeft) + size(kRight)) * rank();
  }
  std::size_t rank() const { return factors_[kLeft].rank(); }

  void multiply(Side onto, const double* x, double* y, Executor& executor) const override {
    observed_->multiply(onto, x, y, executor);
    if (rank() == 0) return;
    const Factor& own = factors_[onto];
    const Factor& other = factors_[opposite(onto)];
    const std::size_t step = lanes();
    absences_.sum_onto(
        onto, own.width() * step,
        [&](const auto& rows, double* sum) { other.add_panel_products(rows, x, step, sum); },
        [&](const auto& rows, const double* total) {
          own.add_to_panel(rows, total, unit_, step, y);
        },
        executor);
  }

  void multiply_twice(const double* x, double* between, double* y,
                      Executor& executor) const override {
    rank() == 0 ? observed_->multiply_twice(x, between, y, executor)
                : Operator::multiply_twice(x, between, y, executor);
  }

  // Takes the leading dimensions of a decomposition of this matrix as its factors.
  void start_from(Decomposition& decomposition, int rank) {
    SideValues positions{std::vector<double>(size(kLeft) * rank),
                         std::vector<double>(size(kRight) * rank)};
    decomposition.write_positions(rank, {positions[kLeft].data(), positions[kRight].data()});
    for (const Side side : {kLeft, kRight}) {
      factors_[side] = Factor(size(side), rank);
      factors_[side].read_columns(positions[side].data(), 1 / std::sqrt(unit_));
    }
  }

  // Alternating least squares, until a sweep moves the fit by no more than `tol` of its size.
  // Returns the last move. Where plain sweeps gain little, it pays to `accelerate` them by
  // Nesterov's method, with the restarts of O'Donoghue and Candes (2015).
  double refine(int sweeps, double tol, bool accelerate, Executor& executor) {
    Factor left(size(kLeft), rank());
    Factor right(size(kRight), rank());
    // A sweep depends only on the receivers, and may start from ahead of where they are.
    Factor ahead(accelerate ? size(kRight) : 0, rank());
    Factor usual(size(kRight), rank());
    double move = HUGE_VAL;
    const auto& [old_left, old_right] = factors_;
    double squares = overlap(old_left, old_right, old_left, old_right, executor);
    for (int sweep = 0, run = 0; sweep < sweeps; ++sweep) {
      const double momentum = accelerate ? run / (run + 2.0) : 0;
      if (momentum > 0) extrapolate(right, old_right, momentum, ahead, executor);
      const Factor& start = momentum > 0 ? ahead : old_right;
      usual_.find(start, usual, executor);
      fit_senders(start, usual, left, executor);
      fit_receivers(left, usual, right, executor);
      const double old_squares =
          std::exchange(squares, overlap(left, right, left, right, executor));
      const double shared = overlap(old_left, old_right, left, right, executor);
      move = std::sqrt(std::abs(squares + old_squares - 2 * shared) / squares);
      if (!std::isfinite(move)) {
        throw Error("The fit to the nodes that are present broke down. Try a smaller `d`.");
      }
      // The senders make up for the receivers' pull, and would grow by that much in every sweep.
      orthonormalise(left, right, executor);
      // Momentum is dropped once a sweep works against it, and only a plain sweep can be the last.
      const bool is_opposed = momentum > 0 && step_agreement(start, old_right, right, executor) < 0;
      run = is_opposed || move <= tol ? 0 : run + 1;
      std::swap(factors_[kLeft], left);
      std::swap(factors_[kRight], right);
      if (move <= tol && momentum == 0) break;
    }
    return move;
  }

  // The sum of squares of the filled cells of each row or column, in the solver's unit.
  std::vector<double> filled_squares(Side side, Executor& executor) const {
    const Factor& own = factors_[side];
    std::vector<double> squares(size(side));
    absences_.sum_onto(
        side, own.width() * own.width(),
        [&](const auto& rows, double* sum) { factors_[opposite(side)].add_gram(rows, sum); },
        [&](const auto& rows, const double* gram) {
          std::vector<double> image(own.width());
          for (const std::size_t row : rows) {
            std::fill(image.begin(), image.end(), 0.0);
            own.add_image(gram, own[row], 1, image.data());
            squares[row] = std::inner_product(image.begin(), image.end(), own[row], 0.0);
          }
        },
        executor);
    return squares;
  }

 private:
  void fit_senders(const Factor& right, const Factor& usual, Factor& left,
                   Executor& executor) const {
    const std::vector<double> whole = cross_product(right, right, executor);
    observed_product(kLeft, right, left, executor);
    const auto add_unobserved = [&](const Rows& columns, double* sum) {
      Factor moves(columns.size(), rank());
      moves.for_each_entry({0, columns.size()}, [&](std::size_t index, std::size_t axis) {
        moves[index][axis] = usual[columns[index]][axis] - right[columns[index]][axis];
      });
      Executor serial(&executor);
      const std::vector<double> penalty = cross_product(moves, moves, serial);
      for (std::size_t i = 0; i < penalty.size(); ++i) sum[i] -= kUnobservedWeight * penalty[i];
      right.add_gram(columns, sum);
    };
    absences_.sum_onto(
        kLeft, whole.size(), add_unobserved,
        [&](const auto& rows, const double* missed) { left.solve(rows, whole, missed); }, executor);
  }

  void fit_receivers(const Factor& left, const Factor& usual, Factor& right,
                     Executor& executor) const {
    const std::vector<double> whole = cross_product(left, left, executor);
    observed_product(kRight, left, right, executor);
    // The number of rows follows their Gram matrix.
    const auto add_unobserved = [&](const Rows& rows, double* sum) {
      left.add_gram(rows, sum);
      sum[whole.size()] += static_cast<double>(rows.size());
    };
    const auto solve = [&](const Rows& columns, const double* missed) {
      const double weight = kPull * (1 - missed[whole.size()] / static_cast<double>(left.rows()));
      std::vector<double> unseen(missed, missed + whole.size());
      for (int step = 0; step < kPullSquarings; ++step)
        unseen = square_share(unseen, whole, rank());
      for (std::size_t from = 0; from < rank(); ++from) {
        const double* const pulls = &unseen[from * right.width()];
        right.for_each_entry({0, columns.size()}, [&](std::size_t index, std::size_t axis) {
          right[columns[index]][axis] += weight * usual[columns[index]][from] * pulls[axis];
        });
      }
      for (std::size_t i = 0; i < unseen.size(); ++i) unseen[i] = missed[i] - weight * unseen[i];
      right.solve(columns, whole, unseen.data());
    };
    absences_.sum_onto(kRight, whole.size() + 1, add_unobserved, solve, executor);
  }

  void observed_product(Side onto, const Factor& factor, Factor& product,
                        Executor& executor) const {
    const std::size_t step = lanes();
    double* const x = panels_[opposite(onto)].data();
    double* const y = panels_[onto].data();
    const double scale = 1 / unit_;
    for (std::size_t first = 0; first < rank(); first += step) {
      // Spare lanes repeat the last axis.
      const auto axis = [&](std::size_t lane) { return std::min(first + lane, rank() - 1); };
      executor.for_ranges(factor.rows(), kRowsPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t lane = 0; lane < step; lane += 2) {
          const std::size_t even = axis(lane);
          const std::size_t odd = axis(lane + 1);
          for (std::size_t row = begin; row < end; ++row) {
            store(scale * Vector<2>{factor[row][even], factor[row][odd]}, x + step * row + lane);
          }
        }
      });
      observed_->multiply(onto, x, y, executor);
      executor.for_ranges(product.rows(), kRowsPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t lane = 0; lane < std::min(step, rank() - first); ++lane) {
          for (std::size_t row = begin; row < end; ++row) {
            product[row][first + lane] = y[step * row + lane];
          }
        }
      });
    }
  }

  std::unique_ptr<Operator> observed_;
  Absences absences_;
  double unit_;  // the factors multiply to the cells divided by this
  UsualPositions usual_;
  std::array<Panel, 2> panels_;  // for observed_product()
  std::array<Factor, 2> factors_;
};

}  // namespace

double fill_absent_cells(Problem& problem, const Presence& senders, int most,
                         const DimensionRule& rule, const SolverOptions& options,
                         std::optional<Decomposition>& survey, Executor& executor) {
  Absences absences(senders, problem.active);
  if (absences.empty()) return 0;
  auto owned =
      std::make_unique<Completion>(std::move(problem.matrix), std::move(absences), problem.active);
  Completion& matrix = *owned;
  problem.matrix = std::move(owned);

  double move = 0;
  const auto refine = [&](int sweeps, double enough, bool accelerate) {
    move = matrix.refine(sweeps, enough, accelerate, executor);
    for (const Side side : {kLeft, kRight}) {
      problem.filled_squares[side] = matrix.filled_squares(side, executor);
    }
  };
  // The error of the sum of squares is the square of the fit's.
  const double enough = std::max(kLeastMove, std::sqrt(options.tol));
  const auto settle = [&] {
    if (move > enough) refine(kMostSweeps, enough, true);
    return move > enough ? move : 0;
  };
  // A fit that has all the dimensions wanted is probably the last. If it is settled at once, one
  // survey both confirms that and serves the caller. This is tried once.
  bool may_settle_early = options.slack > 0;
  std::optional<double> last_move;
  for (int rank = 0; rank < most;) {
    survey.emplace(problem, most, last_move ? options : kRough, executor);
    const std::vector<double> values = survey->values();
    const int wanted = std::min(rule(*survey), most);
    if (wanted <= rank || values[rank] == 0) break;
    const double lowest = kBatchRatio * values[rank];
    while (rank < wanted && values[rank] >= lowest) ++rank;
    matrix.start_from(*survey, rank);
    survey.reset();
    last_move.reset();
    move = HUGE_VAL;
    if (rank == wanted && std::exchange(may_settle_early, false)) {
      last_move = settle();
    } else {
      refine(kSweepsPerBatch, kLeastMove, false);
    }
  }
  if (last_move) return *last_move;
  survey.reset();
  return settle();
}

}  // namespace duase
