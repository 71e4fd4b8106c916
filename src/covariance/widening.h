#pragma once

#include <optional>

#include "covariance/missing_loops.h"
#include "covariance/points.h"

namespace duase {

// A point of high leverage pulls the fit towards itself, so its squared residuals are too small.
// These are the factors that restore them (MacKinnon and White's HC3), and 1 for other points.
std::vector<double> leverage_weights(const SidePoints& side);

// Allows for what the central limit theorem leaves out when the network is finite.
class Widening {
 public:
  Widening(const FittedNetwork& fit, bool bipartite, const std::vector<double>& own_weights,
           const std::vector<double>& other_weights, Executor& executor);

  // The dimensions that stand clear of the noise. The others have no covariance.
  const std::vector<std::size_t>& axes() const { return axes_; }
  // Those of the others that a hub has spoilt.
  const std::vector<std::size_t>& star_axes() const { return star_axes_; }
  std::optional<FirstStar> first_star() const {
    return missing_loops_ ? missing_loops_->first_star() : std::nullopt;
  }
  // A hub whose missing loops hide where it is has no covariance in any dimension.
  bool is_unplaced(std::size_t node) const { return missing_loops_ && unplaced_[node]; }

  struct Workspace {
    std::vector<double> wider;
    std::vector<double> difference;
    std::vector<double> factor;
  };
  // Replaces the packed covariance of a node's position `y` by a wider one, unless that makes
  // little difference, and says whether it did. `edges` is the effective number that it rests on.
  bool apply(std::size_t node, const double* y, double edges, double* covariance,
             Workspace& workspace) const;

 private:
  std::vector<std::size_t> axes_;
  std::vector<std::size_t> star_axes_;
  std::vector<double> typical_edge_;  // what one edge adds to a covariance, packed
  std::vector<double> inflation_;     // of each dimension's standard error
  std::vector<double> bias_;          // of each dimension, as a fraction of the coordinate
  std::optional<MissingLoops> missing_loops_;
  std::vector<bool> unplaced_;
};

}  // namespace duase
