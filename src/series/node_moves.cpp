#include "series/node_moves.h"

#define EIGEN_DONT_PARALLELIZE
#define EIGEN_PERMANENTLY_DISABLE_STUPID_WARNINGS
#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace duase {
namespace {

constexpr std::size_t kValuesPerTask = 1 << 16;
// A change that the other effects explain but for this share of its squares has no size of its own.
constexpr double kExplained = 1e-7;

using Column = Eigen::Map<const Eigen::VectorXd>;

Column column(const double* values, std::size_t index, int periods) {
  return {values + index * periods, periods};
}

// Calls task(node, its series, scratch for one series), in parallel.
template <typename Task>
void for_each_node(const NodeSeries& series, Executor& executor, const Task& task) {
  std::vector<std::vector<std::size_t>> owned(series.nodes);
  for (std::size_t own = 0; own < series.set.count; ++own) owned[series.owners[own]].push_back(own);
  const std::size_t values = series.set.count * series.periods;
  const std::size_t grain = 1 + kValuesPerTask * series.nodes / (values + 1);
  executor.for_ranges(owned.size(), grain, [&](std::size_t begin, std::size_t end) {
    Eigen::VectorXd scratch(series.periods);
    for (std::size_t node = begin; node < end; ++node) task(node, owned[node], scratch);
  });
}

void remove_effects(const Matrix& basis, Eigen::VectorXd& values) {
  for (int axis = 0; axis < basis.columns(); ++axis) {
    const Column effect = column(basis.data(), axis, basis.rows());
    values -= effect.dot(values) * effect;
  }
}

template <typename Values>
auto steps_of(const Values& values) {
  return values.tail(values.size() - 1) - values.head(values.size() - 1);
}

double step_variance(const Eigen::VectorXd& values, double floor) {
  const auto periods = static_cast<double>(values.size());
  return steps_of(values).squaredNorm() / (2 * (periods - 1)) + floor / periods;
}

}  // namespace

LikeliestChanges likeliest_changes(const NodeSeries& series, const Periods& periods,
                                   const MotionModel& model, const Matrix& followers,
                                   const Signature& signature, int first, int last,
                                   Executor& executor) {
  const SeriesSet& set = series.set;
  LikeliestChanges found{std::vector<int>(series.nodes), std::vector<double>(set.count), followers};
  const std::array<std::size_t, 3> bounds{0, series.activities, set.count};
  std::array<Scan, 2> scans;
  for (int kind = 0; kind < 2; ++kind) {
    const std::size_t begin = bounds[kind];
    const std::size_t count = bounds[kind + 1] - begin;
    if (count == 0) continue;
    MotionModel informed = model;
    for (int motion = 0; motion < followers.rows(); ++motion) {
      informed.prior[motion] += followers(motion, kind);
    }
    std::vector<int> apart(count);
    for (std::size_t own = 0; own < count; ++own) apart[own] = static_cast<int>(own);
    const SeriesSet alike{set.values + begin * series.periods, set.floors + begin,
                          set.weights + begin, count};
    scans[kind] = scan_series(alike, apart, periods, informed, {signature}, executor);
    for (int motion = 0; motion < followers.rows(); ++motion) {
      found.followers(motion, kind) += static_cast<double>(count) * scans[kind].shares[motion];
    }
  }
  const auto ratios = [&](std::size_t own) {
    const int kind = own < series.activities ? 0 : 1;
    const double* scores = &scans[kind].scores[(own - bounds[kind]) * series.periods];
    return Column(scores + first, last - first) / set.weights[own];
  };
  for_each_node(series, executor, [&](std::size_t node, const auto& owned, Eigen::VectorXd&) {
    std::vector<double> sums(last - first);
    for (const std::size_t own : owned) {
      Eigen::Map<Eigen::VectorXd>(sums.data(), last - first) += ratios(own);
    }
    const auto best = std::max_element(sums.begin(), sums.end()) - sums.begin();
    found.at[node] = first + static_cast<int>(best);
    for (const std::size_t own : owned) found.ratios[own] = ratios(own)[best];
  });
  return found;
}

SeriesMoves series_moves(const NodeSeries& series, const NodeContrasts& changes,
                         Executor& executor) {
  const std::vector<double> blank(series.set.count);
  SeriesMoves moves{blank, blank, blank};
  for_each_node(series, executor, [&](std::size_t node, const auto& owned, Eigen::VectorXd& rest) {
    const Column contrast = column(changes.contrasts.data(), changes.which[node], series.periods);
    const double squares = contrast.squaredNorm();
    for (const std::size_t own : owned) {
      const Column values = column(series.set.values, own, series.periods);
      moves.sizes[own] = contrast.dot(values);
      moves.variances[own] = contrast.cwiseAbs2().dot(column(series.sampling, own, series.periods));
      rest = values - moves.sizes[own] / squares * contrast;
      remove_effects(changes.basis, rest);
      moves.noises[own] = step_variance(rest, series.set.floors[own]);
    }
  });
  return moves;
}

Displacements displacements(const NodeSeries& series, const NodeContrasts& changes,
                            Executor& executor) {
  Displacements found{std::vector<double>(series.nodes), Matrix(series.periods, series.nodes)};
  for_each_node(series, executor, [&](std::size_t node, const auto& owned, Eigen::VectorXd& rest) {
    const Column step = column(changes.contrasts.data(), changes.which[node], series.periods);
    Eigen::VectorXd left = step;
    remove_effects(changes.basis, left);
    const double information = std::max(left.squaredNorm(), kExplained * step.squaredNorm());
    Eigen::Map<Eigen::ArrayXd> path(&found.paths(0, static_cast<int>(node)), series.periods);
    double squares = 0;
    for (const std::size_t own : owned) {
      // The other effects are taken out as least squares finds them beside the step.
      rest = column(series.set.values, own, series.periods);
      const double size = left.dot(rest) / information;
      remove_effects(changes.basis, rest);
      rest += size * (step - left);
      const double noise = step_variance(rest, series.set.floors[own]);
      const double move = step.dot(rest);
      squares += move * move / noise;
      path += (rest.array() + step.cwiseMin(0).dot(rest)) * (move / noise);
    }
    found.sizes[node] = std::sqrt(squares);
    path /= std::max(found.sizes[node], std::numeric_limits<double>::min());
  });
  return found;
}

double step_cosine(const double* one, const double* other, int periods) {
  const Column first(one, periods);
  const Column second(other, periods);
  return steps_of(first).dot(steps_of(second)) / (steps_of(first).norm() * steps_of(second).norm());
}

}  // namespace duase
