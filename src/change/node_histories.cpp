#include "change/node_histories.h"

#include <algorithm>
#include <numeric>

namespace duase {
namespace {

std::vector<std::size_t> rows_by_node(const Positions& positions) {
  std::vector<std::size_t> counts(positions.nodes + 1);
  for (std::size_t row = 0, end = positions.rows(); row < end; ++row) ++counts[positions.node(row)];
  return counts;
}

double pairs_among(std::size_t count) {
  return static_cast<double>(count) * (static_cast<double>(count) - 1) / 2;
}

}  // namespace

bool seldom_share_nodes(const Positions& positions) {
  double shared = 0;
  for (const std::size_t count : rows_by_node(positions)) shared += pairs_among(count);
  const std::size_t words = divide_up(positions.nodes, PackedSlice::kWordBits);
  return shared < pairs_among(positions.slices) * static_cast<double>(words);
}

NodeHistories::NodeHistories(const Positions& positions, const std::vector<PackedSlice>& slices,
                             std::size_t width, Executor& executor)
    : positions_(positions),
      width_(width),
      starts_(rows_by_node(positions)),
      places_(positions.rows()),
      slices_(positions.rows()),
      rows_(positions.rows() * width) {
  std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), std::size_t{0});
  std::vector<std::size_t> next = starts_;
  for (std::size_t row = 0, end = positions.rows(); row < end; ++row) {
    places_[row] = next[positions.node(row)]++;
  }
  executor.for_each(slices.size(), [&](std::size_t slice) {
    for (std::size_t row = positions.begin(slice); row < positions.end(slice); ++row) {
      slices_[places_[row]] = static_cast<int>(slice);
      std::copy_n(slices[slice].row(positions.node(row), width), width,
                  &rows_[places_[row] * width]);
    }
  });
}

std::vector<double> NodeHistories::products_with_earlier(std::size_t slice,
                                                         bool is_diagonal) const {
  constexpr std::size_t kLead = 8;
  const std::size_t width = width_;
  const std::size_t stride = is_diagonal ? width : width * width;
  std::vector<double> products(stride * slice);
  const std::size_t end = positions_.end(slice);
  run_vectorised([&](auto vector) DUASE_INLINE {
    constexpr int kLanes = lanes(decltype(vector)::value);
    for (std::size_t row = positions_.begin(slice); row < end; ++row) {
      const std::size_t ahead = starts_[positions_.node(std::min(row + kLead, end - 1))];
      __builtin_prefetch(&rows_[ahead * width]);
      __builtin_prefetch(&slices_[ahead]);
      const std::size_t own = places_[row];
      const double* later = &rows_[own * width];
      for (std::size_t place = starts_[positions_.node(row)]; place < own; ++place) {
        const double* earlier = &rows_[place * width];
        double* sums = &products[stride * slices_[place]];
        for (std::size_t column = 0; column < width; column += kLanes) {
          Vector<kLanes> second;
          load(second, later + column);
          if (is_diagonal) {
            Vector<kLanes> first;
            load(first, earlier + column);
            add_to(sums + column, first * second);
            continue;
          }
          for (std::size_t axis = 0; axis < width; ++axis) {
            add_to(sums + axis * width + column, earlier[axis] * second);
          }
        }
      }
    }
  });
  return products;
}

}  // namespace duase
