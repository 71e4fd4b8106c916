#include "equality/moments.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "covariance/outer_sum.h"
#include "covariance/points.h"
#include "equality/dependence.h"

namespace duase {
namespace {

constexpr std::size_t kNodesPerTask = 64;
constexpr std::size_t kCellsPerPoll = 1 << 10;
// The directions of a large network are far apart, and waiting for each was most of the cost.
constexpr std::size_t kCellsAhead = 8;
constexpr double kRoundingError = 1e-12;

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

// Triangles of cells give a trace of a cube, which is at most the cube of a Frobenius norm. A pair
// of cells taken three times gives (w . w')^3, which is at most (w . w')^2 |w| |w'|.
double third_moment_bound(double square_pairs, double cube_pairs, double groups) {
  const double triangles = 8 * std::pow(std::max(square_pairs, 0.0), 1.5) / (groups - 1);
  const double pairs = groups > 2 ? 4 * cube_pairs * groups / (groups - 2) : 0;
  return (triangles + pairs) / (groups - 1);
}

// The moments of one row at a time: of cells whose deviations are projected and added up.
class Row {
 public:
  Row(const CellIndex& index, const Exposure& exposure, std::size_t d, Executor& executor)
      : index_(&index),
        exposure_(&exposure),
        executor_(&executor),
        d_(d),
        used_(exposure.size()),
        level_(d),
        squares_(d),
        cubes_(d),
        within_pair_(d) {}

  // `own` has its direction's leverage as its weight. `mirror` is the cell's direction in its
  // partner's row, if it lies there too, and `mirror_weight` that row's weight over this one's. Two
  // cells of one undirected pair meet in the rows of both its ends, which covary.
  void add(const RowCell& own, double cubes, const double* direction,
           const double* mirror = nullptr, double mirror_weight = 0) {
    if (++visited_ % kCellsPerPoll == 0) executor_->poll();
    const auto& [cell, level, squares, leverage] = own;
    project(cell, level, direction);
    moments_.mean += squares * leverage;
    squares_.add(squares, direction, direction, leverage * leverage);
    cubes_.add(std::abs(cubes) * std::sqrt(leverage), direction, direction, leverage * leverage);
    if (mirror == nullptr) return;
    if (cell.partner != partner_) moments_.variance += within_pair_.take();
    partner_ = cell.partner;
    within_pair_.add(squares * std::sqrt(mirror_weight), direction, mirror,
                     leverage * dot(mirror, mirror, d_));
  }

  // Returns the moments of the row whose `cells` were added, and starts the next.
  ShuffleMoments take(const CellBatches& cells) {
    const auto groups = static_cast<double>(exposure_->size());
    const double square_pairs = squares_.take();
    ShuffleMoments row = moments_;
    row.variance = 2 * (row.variance + within_pair_.take() + square_pairs) / (groups - 1);
    row.third_bound = third_moment_bound(square_pairs, cubes_.take(), groups);
    // Where no shuffle can change Q, all that parts it from its mean is rounding.
    if (square_pairs > 0) {
      row.excess = scatter() - row.mean;
      row.seen_variance =
          row.variance * variance_ratio(*index_, cells, used_, *exposure_, *executor_);
    }
    moments_ = {};
    used_.clear();
    sums_.clear();
    std::fill(level_.begin(), level_.end(), 0.0);
    return row;
  }

 private:
  void project(const CellIndex::Cell& cell, double level, const double* direction) {
    for (const auto* value = cell.begin; value != cell.end; ++value) {
      const std::size_t first = d_ * used_.add(index_->group(cell, *value));
      if (first == sums_.size()) sums_.resize(first + d_);
      for (std::size_t axis = 0; axis < d_; ++axis) {
        sums_[first + axis] += value->weight * direction[axis];
      }
    }
    for (std::size_t axis = 0; axis < d_; ++axis) level_[axis] += level * direction[axis];
  }

  double scatter() const {
    double squares = 0;
    UnusedGroups unused(*exposure_);
    for (std::size_t slot = 0; slot < used_.size(); ++slot) {
      const double exposure = unused.remove(used_.group(slot));
      for (std::size_t axis = 0; axis < d_; ++axis) {
        const double deviation = sums_[d_ * slot + axis] - exposure * level_[axis];
        squares += deviation * deviation;
      }
    }
    return squares + unused.squares() * dot(level_.data(), level_.data(), d_);
  }

