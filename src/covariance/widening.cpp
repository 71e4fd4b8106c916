#include "covariance/widening.h"

#include <algorithm>
#include <cmath>

#include "covariance/outer_sum.h"

namespace duase {
namespace {

constexpr double kHighLeverage = 0.05;
// Such a point is fitted exactly, so that its residuals say nothing about its noise.
constexpr double kFullLeverage = 0.999;
constexpr double kNegligibleShare = 0.01;
// A dimension of pure noise has a noise-to-signal ratio of about 1.
constexpr double kHighestNoise = 0.9;
// The theorem's own covariance stands while the wider one is within this factor of it.
constexpr double kTolerance = 1.25;

// Sums over the nonzero cells, with e a residual and h the leverage at the far end of the edge.
struct EdgeSums {
  double squares = 0;        // e^2
  double influence = 0;      // e^2 h
  double concentration = 0;  // e^2 h^2
};

// The packed sum of weight x x' over the points of a side.
std::vector<double> weighted_gram(const SidePoints& side, const std::vector<double>& weights) {
  OuterSum sum(side.d);
  for (std::size_t index = 0; index < side.size(); ++index) {
    if (side.leverages[index] > 0) sum.add(weights[index], side.point(index));
  }
  std::vector<double> gram(packed_size(side.d));
  sum.take_packed(gram.data());
  return gram;
}

// For each point of `side`, the squared residuals of all its cells, times the weights `across`.
std::vector<double> residual_energy(const FittedNetwork& fit, const SidePoints& side,
                                    const SidePoints& opposite, const std::vector<double>& across,
                                    std::vector<EdgeSums>& edge_sums, Executor& executor) {
  const std::size_t d = side.d;
  const std::vector<double> gram = weighted_gram(opposite, across);
  std::vector<double> energy(side.size());
  edge_sums.resize(side.slices);
  executor.for_each(side.slices, [&](std::size_t slice) {
    EdgeSums sums;
    const auto visit = [&](std::size_t near, std::size_t far, double value, double mean) {
      energy[near] += across[far] * value * (value - 2 * mean);
      const double square = (value - mean) * (value - mean);
      const double leverage = side.leverages[near];
      sums.squares += square;
      sums.influence += square * leverage;
      sums.concentration += square * leverage * leverage;
    };
    for_each_edge(fit, side, opposite, slice, executor, visit);
    edge_sums[slice] = sums;
    for (std::size_t index = side.rows.begin(slice); index < side.rows.end(slice); ++index) {
      if (side.leverages[index] == 0) continue;
      const double total = energy[index] + quadratic_form(gram.data(), side.point(index), d);
      energy[index] = std::max(total, 0.0);
    }
  });
  return energy;
}

// For each dimension, the share of the opposite side's squared coordinates that is noise.
std::vector<double> opposite_noise(const FittedNetwork& fit, const SidePoints& side,
                                   const std::vector<double>& weights, const SidePoints& opposite,
                                   const std::vector<double>& across, Executor& executor) {
  std::vector<EdgeSums> unused;
  const std::vector<double> energy = residual_energy(fit, side, opposite, across, unused, executor);
  std::vector<double> noise(side.d);
  for (std::size_t index = 0; index < side.size(); ++index) {
    if (side.leverages[index] == 0) continue;
    for (std::size_t axis = 0; axis < side.d; ++axis) {
      const double inverse = side.inverse_values[axis];
      const double share = side.point(index)[axis] * side.point(index)[axis] * inverse;
      noise[axis] += share * (weights[index] * energy[index] * inverse) * inverse;
      if (side.leverages[index] > kFullLeverage && share > kNegligibleShare) noise[axis] += 1;
    }
  }
  return noise;
}

// The sum of all covariances of the own side, over the number of edges. Where a few hubs supply
// most of that sum, the typical edge is one from a hub, as that is the one a node may have missed.
std::vector<double> typical_edge(const FittedNetwork& fit, Executor& executor) {
  const SidePoints& own = fit.own;
  const SidePoints& other = fit.other;
  std::vector<EdgeSums> by_slice;
  std::vector<double> energy =
      residual_energy(fit, other, own, std::vector<double>(own.size(), 1), by_slice, executor);
  EdgeSums all;
  for (const EdgeSums& sums : by_slice) {
    all.squares += sums.squares;
    all.influence += sums.influence;
    all.concentration += sums.concentration;
  }
  if (all.influence == 0) return std::vector<double>(packed_size(own.d));
  const double share = (all.squares / all.influence) * (all.concentration / all.influence) /
                       static_cast<double>(fit.network.edges());
  for (double& weight : energy) weight *= share;
  std::vector<double> edge = weighted_gram(other, energy);
  scale_both_sides(own.inverse_values, edge.data());
  return edge;
}

}  // namespace

std::vector<double> leverage_weights(const SidePoints& side) {
  std::vector<double> weights(side.size(), 1);
  for (std::size_t index = 0; index < side.size(); ++index) {
    const double leverage = std::min(side.leverages[index], kFullLeverage);
    if (leverage > kHighLeverage) weights[index] = 1 / ((1 - leverage) * (1 - leverage));
  }
  return weights;
}

Widening::Widening(const FittedNetwork& fit, bool bipartite, const std::vector<double>& own_weights,
                   const std::vector<double>& other_weights, Executor& executor)
    : typical_edge_(typical_edge(fit, executor)), inflation_(fit.own.d, 1), bias_(fit.own.d) {
  const SidePoints& own = fit.own;
  const SidePoints& other = fit.other;
  if (!bipartite && own.nodes == other.nodes && !has_loops(fit.network)) {
    missing_loops_.emplace(own, own_weights, other, other_weights, executor);
  }
  const std::vector<double> own_noise =
      opposite_noise(fit, other, other_weights, own, own_weights, executor);
  const std::vector<double> other_noise =
      opposite_noise(fit, own, own_weights, other, other_weights, executor);
  for (std::size_t axis = 0; axis < own.d; ++axis) {
    if (missing_loops_ && missing_loops_->is_star(axis)) {
      star_axes_.push_back(axis);
      continue;
    }
    const double f = own_noise[axis];
    const double g = other_noise[axis];
    if (own.inverse_values[axis] == 0 || !(std::sqrt(f) + std::sqrt(g) < kHighestNoise)) continue;
    axes_.push_back(axis);
    // In a spiked matrix (Benaych-Georges and Nadakuditi, 2012), with a and b the two sides' noise
    // over the true squared singular value, the estimated one is (1 + a) (1 + b) times too large,
    // and the squared cosine of a true and an estimated vector is (1 - a b) / (1 + a).
    const double rest = 1 - f - g;
    const double growth = 2 / (rest + std::sqrt(rest * rest - 4 * f * g));
    const double a = f * growth;
    const double b = g * growth;
    inflation_[axis] = 1 + b;
    bias_[axis] = 1 - std::sqrt((1 + a) / (std::sqrt(growth) * (1 - a * b)));
  }
  if (missing_loops_) {
    // Stars crowd out real dimensions, whose hubs then show only faintly in the others.
    unplaced_ =
        missing_loops_->unplaced_hubs(star_axes_.empty() ? axes_ : std::vector<std::size_t>());
  }
}

bool Widening::apply(std::size_t node, const double* y, double edges, double* covariance,
                     Workspace& workspace) const {
  auto& [wider, difference, factor] = workspace;
  const std::size_t d = bias_.size();
  const std::size_t size = typical_edge_.size();
  wider.resize(size);
  difference.resize(size);
  // As in Agresti and Coull's interval, a few edges are added: of the node's kind, and typical.
  const auto added = static_cast<double>(axes_.size() + 2);
  const double scale = 1 + added / edges;
  for (std::size_t at = 0; at < size; ++at) {
    wider[at] = scale * covariance[at] + added * typical_edge_[at];
  }
  scale_both_sides(inflation_, wider.data());
  factor.resize(d);
  for (std::size_t axis = 0; axis < d; ++axis) factor[axis] = bias_[axis] * y[axis];
  add_outer(1, factor.data(), d, wider.data());
  if (missing_loops_) missing_loops_->add_biases(node, y, wider.data(), factor);

  for (std::size_t at = 0; at < size; ++at) {
    difference[at] = kTolerance * covariance[at] - wider[at];
  }
  if (is_positive_definite(difference.data(), axes_, factor)) return false;
  std::copy(wider.begin(), wider.end(), covariance);
  return true;
}

}  // namespace duase
