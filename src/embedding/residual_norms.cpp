// What each number of dimensions leaves of the rows and columns, from which d is chosen.
#include <algorithm>
#include <cmath>

#include "embedding/decomposition.h"

namespace duase {
namespace {

// Of each active row and column of the problem's matrix, divided by `unit`.
SideValues sums_of_squares(const NetworkView& network, const Problem& problem, double unit,
                           Executor& executor) {
  const ActiveSides& active = problem.active;
  const bool is_scaled = !problem.scales[kLeft].empty();
  SideValues sums{std::vector<double>(active[kLeft].size()),
                  std::vector<double>(active[kRight].size())};
  for_each_block(network, executor, [&](Side side, int layer, int time) {
    const std::size_t slice = network.shape.slice(layer, time);
    const BlockPositions rows = active[kLeft].block_positions(layer);
    const BlockPositions columns = active[kRight].block_positions(time);
    const std::size_t end = network.end(slice);
    for (std::size_t edge = network.begin(slice); edge < end; ++edge) {
      const std::size_t row = rows[network.sender(edge)];
      const std::size_t column = columns[network.receiver(edge)];
      double cell = network.weight(edge) * (1 / unit);
      if (is_scaled) cell *= problem.scales[kLeft][row] * problem.scales[kRight][column];
      sums[side][side == kLeft ? row : column] += cell * cell;
    }
  });
  return sums;
}

}  // namespace

std::vector<double> Decomposition::largest_residuals(const NetworkView& network) {
  SideValues left_over = sums_of_squares(network, problem_, gram_.unit(), executor_);
  std::vector<double> norms(2 * static_cast<std::size_t>(count_ + 1));
  const auto root_of_largest = [&](std::size_t side) {
    const double largest = *std::max_element(left_over[side].begin(), left_over[side].end());
    return std::sqrt(std::max(0.0, largest)) * gram_.unit();
  };
  for (const Side side : {kLeft, kRight}) norms[side] = root_of_largest(side);
  const int lanes = gram_.lanes();
  const auto step = static_cast<std::size_t>(lanes);
  for (int first = 0; first < spectrum_.count(); first += lanes) {
    const Columns vectors =
        spectrum_.vectors.part(first, std::min(lanes, spectrum_.count() - first));
    double* const images = gram_.to_long_side(vectors);
    for (int j = 0; j < vectors.count; ++j) {
      executor_.for_each(2, [&](std::size_t side) {
        const bool is_short = side == gram_.side();
        const Strided vector = is_short ? Strided{vectors[j], 1} : Strided{images + j, step};
        const double factor = is_short ? spectrum_.values[first + j] : 1;
        for (std::size_t row = 0; row < left_over[side].size(); ++row) {
          left_over[side][row] -= factor * vector[row] * factor * vector[row];
        }
        norms[2 * (first + j + 1) + side] = root_of_largest(side);
      });
    }
  }
  return norms;
}

}  // namespace duase