  const CellIndex* index_;
  const Exposure* exposure_;
  Executor* executor_;
  std::size_t d_;
  UsedGroups used_;
  std::vector<double> sums_;  // the projection in each used group
  std::vector<double> level_;
  PairSum squares_;
  PairSum cubes_;
  PairSum within_pair_;
  ShuffleMoments moments_;
  int partner_ = -1;
  std::size_t visited_ = 0;
};

// The weight of a row with each mean. It evens out busy and quiet nodes, and does not lift those
// with next to nothing.
std::vector<double> row_weights(std::vector<double> means) {
  const auto active = std::count_if(means.begin(), means.end(), [](double x) { return x > 0; });
  if (active == 0) return means;
  const double usual =
      std::accumulate(means.begin(), means.end(), 0.0) / static_cast<double>(active);
  for (double& mean : means) mean = 1 / (mean + usual);
  return means;
}

ShuffleMoments weighted_total(const std::vector<ShuffleMoments>& rows,
                              const std::vector<double>& weights) {
  ShuffleMoments total;
  for (std::size_t node = 0; node < rows.size(); ++node) {
    const ShuffleMoments& row = rows[node];
    const double weight = weights[node];
    total.excess += weight * row.excess;
    total.mean += weight * row.mean;
    total.variance += weight * weight * row.variance;
    total.seen_variance += weight * weight * row.seen_variance;
    total.third_bound += weight * weight * weight * row.third_bound;
  }
  return total;
}

}  // namespace

ShuffleMoments pattern_moments(const CellIndex& index, const Exposure& exposure,
                               const Directions& directions, bool directed, bool held_out,
                               Executor& executor) {
  const std::size_t nodes = index.comparison().nodes;
  const std::size_t d = directions.d();
  using Tested = std::vector<std::pair<CellIndex::Cell, const double*>>;
  // Calls visit(cell, its cubes, its direction) for the cells of a node that can vary.
  const auto for_each_tested = [&](std::size_t node, Tested& tested, const auto& visit) {
    if (held_out && !is_held_out(node)) return;
    tested.clear();
    index.for_each_cell(node, [&](const CellIndex::Cell& cell) {
      if (held_out && !directed && !is_held_out(cell.partner)) return;
      const double* const direction = directions.find(cell.partner, cell.stratum);
      if (direction == nullptr) return;
      if (tested.size() < kCellsAhead) __builtin_prefetch(direction);
      tested.emplace_back(cell, direction);
    });
    for (std::size_t at = 0; at < tested.size(); ++at) {
      const double* const ahead = tested[std::min(at + kCellsAhead, tested.size() - 1)].second;
      for (const std::size_t axis : {std::size_t{0}, d / 2, d - 1})
        __builtin_prefetch(ahead + axis);
      const auto& [cell, direction] = tested[at];
      const Spread spread = spread_of(index, cell, exposure);
      const RowCell own{cell, spread.level, spread.squares, dot(direction, direction, d)};
      if (own.squares != 0 && own.weight != 0) visit(own, spread.cubes, direction);
    }
  };

  // Rows that covary need each other's weights beforehand.
  const bool pairs_covary = !directed && index.comparison().strata > 1;
  std::vector<double> means(nodes);
  executor.for_ranges(
      pairs_covary ? nodes : 0, kNodesPerTask, [&](std::size_t begin, std::size_t end) {
        Tested tested;
        for (std::size_t node = begin; node < end; ++node) {
          executor.poll();
          for_each_tested(node, tested, [&](const RowCell& own, double, const double*) {
            means[node] += own.squares * own.weight;
          });
        }
      });
  const std::vector<double> weights = row_weights(means);

  std::vector<ShuffleMoments> rows(nodes);
  executor.for_ranges(kWholeCall, nodes, kNodesPerTask, [&](std::size_t begin, std::size_t end) {
    Row row(index, exposure, d, executor);
    Tested tested;
    std::vector<RowCell> cells;
    for (std::size_t node = begin; node < end; ++node) {
      cells.clear();
      for_each_tested(node, tested, [&](const RowCell& own, double cubes, const double* direction) {
        const std::size_t partner = own.cell.partner;
        if (pairs_covary && partner != node) {
          row.add(own, cubes, direction, directions.find(node, own.cell.stratum),
                  weights[partner] / weights[node]);
        } else {
          row.add(own, cubes, direction);
        }
        cells.push_back(own);
      });
      rows[node] = row.take([&](const auto& use) { use(cells); });
      means[node] = rows[node].mean;
    }
  });
  return weighted_total(rows, row_weights(std::move(means)));
}

ShuffleMoments volume_moments(const CellIndex& index, const Exposure& exposure,
                              Executor& executor) {
  const auto for_each_varying = [&](int node, const auto& visit) {
    index.for_each_cell(node, [&](const CellIndex::Cell& cell) {
      const Spread spread = spread_of(index, cell, exposure);
      if (spread.squares != 0) visit({cell, spread.level, spread.squares, 1}, spread.cubes);
    });
  };
  const int nodes = index.comparison().nodes;
  const double direction = 1;
  Row row(index, exposure, 1, executor);
  for (int node = 0; node < nodes; ++node) {
    for_each_varying(node,
                     [&](const RowCell& own, double cubes) { row.add(own, cubes, &direction); });
  }
  // This row is the whole network, so its cells are found again and not kept.
  return row.take([&](const auto& use) {
    std::vector<RowCell> cells;
    for (int node = 0; node < nodes; ++node) {
      cells.clear();
      for_each_varying(node, [&](const RowCell& own, double) { cells.push_back(own); });
      use(cells);
    }
  });
}

}  // namespace duase
