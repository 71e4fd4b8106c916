#pragma once

#include <cstdint>

#include "covariance/points.h"

namespace duase {

// The variance of a cell with value A and fitted mean p: (A - p)^2, p (1 - p), or p.
enum class Variance : std::uint8_t { kRobust, kBernoulli, kPoisson };

// Sums over every point x of one side, weighted, that stand in for a pass over all cells.
// With z the packed x x', they are H3 = sum x z' and H4 = sum z z'. Forming them costs d^4 for each
// point, against d^2 for a pass on behalf of one position, so they are left out for a few `uses`.
class Moments {
 public:
  static constexpr std::size_t kManyUses = SIZE_MAX;
  // The side and its weights are borrowed.
  Moments(const SidePoints& side, const std::vector<double>& weights, std::size_t uses,
          Executor& executor);

  // How many numbers each `packed` below must have room for.
  std::size_t width() const { return width_; }
  // packed += sum (linear p + squared p^2) x x', where p = x'y. `work` is scratch space.
  void add_variances(const double* y, double linear, double squared, double* packed,
                     std::vector<double>& work) const;
  // packed += sum p^2 x x', where `outer` is a sum of packed y y'. It needs kManyUses.
  void add_squared_means(const double* outer, double* packed) const;

 private:
  const SidePoints& side_;
  const std::vector<double>& weights_;
  std::size_t d_;
  std::size_t packed_;
  std::size_t width_;
  Buffer<double> sums_;  // the rows of H3, then those of H4
};

}  // namespace duase
