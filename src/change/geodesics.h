#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/executor.h"

namespace duase {

// The nearest-neighbour graph of ISOMAP. Points at equal distances are chosen together, so the
// graph does not depend on their order, and identical points have identical paths.
class NeighbourGraph {
 public:
  static constexpr int kMostMembers = UINT16_MAX;

  // `coordinates` is a count x 2 matrix, by columns, and is borrowed. The graph joins
  // its first `members` rows. A `mutual` edge needs both ends to choose the other.
  NeighbourGraph(const double* coordinates, std::size_t count, std::size_t members, bool mutual,
                 Executor& executor);

  // The smallest number of neighbours that connects the members.
  int fewest_neighbours() const;

  // Writes the count x sources matrix of shortest paths from some members. A point that is no
  // member is reached through its nearest members, and no path runs through it.
  void find_geodesics(int neighbours, const std::vector<int>& sources, Executor& executor,
                      double* geodesics) const;

 private:
  double squared_distance(std::size_t a, std::size_t b) const {
    const double x = coordinates_[a] - coordinates_[b];
    const double y = coordinates_[a + count_] - coordinates_[b + count_];
    return x * x + y * y;
  }
  int neighbours_to_join(std::size_t point, std::size_t member) const;

  const double* coordinates_;
  std::size_t count_;
  std::size_t members_;
  bool mutual_;
  // [member + members * point]: 1 + how many members are nearer
  std::vector<std::uint16_t> ranks_;
};

}  // namespace duase
