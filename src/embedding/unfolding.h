#pragma once

#include <memory>

#include "core/simd.h"
#include "embedding/active.h"

namespace duase {

// More lanes save products but lengthen the basis, which on small matrices costs more.
constexpr int kWideLanes = 4;
inline bool is_worth_widening(std::size_t edges) {
  return vector_width() >= kWideLanes && edges >= 1 << 17;
}

// Calls a vectorised kernel(lanes) with that number as a constant.
template <typename Kernel>
void with_lanes(int lanes, const Kernel& kernel) {
  run_vectorised([&](auto /*width*/) DUASE_INLINE {
    lanes == kWideLanes ? kernel(std::integral_constant<int, kWideLanes>())
                        : kernel(std::integral_constant<int, kFewestLanes>());
  });
}

// At least 1. Threads can share such a number of tasks evenly.
inline std::size_t power_of_two_up_to(std::size_t most) {
  std::size_t count = 1;
  while (2 * count <= most) count *= 2;
  return count;
}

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
        magnitude_(network.largest_weight) {}

 private:
  std::array<std::size_t, 2> size_;
  std::size_t edges_;
  double magnitude_;
};

// For a matrix whose rows have few cells in any stretch of columns that fits a cache.
std::unique_ptr<Operator> sparse_unfolding(const NetworkView& network, const ActiveSides& active,
                                           bool may_widen, Executor& executor);

// For one whose rows have many. Either has more than kFewestLanes only if it `may_widen`.
bool is_dense(const NetworkView& network, const ActiveSides& active);
std::unique_ptr<Operator> dense_unfolding(const NetworkView& network, const ActiveSides& active,
                                          bool may_widen, Executor& executor);

}  // namespace duase
