#include "groups/partner_means.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "change/packed_slice.h"
#include "network/code_table.h"

namespace duase {
namespace {

// For each node in turn, the sum of its weights' sizes, of their squares, and of its partners'
// rows.
constexpr std::size_t kSizeSums = 2;
// The sums of a large slice are far apart, and waiting for each would be most of the cost.
constexpr std::size_t kEdgesAhead = 16;

// `sums` are in the order of the `nodes`, which may be any.
PartnerMeans take_means(const std::vector<int>& nodes, const std::vector<double>& sums, int d,
                        bool by_own_activity) {
  const auto count = static_cast<int>(nodes.size());
  const std::size_t stride = kSizeSums + d;
  std::vector<std::uint64_t> order(count);
  double usual[kSizeSums] = {};
  for (int at = 0; at < count; ++at) {
    order[at] = static_cast<std::uint64_t>(nodes[at]) << 32U | static_cast<std::uint32_t>(at);
    for (std::size_t sum = 0; sum < kSizeSums; ++sum) usual[sum] += sums[at * stride + sum] / count;
  }
  std::sort(order.begin(), order.end());
  PartnerMeans means{{}, Matrix(count, d), {}};
  for (int row = 0; row < count; ++row) {
    const auto at = static_cast<std::uint32_t>(order[row]);
    const double* own = &sums[at * stride];
    const double* sizes = by_own_activity ? own : usual;
    means.nodes.push_back(nodes[at]);
    means.weights.push_back(sizes[0] * sizes[0] / sizes[1]);
    for (int axis = 0; axis < d; ++axis) means.points(row, axis) = own[kSizeSums + axis] / sizes[0];
  }
  return means;
}

}  // namespace

std::vector<PartnerMeans> partner_means(const NetworkView& network, bool by_time,
                                        const Positions& partners, bool by_own_activity,
                                        Executor& executor) {
  const Shape& shape = network.shape;
  RowStore store(partners, partners.d);
  std::vector<PackedSlice> rows(partners.slices);
  executor.for_each(rows.size(), [&](std::size_t slice) {
    rows[slice] = PackedSlice(partners, slice, 1, nullptr, store);
  });
  const int* own = by_time ? network.to : network.from;
  const int* other = by_time ? network.from : network.to;
  const std::size_t stride = kSizeSums + partners.d;
  std::vector<PartnerMeans> means(by_time ? shape.times : shape.layers);
  executor.for_each(means.size(), [&](std::size_t index) {
    CodeTable codes;
    std::vector<int> nodes;
    std::vector<std::size_t> places;
    std::vector<double> sums;
    for (int across = 0; across < (by_time ? shape.layers : shape.times); ++across) {
      executor.poll();
      const auto at = static_cast<int>(index);
      const std::size_t slice = by_time ? shape.slice(across, at) : shape.slice(at, across);
      const PackedSlice& packed = rows[rows.size() > 1 ? across : 0];
      const std::size_t begin = network.begin(slice);
      const std::size_t end = network.end(slice);
      places.clear();
      for (std::size_t edge = begin; edge < end; ++edge) {
        codes.expect(own[std::min(edge + kEdgesAhead, end - 1)]);
        places.push_back(codes.code(own[edge]) - 1);
        if (places.back() == nodes.size()) nodes.push_back(own[edge]);
      }
      sums.resize(nodes.size() * stride);
      for (std::size_t edge = begin; edge < end; ++edge) {
        const std::size_t ahead = std::min(edge + kEdgesAhead, end - 1);
        __builtin_prefetch(&sums[places[ahead - begin] * stride]);
        __builtin_prefetch(&sums[(places[ahead - begin] + 1) * stride - 1]);
        __builtin_prefetch(packed.row(other[ahead] - 1, store.width()));
        const double weight = network.weight(edge);
        const double* row = packed.row(other[edge] - 1, store.width());
        double* sum = &sums[places[edge - begin] * stride];
        sum[0] += std::abs(weight);
        sum[1] += weight * weight;
        for (int axis = 0; axis < partners.d; ++axis) sum[kSizeSums + axis] += weight * row[axis];
      }
    }
    means[index] = take_means(nodes, sums, partners.d, by_own_activity);
  });
  return means;
}

}  // namespace duase
