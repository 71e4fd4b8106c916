#pragma once

#include <memory>

#include "core/simd.h"
#include "embedding/active.h"

namespace duase {

// A copy of the active rows and columns of a network's double unfolding, laid out for products.
class Unfolding : public Operator {
 public:
  std::size_t size(Side side) const override { return size_[side]; }
  std::size_t cost() const override { return edges_; }
  double magnitude() const override { return magnitude_; }

 protected:
  Unfolding(const NetworkView& network, const ActiveSides& active)
      : size_{active[kLeft].size(), active[kRight].size()},
        edges_(network.edges()),
        is_weighted_(network.weights != nullptr),
        magnitude_(network.largest_weight) {}

  bool is_weighted() const { return is_weighted_; }

  // Calls a vectorised kernel(onto, is_weighted) with both as constants.
  template <typename Kernel>
  void specialise(Side onto, const Kernel& kernel) const {
    run_vectorised([&](auto /*width*/) DUASE_INLINE {
      with_constant(onto == kLeft, [&](auto is_left) DUASE_INLINE {
        with_constant(is_weighted_, [&](auto is_weighted) DUASE_INLINE {
          kernel(std::integral_constant < Side, is_left ? kLeft : kRight > (), is_weighted);
        });
      });
    });
  }

 private:
  std::array<std::size_t, 2> size_;
  std::size_t edges_;
  bool is_weighted_;
  double magnitude_;
};

// For a matrix whose rows have few cells in any stretch of columns that fits a cache.
std::unique_ptr<Operator> sparse_unfolding(const NetworkView& network, const ActiveSides& active,
                                           Executor& executor);

// For one whose rows have many. Its panels have more than kFewestLanes only if it `may_widen`.
bool is_dense(const NetworkView& network, const ActiveSides& active);
std::unique_ptr<Operator> dense_unfolding(const NetworkView& network, const ActiveSides& active,
                                          bool may_widen, Executor& executor);

}  // namespace duase
