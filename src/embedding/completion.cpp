#include "embedding/completion.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/error.h"
#include "embedding/absences.h"
#include "embedding/factor.h"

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
        receivers_(active[kRight].nodes) {
    for (const std::uint32_t id : active[kRight].ids) receiver_of_.push_back(id % receivers_);
  }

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
  // Returns the last move.
  double refine(int sweeps, double tol, Executor& executor) {
    double move = HUGE_VAL;
    for (int sweep = 0; sweep < sweeps && move > tol; ++sweep) {
      const Factor usual = usual_positions();
      const Factor left = fit_senders(usual, executor);
      Factor right = fit_receivers(left, usual, executor);
      move = relative_distance(factors_[kLeft], factors_[kRight], left, right, executor);
      if (!std::isfinite(move)) {
        throw Error("The fit to the nodes that are present broke down. Try a smaller `d`.");
      }
      factors_ = {left, std::move(right)};
      // The senders make up for the receivers' pull, and would grow by that much in every sweep.
      orthonormalise(factors_[kLeft], factors_[kRight], executor);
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
  // Each receiver's mean position, in which the mean of all receivers counts as one more time.
  Factor usual_positions() const {
    const Factor& right = factors_[kRight];
    Factor usual(receivers_, rank());
    std::vector<double> counts(receivers_, 1);
    std::vector<double> overall(rank());
    for (std::size_t column = 0; column < right.rows(); ++column) {
      ++counts[receiver_of_[column]];
      for (std::size_t axis = 0; axis < rank(); ++axis) {
        usual[receiver_of_[column]][axis] += right[column][axis];
        overall[axis] += right[column][axis];
      }
    }
    for (double& sum : overall) sum /= static_cast<double>(right.rows());
    for (std::size_t node = 0; node < receivers_; ++node) {
      for (std::size_t axis = 0; axis < rank(); ++axis) {
        usual[node][axis] = (usual[node][axis] + overall[axis]) / counts[node];
      }
    }
    return usual;
  }

  Factor fit_senders(const Factor& usual, Executor& executor) const {
    const Factor& right = factors_[kRight];
    const std::vector<double> whole = cross_product(right, right, executor);
    Factor left = observed_product(kLeft, right, executor);
    const auto add_unobserved = [&](const Absences::Rows& columns, double* sum) {
      Factor moves(columns.size(), rank());
      for (std::size_t index = 0; index < columns.size(); ++index) {
        const std::size_t column = columns[index];
        for (std::size_t axis = 0; axis < rank(); ++axis) {
          moves[index][axis] = right[column][axis] - usual[receiver_of_[column]][axis];
        }
      }
      Executor serial(&executor);
      const std::vector<double> penalty = cross_product(moves, moves, serial);
      for (std::size_t i = 0; i < penalty.size(); ++i) sum[i] -= kUnobservedWeight * penalty[i];
      right.add_gram(columns, sum);
    };
    absences_.sum_onto(
        kLeft, whole.size(), add_unobserved,
        [&](const auto& rows, const double* missed) { left.solve(rows, whole, missed); }, executor);
    return left;
  }

  Factor fit_receivers(const Factor& left, const Factor& usual, Executor& executor) const {
    const std::vector<double> whole = cross_product(left, left, executor);
    Factor right = observed_product(kRight, left, executor);
    // The number of rows follows their Gram matrix.
    const auto add_unobserved = [&](const Absences::Rows& rows, double* sum) {
      left.add_gram(rows, sum);
      sum[whole.size()] += static_cast<double>(rows.size());
    };
    const auto solve = [&](const Absences::Rows& columns, const double* missed) {
      const double weight = kPull * (1 - missed[whole.size()] / static_cast<double>(left.rows()));
      std::vector<double> unseen(missed, missed + whole.size());
      for (int step = 0; step < kPullSquarings; ++step)
        unseen = square_share(unseen, whole, rank());
      for (const std::size_t column : columns) {
        right.add_image(unseen.data(), usual[receiver_of_[column]], weight, right[column]);
      }
      for (std::size_t i = 0; i < unseen.size(); ++i) unseen[i] = missed[i] - weight * unseen[i];
      right.solve(columns, whole, unseen.data());
    };
    absences_.sum_onto(kRight, whole.size() + 1, add_unobserved, solve, executor);
    return right;
  }

  Factor observed_product(Side onto, const Factor& factor, Executor& executor) const {
    Factor product(size(onto), rank());
    const std::size_t step = lanes();
    const Panel x(step * factor.rows());
    const Panel y(step * product.rows());
    for (std::size_t first = 0; first < rank(); first += step) {
      const std::size_t count = std::min(step, rank() - first);
      for (std::size_t row = 0; row < factor.rows(); ++row) {
        for (std::size_t lane = 0; lane < step; ++lane) {
          x[step * row + lane] = lane < count ? factor[row][first + lane] * (1 / unit_) : 0;
        }
      }
      observed_->multiply(onto, x.data(), y.data(), executor);
      for (std::size_t row = 0; row < product.rows(); ++row) {
        std::copy_n(&y[step * row], count, product[row] + first);
      }
    }
    return product;
  }

  std::unique_ptr<Operator> observed_;
  Absences absences_;
  double unit_;  // the factors multiply to the cells divided by this
  std::size_t receivers_;
  std::vector<std::size_t> receiver_of_;
  std::array<Factor, 2> factors_;
};

}  // namespace

double fill_absent_cells(Problem& problem, const Presence& senders, int most,
                         const DimensionRule& rule, double tol, Executor& executor) {
  Absences absences(senders, problem.active);
  if (absences.empty()) return 0;
  auto owned =
      std::make_unique<Completion>(std::move(problem.matrix), std::move(absences), problem.active);
  Completion& matrix = *owned;
  problem.matrix = std::move(owned);

  double move = 0;
  const auto refine = [&](int sweeps, double enough) {
    move = matrix.refine(sweeps, enough, executor);
    for (const Side side : {kLeft, kRight}) {
      problem.filled_squares[side] = matrix.filled_squares(side, executor);
    }
  };
  for (int rank = 0; rank < most;) {
    Decomposition survey(problem, most, kRough, executor);
    const std::vector<double> values = survey.values();
    const int wanted = std::min(rule(survey), most);
    if (wanted <= rank || values[rank] == 0) break;
    const double lowest = kBatchRatio * values[rank];
    while (rank < wanted && values[rank] >= lowest) ++rank;
    matrix.start_from(survey, rank);
    refine(kSweepsPerBatch, kLeastMove);
  }
  // The error of the sum of squares is the square of the fit's.
  const double enough = std::max(kLeastMove, std::sqrt(tol));
  if (move > enough) refine(kMostSweeps, enough);
  return move > enough ? move : 0;
}

}  // namespace duase
