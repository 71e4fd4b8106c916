#include "embedding/persistence.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace duase {
namespace {

double differing_cells(const NetworkView& network, std::size_t first, std::size_t second) {
  const auto key = [&](std::size_t edge) {
    return static_cast<std::uint64_t>(network.from[edge]) << 32U |
           static_cast<std::uint64_t>(network.to[edge]);
  };
  std::size_t a = network.begin(first);
  std::size_t b = network.begin(second);
  const std::size_t a_end = network.end(first);
  const std::size_t b_end = network.end(second);
  std::size_t differing = 0;
  while (a < a_end && b < b_end) {
    const std::uint64_t a_key = key(a);
    const std::uint64_t b_key = key(b);
    differing += static_cast<std::size_t>(a_key != b_key) |
                 static_cast<std::size_t>(network.weight(a) != network.weight(b));
    a += static_cast<std::size_t>(a_key <= b_key);
    b += static_cast<std::size_t>(b_key <= a_key);
  }
  return static_cast<double>(differing + (a_end - a) + (b_end - b));
}

}  // namespace

double persistence(const NetworkView& network, Executor& executor) {
  const Shape& shape = network.shape;
  // A time without edges is a gap in the record, not a state that lasts.
  std::vector<int> times;
  for (int time = 0; time < shape.times; ++time) {
    if (network.begin(shape.slice(0, time)) < network.begin(shape.slice(0, time + 1))) {
      times.push_back(time);
    }
  }
  if (times.size() < 3) return 0;

  // From each time to the next, and to the one after.
  std::vector<std::array<double, 2>> changes(times.size() - 1);
  executor.for_each(changes.size(), [&](std::size_t at) {
    for (std::size_t lag = 1; lag <= 2 && at + lag < times.size(); ++lag) {
      for (int layer = 0; layer < shape.layers; ++layer) {
        changes[at][lag - 1] += differing_cells(network, shape.slice(layer, times[at]),
                                                shape.slice(layer, times[at + lag]));
      }
    }
  });
  double near = 0;
  double far = 0;
  for (std::size_t at = 0; at + 1 < changes.size(); ++at) {
    near += (changes[at][0] + changes[at + 1][0]) / 2;
    far += changes[at][1];
  }
  return near == 0 ? 1 : std::clamp(far / near - 1, 0.0, 1.0);
}

}  // namespace duase
