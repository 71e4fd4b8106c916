#pragma once

#include <memory>

#include "core/simd.h"
#include "embedding/active.h"
#include "embedding/layout.h"

namespace duase {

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
  std::size_t size(Side side) const final { return size_[side]; }
  Side short_side() const final { return short_side_.value_or(Operator::short_side()); }
  int lanes() const final { return lanes_; }
  std::size_t cost() const final { return edges_; }
  double magnitude() const final { return magnitude_; }

 protected:
  Unfolding(const NetworkView& network, const ActiveSides& active, const Layout& layout)
      : short_side_(layout.short_side),
        size_{active[kLeft].size(), active[kRight].size()},
        edges_(network.edges()),
        magnitude_(network.largest_weight) {
    lanes_ = layout.lanes.value_or(choose_lanes(edges_, size(short_side())));
  }

  void set_magnitude(double magnitude) { magnitude_ = magnitude; }

 private:
  std::optional<Side> short_side_;
  std::array<std::size_t, 2> size_;
  std::size_t edges_;
  double magnitude_;
  int lanes_ = kFewestLanes;
};

// For a matrix whose rows have few cells in any stretch of columns that fits a cache.
std::unique_ptr<Operator> sparse_unfolding(const NetworkView& network, const ActiveSides& active,
                                           const Layout& layout, Executor& executor);

// For such a matrix if even its short side outgrows the caches.
bool needs_tiles(const NetworkView& network, const ActiveSides& active, const Layout& layout);
std::unique_ptr<Operator> tiled_unfolding(const NetworkView& network, const ActiveSides& active,
                                          const Layout& layout, Executor& executor);

// For one whose rows have many.
bool is_dense(const NetworkView& network, const ActiveSides& active);
std::unique_ptr<Operator> dense_unfolding(const NetworkView& network, const ActiveSides& active,
                                          const Layout& layout, Executor& executor);

}  // namespace duase
