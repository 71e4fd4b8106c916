#include "equality/moments.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "covariance/outer_sum.h"

namespace duase {
namespace {

constexpr std::size_t kNodesPerTask = 64;
constexpr std::size_t kCellsPerPoll = 1 << 10;
constexpr double kRoundingError = 1e-12;

double squared_norm(const double* x, std::size_t size) {
  return std::inner_product(x, x + size, x, 0.0);
}

// For cells c with weights e_c and vectors a_c and b_c, the sum over c != c' of
// e_c e_c' (a_c . a_c') (b_c . b_c'). It is |sum of e_c a_c b_c'|^2 less the terms with c = c'.
class PairSum {
 public:
  explicit PairSum(std::size_t d) : outer_(d) {}

  // `norms` is |a|^2 |b|^2.
  void add(double weight, const double* a, const double* b, double norms) {
    outer_.add(weight, a, b);
    own_ += weight * weight * norms;
    ++cells_;
  }

  // Returns the sum, and starts a new one.
  double take() {
    const double sum = cells_ > 1 ? outer_.take_squared_norm() - own_ : 0;
    const bool is_rounding = std::abs(sum) <= kRoundingError * own_;
    outer_.clear();
    own_ = 0;
    cells_ = 0;
    return is_rounding ? 0 : sum;
  }

 private:
  OuterSum outer_;
  double own_ = 0;
  std::size_t cells_ = 0;
};

// One node's projection in each group. Only the groups in which it has an edge are ever visited.
class GroupProjections {
 public:
  GroupProjections(std::size_t groups, std::size_t d)
      : d_(d), sums_(groups * d), mean_(d), is_used_(groups) {}

  void add(std::size_t group, double weight, const double* direction) {
    if (!is_used_[group]) used_.push_back(group);
    is_used_[group] = true;
    for (std::size_t axis = 0; axis < d_; ++axis) {
      sums_[group * d_ + axis] += weight * direction[axis];
    }
  }

  // Returns the projections' sum of squares about their mean, and starts the next node.
  double take_scatter() {
    const auto groups = static_cast<double>(is_used_.size());
    std::fill(mean_.begin(), mean_.end(), 0.0);
    for (const std::size_t group : used_) {
      for (std::size_t axis = 0; axis < d_; ++axis) mean_[axis] += sums_[group * d_ + axis];
    }
    for (double& mean : mean_) mean /= groups;
    double scatter = (groups - static_cast<double>(used_.size())) * squared_norm(mean_.data(), d_);
    for (const std::size_t group : used_) {
      double* const sum = &sums_[group * d_];
      for (std::size_t axis = 0; axis < d_; ++axis) sum[axis] -= mean_[axis];
      scatter += squared_norm(sum, d_);
      std::fill(sum, sum + d_, 0.0);
      is_used_[group] = false;
    }
    used_.clear();
    return scatter;
  }

