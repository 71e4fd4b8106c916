#include "covariance/missing_loops.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "covariance/outer_sum.h"

namespace duase {
namespace {

// A hub with this much leverage over its slices has nearly a whole dimension to itself.
constexpr double kHubLeverage = 0.75;
// It spoils each dimension of which it holds this share, unless it is minor on the other side.
constexpr double kMinorShare = 0.05;
// In a small network every node holds that much, so a hub must hold this many times the mean.
constexpr double kHubToMean = 10;

}  // namespace

NodePoints::NodePoints(const SidePoints& side, const std::vector<double>& weights)
    : side_(side), weights_(weights), starts_(side.nodes + 1), indices_(side.size()) {
  for (std::size_t index = 0; index < side.size(); ++index) ++starts_[side.rows.node(index) + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<std::size_t> next = starts_;
  for (std::uint32_t index = 0; index < side.size(); ++index) {
    indices_[next[side.rows.node(index)]++] = index;
  }
}

std::vector<double> NodePoints::shares(std::size_t node) const {
  std::vector<double> shares(side_.d);
  for_each(node, [&](double /*weight*/, const double* point) {
    for (std::size_t axis = 0; axis < side_.d; ++axis) {
      shares[axis] += point[axis] * point[axis] * side_.inverse_values[axis];
    }
  });
  return shares;
}

void NodePoints::multiply(std::size_t node, const double* y, double* product) const {
  std::fill_n(product, side_.d, 0.0);
  for_each(node, [&](double weight, const double* point) {
    const double factor = weight * dot(point, y, side_.d);
    for (std::size_t axis = 0; axis < side_.d; ++axis) product[axis] += factor * point[axis];
  });
}

bool has_loops(const NetworkView& network) {
  const int* end = network.from + network.edges();
  return !std::equal(network.from, end, network.to, std::not_equal_to<>());
}

std::vector<bool> MissingLoops::unplaced_hubs(const std::vector<std::size_t>& axes) const {
  const double mean = static_cast<double>(d_ - axes.size()) / static_cast<double>(nodes_);
  const double limit = std::max(kMinorShare, kHubToMean * mean);
  const auto holds_much = [&](const NodePoints& side, std::size_t node) {
    std::vector<double> shares = side.shares(node);
    for (const std::size_t axis : axes) shares[axis] = 0;
    return std::accumulate(shares.begin(), shares.end(), 0.0) > limit;
  };
  std::vector<bool> hubs(nodes_);
  if (axes.size() == d_) return hubs;
  for (std::size_t node = 0; node < nodes_; ++node) {
    hubs[node] = holds_much(own_, node) || holds_much(other_, node);
  }
  return hubs;
}

// With G and H a node's sums on the other and the own side, its map is D^-1 G. The shared one, the
// relative change in the decomposed matrix, is the sum over nodes of D^-1 G H D^-1.
MissingLoops::MissingLoops(const SidePoints& own, const std::vector<double>& own_weights,
                           const SidePoints& other, const std::vector<double>& other_weights,
                           Executor& executor)
    : nodes_(own.nodes),
      d_(own.d),
      inverse_values_(own.inverse_values),
      own_(own, own_weights),
      other_(other, other_weights),
      stars_(d_),
      shared_map_(d_ * d_) {
  std::vector<double> product(d_);
  OuterSum sum(d_);
  for (std::size_t node = 0; node < nodes_; ++node) {
    executor.poll();
    mark_stars(node, own_.shares(node), other_.shares(node));
    // G H is a sum of outer products, one for each point of either side.
    if (own_.count(node) < other_.count(node)) {
      own_.for_each(node, [&](double weight, const double* y) {
        other_.multiply(node, y, product.data());
        sum.add(weight, product.data(), y);
      });
    } else {
      other_.for_each(node, [&](double weight, const double* x) {
        own_.multiply(node, x, product.data());
        sum.add(weight, x, product.data());
      });
    }
  }
  sum.take_rows(shared_map_.data());
  for (std::size_t entry = 0; entry < d_ * d_; ++entry) {
    shared_map_[entry] *= inverse_values_[entry / d_];
    shared_map_[entry] *= inverse_values_[entry % d_];
  }
}

void MissingLoops::mark_stars(std::size_t node, const std::vector<double>& own,
                              const std::vector<double>& other) {
  std::size_t first = 0;
  for (double own_sum = 0, other_sum = 0; first < d_; ++first) {
    own_sum += own[first];
    other_sum += other[first];
    const auto [least, most] = std::minmax(own_sum, other_sum);
    if (most >= kHubLeverage && least >= kMinorShare) break;
  }
  if (first == d_) return;
  for (std::size_t axis = 0; axis < d_; ++axis) {
    if (std::max(own[axis], other[axis]) <= kMinorShare) continue;
    stars_[axis] = true;
    if (!first_star_ || first < first_star_->axis) first_star_ = {node, first};
  }
}

void MissingLoops::add_biases(std::size_t node, const double* y, double* packed,
                              std::vector<double>& work) const {
  work.resize(d_);
  other_.multiply(node, y, work.data());
  for (std::size_t row = 0; row < d_; ++row) work[row] *= inverse_values_[row];
  add_outer(1, work.data(), d_, packed);
  for (std::size_t row = 0; row < d_; ++row) work[row] = dot(&shared_map_[row * d_], y, d_);
  add_outer(1, work.data(), d_, packed);
}

}  // namespace duase
