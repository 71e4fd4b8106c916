#pragma once

#include <cmath>
#include <optional>

#include "covariance/points.h"

namespace duase {

bool has_loops(const NetworkView& network);

// The points of one side, node by node. The side and the weights are borrowed.
class NodePoints {
 public:
  NodePoints(const SidePoints& side, const std::vector<double>& weights);

  std::size_t count(std::size_t node) const { return starts_[node + 1] - starts_[node]; }
  // Calls visit(weight, point). The weights undo the pull of the zeros on the fit.
  template <typename Visit>
  void for_each(std::size_t node, const Visit& visit) const {
    for (std::size_t at = starts_[node]; at < starts_[node + 1]; ++at) {
      visit(std::sqrt(weights_[indices_[at]]), side_.point(indices_[at]));
    }
  }
  // The share of each dimension that a node holds over all its slices.
  std::vector<double> shares(std::size_t node) const;
  // product = G y, where G is the weighted sum of x x' over the node's points.
  void multiply(std::size_t node, const double* y, double* product) const;

 private:
  const SidePoints& side_;
  const std::vector<double>& weights_;
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> indices_;
};

// The first hub to make a star, as dimensions are added.
struct FirstStar {
  std::size_t node = 0;
  std::size_t axis = 0;  // a fit with only the dimensions before this one has no star
};

// A network without loops has zeros where the model has the means x_i'y_i. That biases a node's own
// position, and when hubs make those means large, it distorts every position.
class MissingLoops {
 public:
  MissingLoops(const SidePoints& own, const std::vector<double>& own_weights,
               const SidePoints& other, const std::vector<double>& other_weights,
               Executor& executor);

  // packed += b b' for each of the two biases b of the node's position `y`. `work` is scratch.
  void add_biases(std::size_t node, const double* y, double* packed,
                  std::vector<double>& work) const;

  // A large enough hub is fitted as a star out and a star in, with no sign of its missing loops.
  // Such dimensions estimate nothing in the model.
  bool is_star(std::size_t axis) const { return stars_[axis]; }
  const std::optional<FirstStar>& first_star() const { return first_star_; }

  // Marks the hubs that hold much of the dimensions other than `axes`. Such a hub's true position
  // is far longer than its estimate, by an amount that the data do not show. The least turn of the
  // axes carries that error into every dimension, so the hub has no covariance at all.
  std::vector<bool> unplaced_hubs(const std::vector<std::size_t>& axes) const;

 private:
  void mark_stars(std::size_t node, const std::vector<double>& own,
                  const std::vector<double>& other);

  std::size_t nodes_;
  std::size_t d_;
  std::vector<double> inverse_values_;
  NodePoints own_;
  NodePoints other_;
  std::vector<bool> stars_;
  std::optional<FirstStar> first_star_;
  std::vector<double> shared_map_;  // from any position to its bias, d x d, row by row
};

}  // namespace duase