 private:
  std::size_t d_;
  std::vector<double> sums_;
  std::vector<double> mean_;
  std::vector<bool> is_used_;
  std::vector<std::size_t> used_;
};

// Sums of powers of a cell's values about their mean.
struct Spread {
  double squares;
  double cubes;
};

// Adds a cell's values to the projections, and returns their spread.
Spread project_cell(const CellIndex& index, const CellIndex::Cell& cell, const double* direction,
                    GroupProjections& projections) {
  const auto groups = static_cast<double>(index.comparison().groups);
  const double zeros = groups - static_cast<double>(cell.end - cell.begin);
  // Measuring from one of the values makes equal values cancel exactly.
  const double origin = zeros == 0 ? cell.begin->weight : 0;
  double mean = 0;
  for (const auto* value = cell.begin; value != cell.end; ++value) {
    projections.add(index.group(cell, *value), value->weight - origin, direction);
    mean += value->weight - origin;
  }
  mean /= groups;
  Spread spread{zeros * mean * mean, -zeros * mean * mean * mean};
  for (const auto* value = cell.begin; value != cell.end; ++value) {
    const double deviation = value->weight - origin - mean;
    spread.squares += deviation * deviation;
    spread.cubes += deviation * deviation * deviation;
  }
  return spread;
}

// Triangles of cells give a trace of a cube, which is at most the cube of a Frobenius norm. A pair
// of cells taken three times gives (w . w')^3, which is at most (w . w')^2 |w| |w'|.
double third_moment_bound(double square_pairs, double cube_pairs, double groups) {
  const double triangles = 8 * std::pow(std::max(square_pairs, 0.0), 1.5) / (groups - 1);
  const double pairs = groups > 2 ? 4 * cube_pairs * groups / (groups - 2) : 0;
  return (triangles + pairs) / (groups - 1);
}

// The d numbers of each partner in turn, stratum by stratum.
Buffer<double> rows_of(const Directions& directions, const Comparison& comparison,
                       Executor& executor) {
  const std::size_t d = directions.scales.size();
  const std::size_t partners = comparison.partners;
  Buffer<double> rows(d * partners * comparison.strata);
  executor.for_each(comparison.strata, [&](std::size_t stratum) {
    const std::size_t first = d * partners * stratum;
    for (std::size_t partner = 0; partner < partners; ++partner) {
      for (std::size_t axis = 0; axis < d; ++axis) {
        rows[first + d * partner + axis] =
            directions.positions[first + partner + partners * axis] * directions.scales[axis];
      }
    }
  });
  return rows;
}

}  // namespace

ShuffleMoments shuffle_moments(const CellIndex& index, const Directions& directions, bool directed,
                               bool held_out, Executor& executor) {
  const Comparison& comparison = index.comparison();
  const std::size_t d = directions.scales.size();
  const Buffer<double> rows = rows_of(directions, comparison, executor);
  const auto direction_of = [&](std::size_t partner, std::size_t stratum) {
    return &rows[d * (partner + comparison.partners * stratum)];
  };

  std::vector<ShuffleMoments> by_node(comparison.nodes);
  executor.for_ranges(
      kWholeCall, by_node.size(), kNodesPerTask, [&](std::size_t begin, std::size_t end) {
        GroupProjections projections(comparison.groups, d);
        PairSum squares(d);
        PairSum cubes(d);
        // Two cells of one undirected pair meet in the rows of both its ends, which covary.
        PairSum within_pair(d);
        std::size_t visited = 0;
        for (std::size_t node = begin; node < end; ++node) {
          if (held_out && !is_held_out(node)) continue;
          ShuffleMoments& moments = by_node[node];
          int partner = -1;
          index.for_each_cell(node, [&](const CellIndex::Cell& cell) {
            if (++visited % kCellsPerPoll == 0) executor.poll();
            if (held_out && !directed && !is_held_out(cell.partner)) return;
            if (!directed && cell.partner != partner) moments.variance += within_pair.take();
            partner = cell.partner;
            const double* const direction = direction_of(partner, cell.stratum);
            // A large network's directions are far apart, and waiting for each is most of the cost.
            const CellIndex::Value& later = index.ahead_of(cell);
            const double* const wanted = direction_of(later.partner, index.stratum(later));
            __builtin_prefetch(wanted);
            __builtin_prefetch(wanted + d - 1);
            const Spread spread = project_cell(index, cell, direction, projections);
            const double leverage = squared_norm(direction, d);
            moments.mean += spread.squares * leverage;
            squares.add(spread.squares, direction, direction, leverage * leverage);
            cubes.add(std::abs(spread.cubes) * std::sqrt(leverage), direction, direction,
                      leverage * leverage);
            if (!directed && comparison.strata > 1 && static_cast<std::size_t>(partner) != node) {
              const double* const own = direction_of(node, cell.stratum);
              within_pair.add(spread.squares, direction, own, leverage * squared_norm(own, d));
            }
          });
          const double square_pairs = squares.take();
          moments.variance += within_pair.take() + square_pairs;
          moments.third_bound = third_moment_bound(square_pairs, cubes.take(), comparison.groups);
          moments.statistic = projections.take_scatter();
        }
      });

  ShuffleMoments total;
  for (const ShuffleMoments& moments : by_node) {
    total.statistic += moments.statistic;
    total.mean += moments.mean;
    total.variance += 2 * moments.variance / (comparison.groups - 1);
    total.third_bound += moments.third_bound;
  }
  return total;
}

}  // namespace duase
