#include "embedding/persistence.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace duase {
namespace {

// Walks two slices side by side, and counts the cells in which they differ.
class SliceMerge {
 public:
  SliceMerge(const NetworkView& network, std::size_t first, std::size_t second)
      : network_(network),
        a_(network.begin(first)),
        b_(network.begin(second)),
        a_end_(network.end(first)),
        b_end_(network.end(second)) {}

  // How many more steps are sure to be needed.
  std::size_t sure_steps() const { return std::min(a_end_ - a_, b_end_ - b_); }

  void step() {
    const std::uint64_t a_key = key(a_);
    const std::uint64_t b_key = key(b_);
    differing_ += static_cast<std::size_t>(a_key != b_key) |
                  static_cast<std::size_t>(network_.weight(a_) != network_.weight(b_));
    a_ += static_cast<std::size_t>(a_key <= b_key);
    b_ += static_cast<std::size_t>(b_key <= a_key);
  }

  double finish() {
    while (a_ < a_end_ && b_ < b_end_) step();
    return static_cast<double>(differing_ + (a_end_ - a_) + (b_end_ - b_));
  }

 private:
  std::uint64_t key(std::size_t edge) const {
    return static_cast<std::uint64_t>(network_.from[edge]) << 32U |
           static_cast<std::uint32_t>(network_.to[edge]);
  }

  const NetworkView& network_;
  std::size_t a_;
  std::size_t b_;
  std::size_t a_end_;
  std::size_t b_end_;
  std::size_t differing_ = 0;
};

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
    // The last time has none after it, and its second count is not read.
    const int later = times[std::min(at + 2, times.size() - 1)];
    for (int layer = 0; layer < shape.layers; ++layer) {
      const std::size_t slice = shape.slice(layer, times[at]);
      SliceMerge first(network, slice, shape.slice(layer, times[at + 1]));
      SliceMerge second(network, slice, shape.slice(layer, later));
      // Each step waits for the one before, so two walks at once take little longer than one.
      while (std::size_t steps = std::min(first.sure_steps(), second.sure_steps())) {
        for (; steps > 0; --steps) {
          first.step();
          second.step();
        }
      }
      changes[at][0] += first.finish();
      changes[at][1] += second.finish();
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
