#include "embedding/persistence.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/simd.h"
#include "embedding/active.h"

namespace duase {
namespace {

// Of the cells that two slices have in common, and of those among them with the same weight.
struct Overlap {
  std::size_t shared = 0;
  std::size_t same = 0;
};

// Compares kCount cells from `a` on with as many from `b` on, all against all.
template <int kCount>
DUASE_INLINE inline void add_overlap(const NetworkView& network, std::size_t a, std::size_t b,
                                     Overlap& overlap) {
  using Ints = Vector<kCount, int>;
  Ints from;
  Ints to;
  std::memcpy(&from, network.from + a, sizeof from);
  std::memcpy(&to, network.to + a, sizeof to);
  Ints partners = {};  // counted from 1
#pragma GCC unroll 8
  for (int i = 0; i < kCount; ++i) {
    partners |= (from == network.from[b + i]) & (to == network.to[b + i]) & (i + 1);
  }
  const Ints is_shared = -(partners > 0);
  int shared = 0;
#pragma GCC unroll 8
  for (int i = 0; i < kCount; ++i) shared += is_shared[i];
  overlap.shared += shared;
  if (network.weights == nullptr || shared == 0) {
    overlap.same += shared;
    return;
  }
#pragma GCC unroll 8
  for (int i = 0; i < kCount; ++i) {
    const double other = network.weights[b + (partners[i] - is_shared[i])];
    overlap.same += is_shared[i] & static_cast<int>(network.weights[a + i] == other);
  }
}

// Walks two ranges of cells side by side, kCount at a time, for as long as both have that many.
template <int kCount>
DUASE_INLINE inline void walk(const NetworkView& network, Range& a, Range& b, Overlap& overlap) {
  const auto key = [&](std::size_t edge) DUASE_INLINE {
    return static_cast<std::uint64_t>(network.from[edge]) << 32U |
           static_cast<std::uint32_t>(network.to[edge]);
  };
  while (a.size() >= kCount && b.size() >= kCount) {
    add_overlap<kCount>(network, a.begin, b.begin, overlap);
    const std::uint64_t a_last = key(a.begin + kCount - 1);
    const std::uint64_t b_last = key(b.begin + kCount - 1);
    a.begin += kCount * static_cast<std::size_t>(a_last <= b_last);
    b.begin += kCount * static_cast<std::size_t>(b_last <= a_last);
  }
}

double count_differing_cells(const NetworkView& network, std::size_t first, std::size_t second) {
  std::size_t differing = 0;
  run_vectorised([&](auto width) DUASE_INLINE {
    const NetworkView own = network;  // which the compiler can keep in registers
    Range a{own.begin(first), own.end(first)};
    Range b{own.begin(second), own.end(second)};
    const std::size_t cells = a.size() + b.size();
    Overlap overlap;
    walk<std::min(2 * width, 8)>(own, a, b, overlap);
    walk<1>(own, a, b, overlap);
    differing = cells - overlap.shared - overlap.same;
  });
  return static_cast<double>(differing);
}

}  // namespace

std::array<double, 2> cell_changes(const NetworkView& network, const std::vector<int>& times,
                                   Executor& executor) {
  const Shape& shape = network.shape;
  if (times.size() < 3) return {0, 0};

  // From each time to the next, and to the one after.
  const std::size_t layers = shape.layers;
  std::vector<std::array<double, 2>> changes((times.size() - 1) * layers);
  executor.for_each(changes.size(), [&](std::size_t task) {
    const std::size_t at = task / layers;
    const auto layer = static_cast<int>(task % layers);
    for (std::size_t lag = 1; lag <= 2 && at + lag < times.size(); ++lag) {
      changes[task][lag - 1] = count_differing_cells(network, shape.slice(layer, times[at]),
                                                     shape.slice(layer, times[at + lag]));
    }
  });
  double near = 0;
  double far = 0;
  for (std::size_t task = 0; task + layers < changes.size(); ++task) {
    near += (changes[task][0] + changes[task + layers][0]) / 2;
    far += changes[task][1];
  }
  return {near, far};
}

}  // namespace duase
